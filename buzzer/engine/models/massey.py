"""Massey: weighted least squares on one season's margins.

clip(m, -cap, cap) ~ r_home - r_away + home_edge * site, with weight decay ** (age in days)
forecast = (1 - shrinkage) * fitted + shrinkage * mean home margin * site

A ridge of weight ridge * ridge_decay ** (days since opening day) pulls each team toward its last
rating. It holds a sparse early schedule together, and has all but gone by March.

The normal equations are kept and updated. They are sparse, and a day changes them little, so each
day's solution comes from conjugate gradients that start at the day before's.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from buzzer.engine.arrays import Flags, Floats, Ints, padded
from buzzer.engine.models.base import Fold, Forecasts, Model, Parameters, State, Table
from buzzer.events.compiled import kernel, subroutine
from buzzer.events.errors import LimitError
from buzzer.events.history import History
from buzzer.events.layout import Games

MOST_TEAMS = 5000
"""In one season."""
TOKEN_RIDGE = 0.001
"""Even on an unknown with no earlier value: just enough to give the equations one solution."""
TOLERANCE = 1e-9
"""In points: the most that a last step on any one equation would move its unknown."""

EDGE = 0
"""The home edge is the first unknown. Teams follow, in the order of their first games."""
SOLUTION, PRIOR, HAS_PRIOR, DIAGONAL, WITH_EDGE, RIGHT = range(6)
SEASON, OPENING_DAY, DAY, UNKNOWNS, PAIRS, HOME_GAMES, HOME_MARGINS = range(7)
MEAN_HOME_MARGIN, NEWCOMER = 7, 8


class MasseyParameters(Parameters):
    cap: float = Field(38.0, ge=1, le=100, description="The largest margin that counts in full.")
    decay: float = Field(0.99, ge=0.9, le=1, description="A game's weight shrinks so each day.")
    shrinkage: float = Field(0.084, ge=0, le=1, description="Toward the mean home margin.")
    ridge: float = Field(3.0, ge=0, le=20, description="Last season's opening weight, in games.")
    ridge_decay: float = Field(0.97, ge=0.8, le=1, description="That weight shrinks so each day.")
    spread: float = Field(11.0, ge=5, le=25, description="A margin's standard deviation.")


class _Knobs(NamedTuple):
    cap: float
    decay: float
    shrinkage: float
    ridge: float
    ridge_decay: float
    spread: float


class _Season(NamedTuple):
    """The state. Only `rating` outlives a season, with the home edge and the last two totals."""

    rating: Floats
    """By team; NaN before its first game."""
    unknown: Ints
    """By team, its place in the equations; 0 until it plays this season."""
    member: Flags
    """By team, whether a game of this season names its conference."""
    system: Floats
    """[SOLUTION ... RIGHT, unknown]"""
    pairs: NDArray[np.uint16]
    """[game, side]: with `weights`, the entries off the diagonal."""
    weights: Floats
    totals: Floats
    """[SEASON ... NEWCOMER]"""


@kernel
def _margins(s: _Season, games: Games, shrinkage: float, margins: Floats) -> None:
    for i, game in enumerate(games):
        home, away, site = s.rating[game.home], s.rating[game.away], 1 - game.neutral
        home = s.totals[NEWCOMER] if math.isnan(home) else home
        away = s.totals[NEWCOMER] if math.isnan(away) else away
        fitted = home - away + s.system[SOLUTION, EDGE] * site
        margins[i] = (1 - shrinkage) * fitted + shrinkage * s.totals[MEAN_HOME_MARGIN] * site


@subroutine
def _enter(s: _Season, prior: float, known: bool) -> int:
    """Add an unknown to the equations."""
    at = int(s.totals[UNKNOWNS])
    s.totals[UNKNOWNS] += 1
    s.system[:, at] = 0
    s.system[SOLUTION, at], s.system[PRIOR, at], s.system[HAS_PRIOR, at] = prior, prior, known
    return at


@subroutine
def _open_season(s: _Season, season: int, day: int) -> None:
    """A newcomer is expected to be like last season's newcomers."""
    total, count = 0.0, 0
    for at in range(1, int(s.totals[UNKNOWNS])):
        if not s.system[HAS_PRIOR, at]:
            total, count = total + s.system[SOLUTION, at], count + 1
    if count:
        s.totals[NEWCOMER] = total / count
    s.unknown[:], s.member[:] = 0, False
    s.totals[UNKNOWNS] = s.totals[PAIRS] = s.totals[HOME_GAMES] = s.totals[HOME_MARGINS] = 0
    _enter(s, s.system[SOLUTION, EDGE], s.totals[SEASON] > 0)
    s.totals[SEASON], s.totals[OPENING_DAY] = season, day


