"""A SQLite file that several processes share, with durable transactions."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from buzzer.events.errors import StoreError

BUSY_SECONDS = 600

_ADVICE = {
    sqlite3.SQLITE_FULL: "The disk is full. Nothing was changed: free some space and try again.",
    sqlite3.SQLITE_IOERR: "The disk may be full. Nothing was changed: check it and try again.",
    sqlite3.SQLITE_BUSY: "Another process has held the store for too long.",
    sqlite3.SQLITE_CORRUPT: "The file is damaged: try `buzzer rebuild`, or restore a backup.",
    sqlite3.SQLITE_NOTADB: "This is not a Buzzer store.",
}


class Database:
    """One connection. Callers keep it to one thread at a time."""

    def __init__(self, path: Path | None) -> None:
        """Without a path the database is in memory."""
        self.path = path
        self.rollbacks = 0
        """Counts abandoned writes, so that whoever mirrors the file in memory can start again."""
        with self.explained():
            self.connection = sqlite3.connect(
                path or ":memory:", BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self.connection.execute("PRAGMA synchronous=FULL")

    def use_write_ahead_log(self) -> None:
        """Changing the journal mode does not wait for other connections by itself."""
        deadline = time.monotonic() + BUSY_SECONDS
        with self.explained():
            while True:
                try:
                    self.connection.execute("PRAGMA journal_mode=WAL")
                    return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except sqlite3.Error as error:
            advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "")
            raise StoreError(f"cannot use {self.path}: {error}. {advice}".strip()) from error

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing; a read sees one moment. An inner transaction joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        with self.explained():
            self.connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            changes = self.connection.total_changes
            try:
                yield
                self.connection.execute("COMMIT")
            except BaseException:
                self.rollbacks += self.connection.total_changes != changes
                self.connection.rollback()
                raise

    def rows(self, sql: str, *values: Any) -> list[Any]:
        with self.explained():
            return self.connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        found = self.rows(sql, *values)
        return found[0][0] if found else None

    def write_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction():
            self.connection.executemany(sql, rows)

    def close(self) -> None:
        self.connection.close()
