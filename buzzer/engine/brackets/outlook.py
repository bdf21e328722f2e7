"""What one model makes of a tournament at one moment."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import asdict

from buzzer.engine.arrays import Floats
from buzzer.engine.brackets.exact import exact_wins, title_odds_after
from buzzer.engine.brackets.progress import Progress
from buzzer.engine.brackets.results import (
    DEFAULT_RUNS,
    BracketOdds,
    Method,
    RoundOdds,
    SettledBy,
    SlotOdds,
    Swing,
    TeamOdds,
    Upset,
)
from buzzer.engine.brackets.simulation import simulated_wins
from buzzer.engine.brackets.tree import OPEN
from buzzer.engine.models.base import Model, State
from buzzer.engine.paths import FixedChances, Pairings, PathDependence
from buzzer.events.days import date_of, day_of
from buzzer.events.errors import InputError, LimitError

MAX_RUNS = 100_000_000


class Outlook:
    """`state` gives the model's after `last_day`, and `what_if` holds picks as `Draw.supposing`."""

    def __init__(
        self,
        progress: Progress,
        model: Model[Any],
        state: Callable[[], State],
        last_day: int,
        *,
        what_if: Iterable[str] = (),
        method: Method | None = None,
        runs: int = DEFAULT_RUNS,
        seed: int = 0,
    ) -> None:
        if method not in (None, "exact", "simulated"):
            raise InputError(f"the method is exact or simulated, not {method!r:.40}")
        if not 1 <= runs <= MAX_RUNS:
            raise LimitError(f"runs must be from 1 to {MAX_RUNS:,}, not {runs:,}")
        if not 0 <= seed < 2**63:
            raise InputError(f"a seed is a whole number from 0 to 2^63 - 1, not {seed}")
        self.progress, self.draw, self.tree = progress, progress.draw, progress.draw.tree
        self.model, self._state, self.runs, self.seed = model, state, runs, seed
        self.method: Method = method or ("exact" if model.exact_odds else "simulated")
        self.winners = self.draw.supposing(progress.winners, what_if)
        if OPEN not in self.winners:
            self.method = "exact"
        self._day = max(last_day + 1, day_of(self.draw.fact.known_on()))

    @cached_property
    def _pairings(self) -> Pairings:
        return self.draw.pairings(self._day)

    @cached_property
    def chance(self) -> Floats:
        """[a, b]: the model's forecast that a beats b, at the site where they would meet."""
        home = self.model.predict(
            self._state(), self._pairings.games, self.draw.history
        ).probability
        return self._pairings.matrix(home, 1 - home)

    @cached_property
    def path(self) -> PathDependence:
        if self.method == "exact":
            return FixedChances(self.chance)
        path = self.model.path_dependence(self._state(), self._pairings, self.draw.history)
        return path or FixedChances(self.chance)

    @cached_property
    def wins(self) -> Floats:
        """[slot, team]: the chance that the team wins the slot."""
        if OPEN not in self.winners:
            return np.eye(self.tree.teams)[self.winners]
        if self.method == "exact":
            return exact_wins(self.tree, self.winners, self.chance)
        return simulated_wins(self.tree, self.winners, self.path, self.runs, self.seed)

    def round_odds(self) -> RoundOdds:
        draw, reach = self.draw, self.tree.reach(self.wins)
        # Everyone reaches the first round, which is worth a column only if everyone plays in it.
        first = int(self.tree.has_byes)
        teams = [
            TeamOdds(
                draw.names[team],
                draw.entrants[team].seed,
                draw.entrants[team].region,
                dict(zip(draw.rounds[first:], reach[team, first:-1].tolist(), strict=True)),
                float(reach[team, -1]),
            )
            for team in np.lexsort([draw.seeds, *-reach.T]).tolist()
        ]
        runs = self.runs if self.method == "simulated" else None
        error = float(np.sqrt((reach * (1 - reach)).max() / runs)) if runs else 0.0
        season, name = draw.fact.season, draw.fact.name
        return RoundOdds(
            season, name, self.model.name, self.method, runs, error, draw.rounds[first:], teams
        )

    def bracket_odds(self, seq: int) -> BracketOdds:
        players = self.tree.players(self.winners).tolist()
        slots = [self._slot_odds(slot, *pair) for slot, pair in enumerate(players)]
        return BracketOdds(**asdict(self.round_odds()), seq=seq, slots=slots)

    def _slot_odds(self, slot: int, top: int, bottom: int) -> SlotOdds:
        draw, teams, wins = self.draw, self.tree.teams, self.wins[slot]
        result, winner = self.progress.results.get(slot), self.winners[slot]
        settled_by: SettledBy | None = None if winner == OPEN else "what-if"
        if result:
            settled_by = "game" if result.scores else "walkover"
        above, below = (
            draw.slots[node - teams].name if node >= teams else None
            for node in self.tree.sides[slot]
        )
        likeliest = np.argsort(-wins, kind="stable")[: np.count_nonzero(wins)]
        return SlotOdds(
            slot=draw.slots[slot].name,
            round=draw.round_of(slot),
            round_index=int(self.tree.round[slot]),
            region=draw.region_of(slot),
            city=draw.slots[slot].city,
            host=self._name(draw.hosts[slot]) or draw.slots[slot].host,
            feeders=(above, below),
            top=self._name(top),
            bottom=self._name(bottom),
            winner=self._name(winner),
            settled_by=settled_by,
            date=date_of(result.day) if result and result.day is not None else None,
            top_score=result.scores.get(top) if result else None,
            bottom_score=result.scores.get(bottom) if result else None,
            chances={draw.names[team]: float(wins[team]) for team in likeliest},
        )

    def _name(self, team: int) -> str | None:
        return None if team == OPEN else self.draw.names[team]

    def coming_games(self) -> list[tuple[int, int, int]]:
        """(slot, top, bottom) for each open slot whose two teams are known."""
        players = self.tree.players(self.winners).tolist()
        return [
            (slot, top, bottom)
            for slot, (top, bottom) in enumerate(players)
            if self.winners[slot] == OPEN and OPEN not in (top, bottom)
        ]

    def upsets(self) -> list[Upset]:
        """Coming games between unequal seeds, by the chance of the worse one."""
        draw, seeds, upsets = self.draw, self.draw.seeds.tolist(), []
        for slot, *pair in self.coming_games():
            favourite, underdog = sorted(pair, key=seeds.__getitem__)
            if seeds[favourite] != seeds[underdog]:
                upsets.append(
                    Upset(
                        draw.slots[slot].name,
                        draw.round_of(slot),
                        draw.names[underdog],
                        seeds[underdog],
                        draw.names[favourite],
                        seeds[favourite],
                        float(self.chance[underdog, favourite]),
                    )
                )
        return sorted(upsets, key=lambda upset: -upset.chance)

    def swings(self) -> list[Swing]:
        """Coming games by the expected total variation distance that they move the title odds.

        With p the top side's chance, the odds move (1 - p) or p of the way between the two
        outcomes' odds, so the mean is 2 p (1 - p) times their distance. Forecasts are held fixed,
        because sampling noise would swamp the small differences.
        """
        draw, swings = self.draw, []
        for slot, top, bottom in self.coming_games():
            if_top, if_bottom = (
                title_odds_after(self.tree, self.winners, self.chance, slot, team)
                for team in (top, bottom)
            )
            chance, gap = float(self.chance[top, bottom]), np.abs(if_top - if_bottom)
            most = int(gap.argmax())
            swings.append(
                Swing(
                    draw.slots[slot].name,
                    draw.round_of(slot),
                    draw.names[top],
                    draw.names[bottom],
                    chance,
                    chance * (1 - chance) * float(gap.sum()),
                    draw.names[most],
                    float(if_top[most]),
                    float(if_bottom[most]),
                )
            )
        return sorted(swings, key=lambda swing: -swing.swing)
