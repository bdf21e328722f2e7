"""How each outside service has been answering. It is kept beside the log, so it outlives a
restart and a rebuild, and a backup holds the days still to be read with the games that it lacks."""

import datetime as dt

import msgspec

from buzzer.snapshots.store import Store


class SourceHealth(msgspec.Struct, frozen=True):
    source: str
    last_attempt: dt.datetime | None = None
    last_success: dt.datetime | None = None
    error: str | None = None
    """Of the last attempt."""
    failures: int = 0
    """In a row."""
    stale: bool = False
    """The last attempt failed, or the next one is overdue."""
    missing_days: tuple[dt.date, ...] = ()
    """Days that could not be read, and will be tried again."""
    read_through: dt.date | None = None
    not_before: dt.datetime | None = None
    """When the service may be asked again."""
    due_by: dt.datetime | None = None
    """When a followed service counts as overdue."""

    def summary(self) -> str:
        parts = [
            "stale" if self.stale else "fresh",
            self.last_success and f"last read in full {self.last_success:%Y-%m-%d %H:%M} UTC",
            self.failures and f"failures in a row: {self.failures:,}",
            self.missing_days and f"days to read again: {len(self.missing_days):,}",
        ]
        return ", ".join(str(part) for part in parts if part)

    def problem(self) -> str | None:
        if not self.stale:
            return None
        since = self.last_success and f"since {self.last_success:%Y-%m-%d %H:%M} UTC"
        cause = self.error or "nothing has polled it; run `buzzer follow`"
        return f"data from {self.source} is stale, {since or 'and has never been read'}: {cause}"


def source_health(store: Store, now: dt.datetime) -> list[SourceHealth]:
    rows = store.rows("SELECT record FROM sources ORDER BY name")
    return [
        msgspec.structs.replace(kept, stale=bool(kept.error) or (kept.due_by or now) < now)
        for kept in (msgspec.json.decode(record, type=SourceHealth) for (record,) in rows)
    ]


def save_health(store: Store, health: SourceHealth) -> None:
    with store.transaction():
        store.rows("REPLACE INTO sources VALUES (?, ?)", health.source, msgspec.json.encode(health))


def forget_health(store: Store, source: str) -> None:
    with store.transaction():
        store.rows("DELETE FROM sources WHERE name = ?", source)


def attempted(health: SourceHealth, now: dt.datetime, error: str | None) -> SourceHealth:
    return msgspec.structs.replace(
        health,
        last_attempt=now,
        last_success=health.last_success if error else now,
        error=error,
        failures=health.failures + 1 if error else 0,
        stale=bool(error),
    )
