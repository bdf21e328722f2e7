"""Every source's latest report of every game, and the games that they settle to."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from buzzer.events import matching
from buzzer.events.days import BEFORE_ALL
from buzzer.events.layout import GAME, Games, with_room
from buzzer.events.teams import Grouping

PAGE = 64
"""Slots are saved in pages of this many, so that a live game rewrites only a few kilobytes."""

_UNCHECKED = np.empty(0, np.int32)


class Ledger:
    def __init__(self) -> None:
        self._reports = np.zeros(0, GAME)
        self._heads = np.zeros((matching.BUCKETS, 2), np.int32)
        self._links = np.zeros((0, 2), np.int32)
        self._latest = np.zeros(0, np.int32)
        """By page, a day that none of its reports is after: a live game scans only the last few."""
        self._indexed = 0
        self._dirty: set[int] = set()
        self.count = 0
        self.arrivals = 0

    @property
    def reports(self) -> Games:
        return self._reports[: self.count]

    def file(
        self, rows: Games, teams: Grouping, playing: NDArray[np.int32] = _UNCHECKED
    ) -> tuple[NDArray[np.int64], int]:
        """The slots of the rows filed, and the earliest day changed. See `file_reports`."""
        self._reserve(self.count + len(rows))
        slots = np.empty(len(rows), np.int64)
        filed, self.count, earliest = matching.file_reports(
            self._book(teams), self.count, rows, slots, playing
        )
        self._indexed = self.count
        slots = slots[:filed]
        np.maximum.at(self._latest, slots // PAGE, rows["day"][:filed])
        self._dirty.update(np.unique(slots[slots != matching.REFUSED] // PAGE).tolist())
        return slots, earliest

    def find(self, ref: int, teams: Grouping) -> Games | None:
        """The one report with this hash of a source's game id."""
        slot = matching.slot_by_ref(self._book(teams), ref)
        return None if slot < 0 else self._reports[slot]

    def games_from(self, day: int, teams: Grouping, source_ranks: NDArray[np.int64]) -> Games:
        """The games on or after a day in fold order: day, tip-off, then the teams' names."""
        first = PAGE * int(np.append(self._latest >= day, True).argmax())
        slots = first + np.flatnonzero(self.reports["day"][first:] >= day)
        games = np.empty(len(slots), GAME)
        games = games[: matching.settle(self._book(teams), slots, source_ranks, games)]
        home, away = teams.ranks[games["home"]], teams.ranks[games["away"]]
        pair = np.minimum(home, away) << 32 | np.maximum(home, away)
        when = (games["day"].astype(np.int64) << 32) + games["tipoff"]
        return games.take(np.lexsort((games["ref"], source_ranks[games["source"]], pair, when)))

    def reindex(self) -> None:
        """Forget the hash tables, after labels have changed teams or slots have been replaced."""
        self._heads = np.zeros_like(self._heads)
        self._indexed = 0

    def unsaved(self) -> Iterator[tuple[int, bytes]]:
        while self._dirty:
            page = self._dirty.pop()
            yield page, self.reports[page * PAGE : (page + 1) * PAGE].view(np.uint8).tobytes()

    def restore(self, pages: dict[int, bytes]) -> int:
        """Take in saved pages, and give the earliest day that they change."""
        self._reserve((max(pages) + 1) * PAGE)
        had, days = self.count, []
        for page, saved in pages.items():
            start = page * PAGE
            stop = start + len(saved) // GAME.itemsize
            if start < had:
                old = self._reports[start : min(stop, had)]
                new = np.frombuffer(saved, GAME)[: len(old)]
                replaced = old["order"] != new["order"]
                days += [old["day"][replaced], new["day"][replaced]]
            self._reports[start:stop].view(np.uint8)[:] = np.frombuffer(saved, np.uint8)
            self._latest[page] = self._reports["day"][start:stop].max()
            self.count = max(self.count, stop)
        if any(len(replaced) for replaced in days):
            self.reindex()
        self.arrivals = int(self.reports["order"].max())
        return int(np.concatenate([*days, self.reports["day"][had:]]).min(initial=1 << 30))

    def copy(self) -> "Ledger":
        twin = Ledger()
        twin._reports = with_room(self.reports, self.count, self.count + 1)
        twin._latest = self._latest.copy()
        twin.count, twin.arrivals = self.count, self.arrivals
        return twin

    def _reserve(self, slots: int) -> None:
        self._reports = with_room(self._reports, self.count, slots)
        if (lacking := slots // PAGE + 1 - len(self._latest)) > 0:
            self._latest = np.append(self._latest, np.full(lacking, BEFORE_ALL, np.int32))

    def _book(self, teams: Grouping) -> matching.Book:
        if len(self._links) < len(self._reports):
            links = np.zeros((len(self._reports), 2), np.int32)
            links[: len(self._links)] = self._links
            self._links = links
        book = matching.Book(self._reports, self._heads, self._links, teams.team_of)
        if self._indexed < self.count:
            matching.index(book, self._indexed, self.count)
            self._indexed = self.count
        return book
