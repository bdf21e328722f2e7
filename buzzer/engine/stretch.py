"""Whole days of games that will be folded many times, with other parameters each time."""

from collections.abc import Callable
from typing import Any, TypeVar

from buzzer.events.history import History
from buzzer.events.layout import Games

Prepared = TypeVar("Prepared")


class Stretch:
    def __init__(self, games: Games, history: History) -> None:
        self.games = games
        self.history = history
        self._prepared: dict[object, Any] = {}

    def prepared(self, prepare: Callable[[Games, History], Prepared]) -> Prepared:
        """`prepare(games, history)`, worked out once. It may read no parameter and no state."""
        if prepare not in self._prepared:
            self._prepared[prepare] = prepare(self.games, self.history)
        found: Prepared = self._prepared[prepare]
        return found
