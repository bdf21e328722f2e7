"""Fits dozens of parameters at once, by using every game's error and not only their sum.

    loss = sum over games of ((target - margin) / MARGIN_SPREAD)^2 + log loss
           + sum over parameters of ((value - start) / (PRIOR_SPREAD * range))^2

The target is the result, moved `line_share` of the way to the betting line. A line is nearly free
of a single game's luck, so it steadies the fit, and the result keeps the market's own biases out.
The last term holds a parameter near its start when the games say little about it.

Each Levenberg-Marquardt step takes one replay a parameter, and a few steps are enough.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.backtest import Backtest
from buzzer.engine.cores import on_all_cores
from buzzer.engine.models.base import Forecasts, Model
from buzzer.engine.scoring import LEAST_CHANCE
from buzzer.engine.search import Choice, OnWork, Values, check_searchable
from buzzer.events.errors import InputError

MARGIN_SPREAD = 11.0
PRIOR_SPREAD = 0.2
MOST_STEPS = 6
SETTLED = 0.5
"""A step that gains less than this is well within the noise of the loss."""
_NUDGE = 2e-3
_DAMPINGS = (0.0, 0.01, 0.3, 10.0)
_WILD_LINE = 7
"""A line this many median gaps from the starting forecast is taken for an error in the data."""


def _errors(window: Backtest, start: Forecasts, line_share: float) -> Callable[[Forecasts], Floats]:
    """From forecasts to the numbers whose squares sum to the games' part of the loss."""
    scored = window.actual != 0
    actual, line = window.actual[scored], window.games["market_margin"][scored]
    target, weight = actual.astype(float), np.ones(len(actual))
    if line_share and np.isfinite(line).any():
        gap = abs(line - start.margin[scored])
        lined = gap <= _WILD_LINE * np.nanmedian(gap)
        target[lined] += line_share * (line - actual)[lined]
        weight[~lined] = 1 - line_share  # the ratio of the two kinds of target's noise

    def errors(forecasts: Forecasts) -> Floats:
        probability, margin = (column[scored] for column in forecasts)
        chance = np.where(actual > 0, probability, 1 - probability).clip(LEAST_CHANCE)
        return np.append(weight * (target - margin) / MARGIN_SPREAD, np.sqrt(-np.log(chance)))

    return errors


def _step(slopes: Floats, errors: Floats, damping: float, room: tuple[Floats, Floats]) -> Floats:
    """The move within `room` that would cancel most of the errors if they were linear."""
    from scipy.optimize import lsq_linear

    curvature = slopes @ slopes.T
    root = np.linalg.cholesky(curvature + damping * np.diag(curvature.diagonal()))
    wanted = -np.linalg.solve(root, slopes @ errors)
    move: Floats = lsq_linear(root.T, wanted, room, method="bvls").x
    return move


class LeastSquares:
    method = "least-squares"

    def __init__(
        self, model: Model[Any], metric: str, names: Sequence[str], line_share: float
    ) -> None:
        check_searchable(model, names)
        if not 0 <= line_share <= 1:
            raise InputError(f"the line's share must be from 0 to 1, not {line_share}")
        self._model, self._metric, self._line_share = model, metric, line_share
        self._names = list(dict.fromkeys(names))
        self._low, self._high = np.array([*map(model.parameter_type.bounds, self._names)], float).T
        self._start = np.array([vars(model.parameters)[name] for name in self._names])

    def choose(self, windows: Sequence[Backtest], on_work: OnWork) -> list[Choice]:
        choices: list[Choice] = []
        point = self._start
        for window in windows:
            point, choice = self._fit(
                window, point, lambda done: on_work(len(choices) + done, len(windows))
            )
            choices.append(choice)
        return choices

    def _values(self, point: Floats) -> Values:
        return dict(zip(self._names, point.tolist(), strict=True))

    def _fit(
        self, window: Backtest, point: Floats, on_part: Callable[[float], None]
    ) -> tuple[Floats, Choice]:
        low, high, span = self._low, self._high, self._high - self._low
        of_games = _errors(window, window.forecasts(self._model), self._line_share)

        def errors_at(point: Floats) -> Floats:
            forecasts = window.forecasts(self._model.changed(self._values(point)))
            return np.append(of_games(forecasts), (point - self._start) / (PRIOR_SPREAD * span))

        def slopes_at(point: Floats, errors: Floats, step: int) -> Floats:
            """By parameter, per whole range."""
            nudges = np.where(point + _NUDGE * span > high, -_NUDGE, _NUDGE)
            slopes = np.empty((len(point), len(errors)))

            def work(i: int) -> None:
                slopes[i] = (errors_at(point + np.diag(nudges * span)[i]) - errors) / nudges[i]

            on_all_cores(work, len(point), lambda n: on_part((step + n / len(point)) / MOST_STEPS))
            return slopes

        errors, path, warnings = errors_at(point), [point], []
        for step in range(MOST_STEPS):
            slopes, loss = slopes_at(point, errors, step), errors @ errors
            for damping in _DAMPINGS:
                move = _step(slopes, errors, damping, ((low - point) / span, (high - point) / span))
                # Rounded, so that the values printed are the very ones that were scored.
                moved = np.clip([float(f"{x:.4g}") for x in point + move * span], low, high)
                if (found := errors_at(moved)) @ found < loss:
                    point, errors = moved, found
                    path.append(point)
                    break
            if loss - errors @ errors < SETTLED:
                break
        else:
            warnings.append(f"the fit had not settled after {MOST_STEPS} steps")

        felt = dict(zip(self._names, map(np.any, slopes[:, : -len(point)]), strict=True))
        if idle := [name for name in felt if not felt[name]]:
            warnings.append(f"no effect on these games, so left: {', '.join(idle)}")
        tried = []
        for values in map(self._values, path):
            scores = window.scores(self._model.changed(values))
            tried.append(({n: values[n] for n in felt if felt[n]}, getattr(scores, self._metric)))
        return point, Choice(tried[-1][0], tried, warnings)
