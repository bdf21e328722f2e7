"""A pool's rules applied to a tournament: which entry to hand in, and how one is doing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.brackets import entries
from buzzer.engine.brackets.draw import OPENING_ROUND
from buzzer.engine.brackets.entries import Scoring
from buzzer.engine.brackets.exact import exact_results
from buzzer.engine.brackets.outlook import Outlook
from buzzer.engine.brackets.pool import Pool, Pools, win_chance
from buzzer.engine.brackets.public import assumed_public, fitted_public
from buzzer.engine.brackets.results import (
    EntryScore,
    Pick,
    PoolAdvice,
    PoolEntry,
    RoundScore,
    SeedBonus,
)
from buzzer.engine.brackets.simulation import simulated_results
from buzzer.engine.brackets.tree import OPEN, Integers
from buzzer.events.errors import InputError, LimitError

MAX_POOL = 10_000
POOL_RUNS = range(10_000, 1_000_001)
MAX_POINTS = 10_000
"""A round's points, so that any score fits 32 bits."""

ROUNDING = 0.1
"""How far a round's published pick rates may be from summing to its places, as a share."""

PickRates = Mapping[str, Mapping[str, float]]
"""By team and round, the share of entries that have it reaching that round."""
Picked = tuple[str, str]
"""A game, named by its slot or by its round, and the team that wins it."""


