"""Game events from outside callers, who may report games and nothing else."""

from typing import Any

import msgspec

from buzzer.events.catalog import parse
from buzzer.events.errors import InputError, LimitError
from buzzer.events.games import GameCorrected, GameEvent, GameFinal, GameVoided

_KINDS = (GameFinal, GameCorrected, GameVoided)


def game_events(body: bytes, limit: int) -> list[GameEvent]:
    """The events in JSON that is one event, or an array of up to `limit`."""
    if not body.lstrip().startswith(b"["):
        return [_game_event(body)]
    try:
        items = msgspec.json.decode(body, type=list[msgspec.Raw])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"not an array of events: {error}") from None
    if len(items) > limit:
        raise LimitError(f"the array has {len(items):,} events; the limit is {limit:,}")
    if not items:
        raise InputError("the array has no event")
    events = []
    for number, item in enumerate(items, 1):
        try:
            events.append(_game_event(bytes(item)))
        except InputError as error:
            raise InputError(f"event {number}: {error}") from None
    return events


def _game_event(payload: bytes) -> GameEvent:
    event = parse(payload)
    if not isinstance(event, GameEvent):
        raise InputError(f"send game_final, game_corrected or game_voided, not {event.type}")
    if event.batch:
        raise InputError("a posted event counts at once, so it cannot name a batch")
    return event


def game_events_schema() -> dict[str, Any]:
    """The JSON Schema of what `game_events` reads."""
    kinds = [kind.model_json_schema() for kind in _KINDS]
    for kind in kinds:
        kind["required"].append("type")
        del kind["properties"]["batch"]
    return {"anyOf": [*kinds, {"type": "array", "minItems": 1, "items": {"anyOf": kinds}}]}
