"""A league's ordered, append-only log, and its embedded form."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from buzzer.events.database import Database

Entry = tuple[int, bytes]
"""A position and the message there. Positions start at 1 and rise, but may have gaps."""

FETCH_ENTRIES = 10_000
FETCH_BYTES = 32_000_000


class Log(Protocol):
    def append(self, payloads: Sequence[bytes]) -> int:
        """Store messages durably and in order, and give the last one's position."""

    def read(self, after: int) -> Iterator[list[Entry]]:
        """Fetches of the entries after a position, up to the log's present end."""

    def end(self) -> int:
        """The last position, or 0 for an empty log."""

    def identity(self) -> str:
        """Tells this log from any other, even one made later under the same name."""


class SqliteLog:
    """The log in the store's own file, so that an event and its effect can commit together."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, payloads: Sequence[bytes]) -> int:
        with self._database.transaction():
            self._database.write_many("INSERT INTO log (payload) VALUES (?)", zip(payloads))
            return self.end()

    def read(self, after: int) -> Iterator[list[Entry]]:
        end = self.end()
        while after < end:
            fetch = self._fetch(after, end)
            yield fetch
            after = fetch[-1][0]

    def _fetch(self, after: int, end: int) -> list[Entry]:
        fetch, size = [], 0
        with self._database.explained():
            cursor = self._database.connection.execute(
                "SELECT position, CAST(payload AS BLOB) FROM log"
                " WHERE position > ? AND position <= ? ORDER BY position LIMIT ?",
                (after, end, FETCH_ENTRIES),
            )
            for entry in cursor:
                fetch.append(entry)
                size += len(entry[1])
                if size > FETCH_BYTES:
                    break
            cursor.close()
        return fetch

    def end(self) -> int:
        return int(self._database.value("SELECT max(position) FROM log") or 0)

    def identity(self) -> str:
        return str(self._database.value("SELECT id FROM store"))
