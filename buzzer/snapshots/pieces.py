"""A history in the store, as checksummed pieces stamped with the position of their last change."""

import zlib
from collections.abc import Iterable

from buzzer.events.history import Saved
from buzzer.snapshots.store import DamagedStateError, Store


def save_pieces(store: Store, pieces: Iterable[Saved], position: int) -> None:
    store.write_many(
        "INSERT INTO pieces VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
        " SET position = excluded.position, checksum = excluded.checksum, value = excluded.value",
        ((kind, key, position, zlib.crc32(value), value) for kind, key, value in pieces),
    )


def pieces_after(store: Store, position: int) -> list[Saved]:
    rows = store.rows("SELECT kind, key, value, checksum FROM pieces WHERE position > ?", position)
    if not all(isinstance(row[2], bytes) and zlib.crc32(row[2]) == row[3] for row in rows):
        raise DamagedStateError(store)
    if position == 0:
        kinds = {row[0] for row in rows}
        pages = [int(key) for kind, key, _, _ in rows if kind == "reports"]
        if pages and (max(pages) >= len(pages) or not kinds >= {"teams", "words"}):
            raise DamagedStateError(store)
    return [row[:3] for row in rows]
