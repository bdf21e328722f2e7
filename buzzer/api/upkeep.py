"""Looking after a store: its status, proof against the log, exports and backups."""

import datetime as dt
import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import msgspec

from buzzer.api.core import LeagueCore
from buzzer.events.days import date_of
from buzzer.events.errors import InputError, StoreError
from buzzer.snapshots.health import SourceHealth
from buzzer.snapshots.store import Store, leagues_in, store_path

RECENT_REJECTS = 10


class Reject(msgspec.Struct, frozen=True):
    position: int
    cause: str
    excerpt: str


class KafkaStatus(msgspec.Struct, frozen=True):
    address: str
    topic: str
    workers: int
    """Rating workers in the group for this league, standbys included."""
    worker_lag: int
    """Positions in the log whose records the workers have not yet reported as published."""


class Status(msgspec.Struct, frozen=True):
    league: str
    store: str
    games: int
    teams: int
    season: int | None
    newest_game: dt.date | None
    models: list[str]
    position: int
    """Of the last event processed."""
    lag: int
    """Positions in the log beyond it."""
    seq: int
    last_event_at: dt.datetime | None
    rejects: int
    recent_rejects: list[Reject]
    open_batches: int
    """Imports that are staged but not committed, and do not count."""
    sources: list[SourceHealth]
    problems: list[str]
    leagues: list[str]
    """All those in the store's folder."""
    kafka: KafkaStatus | None = None


class Verification(msgspec.Struct, frozen=True):
    ok: bool
    position: int
    games: int
    records: int
    largest_gap: float
    """Between a stored rating and the rebuilt one."""
    differences: list[str]


class UpkeepVerbs(LeagueCore):
    def leagues(self) -> list[str]:
        """Every league in this store's folder."""
        return leagues_in(self.directory)

    def status(self) -> Status:
        """Reports the store as it is, without catching it up."""
        with self._lock:
            store = self._open()
            end, kafka = self._log_status(store)
            with store.transaction(write=False):
                progress, tracked = store.progress(), store.tracked()
                day, at = progress.newest_day, progress.processed_at
                sources = self.source_health()
                problems = [m.problem for m in tracked.values()] + [s.problem() for s in sources]
                return Status(
                    league=self.name,
                    store=str(self.directory),
                    games=progress.games,
                    teams=store.value("SELECT count(DISTINCT team) FROM ratings"),
                    season=progress.season,
                    newest_game=None if day is None else date_of(day),
                    models=list(tracked),
                    position=progress.position,
                    lag=max(end - progress.position, 0),
                    seq=progress.seq,
                    last_event_at=None
                    if at is None
                    else dt.datetime.fromtimestamp(int(at), dt.UTC),
                    rejects=store.value("SELECT count(*) FROM rejects"),
                    recent_rejects=_rejects(store, RECENT_REJECTS),
                    open_batches=store.value("SELECT count(DISTINCT batch) FROM staged"),
                    sources=sources,
                    problems=[problem for problem in problems if problem],
                    leagues=self.leagues(),
                    kafka=kafka,
                )

    def _log_status(self, store: Store) -> tuple[int, KafkaStatus | None]:
        """The log's last position, as far as it can be seen from here."""
        if not (log := self._topics):
            return 0 if store.follows() else self._log(store).end(), None
        from buzzer.streams.kafka.membership import progress

        log.bind(store)
        workers, published = progress(log.cluster, "ratings", log.games)
        end = log.last()
        return end, KafkaStatus(self.kafka, log.games.name, workers, max(end - published, 0))

    def rejects(self, limit: int = 1000) -> list[Reject]:
        """The latest messages that could not be used, newest first."""
        with self._tables() as store:
            return _rejects(store, limit)

    def verify(self) -> Verification:
        """Rebuild everything from the log, apart from the store, and compare."""
        import tempfile

        from buzzer.streams import audit

        with (
            self._tables() as store,
            tempfile.TemporaryDirectory() as folder,
            closing(Store(store_path(Path(folder), self.name), self.name)) as twin,
        ):
            end = (progress := store.progress()).position
            audit.rebuild_into(
                twin, self._log(store), end, lambda at: self.on_progress("Rebuilding", at, end)
            )
            found, gap = audit.differences(store, twin), audit.largest_gap(store, twin)
        return Verification(not found, end, progress.games, progress.seq, gap, found)

    def rebuild(self) -> None:
        """Throw away everything derived and make it again from the log, in one transaction."""
        with self._lock:
            self._rebuild(self._open())

    def export_log(self) -> Iterator[bytes]:
        """The whole log as lines of JSON, without line ends. `import` takes them back."""
        with self._tables() as store:
            rejects = {reject.position: reject for reject in _rejects(store, -1)}
            log = self._log(store)
            fetches, origin = log.read(0), log.identity()
        while True:
            with self._lock:
                entries = next(fetches, None)
            if entries is None:
                return
            for position, payload in entries:
                if position in rejects:
                    payload = _stand_in(payload, rejects[position])
                yield _line(payload, f"{origin}/{position}")

    def backup(self, directory: str | os.PathLike[str]) -> Path:
        """Copy the league, even while it is being written. The copy is itself a store."""
        with self._lock:
            if not self.path.exists():
                raise InputError(f"there is no {self.name} league in {self.directory} to back up")
            return _copy(self._open(), store_path(Path(directory), self.name))

    def restore(self, directory: str | os.PathLike[str]) -> None:
        """Fill this league, which must not exist yet, from a backup."""
        source = store_path(Path(directory), self.name)
        if not source.is_file():
            raise InputError(f"{source} does not exist")
        with self._lock, closing(Store(source, self.name)) as backup:
            if (verdict := backup.value("PRAGMA quick_check")) != "ok":
                raise StoreError(f"{source} is damaged: {verdict:.200}")
            _copy(backup, self.path)


def _rejects(store: Store, limit: int) -> list[Reject]:
    rows = store.rows("SELECT * FROM rejects ORDER BY position DESC LIMIT ?", limit)
    return [Reject(*row) for row in rows]


def _line(payload: bytes, spare_id: str) -> bytes:
    """The event on one line and with an id, so that importing it twice cannot undo later ones."""
    from buzzer.events.catalog import envelope

    if envelope(payload).id:
        return msgspec.json.format(payload, indent=-1) if b"\n" in payload else payload
    return msgspec.json.encode(msgspec.json.decode(payload) | {"id": spare_id})


def _stand_in(payload: bytes, reject: Reject) -> bytes:
    """A message that is no valid event is exported as a note of its rejection."""
    from buzzer.events.catalog import dump, envelope, parse
    from buzzer.events.control import MessageRejected

    batch = None
    try:
        batch = envelope(payload).batch
        if parse(payload).type != "games_reported":
            return payload
    except InputError:
        pass
    note = MessageRejected(cause=reject.cause, excerpt=reject.excerpt)
    return dump(note.model_copy(update={"batch": batch}))


def _copy(store: Store, target: Path) -> Path:
    """The copy gets its name only once it is whole."""
    if target.exists():
        raise InputError(f"{target} already exists; move it away or choose another folder")
    partial = target.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    with closing(Store(partial, store.league)) as copy, copy.explained():
        store.connection.backup(copy.connection)
    return partial.rename(target)
