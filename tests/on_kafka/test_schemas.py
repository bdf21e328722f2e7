import json

import msgspec
import pytest
from jsonschema_rs import is_valid

import buzzer
from buzzer.api.schemas import SCHEMAS
from tests.conftest import ROOT
from tests.on_kafka.rig import MINIMAL


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_published_files_are_current(name):
    published = json.loads((ROOT / f"docs/schemas/{name}.json").read_text())
    assert published == buzzer.schema(name), "run `make schemas`"


def test_real_messages_fit_the_schemas_and_wrong_ones_do_not(cli, played):
    events, feed = json.loads(cli("schema")), buzzer.schema("feed")
    played.send(MINIMAL)
    assert is_valid(events, MINIMAL)
    assert all(is_valid(events, json.loads(line)) for line in played.export_log())
    assert all(is_valid(feed, json.loads(msgspec.json.encode(r))) for r in played.feed())
    for wrong in [{"home_score": -1}, {"nuetral": True}, {"version": 2}, {"type": "game"}]:
        assert not is_valid(events, MINIMAL | wrong)
    assert not is_valid(events, {name: MINIMAL[name] for name in MINIMAL if name != "type"})
