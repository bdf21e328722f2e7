import json
import random

import pytest

import buzzer
from buzzer.events.catalog import parse
from buzzer.events.games import GameFinal, GamesReported
from tests.core import oracle
from tests.core.reports import BOX, feed_lines, final, processed, stored_table, tracking

GOOD = final(5, "A", "B", 75, 65)
BAD = [
    (GOOD | {"away_score": 75}, "cannot end in a tie"),
    (GOOD | {"away": " a"}, "cannot play itself"),
    (GOOD | {"away_score": -1}, "away_score is -1"),
    (GOOD | {"home_score": 7500}, "home_score is 7500"),
    (GOOD | {"home_score": "75"}, "home_score is '75'"),
    (GOOD | {"home_score": True}, "home_score is True"),
    (GOOD | {"date": "2025-02-30"}, "date is '2025-02-30'"),
    (GOOD | {"date": "0025-02-03"}, "1890"),
    (GOOD | {"season": 2019}, "cannot be in season 2019"),
    (GOOD | {"home_fgm": 30, "home_fga": 29}, "more shots made than taken"),
    (GOOD | {"home": "  "}, "cannot be blank"),
    (GOOD | {"home": "A\x1b[2J"}, "control characters"),
    (GOOD | {"home": "A" * 201}, "at most 200 characters"),
    (GOOD | {"tipoff": "2025-01-05T19:00:00"}, "needs its zone"),
    (GOOD | {"tipoff": "9999-12-31T19:00:00Z"}, "not a possible time"),
    (GOOD | {"tipoff": "0001-01-01T00:00:00+05:00"}, "tipoff is '0001"),
    (GOOD | {"nuetral": True}, "'nuetral' is not a known field"),
    (GOOD | {"version": 2}, "unknown event version 2"),
    (GOOD | {"type": "game"}, "unknown event type 'game'"),
    ({name: value for name, value in GOOD.items() if name != "away"}, "away is missing"),
    ({name: value for name, value in GOOD.items() if name != "type"}, "`type`"),
    (tracking("oracle")[0], "unknown model 'oracle'"),
    (tracking("elo")[0] | {"parameters": {"k": -1}}, "k is -1"),
    ({"type": "games_reported", "source": "x", "columns": {"date": []}}, "missing column: home"),
    (b"", "not an event"),
    (b"\xff\xfe", "not an event"),
    (b"[1]", "not an event"),
    (json.dumps(GOOD).encode() * 2, "trailing characters"),
    (b'{"type": "games_reported", "columns": ' + b"[" * 100_000, "not an event"),
    (json.dumps(GOOD).encode() + b" " * 1_000_000, "the limit is 1,000,000"),
]
each_bad = pytest.mark.parametrize(("message", "cause"), BAD, ids=[cause for _, cause in BAD])


@each_bad
def test_a_bad_message_is_a_stored_reject_and_the_stream_goes_on(message, cause):
    around = [final(4, "C", "D", 70, 60), final(6, "C", "D", 60, 70)]
    store = processed([*tracking("elo"), around[0], message, around[1]])
    ((position, stored_cause),) = store.rows("SELECT position, cause FROM rejects")
    assert position == 3
    assert cause in stored_cause
    assert stored_table(store) == pytest.approx(oracle.elo(around))


@each_bad
def test_sending_a_bad_event_names_the_cause_and_changes_nothing(store, message, cause):
    with buzzer.open(store, track=["elo"]) as league:
        league.send(final(3, "C", "D", 70, 60))
        before = list(league.export_log()), league.games(), league.feed()
        with pytest.raises(buzzer.InputError) as error:
            league.send(final(4, "C", "D", 70, 60), message)
        assert cause in str(error.value)
        assert (list(league.export_log()), league.games(), league.feed()) == before


def test_a_table_with_bad_rows_names_each_and_changes_nothing(league):
    columns = {
        "date": ["2025-01-05", "2025-13-01", "2025-01-07", "2025-01-08"],
        "home": ["A", "A", "A", "A"],
        "away": ["B", "B", "B", "B"],
        "home_score": [70, 70, 60, 70],
        "away_score": [60, 60, 60, 60],
    }
    with pytest.raises(buzzer.InputError) as error:
        league.ingest([GamesReported(source="csv", columns=columns)])
    assert [problem[:14] for problem in error.value.problems] == [
        "row 2: date is",
        "row 3: a game ",
    ]
    assert league.status().position == 0


def test_a_box_that_does_not_add_up_only_warns(league):
    outcome = league.send(GOOD | BOX | {"home_fgm": 20})
    assert outcome.new == 1
    assert "does not add up" in outcome.warnings[0]


def test_a_pretty_printed_final_is_rated():
    store = processed([*tracking("elo"), json.dumps(GOOD, indent=2).encode()])
    assert stored_table(store) == pytest.approx(oracle.elo([GOOD]))


def test_events_are_frozen():
    with pytest.raises(ValueError, match="frozen"):
        GameFinal(**GOOD).home = "C"


def test_other_events_flow_past_an_open_batch_which_counts_only_once_committed():
    staged, live = GOOD | {"batch": "b"}, final(6, "C", "D", 70, 60)
    commit = {"type": "batch_committed", "commits": "b", "events": 1}
    for ending, counted in [
        ([], [live]),
        ([commit | {"events": 2}], [live]),
        ([commit], [GOOD, live]),
    ]:
        store = processed([*tracking("elo"), staged, live, *ending], sizes=[1])
        assert stored_table(store) == pytest.approx(oracle.elo(counted))
    assert [json.loads(line)["kind"] for line in feed_lines(store)] == ["game", "restated"]


def mutated(rng):
    junk = [None, True, -1, 0, 300, 2**70, 1.5, 1e400, "", " ", "x", "2025-01-05", [], {}, "\ud800"]
    junk += ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0001-01-01", "9999-12-31"]
    table = {name: [value] for name, value in GOOD.items() if name != "type"}
    event = dict(
        rng.choice(
            [
                GOOD | BOX,
                GOOD | {"type": "game_corrected"},
                {"type": "games_reported", "source": "x", "columns": table},
                {"type": "teams_merged", "team": "A", "into": "C"},
                {"type": "conference_joined", "season": 2025, "team": "A", "conference": "x"},
                tracking("elastic")[0],
            ]
        )
    )
    field = rng.choice([*event, *GameFinal.model_fields])
    if "columns" in event and rng.random() < 0.8:
        table[field] = [rng.choice(junk)]
    else:
        event[field] = rng.choice(junk)
    payload = bytearray(json.dumps(event).encode())
    if rng.random() < 0.2:
        payload[rng.randrange(len(payload))] = rng.randrange(256)
    return bytes(payload)


def test_no_mutated_message_stops_the_stream_and_whatever_the_event_refuses_is_rejected():
    rng = random.Random(1)
    messages = [mutated(rng) for _ in range(3000)]
    store = processed(messages, sizes=[50])
    rejected = {position for (position,) in store.rows("SELECT position FROM rejects")}
    staged = {position for (position,) in store.rows("SELECT position FROM staged")}
    for position, message in enumerate(messages, 1):
        try:
            parse(message)
        except buzzer.InputError:
            assert position in rejected | staged or b'"id"' in message, message
    assert 0 < len(rejected) < len(messages) == store.progress().position


def test_a_final_in_the_future_warns(league):
    assert league.send(GOOD).warnings == []
    (warning,) = league.add_game("A", "B", 70, 60, date="2205-01-05").warnings
    assert "2205-01-05, in the future" in warning


def test_json_may_be_sent_as_text(league):
    assert league.send(json.dumps(GOOD)).new == 1
