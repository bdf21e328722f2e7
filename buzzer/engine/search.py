"""Ways to choose parameters. Each is given the seasons that it may learn from, and no others."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from buzzer.engine.backtest import Backtest
from buzzer.engine.cores import on_all_cores
from buzzer.engine.grid import Grid
from buzzer.engine.models.base import Model
from buzzer.engine.scoring import score
from buzzer.events.errors import InputError, LimitError

MOST_SEARCHED = 20
MOST_TRIALS = 10_000
TRIALS_PER_PARAMETER = 60

Values = dict[str, Any]
OnWork = Callable[[float, float], None]
"""Told how much is done, and out of how much."""


class Choice(NamedTuple):
    values: Values
    tried: list[tuple[Values, float]]
    """Parameter sets, each with its loss on the seasons that the choice was made on."""
    warnings: list[str]


class Chooser(Protocol):
    method: str

    def choose(self, windows: Sequence[Backtest], on_work: OnWork) -> list[Choice]:
        """A choice for each window. Each window adds later seasons to the one before."""


class GridChooser:
    method = "grid"

    def __init__(self, model: Model[Any], metric: str, grid: Grid) -> None:
        self._model, self._metric, self._grid = model, metric, grid

    def choose(self, windows: Sequence[Backtest], on_work: OnWork) -> list[Choice]:
        """A forecast reads nothing later than its day, so one replay scores every window."""
        grid, whole = self._grid, windows[-1]
        results = [whole.actual * np.isin(whole.games["season"], w.seasons) for w in windows]
        losses = np.empty((len(grid), len(windows)))

        def work(number: int) -> None:
            forecasts = whole.forecasts(self._model.changed(grid[number]))
            losses[number] = [getattr(score(forecasts, each), self._metric) for each in results]

        on_all_cores(work, len(grid), lambda done: on_work(done, len(grid)))
        *earlier, last = (grid[number] for number in np.nanargmin(losses, axis=0).tolist())
        tried = [(grid[number], loss) for number, loss in enumerate(losses[:, -1].tolist())]
        return [*(Choice(each, [], []) for each in earlier), Choice(last, tried, self._edges(last))]

    def _edges(self, best: Values) -> list[str]:
        warnings = []
        for name, axis in self._grid.axes.items():
            value = best[name]
            numbers = len(set(axis)) > 1 and not isinstance(value, bool | str)
            if numbers and value in (min(axis), max(axis)):
                bound = value in self._model.parameter_type.bounds(name)
                advice = "which is also its bound" if bound else "so a better one may lie beyond"
                warnings.append(f"the best {name}, {value:g}, is on the edge of the grid, {advice}")
        return warnings


class JointSearch:
    """All the parameters at once, by SciPy's COBYQA: it fits a quadratic to the losses that it has
    seen, which suits a smooth loss that is costly to evaluate, and it draws no random numbers."""

    method = "search"

    def __init__(
        self, model: Model[Any], metric: str, names: Sequence[str], trials: int | None
    ) -> None:
        self._model, self._metric, self._names = model, metric, list(dict.fromkeys(names))
        check_searchable(model, names)
        if len(self._names) > MOST_SEARCHED:
            raise LimitError(
                f"a search takes up to {MOST_SEARCHED} parameters at once;"
                " choose some with --search, or use --method least-squares"
            )
        self._trials = TRIALS_PER_PARAMETER * len(self._names) if trials is None else trials
        least = 2 * len(self._names) + 2
        if not least <= self._trials <= MOST_TRIALS:
            raise LimitError(f"this search takes from {least} to {MOST_TRIALS:,} trials")

    def choose(self, windows: Sequence[Backtest], on_work: OnWork) -> list[Choice]:
        on_work(0, len(windows))
        idle = self._idle(windows[0])
        start = {
            name: vars(self._model.parameters)[name] for name in self._names if name not in idle
        }
        if not start:
            raise InputError(f"{', '.join(idle)} cannot change {self._metric} on these games")
        choices: list[Choice] = []
        for window in windows:
            choice = self._search(
                window, start, lambda done: on_work(len(choices) + done, len(windows))
            )
            start = choice.values
            choices.append(choice._replace(values=start | self._rescaled(window, start, idle)))
        if left := [name for name in idle if name not in choices[-1].values]:
            choices[-1].warnings.append(f"no effect on {self._metric}, so left: {', '.join(left)}")
        return choices

    def _rescaled(self, window: Backtest, chosen: Values, idle: Sequence[str]) -> Values:
        """The idle parameters that the other kind of loss reads, fitted to that loss.

        A search for better chances changes the ratings' scale, and margins must follow it.
        """
        if not idle:
            return {}
        model = self._model.changed(chosen)
        other = JointSearch(model, "log_loss" if self._metric == "mae" else "mae", idle, None)
        unread = other._idle(window)
        start = {name: vars(model.parameters)[name] for name in idle if name not in unread}
        return other._search(window, start, lambda _: None).values if start else {}

    def _loss(self, window: Backtest, values: Values) -> float:
        return float(getattr(window.scores(self._model.changed(values)), self._metric))

    def _idle(self, window: Backtest) -> list[str]:
        """Parameters that the loss ignores. A search would leave them at any value at all."""
        loss, bounds = self._loss(window, {}), self._model.parameter_type.bounds
        return [
            name
            for name in self._names
            if all(self._loss(window, {name: end}) == loss for end in bounds(name))
        ]

    def _search(self, window: Backtest, start: Values, on_part: Callable[[float], None]) -> Choice:
        from scipy.optimize import minimize

        low, high = np.array([self._model.parameter_type.bounds(name) for name in start], float).T
        span = high - low
        tried: list[tuple[Values, float]] = []

        def loss(values: Values) -> float:
            on_part(len(tried) / self._trials)
            tried.append((values, self._loss(window, values)))
            return tried[-1][1]

        def in_unit_box(point: Any) -> float:
            # Rounded, so that the values printed are the very ones that were scored.
            numbers = [float(f"{number:.5g}") for number in low + span * point]
            return loss(dict(zip(start, np.clip(numbers, low, high).tolist(), strict=True)))

        loss(start)
        outcome = minimize(
            in_unit_box,
            (np.array(list(start.values())) - low) / span,
            method="COBYQA",
            bounds=[(0, 1)] * len(start),
            options={"maxfev": self._trials - 1, "initial_tr_radius": 0.1, "final_tr_radius": 1e-3},
        )
        best = tried[int(np.nanargmin([found for _, found in tried]))][0]
        warnings = [
            f"the best {name}, {value:g}, is at its bound"
            for name, value, *bounds in zip(best, best.values(), low, high, strict=True)
            if value in bounds
        ]
        if not outcome.success:
            warnings.append(f"the search had not settled after {len(tried)} trials: allow more")
        return Choice(best, tried, warnings)


def searchable(model: Model[Any]) -> list[str]:
    """The parameters that are real numbers between two bounds."""
    kind = model.parameter_type
    return [
        name
        for name, field in kind.model_fields.items()
        if field.annotation is float and None not in kind.bounds(name)
    ]


def check_searchable(model: Model[Any], names: Sequence[str]) -> None:
    known = searchable(model)
    if not names:
        raise InputError(f"{model.name} has no bounded number left to search: give a --grid")
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            f"cannot search {model.name}'s {unknown[0]!r:.60}; choose from {', '.join(known)}"
        )
