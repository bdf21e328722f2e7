"""Many events as one batch in the log: they count together or not at all."""

from collections.abc import Iterable, Iterator

import msgspec

from buzzer.events.base import Event
from buzzer.events.catalog import new_id, stamped
from buzzer.events.control import BatchCommitted
from buzzer.events.games import GamesReported

PART_ROWS = 4000
PART_BYTES = 900_000
"""Under both our own limit on an event and Kafka's default limit on a message."""


def batch_payloads(events: Iterable[Event], cause: str = "import") -> list[bytes]:
    """The events, with tables of games cut to size, and the marker that commits them."""
    batch = new_id()
    payloads: list[bytes] = []
    for event in events:
        if isinstance(event, GamesReported):
            rows = len(event.columns["date"])
            for start in range(0, rows, PART_ROWS):
                payloads += _parts(event, batch, start, min(start + PART_ROWS, rows))
        else:
            payloads.append(stamped(event, batch))
    return [*payloads, stamped(BatchCommitted(commits=batch, events=len(payloads), cause=cause))]


def _parts(table: GamesReported, batch: str, start: int, stop: int) -> Iterator[bytes]:
    cut = {name: values[start:stop] for name, values in table.columns.items()}
    columns = {name: values for name, values in cut.items() if values.count(None) < len(values)}
    payload = msgspec.json.encode(
        vars(table) | {"id": new_id(), "batch": batch, "columns": columns}
    )
    if len(payload) <= PART_BYTES or stop - start == 1:
        yield payload
    else:
        middle = (start + stop) // 2
        yield from _parts(table, batch, start, middle)
        yield from _parts(table, batch, middle, stop)
