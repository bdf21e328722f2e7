"""Rating tables and forecasts."""

from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING, Any

import msgspec

from buzzer.api.core import LeagueCore
from buzzer.api.dates import DateLike, as_date
from buzzer.engine.explanation import Factor, Step, label
from buzzer.events.days import date_of, day_of
from buzzer.events.errors import InputError, LimitError
from buzzer.snapshots.ranking import Rating, ranked, stored_rows

if TYPE_CHECKING:
    from buzzer.engine.models.base import Model, State
    from buzzer.events.history import History
    from buzzer.events.layout import Games
    from buzzer.streams.state import LeagueState


class Prediction(msgspec.Struct, frozen=True):
    home: str
    away: str
    home_win_probability: float
    margin: float
    """The home side's expected margin."""
    neutral: bool
    date: dt.date
    model: str
    home_score: float | None
    """Expected, from a model that forecasts scores."""
    away_score: float | None


class Explanation(Prediction, frozen=True):
    label: str
    """From "toss-up" to "dominant"."""
    factors: list[Factor]
    steps: list[Step]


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
                return ranked(stored_rows(store, name, everyone=all), everyone=all)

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
        city: str | None = None,
    ) -> Prediction:
        """Forecast a game from the days before `date`, by default the day after the newest game.

        `city` is where it is played, as in "San Antonio, TX".
        """
        with self._state() as state:
            return _prediction(*self._question(state, home, away, neutral, model, date, city))

    def explain(
        self,
        home: str,
        away: str,
        *,
        neutral: bool = False,
        model: str | None = None,
        date: DateLike | None = None,
        city: str | None = None,
    ) -> Explanation:
        """`predict`, with the numbers that the model read and each step to its result."""
        with self._state() as state:
            question = self._question(state, home, away, neutral, model, date, city)
            game, reasons = _prediction(*question), question[0].explain(*question[1:])
            return Explanation(
                **msgspec.structs.asdict(game),
                label=label(game.home_win_probability),
                factors=reasons.factors,
                steps=reasons.steps,
            )

    def _question(
        self,
        state: LeagueState,
        home: str,
        away: str,
        neutral: bool,
        model: str | None,
        date: DateLike | None,
        city: str | None,
    ) -> tuple[Model[Any], State, Games, History]:
        """A model, and the arguments of its `predict`."""
        self._require_games(state)
        history, timeline = state.history, self._timeline(state, model)
        matchup = self._matchup(history, home, away, neutral, date)
        if city is not None:
            history = _with_city(history, city)
            matchup["city"] = history.words[city]
        return timeline.model, timeline.state_before(int(matchup["day"][0])), matchup, history

    def _matchup(
        self, history: History, home: str, away: str, neutral: bool, date: DateLike | None
    ) -> Games:
        from buzzer.engine.matchups import matchups

        teams = history.teams.require(home), history.teams.require(away)
        if teams[0] == teams[1]:
            raise InputError(f"a team cannot play itself ({history.teams.names[teams[0]]})")
        day = None if date is None else day_of(as_date(date))
        return matchups(history, [teams[0]], [teams[1]], neutral, day)


def _prediction(model: Model[Any], state: State, matchup: Games, history: History) -> Prediction:
    forecast = model.predict(state, matchup, history)
    margin, totals = float(forecast.margin[0]), model.predict_totals(state, matchup, history)
    scores = (None if totals is None else float(totals[0] + m) / 2 for m in (margin, -margin))
    return Prediction(
        history.teams.names[matchup["home"][0]],
        history.teams.names[matchup["away"][0]],
        float(forecast.probability[0]),
        margin,
        bool(matchup["neutral"][0]),
        date_of(matchup["day"][0]),
        model.name,
        *scores,
    )


def _with_city(history: History, city: str) -> History:
    """A twin that has looked the city up, so that asking a question writes nothing."""
    from buzzer.sources.places import locate_new

    twin = history.copy()
    for fact in locate_new(history, [city]):
        twin.learn(fact)
    return twin
