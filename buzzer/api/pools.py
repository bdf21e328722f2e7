"""Filling in a pool entry, and scoring one."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from buzzer.api.brackets import BracketVerbs
from buzzer.api.dates import DateLike
from buzzer.engine.brackets.results import DEFAULT_RUNS, Method
from buzzer.engine.brackets.results import EntryScore as EntryScore
from buzzer.engine.brackets.results import Pick as Pick
from buzzer.engine.brackets.results import PoolAdvice as PoolAdvice
from buzzer.engine.brackets.results import PoolEntry as PoolEntry
from buzzer.engine.brackets.results import SeedBonus as SeedBonus


class PoolVerbs(BracketVerbs):
    """`points` are for each round; by default they double from 1, and an opening round scores
    nothing. `seed_bonus` adds the winner's seed, multiplies by it, or adds an upset's seed gap."""

    def bracket_pool(
        self,
        season: int | None = None,
        model: str | None = None,
        *,
        size: int = 25,
        points: Sequence[int] | None = None,
        seed_bonus: SeedBonus = "none",
        public: str | os.PathLike[str] | Mapping[str, Mapping[str, float]] | None = None,
        locks: Iterable[str] = (),
        name: str | None = None,
        as_of: DateLike | None = None,
        method: Method | None = None,
        runs: int = DEFAULT_RUNS,
        seed: int = 0,
    ) -> PoolAdvice:
        """The entry most likely to win a pool of `size` entries, beside the one with the most
        expected points and the one of all favourites.

        `public` gives, by team and round, the share of entries in which it gets that far: a file
        or a mapping. `locks` are picks that every entry keeps, written like what-if winners.
        """
        from buzzer.engine.brackets.contest import Contest

        if isinstance(public, str | os.PathLike):
            from buzzer.sources.entries import read_pick_rates

            public = read_pick_rates(Path(public).expanduser())
        self.on_progress("Simulating pools", 0, None)
        with self._outlook(season, model, name, as_of, method=method, runs=runs, seed=seed) as view:
            return Contest(view, points, seed_bonus).advise(size, locks, public)

    def score_entry(
        self,
        entry: str | os.PathLike[str] | PoolEntry | Iterable[tuple[str, str]],
        season: int | None = None,
        model: str | None = None,
        *,
        points: Sequence[int] | None = None,
        seed_bonus: SeedBonus = "none",
        name: str | None = None,
        as_of: DateLike | None = None,
        winners: Iterable[str] = (),
    ) -> EntryScore:
        """How an entry stands. It is a file, an entry from `bracket_pool`, or pairs of a round
        (or slot) and a team that wins its game there."""
        from buzzer.engine.brackets.contest import Contest

        if isinstance(entry, str | os.PathLike):
            from buzzer.sources.entries import read_entry

            entry = read_entry(Path(entry).expanduser())
        elif isinstance(entry, PoolEntry):
            entry = [(pick.slot, pick.team) for pick in entry.picks]
        with self._outlook(season, model, name, as_of, what_if=winners) as view:
            return Contest(view, points, seed_bonus).score(entry)
