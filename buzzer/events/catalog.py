"""Every type of event, and the way between events and JSON."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from pydantic import BaseModel, ValidationError

from buzzer.events import brackets, context, control, games, places, schedule
from buzzer.events.base import MAX_EVENT_BYTES, Event
from buzzer.events.errors import InputError, LimitError

EVENTS: list[type[Event]] = [
    games.GameFinal,
    games.GameCorrected,
    games.GameVoided,
    games.GamesReported,
    control.BatchCommitted,
    control.TeamAliased,
    control.TeamsMerged,
    control.TeamSeparated,
    control.ModelTracked,
    control.ModelUntracked,
    control.MessageRejected,
    context.ConferenceJoined,
    context.TeamNamed,
    context.RosterListed,
    context.CoachNamed,
    context.LeadersReported,
    places.CityLocated,
    schedule.GameScheduled,
    schedule.GamePriced,
    schedule.TitlePriced,
    brackets.BracketSet,
    brackets.TeamAdvanced,
]
EVENT_TYPES: dict[str, type[Event]] = {kind.model_fields["type"].default: kind for kind in EVENTS}

Validated = TypeVar("Validated", bound=BaseModel)


class Envelope(msgspec.Struct):
    """The fields that can be read before an event's type is known."""

    type: str
    version: int = 1
    id: str | None = None
    batch: str | None = None


_envelopes = msgspec.json.Decoder(Envelope)


def envelope(payload: bytes) -> Envelope:
    if len(payload) > MAX_EVENT_BYTES:
        raise LimitError(f"the event has {len(payload):,} bytes; the limit is {MAX_EVENT_BYTES:,}")
    try:
        found = _envelopes.decode(payload)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"not an event: {error}") from None
    if found.type not in EVENT_TYPES:
        raise InputError(f"unknown event type {found.type[:50]!r}; use {', '.join(EVENT_TYPES)}")
    if found.version != 1:
        raise InputError(f"unknown event version {found.version}; this release reads version 1")
    return found


def parse(payload: bytes) -> Event:
    """The event in a JSON message. JSON types are strict: a score is a number, not a string."""
    try:
        return EVENT_TYPES[envelope(payload).type].model_validate_json(payload, strict=True)
    except ValidationError as error:
        raise InputError(causes(error)) from None


def build(kind: type[Validated], fields: Mapping[str, Any]) -> Validated:
    """`kind(**fields)`, failing with an InputError that says why."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise InputError(causes(error)) from None


def causes(error: ValidationError) -> str:
    found = []
    for problem in error.errors()[:5]:
        place = ".".join(map(str, problem["loc"]))[:80]
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "missing":
            found.append(f"{place} is missing")
        elif problem["type"] == "extra_forbidden":
            found.append(f"{place!r} is not a known field")
        elif place:
            found.append(f"{place} is {problem['input']!r:.60}: {cause[0].lower()}{cause[1:]}")
        else:
            found.append(cause)
    return "; ".join(found)


def dump(event: Event, exclude: set[str] | None = None) -> bytes:
    return event.model_dump_json(exclude_none=True, exclude=exclude).encode()


def new_id() -> str:
    return os.urandom(16).hex()


def stamped(event: Event, batch: str | None = None) -> bytes:
    """The event as our own producers send it: with an id, so that a redelivery is recognised."""
    update = {"id": event.id or new_id(), "batch": batch or event.batch}
    return dump(event.model_copy(update=update))
