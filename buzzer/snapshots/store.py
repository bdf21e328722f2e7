"""One league's SQLite file: its log, and everything derived from it."""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from buzzer.events.database import Database
from buzzer.events.errors import InputError, StoreError
from buzzer.snapshots.migrations import DERIVED_TABLES, MIGRATIONS

APPLICATION_ID = int.from_bytes(b"Buzz")
SUFFIX = ".sqlite"
_LEAGUE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")

_TALLY = (
    "(SELECT count(*) FROM ratings) + (SELECT count(*) FROM standings)"
    " + (SELECT count(*) FROM models) + (SELECT coalesce(max(last_seq), 0) FROM feed)"
)


class Progress(NamedTuple):
    """How far the derived tables have come."""

    generation: str = ""
    """Changes with every rebuild."""
    position: int = 0
    seq: int = 0
    games: int = 0
    newest_day: int | None = None
    season: int | None = None
    processed_at: float | None = None


class Tracked(NamedTuple):
    position: int
    version: int
    parameters: dict[str, Any]
    problem: str | None
    """Why the model has no table, if it has none."""


def league_name(name: str) -> str:
    """The name as it is used for a file and for topics."""
    if not _LEAGUE_NAME.fullmatch(name):
        raise InputError(f"{name!r:.80} cannot name a league: use up to 64 letters, digits, - or _")
    return name.lower()


def store_path(directory: Path, league: str) -> Path:
    return directory / f"{league}{SUFFIX}"


def leagues_in(directory: Path) -> list[str]:
    """Leaves out files, such as `men copy.sqlite`, that no league's name leads to."""
    names = (path.stem for path in directory.glob(f"*{SUFFIX}"))
    return sorted(name for name in names if _LEAGUE_NAME.fullmatch(name) and name == name.lower())


class Store(Database):
    def __init__(self, path: Path | None, league: str) -> None:
        """Open the file, creating or migrating it as needed. Without a path it is in memory."""
        if path:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise StoreError(f"cannot use {path.parent} as a store: {error.strerror}") from None
        super().__init__(path)
        self.league = league
        try:
            if self._format() < len(MIGRATIONS):
                self._migrate()
        except BaseException:
            self.close()
            raise

    def _format(self) -> int:
        with self.transaction(write=False):
            version = int(self.value("PRAGMA user_version"))
            ours = self.value("PRAGMA application_id") == APPLICATION_ID
            if not ours and self.value("SELECT count(*) FROM sqlite_master"):
                raise StoreError(f"{self.path} is not a Buzzer store")
        if version > len(MIGRATIONS):
            raise StoreError(
                f"{self.path} has format {version}, from a newer Buzzer; this one reads up to"
                f" format {len(MIGRATIONS)}. Upgrade Buzzer. The store was not touched."
            )
        return version

    def _migrate(self) -> None:
        import sqlite_utils

        self.use_write_ahead_log()
        db = sqlite_utils.Database(self.connection, execute_plugins=False)
        with self.transaction():
            for migration in MIGRATIONS[self._format() :]:  # another process may have come first
                migration(db)
            if not db.table("store").count:
                db.table("store").insert({"id": os.urandom(16).hex(), "league": self.league})
            db.execute(f"PRAGMA application_id={APPLICATION_ID}")
            db.execute(f"PRAGMA user_version={len(MIGRATIONS)}")

    def progress(self) -> Progress:
        found = self.rows(f"SELECT {', '.join(Progress._fields)} FROM progress")
        return Progress(*found[0]) if found else Progress()

    def save_progress(self, progress: Progress) -> None:
        self.rows(
            f"REPLACE INTO progress (rowid, tally, {', '.join(Progress._fields)})"
            f" VALUES (1, {_TALLY}{', ?' * len(progress)})",
            *progress,
        )

    def lost_rows(self) -> bool:
        """Whether derived tables lack rows that they had when progress was last saved."""
        return bool(self.value(f"SELECT {_TALLY} != coalesce((SELECT tally FROM progress), 0)"))

    def follows(self) -> str | None:
        """The identity of the outside log that this store is derived from, if any."""
        found: str | None = self.value("SELECT follows FROM store")
        return found

    def follow(self, identity: str | None) -> None:
        with self.transaction():
            self.rows("UPDATE store SET follows = ?", identity)

    def tracked(self) -> dict[str, Tracked]:
        """By name. The table keeps every change, and a row without parameters ends tracking."""
        latest = self.rows(
            "SELECT model, max(position), version, parameters, problem FROM models"
            " GROUP BY model ORDER BY model"
        )
        return {
            model: Tracked(position, version, json.loads(parameters), problem)
            for model, position, version, parameters, problem in latest
            if parameters is not None
        }

    def ever_tracked(self) -> bool:
        """Whether the log so far has named a model to track, even one that it dropped since."""
        return bool(self.value("SELECT count(*) FROM models"))

    def clear_derived(self) -> None:
        with self.transaction():
            for table in DERIVED_TABLES:
                self.rows(f"DELETE FROM {table}")


class DamagedStateError(StoreError):
    """Derived state does not hold together. The log can rebuild it."""

    def __init__(self, store: Store) -> None:
        super().__init__(f"the derived state in {store.path} is damaged: run `buzzer rebuild`")
