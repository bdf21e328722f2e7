"""The store's format. Migration N takes a store of format N - 1 to format N.

Once a format is released its migration never changes: add another.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database


def _create(db: "Database") -> None:
    db.create_table("store", {"id": str, "league": str, "follows": str})
    db.create_table("log", {"position": int, "payload": bytes}, pk="position")
    for change in ("UPDATE", "DELETE"):
        db.execute(
            f"CREATE TRIGGER log_refuses_{change.lower()} BEFORE {change} ON log"
            " BEGIN SELECT RAISE(ABORT, 'events are never changed'); END"
        )
    db.create_table("sources", {"name": str, "record": bytes}, pk="name")
    db.create_table(
        "named_snapshots",
        {"name": str, "part": str, "checksum": int, "value": bytes},
        pk=("name", "part"),
    )
    # Which feed records got odds depends on when the consumer ran, so a rebuild keeps these two.
    db.create_table("odds", {"seq": int, "record": bytes}, pk="seq")
    db.create_table("odds_cursor", {"seq": int})

    # Everything below is derived from the log.
    db.create_table(
        "progress",
        {
            "generation": str,
            "position": int,
            "seq": int,
            "games": int,
            "newest_day": int,
            "season": int,
            "processed_at": float,
            "tally": int,
        },
    )
    db.create_table(
        "pieces",
        {"kind": str, "key": str, "position": int, "checksum": int, "value": bytes},
        pk=("kind", "key"),
    ).create_index(["position"])
    db.execute("CREATE TABLE seen (id TEXT PRIMARY KEY) WITHOUT ROWID")
    db.create_table(
        "staged", {"position": int, "batch": str, "payload": bytes}, pk="position"
    ).create_index(["batch"])
    db.create_table("rejects", {"position": int, "cause": str, "excerpt": str}, pk="position")
    db.create_table(
        "models",
        {"position": int, "model": str, "version": int, "parameters": str, "problem": str},
        pk="position",
    )
    db.create_table(
        "snapshots",
        {"model": str, "day": int, "position": int, "checksum": int, "state": bytes},
        pk=("model", "day"),
    )
    numbers = ("rating", "week_ago", "strength", "uncertainty", "offence", "defence", "tempo")
    db.create_table(
        "ratings", {"model": str, "team": str} | dict.fromkeys(numbers, float), pk=("model", "team")
    )
    db.create_table(
        "standings",
        {"team": str, "wins": int, "losses": int, "conference": str, "member": int},
        pk="team",
    )
    db.create_table("feed", {"last_seq": int, "first_seq": int, "records": bytes}, pk="last_seq")


MIGRATIONS: list[Callable[["Database"], None]] = [_create]

DERIVED_TABLES = (
    "progress",
    "pieces",
    "seen",
    "staged",
    "rejects",
    "models",
    "snapshots",
    "ratings",
    "standings",
    "feed",
)
"""What a rebuild empties."""
