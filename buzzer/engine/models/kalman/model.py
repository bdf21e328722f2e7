"""The kalman model: each day is forecast from its starting belief, and then learned from."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.boxes import has_box
from buzzer.engine.explanation import Reasons
from buzzer.engine.models.base import Fold, Forecasts, Model, State, Table
from buzzer.engine.models.kalman.evidence import deserved_margin
from buzzer.engine.models.kalman.forecast import OUTLOOK, extras, foresee
from buzzer.engine.models.kalman.learning import learn_results, learn_strengths
from buzzer.engine.models.kalman.parameters import WOMEN, KalmanParameters
from buzzer.engine.models.kalman.seasons import admit, market_prior, open_season
from buzzer.engine.models.kalman.state import (
    LEAGUE,
    MARKET,
    POINTS,
    POSSESSIONS,
    STRENGTH,
    TEAM,
    Belief,
    Records,
)
from buzzer.engine.paths import Pairings, UncertainStrengths
from buzzer.events.compiled import kernel
from buzzer.events.context import CoachNamed, RosterListed
from buzzer.events.history import History
from buzzer.events.layout import UNKNOWN, Games

FIRST_HOME_EDGE = 3.5
FIRST_HOME_VARIANCE = 1.0
_PARAMETERS = np.dtype([(name, "f8") for name in KalmanParameters.model_fields])


@kernel
def _extras(teams: Records, parameters: Records) -> Floats:
    points = np.empty(len(teams))
    for i in range(len(teams)):
        points[i] = extras(teams[i], parameters[0])
    return points


class Kalman(Model[KalmanParameters]):
    """Strength in points with its uncertainty, from scores, box scores and rosters."""

    name = "kalman"
    parameter_type = KalmanParameters
    reads = (RosterListed, CoachNamed)
    exact_odds = False

    def __init__(self, parameters: KalmanParameters) -> None:
        super().__init__(parameters)
        self._record = np.array([tuple(parameters.model_dump().values())], _PARAMETERS)
        self._last_opening: tuple[tuple[object, ...], tuple[int, int], Belief] | None = None

    @classmethod
    def league_defaults(cls, league: str) -> Mapping[str, Any]:
        return WOMEN if league == "women" else {}

    def start(self) -> State:
        mean = np.full((1, 1), FIRST_HOME_EDGE)
        covariance = np.full((1, 1, 1), FIRST_HOME_VARIANCE, np.float32)
        return Belief(np.zeros(1, LEAGUE), np.zeros(0, TEAM), mean, covariance)._asdict()

    def fold(self, state: State, games: Games, history: History) -> Fold:
        p, record, games = self.parameters, self._record, np.ascontiguousarray(games)
        outlooks = np.zeros(len(games), OUTLOOK)
        starts = np.flatnonzero(np.diff(games["day"], prepend=games["day"][:1] - 1))
        days, seasons = games["day"][starts], np.maximum.reduceat(games["season"], starts)
        belief = self._belief(state)
        if len(games):
            belief = self._in_season(belief, int(seasons[0]), int(days[0]), history)
        belief = belief.copy(len(history.teams))
        for i, (start, end) in enumerate(pairwise([*starts.tolist(), len(games)])):
            if seasons[i] > belief.league["season"][0]:
                belief = open_season(belief, int(seasons[i]), int(days[i]), history, p)
            today, ahead = games[start:end], outlooks[start:end]
            foresee(today, *belief, record, ahead)
            belief = admit(belief, today, ahead, history, p)
            observations = learn_results(today, ahead, belief.league, belief.teams, record)
            learn_strengths(today, ahead, observations, *belief, record)
        return Fold(belief._asdict(), _forecasts(outlooks))

    def table(self, state: State, history: History) -> Table:
        league, teams, mean, covariance = self._belief(state).copy(len(history.teams))
        slot, volume = teams["slot"], league["volume"][0] + teams["volume"]
        rating = np.where(slot, mean[STRENGTH, slot], teams["own_mean"])
        rating += _extras(teams, self._record)
        if self.parameters.use_lines:
            rating += self.parameters.line_weight * np.where(slot, mean[MARKET, slot], 0)

        # Games show only differences, so the uncertainty that matters is about the league's mean.
        joint = covariance[STRENGTH, 1:, 1:]
        shared = joint.sum(axis=1, dtype=np.float64) / max(len(joint), 1)
        shared *= len(joint) > 1  # A lone regular is that mean, and would look certain.
        relative = joint.diagonal() - 2 * shared + shared.sum() / max(len(joint), 1)
        variance = np.where(slot, np.append(0, relative)[slot], teams["own_variance"])

        volume[slot == 0] = volume[:, league["volumes"][0] == 0] = np.nan  # never measured
        total, tempo = volume[:, POINTS], volume[:, POSSESSIONS]
        offence, defence = (total + rating) / 2, (total - rating) / 2
        columns = rating, rating, np.sqrt(variance.clip(0)), offence, defence, tempo
        return Table._make(np.where(teams["games"], column, np.nan) for column in columns)

    def predict(self, state: State, matchups: Games, history: History) -> Forecasts:
        return _forecasts(self._outlooks(state, matchups, history))

    def predict_totals(self, state: State, matchups: Games, history: History) -> Floats:
        return self._outlooks(state, matchups, history)["total"].copy()

    def path_dependence(
        self, state: State, pairings: Pairings, history: History
    ) -> UncertainStrengths:
        """A team that is better than we think is so in every round."""
        games = pairings.games.copy()
        games["stage"] = UNKNOWN  # Pairings share one date, which says nothing about fatigue.
        belief = self._in_season(self._belief(state), *_opening(games), history)
        out = self._outlooks(belief._asdict(), games, history)
        slot = belief.copy(len(history.teams)).teams["slot"][pairings.teams]
        covariance = belief.covariance[STRENGTH][np.ix_(slot, slot)] * np.outer(slot > 0, slot > 0)
        own = np.zeros(len(slot))
        own[pairings.home], own[pairings.away] = out["variance"].T
        margin, noise = out["margin"], out["noise"]
        return UncertainStrengths(
            pairings.matrix(margin, -margin),
            covariance + np.diag(own),
            pairings.matrix(noise, noise),
        )

    def explain(self, state: State, matchup: Games, history: History) -> Reasons:
        belief = self._in_season(self._belief(state), *_opening(matchup), history)
        return super().explain(belief._asdict(), matchup, history)

    def explain_move(self, game: Games, side: int, probability: float, margin: float) -> str:
        why = super().explain_move(game, side, probability, margin)
        if has_box(game[0]):
            deserved = deserved_margin(game[0], self._record[0]) * (-1 if side else 1)
            why += f"; without shooting luck it played like {deserved:+.1f}"
        return why

    def _belief(self, state: State) -> Belief:
        """The state with the layers that these parameters use: a replay may change `use_lines`."""
        league, teams, mean, covariance = Belief(**state)
        layers = 1 + self.parameters.use_lines
        if len(mean) != layers:
            market = market_prior(mean.shape[1], self.parameters)
            mean = np.stack([mean[STRENGTH], np.zeros(len(market))])[:layers]
            covariance = np.stack([covariance[STRENGTH], market])[:layers]
        return Belief(league, teams, mean, covariance)

    def _outlooks(self, state: State, matchups: Games, history: History) -> Records:
        outlooks = np.zeros(len(matchups), OUTLOOK)
        for season in np.unique(matchups["season"]):
            chosen = matchups["season"] == season
            games = matchups.compress(chosen)
            belief = self._in_season(self._belief(state), *_opening(games), history)
            ahead = np.zeros(len(games), OUTLOOK)
            foresee(games, *belief.copy(len(history.teams)), self._record, ahead)
            outlooks[chosen] = ahead
        return outlooks

    def _in_season(self, belief: Belief, season: int, day: int, history: History) -> Belief:
        """The belief, moved on to a season if that is a later one. Callers must not change it.

        Every final of opening night asks for the same new season, so the last answer is kept.
        """
        if season <= belief.league["season"][0]:
            return belief
        facts = [history.facts.edition(kind) for kind in self.reads]
        inputs, last = (*belief, *facts), self._last_opening
        if not last or last[1] != (season, day) or [*map(id, last[0])] != [*map(id, inputs)]:
            opened = open_season(belief, season, day, history, self.parameters)
            last = self._last_opening = inputs, (season, day), opened
        return last[2]


def _opening(games: Games) -> tuple[int, int]:
    return int(games["season"].max()), int(games["day"].min())


def _forecasts(outlooks: Records) -> Forecasts:
    return Forecasts(outlooks["probability"].copy(), outlooks["margin"].copy())
