"""ELASTIC: Elo with a decaying step, a soft result, and the opponent's shooting luck removed.

luck_T = 3 * three_shrink * (league_3p * 3PA_T - 3PM_T)
         + free_throw_shrink * (league_ft * FTA_T - FTM_T)
S      = (sigmoid((m - luck_away) / scale) + 1 - sigmoid((-m - luck_home) / scale)) / 2
K_T    = k_min + (k_max - k_min) * exp(-decay * games T has already played this season)
R_home += K_home * (S - E), R_away -= K_away * (S - E), with E as in Elo
"""

import math
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from buzzer.engine.arrays import Flags, Floats, Ints
from buzzer.engine.models.base import Fold, State
from buzzer.engine.models.ladder import LOGIT_PER_POINT, Ladder, LadderParameters, above_half
from buzzer.engine.paths import MovingRatings, Pairings
from buzzer.events.compiled import kernel
from buzzer.events.history import History
from buzzer.events.layout import AWAY, FG3A, FG3M, FTA, FTM, HOME, Games


class ElasticParameters(LadderParameters):
    k_max: float = Field(206.5, ge=0, le=600, description="The step in a season's first game.")
    k_min: float = Field(32.8, ge=0, le=200, description="The step that it decays to.")
    decay: float = Field(0.123, ge=0, le=1, description="The step's decay per game played.")
    scale: float = Field(5.2, ge=0.1, le=30, description="Points of margin per logit of result.")
    home_edge: float = Field(65.0, ge=0, le=400, description="Home advantage in rating points.")
    three_shrink: float = Field(0.327, ge=0, le=1, description="Share of 3-point luck removed.")
    free_throw_shrink: float = Field(0.728, ge=0, le=1, description="Likewise for free throws.")
    league_3p: float = Field(0.34, ge=0, le=1, description="The average 3-point rate.")
    league_ft: float = Field(0.70, ge=0, le=1, description="The average free throw rate.")
    sharpness: float = Field(1.0, ge=0.5, le=2, description="A factor on the forecast's logit.")


class _Knobs(NamedTuple):
    k_max: float
    k_min: float
    decay: float
    scale: float
    home_edge: float
    three_shrink: float
    free_throw_shrink: float
    league_3p: float
    league_ft: float


@kernel
def _luck(game: Any, side: int, p: _Knobs) -> float:
    """Points that one side would have added with shooting nearer the average."""
    box, points = game.box, 0.0
    if box[side, FG3A] >= 0 and box[side, FG3M] >= 0:
        points += 3 * p.three_shrink * (p.league_3p * box[side, FG3A] - box[side, FG3M])
    if box[side, FTA] >= 0 and box[side, FTM] >= 0:
        points += p.free_throw_shrink * (p.league_ft * box[side, FTA] - box[side, FTM])
    return points


@kernel
def _result(game: Any, p: _Knobs) -> float:
    """S - 1/2."""
    margin = game.home_score - game.away_score
    home = above_half((margin - _luck(game, AWAY, p)) / p.scale)
    away = above_half((-margin - _luck(game, HOME, p)) / p.scale)
    return (home - away) / 2


@kernel
def _play(
    games: Games, rating: Floats, rated: Flags, season: Ints, played: Ints, p: _Knobs
) -> tuple[Floats, Floats]:
    leads, after = np.empty(len(games)), np.empty((len(games), 2))
    for i, game in enumerate(games):
        leads[i] = rating[game.home] - rating[game.away] + p.home_edge * (1 - game.neutral)
        surprise = _result(game, p) - above_half(leads[i] * LOGIT_PER_POINT)
        for side, team in enumerate((game.home, game.away)):
            if season[team] != game.season:
                season[team], played[team] = game.season, 0
            step = p.k_min + (p.k_max - p.k_min) * math.exp(-p.decay * played[team])
            rating[team] += -step * surprise if side else step * surprise
            after[i, side], rated[team] = rating[team], True
            played[team] += 1
    return leads, after


class Elastic(Ladder[ElasticParameters]):
    """Elo adjusted for location, shooting and score."""

    name = "elastic"
    parameter_type = ElasticParameters
    points_per_margin = 22.3

    @property
    def sharpness(self) -> float:
        return self.parameters.sharpness

    @property
    def _knobs(self) -> _Knobs:
        return _Knobs(*(getattr(self.parameters, name) for name in _Knobs._fields))

    def start(self) -> State:
        return super().start() | {"season": np.zeros(0, np.int32), "played": np.zeros(0, np.int32)}

    def fold(self, state: State, games: Games, history: History) -> Fold:
        state = self.grown(state, history)
        arrays = state["rating"], state["rated"], state["season"], state["played"]
        return self.folded(state, *_play(games, *arrays, self._knobs))

    def path_dependence(self, state: State, pairings: Pairings, history: History) -> MovingRatings:
        """A simulated game has a margin but no box score, so no luck."""
        p, state, teams = self.parameters, self.grown(state, history), pairings.teams
        played = state["played"][teams] * (state["season"][teams] == pairings.games["season"][0])
        later = played[:, None] + np.arange(len(teams))
        step = (p.k_min + (p.k_max - p.k_min) * np.exp(-p.decay * later)) * LOGIT_PER_POINT
        softness = p.scale * self.points_per_margin * LOGIT_PER_POINT * p.sharpness
        return MovingRatings(self.gaps(state, pairings, history), step, p.sharpness, softness)

    def explain_move(self, game: Games, side: int, probability: float, margin: float) -> str:
        result = 0.5 + _result(game[0], self._knobs) * (-1 if side else 1)
        expected = 0.5 + above_half(margin * self.points_per_margin * LOGIT_PER_POINT)
        why = f"result {result:.2f}, expected {expected:.2f}"
        luck = _luck(game[0], 1 - side, self._knobs)
        if abs(luck) >= 0.5:
            why += f"; opponent shot {abs(luck):.1f} points {'cold' if luck > 0 else 'hot'}"
        return why