@subroutine
def _add(s: _Season, games: Games, cap: float) -> None:
    system, totals = s.system, s.totals
    for game in games:
        margin, site = game.home_score - game.away_score, 1 - game.neutral
        capped, pair = min(max(margin, -cap), cap), int(totals[PAIRS])
        for side, team in enumerate((game.home, game.away)):
            if not s.unknown[team]:
                known = not math.isnan(s.rating[team])
                s.unknown[team] = _enter(s, s.rating[team] if known else totals[NEWCOMER], known)
            at, sign = s.unknown[team], 1 - 2 * side
            system[DIAGONAL, at] += 1
            system[WITH_EDGE, at] += sign * site
            system[RIGHT, at] += sign * capped
            s.pairs[pair, side] = at
            s.member[team] |= game.conference[side] != 0
        system[DIAGONAL, EDGE] += site
        system[RIGHT, EDGE] += site * capped
        s.weights[pair] = 1
        totals[PAIRS] += 1
        totals[HOME_GAMES] += site
        totals[HOME_MARGINS] += site * margin
    if totals[HOME_GAMES]:
        totals[MEAN_HOME_MARGIN] = totals[HOME_MARGINS] / totals[HOME_GAMES]


@subroutine
def _dot(one: Floats, other: Floats) -> float:
    """Four running sums, so that the additions need not wait for each other."""
    a = b = c = d = 0.0
    whole = len(one) // 4 * 4
    for i in range(0, whole, 4):
        a, b = a + one[i] * other[i], b + one[i + 1] * other[i + 1]
        c, d = c + one[i + 2] * other[i + 2], d + one[i + 3] * other[i + 3]
    for i in range(whole, len(one)):
        a += one[i] * other[i]
    return (a + b) + (c + d)


@subroutine
def _times(s: _Season, diagonal: Floats, x: Floats, product: Floats) -> None:
    """The normal matrix times x."""
    with_edge, edge = s.system[WITH_EDGE], x[EDGE]
    for at in range(len(x)):
        product[at] = diagonal[at] * x[at] + with_edge[at] * edge
    product[EDGE] += _dot(x, with_edge)
    for pair in range(int(s.totals[PAIRS])):
        home, away, weight = s.pairs[pair, 0], s.pairs[pair, 1], s.weights[pair]
        product[home] -= weight * x[away]
        product[away] -= weight * x[home]


@subroutine
def _solve(s: _Season, ridge: float, token: float) -> None:
    """Conjugate gradients, preconditioned by the diagonal."""
    size = int(s.totals[UNKNOWNS])
    x, diagonal = s.system[SOLUTION, :size], np.empty(size)
    residual, step, product = np.empty(size), np.empty(size), np.empty(size)
    for at in range(size):
        pull = ridge * s.system[HAS_PRIOR, at] + token
        diagonal[at] = s.system[DIAGONAL, at] + pull
        residual[at] = s.system[RIGHT, at] + pull * s.system[PRIOR, at]
    _times(s, diagonal, x, product)
    for at in range(size):
        residual[at] -= product[at]
        step[at] = residual[at] / diagonal[at]
    direction, fit = step.copy(), _dot(residual, step)
    for _ in range(4 * size):
        if _dot(step, step) < TOLERANCE**2:
            break
        _times(s, diagonal, direction, product)
        length = fit / _dot(direction, product)
        for at in range(size):
            x[at] += length * direction[at]
            residual[at] -= length * product[at]
            step[at] = residual[at] / diagonal[at]
        last_fit, fit = fit, _dot(residual, step)
        for at in range(size):
            direction[at] = step[at] + fit / last_fit * direction[at]
    for team, at in enumerate(s.unknown):
        if at:
            s.rating[team] = x[at]


