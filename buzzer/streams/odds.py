"""The feed of bracket odds: its records, and how they are stored and read."""

import datetime as dt
import zlib

import msgspec

from buzzer.engine.brackets.results import RoundOdds
from buzzer.snapshots.store import Store

RECORDS_PER_READ = 50


class OddsRecord(msgspec.Struct, frozen=True):
    """The whole of the odds, so the newest record is all that a subscriber needs."""

    seq: int
    """The record of the rating feed that the odds reflect. A burst leaves a gap."""
    league: str
    position: int
    """Of the last event in the log that they reflect."""
    date: dt.date | None
    """The newest game's."""
    brackets: list[RoundOdds]
    """Each bracket of the newest season that has one, under each tracked model."""


decode_odds = msgspec.json.Decoder(OddsRecord).decode


def odds_cursor(store: Store) -> int:
    """The last record of the rating feed that the bracket consumer has dealt with."""
    return int(store.value("SELECT coalesce(max(seq), 0) FROM odds_cursor"))


def commit_odds(store: Store, seq: int, record: OddsRecord | None) -> bool:
    """Move the cursor and keep the record together, unless another consumer came first."""
    with store.transaction():
        if odds_cursor(store) >= seq:
            return False
        store.rows("REPLACE INTO odds_cursor (rowid, seq) VALUES (1, ?)", seq)
        if record:
            packed = zlib.compress(msgspec.json.encode(record), 1)
            store.rows("INSERT INTO odds VALUES (?, ?)", seq, packed)
        return True


def odds_after(store: Store, seq: int) -> list[tuple[int, bytes]]:
    """The next few records as (seq, JSON). Empty at the feed's end."""
    rows = store.rows(
        "SELECT seq, record FROM odds WHERE seq > ? ORDER BY seq LIMIT ?", seq, RECORDS_PER_READ
    )
    return [(number, zlib.decompress(packed)) for number, packed in rows]


def newest_odds(store: Store) -> OddsRecord | None:
    packed = store.value("SELECT record FROM odds ORDER BY seq DESC LIMIT 1")
    return None if packed is None else decode_odds(zlib.decompress(packed))
