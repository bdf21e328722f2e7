"""The processor's record of messages: which ids it has seen, what is staged, what was rejected."""

from collections.abc import Sequence

import msgspec

from buzzer.events.log import Entry
from buzzer.snapshots.store import Store

EXCERPT_BYTES = 300
CAUSE_LENGTH = 2000


class Inbox:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._staged: dict[str, list[Entry]] = {}

    def unseen(self, ids: Sequence[str | None]) -> list[int]:
        """The indices of the ids that are neither seen before nor repeats. None is always new."""
        seen = {
            found
            for (found,) in self._store.rows(
                "SELECT seen.id FROM json_each(?) AS sent JOIN seen ON seen.id = sent.value",
                msgspec.json.encode(ids).decode(),
            )
        }
        fresh = []
        for index, event_id in enumerate(ids):
            if event_id is None or event_id not in seen:
                seen.add(event_id)
                fresh.append(index)
        return fresh

    def admit(self, ids: Sequence[str | None]) -> list[int]:
        """Like `unseen`, and from now on they have been seen."""
        fresh = self.unseen(ids)
        self._store.write_many(
            "INSERT OR IGNORE INTO seen VALUES (?)",
            ((ids[index],) for index in fresh if ids[index] is not None),
        )
        return fresh

    def stage(self, batch: str, entry: Entry) -> None:
        self._staged.setdefault(batch, []).append(entry)

    def unstage(self, batch: str) -> list[Entry]:
        stored = self._store.rows(
            "SELECT position, payload FROM staged WHERE batch = ? ORDER BY position", batch
        )
        self._store.rows("DELETE FROM staged WHERE batch = ?", batch)
        return stored + self._staged.pop(batch, [])

    def reject(self, position: int, cause: str, payload: bytes | str) -> None:
        if isinstance(payload, bytes):
            payload = payload[:EXCERPT_BYTES].decode(errors="replace")
        self._store.rows(
            "INSERT OR IGNORE INTO rejects VALUES (?, ?, ?)",
            *(position, cause[:CAUSE_LENGTH], payload),
        )

    def flush(self) -> None:
        """Store the batches that are still open. One that opened and closed is never written."""
        while self._staged:
            batch, entries = self._staged.popitem()
            self._store.write_many(
                "INSERT INTO staged VALUES (?, ?, ?)",
                ((position, batch, payload) for position, payload in entries),
            )
