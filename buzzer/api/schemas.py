"""JSON Schemas of what is read from and written to the topics."""

from typing import Any

from buzzer.events.errors import NotFoundError

SCHEMAS = ("events", "feed", "odds")
DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema(name: str) -> dict[str, Any]:
    """The JSON Schema of `events`, of a `feed` record or of an `odds` record."""
    import msgspec

    from buzzer.streams.feed import FeedRecord
    from buzzer.streams.odds import OddsRecord

    if name not in SCHEMAS:
        raise NotFoundError(f"there is no {name!r} schema; use {', '.join(SCHEMAS)}")
    records = {"feed": FeedRecord, "odds": OddsRecord}
    body = msgspec.json.schema(records[name]) if name in records else _events()
    return {"$schema": DIALECT, "title": f"Buzzer {name}, version 1", **body}


def _events() -> dict[str, Any]:
    from pydantic.json_schema import models_json_schema

    from buzzer.events.catalog import EVENTS

    references, body = models_json_schema([(event, "validation") for event in EVENTS])
    for event in EVENTS:
        # Python callers may leave the type to its default, but a message must name it.
        definition = body["$defs"][event.__name__]
        definition["required"] = ["type", *definition.get("required", ())]
    return {"oneOf": list(references.values()), **body}
