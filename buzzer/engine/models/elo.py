"""Elo: only who won matters, and nothing resets between seasons.

E = 1 / (1 + 10^(-(R_home - R_away + home_edge * site) / 400))
R_home += k * (won - E), and R_away moves the opposite way
"""

import numpy as np
from pydantic import Field

from buzzer.engine.arrays import Flags, Floats
from buzzer.engine.models.base import Fold, State
from buzzer.engine.models.ladder import LOGIT_PER_POINT, Ladder, LadderParameters, above_half
from buzzer.engine.paths import MovingRatings, Pairings
from buzzer.events.compiled import kernel
from buzzer.events.history import History
from buzzer.events.layout import Games


class EloParameters(LadderParameters):
    k: float = Field(64.0, ge=0, le=400, description="The most that one game can move a rating.")
    home_edge: float = Field(150.0, ge=0, le=400, description="Home advantage in rating points.")


@kernel
def _play(
    games: Games, rating: Floats, rated: Flags, k: float, home_edge: float
) -> tuple[Floats, Floats]:
    leads, after = np.empty(len(games)), np.empty((len(games), 2))
    for i, game in enumerate(games):
        home, away = game.home, game.away
        leads[i] = rating[home] - rating[away] + home_edge * (1 - game.neutral)
        result = 0.5 if game.home_score > game.away_score else -0.5
        move = k * (result - above_half(leads[i] * LOGIT_PER_POINT))
        after[i, 0] = rating[home] = rating[home] + move
        after[i, 1] = rating[away] = rating[away] - move
        rated[home] = rated[away] = True
    return leads, after


class Elo(Ladder[EloParameters]):
    """Wins and losses only."""

    name = "elo"
    parameter_type = EloParameters
    points_per_margin = 28.0

    def fold(self, state: State, games: Games, history: History) -> Fold:
        state, p = self.grown(state, history), self.parameters
        played = _play(games, state["rating"], state["rated"], p.k, p.home_edge)
        return self.folded(state, *played)

    def path_dependence(self, state: State, pairings: Pairings, history: History) -> MovingRatings:
        step = np.full((len(pairings.teams), 1), self.parameters.k * LOGIT_PER_POINT)
        return MovingRatings(self.gaps(state, pairings, history), step)

    def explain_move(self, game: Games, side: int, probability: float, margin: float) -> str:
        won = bool(game["home_score"][0] > game["away_score"][0]) != bool(side)
        return f"k {self.parameters.k:g} x (result {won:d} - expected {probability:.2f})"
