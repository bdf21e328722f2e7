"""The scores of every parameter set of a grid."""

from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np

from buzzer.engine.backtest import Backtest, Branch
from buzzer.engine.cores import on_all_cores
from buzzer.engine.grid import Grid
from buzzer.engine.models.base import Model
from buzzer.engine.scoring import Scores
from buzzer.events.errors import InputError
from buzzer.snapshots.replay import Scored, varied


class Trial(Scored, frozen=True):
    parameters: dict[str, Any]
    """Those that the grid names."""


class Sweep(Sequence[Trial]):
    """In the grid's order. It keeps six numbers for each set, and no forecasts."""

    def __init__(
        self,
        backtest: Backtest,
        model: Model[Any],
        grid: Grid,
        branch: Branch | None,
        on_done: Callable[[int], None],
    ) -> None:
        self._grid = grid
        self._scores = np.empty((len(grid), len(Scores._fields)))

        def work(number: int) -> None:
            self._scores[number] = backtest.scores(varied(model, grid[number]), branch)

        on_all_cores(work, len(grid), on_done)

    def __len__(self) -> int:
        return len(self._grid)

    def __repr__(self) -> str:
        return f"<Sweep of {len(self):,} parameter sets; best {self.best()}>"

    @overload
    def __getitem__(self, at: int) -> Trial: ...
    @overload
    def __getitem__(self, at: slice) -> list[Trial]: ...
    def __getitem__(self, at: int | slice) -> Trial | list[Trial]:
        number = range(len(self))[at]
        if isinstance(number, range):
            return [self[each] for each in number]
        games, *others = self._scores[number].tolist()
        return Trial(self._grid[number], **Scores(int(games), *others)._asdict())

    def best(self, metric: str = "log_loss") -> Trial:
        """Chosen and scored on the same games, so its score flatters it: `tune` holds games out."""
        if metric not in Scores._fields[1:]:
            raise InputError(
                f"unknown metric {metric!r:.40}; choose from {', '.join(Scores._fields[1:])}"
            )
        column = self._scores[:, Scores._fields.index(metric)]
        return self[int(np.nanargmin(-column if metric == "accuracy" else column))]
