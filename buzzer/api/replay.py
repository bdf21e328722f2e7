"""Replays and sweeps."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from buzzer.api.dates import DateLike, as_date
from buzzer.api.snapshots import SnapshotVerbs
from buzzer.engine.seasons import SeasonsLike
from buzzer.engine.seasons import spans as spans
from buzzer.events.days import BEFORE_ALL, date_of, day_of
from buzzer.events.errors import InputError

if TYPE_CHECKING:
    from buzzer.engine.backtest import Backtest, Branch
    from buzzer.engine.models.base import Model
    from buzzer.snapshots.replay import Archive, Replay
    from buzzer.snapshots.sweep import Sweep


class _Setup(NamedTuple):
    archive: Archive
    backtest: Backtest
    model: Model[Any]
    """With the parameters that changes apply to."""
    branch: Branch | None


class ReplayVerbs(SnapshotVerbs):
    def seasons(self) -> list[int]:
        """Those that have games, oldest first."""
        with self._state() as state:
            return list(self._archive_of(state).past.seasons) if state.progress.games else []

    def replay(
        self,
        model: str | None = None,
        seasons: SeasonsLike = None,
        *,
        frozen: bool = False,
        since: DateLike | None = None,
        snapshot: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        **values: Any,
    ) -> Replay:
        """Fold all earlier games and score the forecasts of `seasons`. Live ratings are untouched.

        Parameters, as keywords or in `parameters`, replace the live ones: from the first game, or
        from the date `since` on. With `snapshot` the replay goes on from that named snapshot and
        its parameters, and scores only later games. With `frozen` it scores each postseason from
        the ratings of Selection Sunday.
        """
        from buzzer.snapshots.replay import Replay, varied

        archive, backtest, base, branch = self._setup(model, seasons, frozen, since, snapshot)
        return Replay(archive, backtest, varied(base, {**(parameters or {}), **values}), branch)

    def sweep(
        self,
        model: str | None = None,
        seasons: SeasonsLike = None,
        *,
        frozen: bool = False,
        since: DateLike | None = None,
        snapshot: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        **lists: Any,
    ) -> Sweep:
        """`replay` for every combination of some parameters' values, on all cores."""
        from buzzer.engine.grid import Grid
        from buzzer.snapshots.sweep import Sweep

        _, backtest, base, branch = self._setup(model, seasons, frozen, since, snapshot)
        grid = Grid(base, {**(parameters or {}), **lists})
        return Sweep(
            backtest, base, grid, branch, lambda done: self.on_progress("Sweeping", done, len(grid))
        )

    def _setup(
        self,
        model: str | None,
        seasons: SeasonsLike,
        frozen: bool,
        since: DateLike | None,
        snapshot: str | None,
    ) -> _Setup:
        from buzzer.engine.backtest import Branch
        from buzzer.snapshots.replay import varied

        if snapshot is None:
            (archive, base), start = self._archive(model), BEFORE_ALL
        else:
            archive, base, start = self._resume(snapshot, model)
        turn = start if since is None else day_of(as_date(since))
        if turn < start:
            raise InputError(f"from {snapshot}, parameters can change on {date_of(start)} or later")
        branch = Branch(turn, varied(base, {})) if turn > BEFORE_ALL else None
        return _Setup(archive, archive.backtest(seasons, frozen, start), base, branch)
