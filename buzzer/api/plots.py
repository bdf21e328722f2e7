"""A tuning as a picture: its calibration curve and its loss surface."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from buzzer.engine.seasons import spans
from buzzer.events.errors import InputError
from buzzer.snapshots.tuning import Tuning

SUFFIXES = (".png", ".svg", ".pdf")
PANELS_ACROSS = 4


def check_plot_file(path: Path) -> None:
    """Before the long work, not after it."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"cannot draw {path}: its name must end in {', '.join(SUFFIXES)}")
    if not path.parent.is_dir():
        raise InputError(f"cannot draw {path}: there is no folder {path.parent}")


def plot_tuning(tuning: Tuning, path: Path) -> None:
    """Two parameters give a map. Otherwise each gets a panel, with the best loss at each value."""
    scores = np.array([point.in_sample_score for point in tuning.surface])
    tried = {
        name: [point.parameters[name] for point in tuning.surface]
        for name in (tuning.surface[0].parameters if tuning.surface else ())
    }
    varied = {name: values for name, values in tried.items() if len(set(values)) > 1}
    panels = 2 if len(varied) == 2 else 1 + len(varied)
    across, down = min(panels, PANELS_ACROSS), -(-panels // PANELS_ACROSS)
    figure = Figure(figsize=(5.2 * across, 4.4 * down), layout="constrained")
    first, *others = (figure.add_subplot(down, across, at + 1) for at in range(panels))
    figure.suptitle(f"{tuning.model}, tuned for {tuning.metric}")
    _calibration(first, tuning)
    label = f"{tuning.metric}, in sample ({spans(tuning.in_sample.seasons)})"
    if len(varied) == 2:
        figure.colorbar(_map(others[0], tuning, varied, scores), label=label)
    else:
        for axes, (name, values) in zip(others, varied.items(), strict=True):
            _profile(axes, values, scores, joined=tuning.method == "grid")
            axes.plot([tuning.parameters[name]], [np.nanmin(scores)], "r*", markersize=14)
            axes.set(xlabel=name, ylabel=label)
    figure.savefig(path, dpi=120)


def _calibration(axes: Axes, tuning: Tuning) -> None:
    part = tuning.held_out or tuning.in_sample
    forecast, observed, games = np.array(
        [(decile.forecast, decile.observed, decile.games) for decile in part.calibration]
    ).T
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.errorbar(forecast, observed, 1.96 * np.sqrt(forecast * (1 - forecast) / games), fmt="o-")
    kind = "held out" if tuning.held_out else "in sample"
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="home chance forecast", ylabel="home wins observed")
    axes.set_title(f"Calibration, {kind} ({spans(part.seasons)})")


def _map(axes: Axes, tuning: Tuning, varied: dict[str, list[Any]], scores: Any) -> Any:
    (x_name, xs), (y_name, ys) = varied.items()
    colours: dict[str, Any] = {"cmap": "viridis_r", "vmax": np.nanpercentile(scores, 90)}
    drawn: Any
    if tuning.method == "grid" and all(type(each[0]) in (int, float) for each in (xs, ys)):
        (x, column), (y, row) = (np.unique(each, return_inverse=True) for each in (xs, ys))
        surface = np.empty((len(y), len(x)))
        surface[row, column] = scores
        drawn = axes.pcolormesh(x, y, surface, **colours)
    else:
        drawn = axes.scatter(xs, ys, c=scores, **colours)
    axes.plot([tuning.parameters[x_name]], [tuning.parameters[y_name]], "r*", markersize=14)
    axes.set(xlabel=x_name, ylabel=y_name, title="Loss surface")
    return drawn


def _profile(axes: Axes, values: list[Any], scores: Any, *, joined: bool) -> None:
    distinct, which = np.unique(values, return_inverse=True)
    best = np.full(len(distinct), np.inf)
    np.fmin.at(best, which, scores)
    axes.plot(distinct, best, "o-" if joined else ".")
    axes.tick_params(axis="x", labelrotation=45)
    axes.ticklabel_format(axis="y", useOffset=False)
