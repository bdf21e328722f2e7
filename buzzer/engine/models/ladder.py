"""What the Elo family shares: one number a team, and a logistic curve on the difference."""

import math
from typing import ClassVar, TypeVar

import numpy as np

from buzzer.engine.arrays import Floats, padded
from buzzer.engine.models.base import Fold, Forecasts, Model, Parameters, State, Table
from buzzer.engine.paths import Pairings
from buzzer.events.compiled import kernel
from buzzer.events.history import History
from buzzer.events.layout import Games

START = 1500.0
LOGIT_PER_POINT = math.log(10) / 400


@kernel
def above_half(logit: float) -> float:
    """sigmoid(logit) - 1/2, exactly odd, so that swapping sides changes no bit of a rating."""
    return math.copysign(1 / (1 + math.exp(-abs(logit))) - 0.5, logit)


class LadderParameters(Parameters):
    home_edge: float


P = TypeVar("P", bound=LadderParameters)


class Ladder(Model[P]):
    pairwise = True
    first_rating = START
    points_per_margin: ClassVar[float]
    """Rating points that make one point of margin."""

    @property
    def sharpness(self) -> float:
        """A factor on the forecast's logit. It never enters an update."""
        return 1.0

    def start(self) -> State:
        return {"rating": np.zeros(0), "rated": np.zeros(0, np.bool_)}

    def grown(self, state: State, history: History) -> State:
        """A copy of the state with room for every team."""
        teams = len(history.teams)
        return {
            name: padded(values, teams, START if name == "rating" else 0)
            for name, values in state.items()
        }

    def table(self, state: State, history: History) -> Table:
        state = self.grown(state, history)
        rating = np.where(state["rated"], state["rating"], np.nan)
        return Table(rating, rating / self.points_per_margin)

    def predict(self, state: State, matchups: Games, history: History) -> Forecasts:
        rating = padded(state["rating"], len(history.teams), START)
        edge = self.parameters.home_edge * (1 - matchups["neutral"])
        return self.forecasts(rating[matchups["home"]] - rating[matchups["away"]] + edge)

    def gaps(self, state: State, pairings: Pairings, history: History) -> Floats:
        """[a, b]: a's lead over b in logits, its edge included."""
        margin = self.predict(state, pairings.games, history).margin
        return pairings.matrix(margin, -margin) * self.points_per_margin * LOGIT_PER_POINT

    def forecasts(self, lead: Floats) -> Forecasts:
        """From the home side's lead in rating points, its edge included."""
        probability = 1 / (1 + np.exp(lead * (-LOGIT_PER_POINT * self.sharpness)))
        return Forecasts(probability, lead / self.points_per_margin)

    def folded(self, state: State, lead: Floats, after: Floats) -> Fold:
        return Fold(state, self.forecasts(lead), after)