class Contest:
    def __init__(
        self, outlook: Outlook, points: Sequence[int] | None = None, bonus: SeedBonus = "none"
    ) -> None:
        """By default points double from 1 each round, and an opening round scores nothing."""
        self.outlook, self.draw, self.tree = outlook, outlook.draw, outlook.tree
        rounds = self.draw.rounds
        if points is None:
            scored = len(rounds) - (rounds[0] == OPENING_ROUND)
            points = [min(2**index, MAX_POINTS) for index in range(scored)]
        if self.tree.has_byes and len(points) == len(rounds) - 1:
            points = [0, *points]
        if len(points) != len(rounds):
            raise InputError(f"give points for each round ({', '.join(rounds)}), not {len(points)}")
        if not any(points) or any(value not in range(MAX_POINTS + 1) for value in points):
            raise InputError(f"points are whole numbers from 0 to {MAX_POINTS:,}, and not all 0")
        if bonus not in get_args(SeedBonus):
            raise InputError(f"the seed bonus is one of {', '.join(get_args(SeedBonus))}")
        self.round_points = dict(zip(rounds, map(int, points), strict=True))
        self.points = entries.points_by_result(
            self.tree, self.draw.seeds, list(self.round_points.values()), bonus
        )
        self.unpicked = (self.tree.round == 0) & (self.tree.has_byes and points[0] == 0)
        """The opening games that entries leave out."""

    def advise(self, size: int, locks: Iterable[str], rates: PickRates | None) -> PoolAdvice:
        """Games already played count as known to every entrant, as in a second-chance pool."""
        outlook, tree = self.outlook, self.tree
        if not 2 <= size <= MAX_POOL:
            raise LimitError(f"a pool has 2 to {MAX_POOL:,} entries, not {size:,}")
        if outlook.runs not in POOL_RUNS:
            raise LimitError(f"a pool takes {POOL_RUNS[0]:,} to {POOL_RUNS[-1]:,} runs")
        if outlook.winners[-1] != OPEN:
            raise InputError(f"{self.draw.title} is over; ask as of {self.draw.fact.takes_effect}")
        locked = self.draw.supposing(outlook.winners, locks)
        favourites = entries.favourites_entry(tree, outlook.chance, locked)
        shared = np.where(self.unpicked, favourites, outlook.winners)
        locked = np.where(self.unpicked, favourites, locked)
        scoring = self._scoring(favourites)
        public = assumed_public(outlook.chance, self.draw.seeds)
        if rates is not None:
            public = fitted_public(tree, shared, public, self._slot_rates(rates, scoring.line))

        pool = Pool(tree, outlook.winners, outlook.path, scoring, size, public, shared)
        practice = pool.simulate(outlook.runs, 2 * outlook.seed)
        gains = self._gains(scoring)
        richest = entries.richest_entry(tree, gains, locked)
        best = pool.best_entry(practice, gains, locked, [richest, favourites])
        del practice
        fresh = pool.simulate(outlook.runs, 2 * outlook.seed + 1)
        return PoolAdvice(
            size,
            len(fresh.to_beat),
            self.round_points,
            self._judged("most likely to win", best, gains, fresh),
            self._judged("most expected points", richest, gains, fresh),
            self._judged("all favourites", favourites, gains, fresh),
        )

    def score(self, picks: Iterable[Picked]) -> EntryScore:
        tree, winners, entry = self.tree, self.outlook.winners, self._entry(picks)
        scoring = self._scoring(entry)
        possible = exact_results(tree, winners, np.full((tree.teams, tree.teams), 0.5))
        counts_for_pick = entry[tree.meeting] == scoring.line[:, None]
        chance_left = np.bincount(tree.meeting.ravel(), (possible * counts_for_pick).ravel())
        right = (winners != OPEN) & (chance_left > 0)
        losers = tree.players(winners).sum(axis=1) - winners
        earned = np.zeros(tree.slots, np.int64)
        earned[right] = self.points[winners[right], losers[right]]
        rounds = []
        for index, name in enumerate(self.draw.rounds):
            if (games := (tree.round == index) & ~self.unpicked).any():
                hits, misses = int(right[games].sum()), int((chance_left[games] == 0).sum())
                left = int(games.sum()) - hits - misses
                rounds.append(RoundScore(name, hits, misses, left, int(earned[games].sum())))
        return EntryScore(
            int(earned.sum()),
            entries.most_points(tree, possible, scoring, entry),
            entries.entry_gain(self._gains(scoring), entry),
            self.draw.names[entry[-1]],
            rounds,
        )

    def _scoring(self, entry: Integers) -> Scoring:
        return Scoring(self.points, entries.lines(self.tree, np.where(self.unpicked, entry, OPEN)))

    def _gains(self, scoring: Scoring) -> Floats:
        outlook = self.outlook
        if outlook.method == "exact":
            results = exact_results(self.tree, outlook.winners, outlook.chance)
        else:
            results = simulated_results(
                self.tree, outlook.winners, outlook.path, outlook.runs, 2 * outlook.seed
            )
        return entries.expected_gains(self.tree, results, scoring)

    def _judged(self, name: str, entry: Integers, gains: Floats, fresh: Pools) -> PoolEntry:
        draw, undecided = self.draw, self.unpicked & (self.outlook.winners == OPEN)
        other: dict[int, str] = {}
        for top, bottom in self.tree.sides[undecided]:
            other |= {top: draw.names[bottom], bottom: draw.names[top]}
        picks = [
            Pick(
                draw.slots[slot].name,
                draw.round_of(slot),
                draw.names[team],
                draw.entrants[team].seed,
                other.get(team),
            )
            for slot, team in enumerate(entry.tolist())
            if not self.unpicked[slot]
        ]
        points = entries.entry_gain(gains, entry)
        return PoolEntry(name, draw.names[entry[-1]], points, *win_chance(fresh, entry), picks)

    def _entry(self, picks: Iterable[Picked]) -> Integers:
        """A pick implies the team's earlier wins, so each team's last win is enough."""
        draw, entry = self.draw, self.tree.unplayed()
        for game, name in picks:
            team = draw.position(name)
            slots = draw.slots_through(team, game)
            if slots is None:
                slots = draw.slots_before(team, draw.round_called(game) + 1)
            draw.send(entry, team, slots)
        entry = np.where(self.unpicked & (entry == OPEN), self.tree.span[:, 0], entry)
        if missing := np.flatnonzero(entry == OPEN).tolist():
            games = [f"{draw.slots[slot].name} ({draw.round_of(slot)})" for slot in missing]
            raise InputError("the entry picks no winner for:", games)
        return entry

    def _slot_rates(self, rates: PickRates, line: Integers) -> Floats:
        """[slot, team]: the share of entries that pick the team there, or NaN if not given."""
        draw, tree = self.draw, self.tree
        reach = np.full((tree.teams, tree.rounds + 1), np.nan)
        for name, by_round in rates.items():
            team = line[draw.position(name)]
            for round_name, rate in by_round.items():
                if not 0 <= rate <= 1:
                    raise InputError(f"{name} has a pick rate of {rate} for {round_name}")
                cell = team, draw.round_called(round_name)
                reach[cell] = np.nansum([reach[cell], rate])
        picked = np.unique(line)
        for index, round_name in enumerate([*draw.rounds, "title"]):
            places = min(tree.teams - int((tree.round < index).sum()), len(picked))
            total, complete = np.nansum(reach[:, index]), not np.isnan(reach[picked, index]).any()
            if total > places * (1 + ROUNDING) or (complete and total < places * (1 - ROUNDING)):
                raise InputError(
                    f"pick rates for {round_name} sum to {total:.2f}, but {places} can get there. "
                    "A rate is the share of entries in which the team reaches that round."
                )
        by_slot: Floats = np.where(tree.on_route(), reach[:, tree.round + 1].T, np.nan)
        return by_slot
