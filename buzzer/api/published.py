"""What the league knew, and had published, at an earlier position of its feed."""

from __future__ import annotations

import json
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

from buzzer.api.archive import ArchiveCore
from buzzer.api.dates import DateLike, as_date
from buzzer.engine.models import best_model
from buzzer.events.days import day_of
from buzzer.events.errors import NotFoundError
from buzzer.snapshots.ranking import Rating, ranked
from buzzer.snapshots.store import Store
from buzzer.streams.feed import records_after

if TYPE_CHECKING:
    from buzzer.engine.models.base import Model
    from buzzer.events.history import History


class Moment(NamedTuple):
    seq: int
    history: History
    models: dict[str, Model[Any]]
    """Those tracked then."""


class PublishedVerbs(ArchiveCore):
    def published_ratings(
        self,
        seq: int,
        model: str | None = None,
        *,
        as_of: DateLike | None = None,
        all: bool = False,
    ) -> list[Rating]:
        """The table as it stood at that feed record: without later corrections, late games or
        promotions. `ratings(as_of=...)` gives a date as it is known now."""
        from buzzer.snapshots.tables import rows_on
        from buzzer.snapshots.timeline import Timeline

        _, history, models = self._moment(seq)
        name = self._one_of(model, list(models), f"feed record {seq}")
        day = history.newest_day if as_of is None else day_of(as_date(as_of))
        return ranked(rows_on(Timeline(models[name], history), day), everyone=all)

    def _one_of(self, model: str | None, names: list[str], holder: str) -> str:
        """The model named, or else the best, among those that something holds."""
        name = best_model(names) if model is None else model.lower()
        if name in names:
            return name
        raise NotFoundError(
            f"{holder} has no table of {name!r:.60}; choose from {', '.join(names) or 'none'}"
        )

    def _moment(self, seq: int | None) -> Moment:
        """By default the present. An earlier history is made again from the log."""
        from buzzer.streams.processor import Processor
        from buzzer.streams.state import tracked_model

        with self._state() as state:
            archive, store, now = self._archive_of(state), state.store, state.progress
            if seq is not None and not 1 <= seq <= now.seq:
                raise NotFoundError(f"there is no feed record {seq}; choose from 1 to {now.seq}")
            end = now.position if seq is None else next(records_after(store, seq - 1)).position
            if end == now.position:
                live = {name: archive.live(name) for name in archive.tracked}
                return Moment(seq or now.seq, archive.past.history, live)
            changes = store.rows(
                "SELECT position, model, version, parameters FROM models"
                " WHERE position <= ? ORDER BY position",
                end,
            )
            fetches = self._log(store).read(0)

        # Without its model events the log rates nothing, and so folds at the speed of filing.
        skipped = {position for position, *_ in changes}
        with closing(Store(None, self.name)) as twin:
            processor, reached = Processor(twin), 0
            while reached < end:
                with self._lock:
                    entries = next(fetches)
                processor.process([e for e in entries if e[0] <= end and e[0] not in skipped])
                reached = entries[-1][0]
                self.on_progress("Reading the log", min(reached, end), end)
            history = processor.current().history
        latest = {name: (version, values) for _, name, version, values in changes}
        models = {
            name: tracked_model(name, version, json.loads(values))
            for name, (version, values) in latest.items()
            if values is not None
        }
        return Moment(seq or now.seq, history, models)
