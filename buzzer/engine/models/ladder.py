"""What the Elo family shares: one number a team, and a logistic curve on the difference.

R_home += K_home * (S - E), R_away -= K_away * (S - E). Each model gives its own S and K.
"""

import math
from abc import abstractmethod
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from buzzer.engine.arrays import Flags, Floats, padded
from buzzer.engine.models.base import Fold, Forecasts, Model, Parameters, State, Table
from buzzer.engine.paths import Pairings
from buzzer.engine.stretch import Stretch
from buzzer.events.compiled import kernel
from buzzer.events.history import History
from buzzer.events.layout import Games

START = 1500.0
LOGIT_PER_POINT = math.log(10) / 400


@kernel
def above_half(logit: float) -> float:
    """sigmoid(logit) - 1/2, within 1e-15, and exactly odd: swapping sides changes no bit.

    exp(logit) is (up / down) ** 16, where up / down is the [5/5] Pade approximant of
    exp(logit / 16). Unlike a call to exp, plain arithmetic compiles to vector instructions.
    """
    x = min(max(logit, -36.0), 36.0) / 16
    square = x * x
    even = 1 + square * (1 / 9 + square * (1 / 1008))
    odd = x * (1 / 2 + square * (1 / 72 + square * (1 / 30240)))
    up, down = even + odd, even - odd
    for _ in range(4):
        up, down = up * up, down * down
    return 0.5 * (up - down) / (up + down)


class Schedule(NamedTuple):
    """Games as narrow columns, cut into waves in which no team plays twice."""

    home: NDArray[np.uint32]
    away: NDArray[np.uint32]
    site: NDArray[np.uint8]
    season: NDArray[np.int16]
    margin: NDArray[np.int16]
    waves: NDArray[np.uint64]
    """Where each begins, and where the last one ends."""
    playing: Flags
    """By team."""


@kernel
def _schedule(games: Games, teams: int) -> Schedule:
    count = len(games)
    home, away = np.empty(count, np.uint32), np.empty(count, np.uint32)
    season, margin = np.empty(count, np.int16), np.empty(count, np.int16)
    site, waves = np.empty(count, np.uint8), np.zeros(count + 2, np.uint64)
    last_wave, wave = np.full(teams, -1), 0
    for i, game in enumerate(games):
        home[i], away[i], site[i], season[i] = game.home, game.away, 1 - game.neutral, game.season
        margin[i] = game.home_score - game.away_score
        if last_wave[game.home] == wave or last_wave[game.away] == wave:
            wave += 1
            waves[wave] = i
        last_wave[game.home] = last_wave[game.away] = wave
    waves[wave + 1] = count
    return Schedule(home, away, site, season, margin, waves[: wave + 2], last_wave >= 0)


def schedule(games: Games, history: History) -> Schedule:
    return _schedule(games, len(history.teams))


@kernel
def _play(
    games: Schedule, result: Floats, step: Floats, home_edge: float, rating: Floats, after: Floats
) -> Floats:
    """Move the ratings, and give each game's lead. Fills `after` unless it is empty.

    The games of a wave do not touch each other, so its middle pass runs several at a time. Each
    game still gets the same arithmetic, wherever the waves are cut.
    """
    home, away, site = games.home, games.away, games.site
    lead, surprise = np.empty(len(home)), np.empty(len(rating))
    for wave in range(len(games.waves) - 1):
        start, stop = games.waves[wave], games.waves[wave + 1]
        for i in range(start, stop):
            lead[i] = rating[home[i]] - rating[away[i]] + home_edge * site[i]
        for i in range(start, stop):
            surprise[i - start] = result[i] - above_half(lead[i] * LOGIT_PER_POINT)
        for i in range(start, stop):
            rating[home[i]] += step[i, 0] * surprise[i - start]
            rating[away[i]] -= step[i, 1] * surprise[i - start]
        if len(after):
            for i in range(start, stop):
                after[i, 0], after[i, 1] = rating[home[i]], rating[away[i]]
    return lead


@kernel
def _forecasts(lead: Floats, logit_per_point: float, points_per_margin: float) -> Forecasts:
    probability, margin = np.empty(len(lead)), np.empty(len(lead))
    for i in range(len(lead)):
        probability[i] = 0.5 + above_half(lead[i] * logit_per_point)
        margin[i] = lead[i] / points_per_margin
    return Forecasts(probability, margin)


class LadderParameters(Parameters):
    home_edge: float
    points_per_margin: float


P = TypeVar("P", bound=LadderParameters)


class Ladder(Model[P]):
    pairwise = True
    first_rating = START

    @property
    def points_per_margin(self) -> float:
        return self.parameters.points_per_margin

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

    @abstractmethod
    def results(self, stretch: Stretch) -> Floats:
        """S - 1/2 for each game."""

    @abstractmethod
    def steps(self, state: State, games: Schedule) -> Floats:
        """K as (games, 2). `state` is the new state, to be brought up to date in place."""

    def fold(self, state: State, games: Games, history: History) -> Fold:
        after = np.empty((len(games), 2))
        return self._fold(state, Stretch(games, history), after)._replace(after=after)

    def replay(self, state: State, stretch: Stretch) -> Fold:
        return self._fold(state, stretch, np.empty((0, 2)))

    def skim(self, state: State, stretch: Stretch) -> State:
        return self.replay(state, stretch).state

    def _fold(self, state: State, stretch: Stretch, after: Floats) -> Fold:
        state, games = self.grown(state, stretch.history), stretch.prepared(schedule)
        state["rated"] |= games.playing
        results, steps = self.results(stretch), self.steps(state, games)
        lead = _play(games, results, steps, self.parameters.home_edge, state["rating"], after)
        return Fold(state, self.forecasts(lead))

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
        return _forecasts(lead, LOGIT_PER_POINT * self.sharpness, self.points_per_margin)
