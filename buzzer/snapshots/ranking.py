"""The ratings table as people read it. Light enough to import for a glance at the live table."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from buzzer.snapshots.store import Store


class TeamRow(NamedTuple):
    """A team's row of `ratings` joined to its row of `standings`."""

    team: str
    rating: float
    week_ago: float | None
    strength: float
    uncertainty: float | None
    offence: float | None
    defence: float | None
    tempo: float | None
    wins: int
    losses: int
    conference: str | None
    member: bool


class Rating(msgspec.Struct, frozen=True):
    rank: int
    team: str
    rating: float
    wins: int
    losses: int
    conference: str | None
    week_change: float | None
    """Of the rating, over the seven days up to the table's date."""
    margin: float
    """Expected against an average top-division team at a neutral site."""
    uncertainty: float | None = None
    offence: float | None = None
    defence: float | None = None
    tempo: float | None = None


def stored_rows(store: Store, model: str, *, everyone: bool) -> list[TeamRow]:
    columns = ", ".join(TeamRow._fields)
    sql = f"SELECT {columns} FROM ratings JOIN standings USING (team) WHERE model = ?"
    return list(map(TeamRow._make, store.rows(sql if everyone else f"{sql} AND member", model)))


def ranked(rows: Iterable[TeamRow], *, everyone: bool) -> list[Rating]:
    rows = sorted(rows, key=lambda row: (-row.rating, row.team))
    members = [row for row in rows if row.member]
    average = sum(row.strength for row in members or rows) / max(len(members or rows), 1)
    return [
        Rating(
            rank,
            row.team,
            row.rating,
            row.wins,
            row.losses,
            row.conference,
            None if row.week_ago is None else row.rating - row.week_ago,
            row.strength - average,
            row.uncertainty,
            row.offence,
            row.defence,
            row.tempo,
        )
        for rank, row in enumerate(rows if everyone else members, 1)
    ]
