"""Where the store, the log and the processor are wired together, for every verb to build on."""

from __future__ import annotations

import datetime as dt
import os
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from buzzer.engine.models import DEFAULT_TRACKED, best_model, create_model, model_names
from buzzer.events.errors import InputError, StoreError
from buzzer.events.log import Log, SqliteLog
from buzzer.snapshots.health import SourceHealth, source_health
from buzzer.snapshots.store import DamagedStateError, Store, league_name, store_path
from buzzer.streams.feed import FeedRecord, records_after

if TYPE_CHECKING:
    from buzzer.events.history import History
    from buzzer.snapshots.timeline import Timeline
    from buzzer.streams.kafka.log import KafkaLog
    from buzzer.streams.processor import Processor
    from buzzer.streams.state import LeagueState

DEFAULT_STORE = "buzzer-data"

OnProgress = Callable[[str, float, float | None], None]
"""Told of long work: what it is, how much is done, and out of how much if that is known."""


class Written(NamedTuple):
    """What came of one write's own events."""

    records: Iterator[FeedRecord]
    """Read only if they are wanted, since a whole log may have millions."""
    rejects: list[str]
    """Their causes."""


class LeagueCore:
    def __init__(
        self,
        store: str | os.PathLike[str] | None = None,
        league: str = "men",
        *,
        kafka: str | None = None,
        track: Sequence[str] | None = None,
        on_progress: OnProgress | None = None,
    ) -> None:
        """Nothing is created until the first write.

        `store` is a folder, by default BUZZER_STORE or ./buzzer-data. `track` names the models
        that a new log keeps live, by default BUZZER_TRACK or the standard ones.
        With `kafka`, HOST:PORT and by default BUZZER_KAFKA, the log is a topic there and the
        store is derived from it; an empty string means no Kafka, whatever the variable says.
        """
        self.directory = Path(store or os.environ.get("BUZZER_STORE") or DEFAULT_STORE).absolute()
        self.name = league_name(league)
        self.path = store_path(self.directory, self.name)
        self.kafka = os.environ.get("BUZZER_KAFKA", "") if kafka is None else kafka
        self._topics = self._connect() if self.kafka else None
        self.on_progress: OnProgress = on_progress or (lambda *_: None)
        self._track = track or os.environ.get("BUZZER_TRACK", "").replace(",", " ").split()
        self._lock = threading.RLock()
        self._store: Store | None = None
        self._engine: Processor | None = None
        self._untracked: dict[str, tuple[object, Timeline]] = {}

    def close(self) -> None:
        with self._lock:
            self._close_store()
            if self._topics:
                self._topics.close()

    def _close_store(self) -> None:
        if self._store:
            self._store.close()
        self._store = self._engine = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<League {self.name} in {self.directory}>"

    def _open(self, *, create: bool = False) -> Store:
        """The store; an empty one in memory until the file exists."""
        if self._store is None or self._store.path is None:
            on_disk = create or self.path.exists() or bool(self._topics and self._topics.games.id())
            if on_disk or self._store is None:
                self._close_store()
                self._store = Store(self.path if on_disk else None, self.name)
                if self._store.lost_rows():
                    self._rebuild(self._store)
        assert self._store
        return self._store

    def _connect(self) -> KafkaLog:
        """The league's topics. Nothing is sent until they are used."""
        from buzzer.streams.kafka.log import KafkaLog
        from buzzer.streams.kafka.settings import Settings

        return KafkaLog(Settings.read(self.kafka), self.name)

    def _log(self, store: Store) -> Log:
        if self._topics:
            return self._topics
        if store.follows():
            raise StoreError(
                f"{self.path} follows a Kafka topic, which is its log and its source of truth:"
                " add --kafka HOST:PORT"
            )
        return SqliteLog(store)

    def _processor(self, store: Store) -> Processor:
        if self._engine is None:
            from buzzer.streams.processor import Processor

            self._engine = Processor(store)
        return self._engine

    def _catch_up(self, store: Store) -> None:
        if self._topics:
            self._topics.bind(store)
        elif store.follows():
            return  # Without the broker, the store is read as it stands.
        log, start = self._log(store), store.progress().position
        if (end := log.end()) > start:
            self.on_progress("Rating", 0, None)
            self._processor(store).catch_up(
                log, lambda position: self.on_progress("Rating", position - start, end - start)
            )

    def _rebuild(self, store: Store) -> None:
        self._log(store)  # Refuses a store whose log is out of reach.
        with store.transaction():
            for (name,) in store.rows(
                "SELECT DISTINCT model FROM models WHERE parameters NOT NULL"
            ):
                if name not in model_names():  # Its events would become rejects.
                    raise StoreError(
                        f"the feed in {self.path} holds ratings by {name}, so a rebuild needs that"
                        " model: name its file in BUZZER_MODELS. Nothing was changed."
                    )
            store.clear_derived()
            self._catch_up(store)

    def _load(self, store: Store) -> LeagueState:
        """The state at the log's end. Damaged derived state is rebuilt on the way."""
        try:
            self._catch_up(store)
            return self._processor(store).current()
        except DamagedStateError:
            self._rebuild(store)
            return self._processor(store).current()

    @contextmanager
    def _tables(self) -> Iterator[Store]:
        """The store at one moment, without loading its games."""
        with self._lock:
            store = self._open()
            self._catch_up(store)
            with store.transaction(write=False):
                yield store

    @contextmanager
    def _state(self) -> Iterator[LeagueState]:
        """The league at one moment. It may change once the block ends: copy what you keep."""
        with self._lock:
            store = self._open()
            self._load(store)
            with store.transaction(write=False):
                yield self._processor(store).current()

    def _history(self) -> History:
        """A copy, to read without holding up the league."""
        with self._state() as state:
            return state.history.copy()

    def source_health(self) -> list[SourceHealth]:
        """How each service that has been polled or fetched from is answering."""
        with self._lock:
            return source_health(self._open(), dt.datetime.now(dt.UTC))

    @contextmanager
    def _writing(self) -> Iterator[LeagueState]:
        """The league, to check something and then `_append`. On the embedded log the check, the
        events and their effects are one transaction."""
        with self._lock:
            store = self._open(create=True)
            embedded = isinstance(self._log(store), SqliteLog)
            with store.transaction() if embedded else nullcontext():
                yield self._load(store)

    def _append(self, payloads: Sequence[bytes], *, whole_log: bool = False) -> Written:
        """Inside `_writing`. A new log first says which models it tracks, unless the payloads
        are a whole log that says so itself."""
        store = self._open()
        log, before = self._log(store), store.progress()
        if not whole_log and not store.ever_tracked():
            payloads = [*self._opening_events(), *payloads]
        if self._topics and not store.follows():
            self._topics.create()
            self._topics.bind(store)
        end = log.append(payloads)
        self._catch_up(store)
        positions: Collection[int] = range(end - len(payloads) + 1, end + 1)
        if len(payloads) > 1 and end - before.position > len(payloads):
            # On Kafka, other producers' events may lie before and among ours.
            ours = set(payloads)
            fetches = log.read(before.position)
            positions = {at for entries in fetches for at, payload in entries if payload in ours}
        rejects = store.rows(
            "SELECT position, cause FROM rejects WHERE position > ?", before.position
        )
        return Written(
            (record for record in records_after(store, before.seq) if record.position in positions),
            [cause for at, cause in rejects if at in positions],
        )

    def _opening_events(self) -> list[bytes]:
        from buzzer.events.catalog import stamped
        from buzzer.streams.state import tracking

        names = dict.fromkeys(self._track or DEFAULT_TRACKED)
        return [stamped(tracking(create_model(name, self.name))) for name in names]

    def _model_name(self, store: Store, model: str | None) -> str:
        """Without a name: the default model, or failing that the best one that is tracked."""
        if model is not None:
            return model.lower()
        return best_model(store.tracked())

    def _timeline(self, state: LeagueState, model: str | None) -> Timeline:
        """A tracked model's timeline, or one made on demand with the default parameters."""
        from buzzer.snapshots.timeline import Timeline

        name = self._model_name(state.store, model)
        if name in state.timelines:
            return state.timelines[name]
        moment = (state.history, state.progress)
        if name not in self._untracked or self._untracked[name][0] != moment:
            self._untracked[name] = moment, Timeline(create_model(name, self.name), state.history)
        return self._untracked[name][1]

    def _require_games(self, state: LeagueState) -> None:
        if not len(state.history.games):
            raise InputError(
                f"the {self.name} league in {self.directory} has no games yet:"
                " run `buzzer fetch` or `buzzer import FILE`"
            )
