"""Rating tables and forecasts."""

from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING

import msgspec

from buzzer.api.core import LeagueCore
from buzzer.api.dates import DateLike, as_date
from buzzer.events.days import date_of, day_of
from buzzer.events.errors import InputError, LimitError
from buzzer.snapshots.ranking import Rating, ranked, stored_rows

if TYPE_CHECKING:
    from buzzer.events.history import History
    from buzzer.events.layout import Games


class Prediction(msgspec.Struct, frozen=True):
    home: str
    away: str
    home_win_probability: float
    margin: float
    """The home side's expected margin."""
    neutral: bool
    date: dt.date
    model: str


class RatingVerbs(LeagueCore):
    def default_model(self) -> str:
        """The model that verbs use when none is named."""
        with self._tables() as store:
            return self._model_name(store, None)

    def ratings(
        self, model: str | None = None, *, as_of: DateLike | None = None, all: bool = False
    ) -> list[Rating]:
        """This season's top division, best first; with `all`, every team ever rated.

        `as_of` includes that day's games, as they are known now.
        """
        with self._tables() as store:
            name = self._model_name(store, model)
            if as_of is None and (tracked := store.tracked().get(name)):
                if tracked.problem:
                    raise LimitError(tracked.problem)
                return ranked(stored_rows(store, name), everyone=all)

        from buzzer.snapshots.tables import rows_on

        with self._state() as state:
            day = state.history.newest_day if as_of is None else day_of(as_date(as_of))
            return ranked(rows_on(self._timeline(state, name), day), everyone=all)

    def predict(
        self,
        home: str,
        away: str,
        *,
        neutral: bool = False,
        model: str | None = None,
        date: DateLike | None = None,
    ) -> Prediction:
        """Forecast a game from the days before `date`, by default the day after the newest game."""
        with self._state() as state:
            self._require_games(state)
            history, timeline = state.history, self._timeline(state, model)
            matchup = self._matchup(history, home, away, neutral, date)
            day = int(matchup["day"][0])
            forecast = timeline.model.predict(timeline.state_before(day), matchup, history)
            return Prediction(
                history.teams.names[matchup["home"][0]],
                history.teams.names[matchup["away"][0]],
                float(forecast.probability[0]),
                float(forecast.margin[0]),
                neutral,
                date_of(day),
                timeline.model.name,
            )

    def _matchup(
        self, history: History, home: str, away: str, neutral: bool, date: DateLike | None
    ) -> Games:
        from buzzer.engine.matchups import matchups

        teams = history.teams.require(home), history.teams.require(away)
        if teams[0] == teams[1]:
            raise InputError(f"a team cannot play itself ({history.teams.names[teams[0]]})")
        day = None if date is None else day_of(as_date(date))
        return matchups(history, [teams[0]], [teams[1]], neutral, day)
