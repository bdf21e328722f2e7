"""A model's states at the start of each season, kept in the store."""

import io
import zlib
from typing import Any

import numpy as np

from buzzer.engine.models.base import Model, State
from buzzer.snapshots.store import Store


def pack(state: State) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **state)
    return buffer.getvalue()


def unpack(packed: bytes) -> State:
    with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
        return dict(arrays)


class Shelf:
    """A snapshot is a cache: one that is damaged, or another model's, is passed over."""

    def __init__(self, store: Store, model: Model[Any], position: int) -> None:
        self._store = store
        self._name = model.name
        self._maker = model.identity
        self.position = position
        """Of the history in memory. Snapshots that another process wrote later are not for it."""
        self.writable = False

    def nearest(self, after: int, day: int) -> tuple[int, State] | None:
        """The latest sound snapshot whose day is in (after, day], with that day."""
        while found := self._store.rows(
            "SELECT day, checksum, state FROM snapshots"
            " WHERE model = ? AND day > ? AND day <= ? AND position <= ? ORDER BY day DESC LIMIT 1",
            *(self._name, after, day, self.position),
        ):
            day, checksum, packed = found[0]
            if isinstance(packed, bytes) and checksum == self._checksum(day, packed):
                return day, unpack(packed)
            day -= 1
        return None

    def put(self, day: int, state: State) -> None:
        if self.writable:
            packed = pack(state)
            self._store.rows(
                "REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)",
                *(self._name, day, self.position, self._checksum(day, packed), packed),
            )

    def drop_after(self, day: int) -> None:
        if self.writable:
            self._store.rows("DELETE FROM snapshots WHERE model = ? AND day > ?", self._name, day)

    def _checksum(self, day: int, packed: bytes) -> int:
        return zlib.crc32(packed, zlib.crc32(f"{self._maker} {day}".encode()))
