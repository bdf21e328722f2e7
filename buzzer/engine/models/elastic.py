"""ELASTIC: Elo with a decaying step, a soft result, and the opponent's shooting luck removed.

luck_T = 3 * three_shrink * (league_3p * 3PA_T - 3PM_T)
         + free_throw_shrink * (league_ft * FTA_T - FTM_T)
S      = (sigmoid((m - luck_away) / scale) + 1 - sigmoid((-m - luck_home) / scale)) / 2
K_T    = k_min + (k_max - k_min) * exp(-decay * games T has already played this season)
R_home += K_home * (S - E), R_away -= K_away * (S - E), with E as in Elo
"""

import math
from typing import NamedTuple

import numpy as np
from pydantic import Field

from buzzer.engine.arrays import Floats, Ints
from buzzer.engine.models.base import State
from buzzer.engine.models.ladder import (
    LOGIT_PER_POINT,
    Ladder,
    LadderParameters,
    Schedule,
    above_half,
    schedule,
)
from buzzer.engine.paths import MovingRatings, Pairings
from buzzer.engine.stretch import Stretch
from buzzer.events.compiled import kernel
from buzzer.events.history import History
from buzzer.events.layout import AWAY, FG3A, FG3M, FTA, FTM, HOME, Games


class ElasticParameters(LadderParameters):
    k_max: float = Field(206.5, ge=0, le=600, description="The step in a season's first game.")
    k_min: float = Field(32.8, ge=0, le=200, description="The step that it decays to.")
    decay: float = Field(0.123, ge=0, le=1, description="The step's decay per game played.")
    scale: float = Field(5.2, ge=0.1, le=30, description="Points of margin per logit of result.")
    home_edge: float = Field(65.0, ge=0, le=400, description="Home advantage in rating points.")
    points_per_margin: float = Field(22.3, ge=5, le=60, description="Rating points a margin point.")
    three_shrink: float = Field(0.327, ge=0, le=1, description="Share of 3-point luck removed.")
    free_throw_shrink: float = Field(0.728, ge=0, le=1, description="Likewise for free throws.")
    league_3p: float = Field(0.34, ge=0, le=1, description="The average 3-point rate.")
    league_ft: float = Field(0.70, ge=0, le=1, description="The average free throw rate.")
    sharpness: float = Field(1.0, ge=0.5, le=2, description="A factor on the forecast's logit.")


class _Knobs(NamedTuple):
    scale: float
    three_shrink: float
    free_throw_shrink: float
    league_3p: float
    league_ft: float


@kernel
def _shots(games: Games) -> Ints:
    """[side, (3PA, 3PM, FTA, FTM), game]. A missing pair is 0 of 0, which holds no luck."""
    shots = np.zeros((2, 4, len(games)), np.int16)
    for i, game in enumerate(games):
        for side in (HOME, AWAY):
            for row, taken, made in ((0, FG3A, FG3M), (2, FTA, FTM)):
                if game.box[side, taken] >= 0 and game.box[side, made] >= 0:
                    shots[side, row, i] = game.box[side, taken]
                    shots[side, row + 1, i] = game.box[side, made]
    return shots


def _shooting(games: Games, history: History) -> Ints:
    return _shots(games)


@kernel
def _luck(shots: Ints, side: int, i: int, p: _Knobs) -> float:
    """Points that one side would have added with shooting nearer the average."""
    threes = p.league_3p * shots[side, 0, i] - shots[side, 1, i]
    free_throws = p.league_ft * shots[side, 2, i] - shots[side, 3, i]
    return float(3 * p.three_shrink * threes + p.free_throw_shrink * free_throws)


@kernel
def _results(margin: Ints, shots: Ints, p: _Knobs) -> Floats:
    """S - 1/2."""
    results, per_point = np.empty(len(margin)), 1 / p.scale
    for i in range(len(margin)):
        home = above_half((margin[i] - _luck(shots, AWAY, i, p)) * per_point)
        away = above_half((-margin[i] - _luck(shots, HOME, i, p)) * per_point)
        results[i] = (home - away) / 2
    return results


@kernel
def _steps(
    games: Schedule, season: Ints, played: Ints, k_max: float, k_min: float, decay: float
) -> Floats:
    def step(count: int) -> float:
        return k_min + (k_max - k_min) * math.exp(-decay * count)

    usual = np.array([step(count) for count in range(64)])
    steps = np.empty((len(games.home), 2))
    for i in range(len(steps)):
        for side, team in enumerate((games.home[i], games.away[i])):
            count = played[team] if season[team] == games.season[i] else 0
            season[team], played[team] = games.season[i], count + 1
            steps[i, side] = usual[count] if count < len(usual) else step(count)
    return steps


class Elastic(Ladder[ElasticParameters]):
    """Elo adjusted for location, shooting and score."""

    name = "elastic"
    parameter_type = ElasticParameters

    @property
    def sharpness(self) -> float:
        return self.parameters.sharpness

    @property
    def _knobs(self) -> _Knobs:
        return _Knobs(*(getattr(self.parameters, name) for name in _Knobs._fields))

    def start(self) -> State:
        return super().start() | {"season": np.zeros(0, np.int32), "played": np.zeros(0, np.int32)}

    def results(self, stretch: Stretch) -> Floats:
        return _results(stretch.prepared(schedule).margin, stretch.prepared(_shooting), self._knobs)

    def steps(self, state: State, games: Schedule) -> Floats:
        p = self.parameters
        return _steps(games, state["season"], state["played"], p.k_max, p.k_min, p.decay)

    def path_dependence(self, state: State, pairings: Pairings, history: History) -> MovingRatings:
        """A simulated game has a margin but no box score, so no luck."""
        p, state, teams = self.parameters, self.grown(state, history), pairings.teams
        played = state["played"][teams] * (state["season"][teams] == pairings.games["season"][0])
        later = played[:, None] + np.arange(len(teams))
        step = (p.k_min + (p.k_max - p.k_min) * np.exp(-p.decay * later)) * LOGIT_PER_POINT
        softness = p.scale * self.points_per_margin * LOGIT_PER_POINT * p.sharpness
        return MovingRatings(self.gaps(state, pairings, history), step, p.sharpness, softness)

    def explain_move(self, game: Games, side: int, probability: float, margin: float) -> str:
        shots, scored = _shots(game), game["home_score"] - game["away_score"]
        result = 0.5 + _results(scored, shots, self._knobs)[0] * (-1 if side else 1)
        expected = 0.5 + above_half(margin * self.points_per_margin * LOGIT_PER_POINT)
        why = f"result {result:.2f}, expected {expected:.2f}"
        luck = _luck(shots, 1 - side, 0, self._knobs)
        if abs(luck) >= 0.5:
            why += f"; opponent shot {abs(luck):.1f} points {'cold' if luck > 0 else 'hot'}"
        return why
