"""The feed of rating changes: its records, and how they are stored and read."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import Literal

import lz4.frame
import msgspec

from buzzer.snapshots.store import DamagedStateError, Store

RECORDS_PER_ROW = 500
ROWS_PER_READ = 20
_LARGEST_INTEGER = 2**63 - 1


class RatingChange(msgspec.Struct, frozen=True, gc=False):
    """Ratings are rounded to 0.1. `before` is null for a new team, `after` for one that left."""

    model: str
    team: str
    before: float | None
    after: float | None


class FeedGame(msgspec.Struct, frozen=True, gc=False):
    """The scores are null in a void."""

    date: dt.date
    home: str
    away: str
    home_score: int | None
    away_score: int | None
    neutral: bool


class FeedRecord(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    seq: int
    league: str
    kind: Literal["game", "restated"]
    position: int
    """Of the last event in the log that the record reflects."""
    changes: list[RatingChange]
    game: FeedGame | None = None
    """The game that caused the record, if a single one did."""
    cause: str | None = None
    """For `restated`: late_game, correction, void, import, teams, models, or the type of a fact."""


_encoder = msgspec.json.Encoder()
decode_record = msgspec.json.Decoder(FeedRecord).decode


def store_records(store: Store, records: Sequence[FeedRecord]) -> None:
    runs = (records[at : at + RECORDS_PER_ROW] for at in range(0, len(records), RECORDS_PER_ROW))
    store.write_many(
        "INSERT INTO feed VALUES (?, ?, ?)",
        ((run[-1].seq, run[0].seq, _packed(run)) for run in runs),
    )


def _packed(records: Sequence[FeedRecord]) -> bytes:
    """A quarter of the size, which takes less time than writing the rest would."""
    return bytes(lz4.frame.compress(_encoder.encode_lines(records), content_checksum=True))


def lines_after(store: Store, seq: int) -> list[bytes]:
    """The next records as JSON, starting with number `seq + 1`. Empty at the feed's end."""
    lines: list[bytes] = []
    for first_seq, packed in store.rows(
        "SELECT first_seq, records FROM feed WHERE last_seq > ? ORDER BY last_seq LIMIT ?",
        *(min(seq, _LARGEST_INTEGER), ROWS_PER_READ),
    ):
        try:
            records = lz4.frame.decompress(packed)
        except (RuntimeError, TypeError):
            raise DamagedStateError(store) from None
        lines += records.split(b"\n")[max(seq + 1 - first_seq, 0) : -1]
    return lines


def records_after(store: Store, seq: int) -> Iterator[FeedRecord]:
    while lines := lines_after(store, seq):
        for record in map(decode_record, lines):
            seq = record.seq
            yield record
