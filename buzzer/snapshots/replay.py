"""Replays: a model folded through a league's past, apart from its live ratings."""

import datetime as dt
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from buzzer.engine.backtest import Backtest, Branch, Checkpoint, Past
from buzzer.engine.models import create_model
from buzzer.engine.models.base import Forecasts, Model
from buzzer.engine.scoring import DECILES, Margins, calibration, score
from buzzer.engine.seasons import SeasonsLike, chosen_seasons
from buzzer.engine.standings import standings
from buzzer.events.days import BEFORE_ALL
from buzzer.events.errors import InputError
from buzzer.events.games import STAGES
from buzzer.events.layout import Games

BACKTESTS_KEPT = 8
MONTHS = ("Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Jan", "Feb", "Mar", "Apr", "May", "Jun")


class Scored(msgspec.Struct, frozen=True, kw_only=True):
    games: int
    log_loss: float
    brier: float
    accuracy: float
    mae: float
    calibration_error: float


class ReplaySummary(Scored, frozen=True):
    model: str
    seasons: list[int]
    parameters: dict[str, Any]


class Group(Scored, frozen=True):
    group: int | str
    """A season, a month or a stage."""


class Decile(msgspec.Struct, frozen=True):
    """The games in which the home side was given a chance from `low` up to `high`."""

    low: float
    high: float
    games: int
    forecast: float
    observed: float


class GameForecast(msgspec.Struct, frozen=True, gc=False):
    date: dt.date
    home: str
    away: str
    home_win_probability: float
    margin: float


class ReplayedRating(msgspec.Struct, frozen=True):
    rank: int
    team: str
    rating: float
    live_rank: int | None
    live_rating: float | None


class Archive:
    """A league as it was at one position of its log: its past, and the models then live."""

    def __init__(self, league: str, past: Past, live: Mapping[str, Model[Any]]) -> None:
        self.league = league
        self.past = past
        self.tracked = list(live)
        self._live = dict(live)
        self._backtests: dict[object, Backtest] = {}

    def live(self, name: str) -> Model[Any]:
        """As it is tracked, or else with the league's defaults."""
        if name not in self._live:
            self._live[name] = create_model(name, self.league)
        return self._live[name]

    def backtest(self, seasons: SeasonsLike, frozen: bool, start: int = BEFORE_ALL) -> Backtest:
        key = (chosen_seasons(seasons, self.past.seasons), frozen, start)
        if (found := self._backtests.get(key)) is None:
            if len(self._backtests) >= BACKTESTS_KEPT:
                self._backtests.clear()
            found = self._backtests[key] = Backtest(self.past, *key)
        return found


def varied(model: Model[Any], values: Mapping[str, Any]) -> Model[Any]:
    """The model as a backtest runs it, with some parameters changed."""
    if not values and not model.backtest_parameters:
        return model
    return model.changed({**model.backtest_parameters, **values})


def deciles(forecasts: Forecasts, actual: Margins) -> list[Decile]:
    table = calibration(forecasts.probability, actual).tolist()
    return [
        Decile(at / DECILES, (at + 1) / DECILES, int(games), forecast / games, wins / games)
        for at, (games, forecast, wins) in enumerate(table)
        if games
    ]


class Replay:
    """The scores of one replay. Everything else is worked out when it is asked for."""

    def __init__(
        self, archive: Archive, backtest: Backtest, model: Model[Any], branch: Branch | None
    ) -> None:
        self._archive, self._backtest, self._model, self._branch = archive, backtest, model, branch
        self._forecasts, self._end = backtest.run(model, branch)
        self._scores = scores = score(self._forecasts, backtest.actual)
        self.model = model.name
        self.parameters = dict(vars(model.parameters))
        self.seasons = list(backtest.seasons)
        self.games, self.log_loss, self.brier = scores.games, scores.log_loss, scores.brier
        self.accuracy, self.mae = scores.accuracy, scores.mae
        self.calibration_error = scores.calibration_error

    def __repr__(self) -> str:
        scores = ", ".join(f"{name}={value:.6g}" for name, value in self._scores._asdict().items())
        return f"Replay(model={self.model!r}, {scores})"

    def summary(self) -> ReplaySummary:
        return ReplaySummary(self.model, self.seasons, self.parameters, **self._scores._asdict())

    def arrays(self) -> tuple[Games, Forecasts]:
        """The scored games as rows of a numpy array, and their forecasts."""
        return self._backtest.scored(), self._backtest.of_scored(self._forecasts)

    def forecasts(self) -> list[GameForecast]:
        games, forecasts = self.arrays()
        names = self._archive.past.history.teams.names
        dates = games["day"].astype("datetime64[D]").tolist()
        home, away = (map(names.__getitem__, games[side].tolist()) for side in ("home", "away"))
        probability, margin = (column.tolist() for column in forecasts)
        return list(map(GameForecast, dates, home, away, probability, margin))

    def calibration(self) -> list[Decile]:
        """Deciles without a game are left out."""
        return deciles(self._forecasts, self._backtest.actual)

    def by(self, what: str) -> list[Group]:
        """The scores by "season", "month" or "stage"."""
        games, actual = self._backtest.games, self._backtest.actual
        names: tuple[str, ...] = ()
        if what == "season":
            keys = games["season"].copy()
        elif what == "month":
            months = games["day"].astype("datetime64[D]").astype("datetime64[M]").astype(int)
            keys, names = (months - 6) % 12, MONTHS
        elif what == "stage":
            keys, names = games["stage"] % (len(STAGES) + 1), (*STAGES, "unknown")
        else:
            raise InputError(f"cannot score by {what!r:.40}; choose from season, month, stage")
        groups = []
        for key in np.unique(keys[actual != 0]).tolist():
            scores = score(self._forecasts, actual * (keys == key))
            groups.append(Group(names[key] if names else key, **scores._asdict()))
        return groups

    def table(self, *, all: bool = False) -> list[ReplayedRating]:
        """The ratings once the replay has gone on to the newest game, beside the live ones.

        This season's top division; with `all`, every team ever rated.
        """
        past, live = self._archive.past, self._archive.live(self.model)
        history, day = past.history, past.history.newest_day + 1
        member = standings(history.games, int(history.games["season"][-1]), history).member

        def ranked(model: Model[Any], checkpoint: Checkpoint) -> dict[str, tuple[int, float]]:
            rating = model.table(checkpoint.state, history).rating
            teams = np.flatnonzero(~np.isnan(rating) & (member | all)).tolist()
            order = sorted((-float(rating[team]), history.teams.names[team]) for team in teams)
            return {name: (rank, -value) for rank, (value, name) in enumerate(order, 1)}

        now = ranked(live, past.checkpoint(live, day, keep=True))
        replayed = ranked(self._model, past.advance(self._model, self._end, day, self._branch))
        return [
            ReplayedRating(rank, team, rating, *now.get(team, (None, None)))
            for team, (rank, rating) in replayed.items()
        ]
