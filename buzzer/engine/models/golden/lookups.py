"""Facts as arrays that answer "what was known on this day" for many teams at once."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from buzzer.engine.arrays import Floats, Ints
from buzzer.events.base import Fact
from buzzer.events.days import AFTER_ALL, BEFORE_ALL, day_of
from buzzer.events.history import History
from buzzer.events.teams import Grouping

Index = TypeVar("Index")
Builder = Callable[[list[Any], Grouping], Index]

_DAYS = AFTER_ALL - BEFORE_ALL + 1


def indexed(kind: type[Fact]) -> Callable[[Builder[Index]], Callable[[History], Index]]:
    """Build an index of one kind of fact once, until those facts or the teams change.

    `History.cache` is emptied by a fact of any kind, which on a live night is after every game.
    """

    def decorate(build: Builder[Index]) -> Callable[[History], Index]:
        built: WeakKeyDictionary[Grouping, tuple[list[Any], Index]] = WeakKeyDictionary()

        @wraps(build)
        def index(history: History) -> Index:
            facts, teams = history.facts.of(kind), history.teams.grouping
            entry = built.get(teams)
            if entry is None or entry[0] is not facts:
                entry = built[teams] = facts, build(facts, teams)
            return entry[1]

        return index

    return decorate


def team_number(teams: Grouping, name: str, team_id: str | None) -> int:
    """A history has a team for every name in its facts."""
    number = teams.find(name, team_id)
    assert number is not None
    return number


class Dated:
    """Values by subject and by the day from which each was known."""

    def __init__(self, subjects: ArrayLike, days: ArrayLike, values: ArrayLike) -> None:
        keys = self._keys_of(subjects, days)
        order = np.argsort(keys, kind="stable")
        self._keys = keys[order]
        self.values: Floats = np.asarray(values, np.float64)[order]

    @classmethod
    def by_team(cls, facts: Sequence[Any], teams: Grouping, values: ArrayLike) -> "Dated":
        subjects = [team_number(teams, fact.team, fact.team_id) for fact in facts]
        return cls(subjects, [day_of(fact.known_on()) for fact in facts], values)

    def __len__(self) -> int:
        return len(self._keys)

    def between(self, subjects: ArrayLike, first: ArrayLike, last: ArrayLike) -> tuple[Ints, Ints]:
        """For each subject, the start and stop in `values` of what became known on those days."""
        return (
            np.searchsorted(self._keys, self._keys_of(subjects, first)),
            np.searchsorted(self._keys, self._keys_of(subjects, last), "right"),
        )

    def latest(self, subjects: ArrayLike, first: ArrayLike, last: ArrayLike) -> Floats:
        """Each subject's newest value from those days, or NaN."""
        start, stop = self.between(subjects, first, last)
        if not len(self):
            return np.full(stop.shape, np.nan)
        return np.where(stop > start, self.values[stop - 1], np.nan)

    @staticmethod
    def _keys_of(subjects: ArrayLike, days: ArrayLike) -> Ints:
        return np.asarray(subjects, np.int64) * _DAYS + (np.asarray(days, np.int64) - BEFORE_ALL)
