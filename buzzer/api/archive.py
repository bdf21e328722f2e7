"""A copy of the league that replays can read at length, while the league itself moves on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from buzzer.api.core import LeagueCore

if TYPE_CHECKING:
    from buzzer.engine.backtest import Checkpoint
    from buzzer.engine.models.base import Model
    from buzzer.snapshots.replay import Archive
    from buzzer.streams.state import LeagueState


class ArchiveCore(LeagueCore):
    _archived: tuple[object, Archive] | None = None

    def _archive(self, model: str | None = None) -> tuple[Archive, Model[Any]]:
        """The league as it is now, and one of its models as that is live."""
        with self._state() as state:
            archive, name = self._archive_of(state), self._model_name(state.store, model)
        return archive, archive.live(name)

    def _archive_of(self, state: LeagueState) -> Archive:
        """Copied only when the league has changed."""
        if self._archived and self._archived[0] == state.progress:
            return self._archived[1]

        from buzzer.engine.backtest import Checkpoint, Past
        from buzzer.snapshots.replay import Archive

        self._require_games(state)
        moment = state.progress
        live = {name: timeline.model for name, timeline in state.timelines.items()}

        def shelved(model: Model[Any], after: int, day: int) -> Checkpoint | None:
            """Live snapshots serve the live parameters, while the league is open and unmoved."""
            twin = live.get(model.name)
            if not (twin and twin.parameters == model.parameters and self._store):
                return None
            with self._state() as now:
                shelf = now.timelines[model.name].shelf if now.progress == moment else None
                found = shelf.nearest(after, day) if shelf else None
            return Checkpoint(*found) if found else None

        archive = Archive(self.name, Past(state.history.copy(), shelved), live)
        self._archived = moment, archive
        return archive
