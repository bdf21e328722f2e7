"""Looking for better parameters."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from buzzer.api.archive import ArchiveCore
from buzzer.engine.seasons import SeasonsLike
from buzzer.events.errors import InputError

if TYPE_CHECKING:
    from buzzer.engine.search import Chooser
    from buzzer.snapshots.tuning import Tuning


class TuneVerbs(ArchiveCore):
    def tune(
        self,
        model: str | None = None,
        seasons: SeasonsLike = None,
        *,
        grid: Mapping[str, Any] | None = None,
        search: Sequence[str] = (),
        parameters: Mapping[str, Any] | None = None,
        metric: str = "log_loss",
        holdout: int | None = None,
        trials: int | None = None,
        method: str | None = None,
        line_share: float = 0.0,
        frozen: bool = False,
        plot: str | os.PathLike[str] | None = None,
    ) -> Tuning:
        """Choose among a `grid` of values, or `search` some parameters jointly (by default all).

        Each of the last `holdout` seasons (by default 3, and at most half) is scored with values
        chosen on the seasons before it. `parameters` are held fixed. `trials` limits the replays
        of each search. `plot` is a file for the calibration curve and the loss surface.
        `method` is "search", or "least-squares", the default for more than 20 parameters. That fits
        margins and chances together, to results moved `line_share` of the way to the betting line.
        Nothing changes until `promote`.
        """
        from buzzer.engine.grid import Grid
        from buzzer.engine.least_squares import LeastSquares
        from buzzer.engine.scoring import LOSSES
        from buzzer.engine.search import MOST_SEARCHED, GridChooser, JointSearch, searchable
        from buzzer.snapshots.replay import varied
        from buzzer.snapshots.tuning import walk_forward

        if metric not in LOSSES:
            raise InputError(f"cannot tune for {metric!r:.40}; choose from {', '.join(LOSSES)}")
        if method not in (None, *(methods := (JointSearch.method, LeastSquares.method))):
            raise InputError(f"no method is called {method!r:.40}; choose {' or '.join(methods)}")
        if grid and (search or trials or method or line_share):
            raise InputError(
                "a grid tries every set: it takes no --search, --trials, --method or --line-share"
            )
        search, fixed = [search] if isinstance(search, str) else search, dict(parameters or {})
        if both := [name for name in fixed if name in (grid or search)]:
            raise InputError(f"{both[0]!r:.60} cannot be both fixed and tuned")
        if plot:
            from buzzer.api.plots import check_plot_file

            check_plot_file(Path(plot))
        archive, live = self._archive(model)
        base = varied(live, fixed)
        chooser: Chooser
        if grid:
            chooser = GridChooser(base, metric, Grid(base, grid))
        else:
            held = {*fixed, *base.untuned}
            names = search or [name for name in searchable(base) if name not in held]
            many = len(names) > MOST_SEARCHED and not trials
            if method == LeastSquares.method or (method is None and (many or line_share)):
                if trials:
                    raise InputError("least squares stops when it has settled: give no --trials")
                chooser = LeastSquares(base, metric, names, line_share)
            elif line_share:
                raise InputError("--line-share needs --method least-squares")
            else:
                chooser = JointSearch(base, metric, names, trials)
        if seasons is None and len(archive.past.seasons) > 2:
            seasons = archive.past.seasons[1:]  # in the first, every model starts from nothing

        def on_work(done: float, total: float) -> None:
            self.on_progress("Tuning", done, total)

        whole = archive.backtest(seasons, frozen)
        tuning = walk_forward(archive, whole, base, metric, chooser, holdout, on_work)
        kept = {name: getattr(base.parameters, name) for name in fixed}
        tuning = msgspec.structs.replace(tuning, parameters=kept | tuning.parameters)
        if plot:
            from buzzer.api.plots import plot_tuning

            plot_tuning(tuning, Path(plot))
        return tuning
