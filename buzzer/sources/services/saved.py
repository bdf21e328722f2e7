"""What the readers of saved responses share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec

from buzzer.events.errors import InputError
from buzzer.sources.documents import Document
from buzzer.sources.reading import Reading
from buzzer.sources.services.settings import suits

Shape = TypeVar("Shape")


def for_league(
    documents: Sequence[Document],
    sport_of: Callable[[Document], str | None],
    league: str,
    reading: Reading,
) -> list[Document]:
    """Passes over the other league's files with a warning, or refuses them if there is no other."""
    ours, notes = [], []
    for document in documents:
        if suits(league, sport := sport_of(document)):
            ours.append(document)
        else:
            notes.append(f"{document.name} is about {sport}'s teams: it needs --league {sport}")
    if not ours:
        raise InputError(notes[0])
    reading.warnings += [f"passed over: {note}" for note in notes]
    return ours


def shaped(document: Document, shape: type[Shape], value: Any = None) -> Shape:
    try:
        return msgspec.convert(document.json if value is None else value, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{document.name} cannot be read: {error}") from None
