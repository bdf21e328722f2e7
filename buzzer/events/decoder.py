"""Splits a fetch from the log into runs of plain finals, as columns, and everything else."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from buzzer.events.base import MAX_EVENT_BYTES
from buzzer.events.games import GameFinal
from buzzer.events.log import Entry
from buzzer.events.reports import FIELD_TYPES, Reports, from_columns

# The pydantic event is the authority. This twin, made from its fields, only recognises the finals
# that it would accept, ten times as fast; whatever the twin declines is left to the event.
_Final = msgspec.defstruct(
    "Final",
    [
        (name, FIELD_TYPES[name])
        if field.is_required() or name == "type"
        else (name, None if name == "batch" else FIELD_TYPES[name], field.default)
        for name, field in GameFinal.model_fields.items()
    ],
    kw_only=True,
    forbid_unknown_fields=True,
    gc=False,
)
_decode_final = msgspec.json.Decoder(_Final).decode

RUN = 512
"""Finals decoded together. Their objects then stay in the processor's cache: twice the speed."""


class Finals(NamedTuple):
    """Consecutive valid finals outside any batch."""

    positions: Sequence[int]
    reports: Reports


def split(entries: Sequence[Entry]) -> Iterator[Finals | Entry]:
    """The entries in order. Each is decoded on its own, so none can shift another's boundaries."""
    for start in range(0, len(entries), RUN):
        yield from _split(entries[start : start + RUN])


def _split(entries: Sequence[Entry]) -> Iterator[Finals | Entry]:
    finals: list[Any] = []
    for index, entry in enumerate(entries):
        try:
            if len(entry[1]) <= MAX_EVENT_BYTES:
                finals.append(_decode_final(entry[1]))
                continue
        except (msgspec.DecodeError, UnicodeError):
            pass
        yield from _run(entries[index - len(finals) : index], finals)
        finals = []
        yield entry
    yield from _run(entries[len(entries) - len(finals) :], finals)


def _run(entries: Sequence[Entry], finals: list[Any]) -> Iterator[Finals | Entry]:
    if not finals:
        return
    names, cells = _Final.__struct_fields__, list[Any]()
    for final in finals:
        cells += msgspec.structs.astuple(final)
    reports = from_columns({name: cells[at :: len(names)] for at, name in enumerate(names)})
    positions = [entry[0] for entry in entries]
    start = 0
    for stop in [*np.flatnonzero(reports.impossible).tolist(), len(entries)]:
        if stop - start == len(entries):
            yield Finals(positions, reports)
        elif stop > start:
            yield Finals(positions[start:stop], reports.take(range(start, stop)))
        yield from entries[stop : stop + 1]
        start = stop + 1
