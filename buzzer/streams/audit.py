"""Rebuilds a store from its log, somewhere else, and compares the two."""

import math
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

from buzzer.events.log import Log
from buzzer.snapshots.listing import listed
from buzzer.snapshots.store import DamagedStateError, Store
from buzzer.streams.feed import records_after
from buzzer.streams.processor import Processor

TOLERANCE = 1e-6
"""Between machines, whose maths libraries may round differently. On one, a rebuild is exact."""

_TABLES = {
    "ratings": "SELECT * FROM ratings ORDER BY model, team",
    "standings": "SELECT * FROM standings WHERE wins + losses + member > 0 ORDER BY team",
    "rejects": "SELECT position FROM rejects ORDER BY position",
    "tracked models": "SELECT * FROM models ORDER BY position",
}


def rebuild_into(twin: Store, log: Log, end: int, on_fetch: Callable[[int], None]) -> None:
    processor = Processor(twin)
    for entries in log.read(0):
        processor.process([entry for entry in entries if entry[0] <= end])
        on_fetch(entries[-1][0])
        if entries[-1][0] >= end:
            break


def differences(live: Store, twin: Store) -> list[str]:
    """The first difference in each part of the derived state."""
    parts: dict[str, Callable[[Store], Any]] = {
        name: lambda store, sql=sql: store.rows(sql)  # type: ignore[misc]
        for name, sql in _TABLES.items()
    }
    parts |= {"games": _games, "feed": lambda store: records_after(store, 0)}
    found = []
    for name, read in parts.items():
        try:
            for mine, rebuilt in zip_longest(read(live), read(twin)):
                if mine != rebuilt and not _close(mine, rebuilt):
                    found.append(f"{name}: stored {mine!s:.300}, rebuilt {rebuilt!s:.300}")
                    break
        except DamagedStateError:
            found.append(f"{name}: the stored copy is damaged")
    return found


def largest_gap(live: Store, twin: Store) -> float:
    sql = "SELECT model, team, rating FROM ratings"
    rebuilt = {(model, team): rating for model, team, rating in twin.rows(sql)}
    gaps = (abs(r - rebuilt[m, t]) for m, t, r in live.rows(sql) if (m, t) in rebuilt and r)
    return max(gaps, default=0.0)


def _games(store: Store) -> Iterator[Any]:
    history = Processor(store).current().history
    return zip(listed(history.games, history), map(bytes, history.games["box"]), strict=True)


def _close(mine: Any, rebuilt: Any) -> bool:
    if isinstance(mine, tuple) and isinstance(rebuilt, tuple):
        return all(map(_close, mine, rebuilt))
    if isinstance(mine, float) and isinstance(rebuilt, float):
        return math.isclose(mine, rebuilt, rel_tol=0, abs_tol=TOLERANCE)
    return bool(mine == rebuilt)
