"""A model's state and table on any day, folded forward from the nearest checkpoint."""

from typing import Any, TypeVar

import numpy as np

from buzzer.engine.arrays import Floats, padded
from buzzer.engine.models.base import Model, State, Table
from buzzer.events.days import AFTER_ALL, BEFORE_ALL
from buzzer.events.history import History
from buzzer.events.layout import Games, first_on
from buzzer.snapshots.shelf import Shelf

CHECKPOINTS = 12
"""Enough to hold each of the last week's days, so that correcting one refolds little."""
TABLES = 100
"""Tables are small: enough to hold a few seasons week by week."""

Kept = TypeVar("Kept")


def _remember(recent: dict[int, Kept], day: int, value: Kept, room: int) -> Kept:
    recent.pop(day, None)
    recent[day] = value
    if len(recent) > room:
        del recent[next(iter(recent))]
    return value


class Timeline:
    def __init__(self, model: Model[Any], history: History, shelf: Shelf | None = None) -> None:
        self.model = model
        self.history = history
        self.shelf = shelf
        self._states: dict[int, State] = {}
        self._tables: dict[int, Table] = {}

    def rewind(self, day: int) -> None:
        """Forget whatever rests on this day or later ones, because they have changed."""
        if day < AFTER_ALL:
            self._states = {at: state for at, state in self._states.items() if at <= day}
            self._tables = {at: table for at, table in self._tables.items() if at < day}
            if self.shelf:
                self.shelf.drop_after(day)

    def state_before(self, day: int) -> State:
        """The state after every earlier day's games."""
        day = min(day, self.history.newest_day + 1)
        start = max((at for at in self._states if at <= day), default=BEFORE_ALL)
        state = self._states[start] if start in self._states else self.model.start()
        if self.shelf and start < day and (found := self.shelf.nearest(start, day)):
            start, state = found

        games = self.history.games
        begin, end = first_on(games, start), first_on(games, day)
        if self.shelf and begin < end:
            seasons = np.maximum.accumulate(games["season"][max(begin - 1, 0) : end])
            for opening_day in games["day"][np.flatnonzero(np.diff(seasons)) + max(begin, 1)]:
                stop = first_on(games, opening_day)
                state = self.model.state_after(state, games[begin:stop], self.history)
                self.shelf.put(int(opening_day), state)
                begin = stop
        if begin < end:
            state = self.model.state_after(state, games[begin:end], self.history)
        return _remember(self._states, day, state, CHECKPOINTS)

    def fold_on(self, state: State, newest: Games) -> Floats:
        """A pairwise model's ratings of both sides after each of the newest games, in any order,
        given its state after all the others."""
        fold, games = self.model.fold(state, newest, self.history), self.history.games
        # A season's first games are left to `state_before`, which shelves a snapshot on its way.
        if len(games) > len(newest) and newest["season"].max() <= games["season"][-len(newest) - 1]:
            day = self.history.newest_day
            _remember(self._states, day + 1, fold.state, CHECKPOINTS)
            _remember(self._tables, day, self.model.table(fold.state, self.history), TABLES)
        return np.asarray(fold.after)

    def table(self, day: int = AFTER_ALL) -> Table:
        """The table after that day's games; by default the live one."""
        games = self.history.games
        end = first_on(games, day + 1)
        if end == 0:
            return Table(*np.full((2, len(self.history.teams)), np.nan))
        day = int(games["day"][end - 1])
        table = self._tables.get(day)
        if table is None:
            tonight = games[first_on(games, day) : end]
            table = self.model.table_after(self.state_before(day), tonight, self.history)
        teams = len(self.history.teams)
        if len(table.rating) < teams:
            table = Table._make(c if c is None else padded(c, teams, np.nan) for c in table)
        return _remember(self._tables, day, table, TABLES)
