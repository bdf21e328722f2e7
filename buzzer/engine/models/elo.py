"""Elo: only who won matters, and nothing resets between seasons.

E = 1 / (1 + 10^(-(R_home - R_away + home_edge * site) / 400))
R_home += k * (won - E), and R_away moves the opposite way
"""

import numpy as np
from pydantic import Field

from buzzer.engine.arrays import Floats
from buzzer.engine.models.base import State
from buzzer.engine.models.ladder import LOGIT_PER_POINT, Ladder, LadderParameters, Schedule
from buzzer.engine.paths import MovingRatings, Pairings
from buzzer.engine.stretch import Stretch
from buzzer.events.history import History
from buzzer.events.layout import Games


class EloParameters(LadderParameters):
    k: float = Field(64.0, ge=0, le=400, description="The most that one game can move a rating.")
    home_edge: float = Field(150.0, ge=0, le=400, description="Home advantage in rating points.")
    points_per_margin: float = Field(28.0, ge=5, le=60, description="Rating points a margin point.")


def _wins(games: Games, history: History) -> Floats:
    return np.where(games["home_score"] > games["away_score"], 0.5, -0.5)


class Elo(Ladder[EloParameters]):
    """Wins and losses only."""

    name = "elo"
    parameter_type = EloParameters

    def results(self, stretch: Stretch) -> Floats:
        return stretch.prepared(_wins)

    def steps(self, state: State, games: Schedule) -> Floats:
        return np.broadcast_to(self.parameters.k, (len(games.home), 2))

    def path_dependence(self, state: State, pairings: Pairings, history: History) -> MovingRatings:
        step = np.full((len(pairings.teams), 1), self.parameters.k * LOGIT_PER_POINT)
        return MovingRatings(self.gaps(state, pairings, history), step)

    def explain_move(self, game: Games, side: int, probability: float, margin: float) -> str:
        won = bool(game["home_score"][0] > game["away_score"][0]) != bool(side)
        return f"k {self.parameters.k:g} x (result {won:d} - expected {probability:.2f})"
