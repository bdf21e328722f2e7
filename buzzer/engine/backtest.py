"""Past games as a test: fold a model through them, and keep its forecasts of the chosen ones."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from buzzer.engine.arrays import Flags
from buzzer.engine.models.base import Forecasts, Model, State
from buzzer.engine.scoring import Margins, Scores, score
from buzzer.engine.seasons import spans
from buzzer.engine.standings import between_members
from buzzer.engine.stretch import Stretch
from buzzer.events.days import BEFORE_ALL, date_of, day_of, selection_sunday
from buzzer.events.errors import InputError
from buzzer.events.history import History
from buzzer.events.layout import CONFERENCE_TOURNAMENT, REGULAR, UNKNOWN, Games, first_on

STRETCHES_KEPT = 64
CHECKPOINTS_KEPT = 16


class Checkpoint(NamedTuple):
    day: int
    state: State
    """After every earlier day's games."""


class Branch(NamedTuple):
    """Where the model under test takes over from another."""

    day: int
    trunk: Model[Any]


class Run(NamedTuple):
    forecasts: Forecasts
    """For `Backtest.games`."""
    end: Checkpoint


FindCheckpoint = Callable[[Model[Any], int, int], Checkpoint | None]
"""A model's latest saved state whose day is in (after, day]."""


class Past:
    """A history that no longer changes, with whatever its backtests share. Threads may share it:
    at worst they work out the same thing twice."""

    def __init__(self, history: History, find: FindCheckpoint = lambda *_: None) -> None:
        self.history = history
        self._find = find
        self._stretches: dict[tuple[int, int], Stretch] = {}
        self._kept: dict[tuple[str, int], State] = {}

    @cached_property
    def seasons(self) -> list[int]:
        found: list[int] = np.flatnonzero(np.bincount(self.history.games["season"])).tolist()
        return found

    def stretch(self, first_day: int, end_day: int) -> Stretch:
        """Up to, but without, `end_day`."""
        if (found := self._stretches.get((first_day, end_day))) is None:
            if len(self._stretches) >= STRETCHES_KEPT:
                self._stretches.clear()
            games = self.history.games
            found = Stretch(
                games[first_on(games, first_day) : first_on(games, end_day)], self.history
            )
            self._stretches[first_day, end_day] = found
        return found

    def advance(
        self, model: Model[Any], start: Checkpoint, day: int, branch: Branch | None = None
    ) -> Checkpoint:
        if branch and start.day < branch.day:
            start = self.advance(branch.trunk, start, min(branch.day, day))
        stretch = self.stretch(start.day, day)
        state = model.skim(start.state, stretch) if len(stretch.games) else start.state
        return Checkpoint(day, state)

    def checkpoint(self, model: Model[Any], day: int, *, keep: bool = False) -> Checkpoint:
        """The model's state on a day, folded on from the nearest one that is kept or saved."""
        start = Checkpoint(BEFORE_ALL, model.start())
        if not len(self.stretch(BEFORE_ALL, day).games):
            return start._replace(day=day)
        identity = model.identity
        for (maker, at), state in list(self._kept.items()):
            if maker == identity and start.day < at <= day:
                start = Checkpoint(at, state)
        if start.day < day and (found := self._find(model, start.day, day)):
            start = self.keep(model, found)
        reached = self.advance(model, start, day)
        return self.keep(model, reached) if keep else reached

    def holds(self, model: Model[Any], day: int) -> bool:
        return (model.identity, day) in self._kept

    def keep(self, model: Model[Any], checkpoint: Checkpoint) -> Checkpoint:
        if len(self._kept) >= CHECKPOINTS_KEPT:
            self._kept.clear()
        self._kept[model.identity, checkpoint.day] = checkpoint.state
        return checkpoint


class Backtest:
    """The games to score: those of some seasons, between top-division teams, from a day on.

    With `frozen` only each postseason is scored, from the ratings of Selection Sunday.
    """

    def __init__(
        self, past: Past, seasons: tuple[int, ...], frozen: bool = False, start: int = BEFORE_ALL
    ) -> None:
        history = past.history
        at = np.flatnonzero(np.isin(history.games["season"], seasons))
        days = history.games["day"][at[[0, -1]]].tolist()
        self.past, self.frozen = past, frozen
        self._first_day, self._end_day = max(days[0], start), days[1] + 1
        games = past.stretch(self._first_day, self._end_day).games
        scored = np.isin(games["season"], seasons) & between_members(games, history)
        if frozen:
            scored &= _postseason(games, seasons)
        if not scored.any():
            raise InputError(
                f"there are no games between top-division teams to score in {spans(seasons)}"
                + (" after Selection Sunday" if frozen else "")
                + (f" from {date_of(start)} on" if start > BEFORE_ALL else "")
            )
        self.games: Games = games[scored] if frozen else games
        """Those that a run forecasts."""
        margins = self.games["home_score"] - self.games["away_score"]
        self.actual: Margins = margins if frozen else margins * scored
        """Their home margins, with 0 for a game that is not scored."""
        self.seasons: list[int] = np.unique(games["season"][scored]).tolist()

    def scored(self) -> Games:
        return self.games.take(np.flatnonzero(self.actual))

    def of_scored(self, forecasts: Forecasts) -> Forecasts:
        return Forecasts(*(column[self.actual != 0] for column in forecasts))

    def forecasts(self, model: Model[Any], branch: Branch | None = None) -> Forecasts:
        return self.run(model, branch).forecasts

    def scores(self, model: Model[Any], branch: Branch | None = None) -> Scores:
        return score(self.forecasts(model, branch), self.actual)

    def run(self, model: Model[Any], branch: Branch | None = None) -> Run:
        past = self.past
        turn, trunk = branch or Branch(BEFORE_ALL, model)
        opening = _first_frozen_day(self.seasons[0]) if self.frozen else self._first_day
        at = past.checkpoint(trunk, min(turn, opening) if branch else opening, keep=bool(branch))
        at = past.advance(model, at, opening)
        parts = []
        if self.frozen:
            order = np.argsort(self.games["season"], kind="stable")
            for season in self.seasons:
                at = past.advance(model, at, _first_frozen_day(season), branch)
                matchups = _as_drawn(self.games[self.games["season"] == season], at.day)
                forecaster = model if turn <= at.day else trunk
                parts.append(forecaster.predict(at.state, matchups, past.history))
            return Run(Forecasts(*np.hstack(parts)[:, np.argsort(order)]), at)
        cuts = sorted({opening, min(max(turn, opening), self._end_day), self._end_day})
        for first_day, end_day in pairwise(cuts):
            forecaster = model if turn <= first_day else trunk
            fold = forecaster.replay(at.state, past.stretch(first_day, end_day))
            at = Checkpoint(end_day, fold.state)
            parts.append(fold.forecasts)
        return Run(Forecasts(*np.hstack(parts)) if parts[1:] else parts[0], at)


def _first_frozen_day(season: int) -> int:
    return day_of(selection_sunday(season)) + 1


def _postseason(games: Games, seasons: tuple[int, ...]) -> Flags:
    later = np.zeros(len(games), np.bool_)
    for season in seasons:
        later |= (games["season"] == season) & (games["day"] >= _first_frozen_day(season))
    return later & ~np.isin(games["stage"], (REGULAR, CONFERENCE_TOURNAMENT))


def _as_drawn(games: Games, day: int) -> Games:
    """Takes out of a copy what came after that day: results, lines, and later facts' dates."""
    games["day"], games["market_margin"] = day, np.nan
    games["home_score"] = games["away_score"] = 0
    games["box"] = games["overtimes"] = UNKNOWN
    return games