@kernel
def _play(s: _Season, games: Games, p: _Knobs) -> tuple[Floats, bool]:
    """Each day is forecast from the days before, then added. Also says whether all teams fitted."""
    margins, start = np.empty(len(games)), 0
    while start < len(games):
        stop, day, season = start, games[start].day, 0
        while stop < len(games) and games[stop].day == day:
            stop, season = stop + 1, max(season, games[stop].season)
        _margins(s, games[start:stop], p.shrinkage, margins[start:stop])
        if season > s.totals[SEASON]:
            _open_season(s, season, day)
        else:
            fade = p.decay ** (day - s.totals[DAY])
            for row in (DIAGONAL, WITH_EDGE, RIGHT):
                for at in range(int(s.totals[UNKNOWNS])):
                    s.system[row, at] *= fade
            for pair in range(int(s.totals[PAIRS])):
                s.weights[pair] *= fade
        s.totals[DAY], age = day, day - s.totals[OPENING_DAY]
        _add(s, games[start:stop], p.cap)
        if s.totals[UNKNOWNS] > MOST_TEAMS + 1:
            return margins, False
        _solve(s, p.ridge * p.ridge_decay**age, TOKEN_RIDGE * p.decay**age)
        start = stop
    return margins, True


@kernel
def _normal_chances(z: Floats) -> Floats:
    chances = np.empty(len(z))
    for i in range(len(z)):  # beyond 8 deviations a chance would round to certainty
        chances[i] = 0.5 * math.erfc(-min(max(z[i], -8.0), 8.0) / math.sqrt(2))
    return chances


class Massey(Model[MasseyParameters]):
    """Least squares on this season's margins, with recent games counting more."""

    name = "massey"
    parameter_type = MasseyParameters

    def start(self) -> State:
        by_team = np.zeros(0), np.zeros(0, np.int32), np.zeros(0, np.bool_)
        equations = np.zeros((RIGHT + 1, 1)), np.zeros((0, 2), np.uint16), np.zeros(0)
        return _Season(*by_team, *equations, np.zeros(NEWCOMER + 1))._asdict()

    def fold(self, state: State, games: Games, history: History) -> Fold:
        s = _grown(state, history, len(games))
        margins, fitted = _play(s, games, _Knobs(**vars(self.parameters)))
        if not fitted:
            raise LimitError(f"massey rates at most {MOST_TEAMS:,} teams in one season")
        unknowns, count = max(int(s.totals[UNKNOWNS]), 1), int(s.totals[PAIRS])
        state = s._replace(
            system=s.system[:, :unknowns].copy(),
            pairs=s.pairs[:count].copy(),
            weights=s.weights[:count].copy(),
        )._asdict()
        return Fold(state, self._forecasts(margins))

    def table(self, state: State, history: History) -> Table:
        """Centred on the season's top division, or where none is named on all that have played."""
        centre = state["member"] if state["member"].any() else state["unknown"] > 0
        mean = math.fsum(state["rating"][centre].tolist()) / max(centre.sum(), 1)
        rating = padded(state["rating"], len(history.teams), np.nan) - mean
        return Table(rating, rating * (1 - self.parameters.shrinkage))

    def predict(self, state: State, matchups: Games, history: History) -> Forecasts:
        margins = np.empty(len(matchups))
        _margins(_grown(state, history, 0), matchups, self.parameters.shrinkage, margins)
        return self._forecasts(margins)

    def _forecasts(self, margins: Floats) -> Forecasts:
        return Forecasts(_normal_chances(margins / self.parameters.spread), margins)


def _grown(state: State, history: History, games: int) -> _Season:
    """A copy with room for every team and some more games."""
    teams, pairs = len(history.teams), len(state["weights"]) + games
    return _Season(
        padded(state["rating"], teams, np.nan),
        padded(state["unknown"], teams, 0),
        padded(state["member"], teams, False),
        np.ascontiguousarray(padded(state["system"].T, teams + 1, 0).T),
        padded(state["pairs"], pairs, 0),
        padded(state["weights"], pairs, 0),
        state["totals"].copy(),
    )
