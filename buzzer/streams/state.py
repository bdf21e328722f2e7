"""A league's derived state in memory: its history and tracked models, mirroring the store."""

import os
import time
from typing import Any

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.models import model_class
from buzzer.engine.models.base import Model
from buzzer.events.control import ModelTracked, ModelUntracked
from buzzer.events.days import BEFORE_ALL
from buzzer.events.errors import InputError, LimitError, StoreError
from buzzer.events.history import Change, History
from buzzer.snapshots.pieces import pieces_after, save_pieces
from buzzer.snapshots.shelf import Shelf
from buzzer.snapshots.store import DamagedStateError, Progress, Store
from buzzer.snapshots.tables import TableWriter, rating_matrix
from buzzer.snapshots.timeline import Timeline


def tracked_model(name: str, version: int, parameters: dict[str, Any]) -> Model[Any]:
    kind = model_class(name)
    if version != kind.version:
        raise InputError(f"this release has version {kind.version} of {name}, not {version}")
    return kind.create(parameters)


def tracking(model: Model[Any]) -> ModelTracked:
    """The event that tracks a model, with every parameter spelt out."""
    parameters = model.parameters.model_dump()
    return ModelTracked(model=model.name, model_version=model.version, parameters=parameters)


class LeagueState:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.history = History()
        self.timelines: dict[str, Timeline] = {}
        """Of the tracked models."""
        self.progress = Progress()
        self._writer = TableWriter(store)
        self._problems: dict[str, str | None] = {}

    def load(self, progress: Progress) -> None:
        """Take in what was saved since this state's position, by any process."""
        self._rewind(self.history.restore(pieces_after(self.store, self.progress.position)))
        if len(self.history.games) != progress.games:
            raise DamagedStateError(self.store)
        tracked = self.store.tracked()
        self.timelines = {name: self.timelines[name] for name in tracked if name in self.timelines}
        for name, (position, version, parameters, problem) in tracked.items():
            self._problems[name] = problem
            if position > self.progress.position:
                try:
                    self._start(tracked_model(name, version, parameters))
                except InputError as error:
                    raise StoreError(f"{self.store.path} tracks {name}, but {error}") from None
        self.progress = progress
        self._writer = TableWriter(self.store)
        self.mark(progress.position, writing=False)

    def mark(self, position: int, *, writing: bool) -> None:
        """Say up to which position snapshots may be read, and whether they may be written."""
        for timeline in self.timelines.values():
            if timeline.shelf:
                timeline.shelf.position, timeline.shelf.writable = position, writing

    def settle(self) -> Change:
        change = self.history.settle()
        self._rewind(change)
        return change

    def track(self, event: ModelTracked | ModelUntracked, position: int) -> bool:
        """Change the tracked models, and say whether that was a change."""
        old, model = self.timelines.get(event.model), None
        if isinstance(event, ModelTracked):
            model = tracked_model(event.model, event.model_version, event.parameters)
        if (old and old.model.parameters) == (model and model.parameters):
            return False
        self.store.rows(
            "INSERT INTO models VALUES (?, ?, ?, ?, NULL)",
            *(position, event.model, model and model.version),
            model and model.parameters.model_dump_json(),
        )
        if old:
            self.timelines.pop(event.model).rewind(BEFORE_ALL)
            self._writer.drop_ratings(event.model)
        if model:
            self._start(model)
            self._problems[model.name] = None
        return True

    def ratings(self) -> dict[str, Floats]:
        """The live rating of every team, by tracked model."""
        return {name: self._matrix(name)[:, 0] for name in self.timelines}

    def save(self, position: int, seq: int, *, tables: bool) -> None:
        history, games = self.history, self.history.games
        if tables:
            for name in self.timelines:
                self._writer.write_ratings(name, history.teams.names, self._matrix(name))
            self._writer.write_standings(history)
        save_pieces(self.store, history.unsaved(), position)
        day, season = games[["day", "season"]][-1].item() if len(games) else (None, None)
        generation = self.progress.generation or os.urandom(8).hex()
        self.progress = Progress(generation, position, seq, len(games), day, season, time.time())
        self.store.save_progress(self.progress)

    def _matrix(self, name: str) -> Floats:
        """A model past its limits loses its table and says why; the stream goes on."""
        problem = None
        try:
            matrix = rating_matrix(self.timelines[name], self.history.newest_day)
        except LimitError as error:
            problem, matrix = str(error), np.full((len(self.history.teams), 7), np.nan)
        if problem != self._problems[name]:
            self._problems[name] = problem
            self.store.rows("UPDATE models SET problem = ? WHERE model = ?", problem, name)
        return matrix

    def _start(self, model: Model[Any]) -> None:
        shelf = Shelf(self.store, model, self.progress.position)
        self.timelines[model.name] = Timeline(model, self.history, shelf)

    def _rewind(self, change: Change) -> None:
        for timeline in self.timelines.values():
            timeline.rewind(change.first_day(timeline.model.reads))
