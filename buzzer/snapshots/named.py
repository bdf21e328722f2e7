"""Snapshots that people name: each model's table, parameters and state after one day."""

import datetime as dt
import hashlib
import math
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import msgspec

from buzzer.engine.models.base import Model, State
from buzzer.events.catalog import dump
from buzzer.events.days import date_of, day_of
from buzzer.events.errors import InputError, StoreError
from buzzer.events.history import History
from buzzer.events.layout import first_on
from buzzer.snapshots.ranking import TeamRow
from buzzer.snapshots.shelf import pack, unpack
from buzzer.snapshots.store import Store
from buzzer.snapshots.tables import rows_on
from buzzer.snapshots.timeline import Timeline

Tables = dict[str, list[TeamRow]]


class Recipe(msgspec.Struct, frozen=True):
    version: int
    parameters: dict[str, bool | int | float | str]


class Header(msgspec.Struct, frozen=True):
    league: str
    date: dt.date
    """The last day whose games it includes."""
    seq: int
    """The feed's position, which fixes what was known."""
    published: bool
    games: int
    teams: int
    words: int
    models: dict[str, Recipe]


class Taken(msgspec.Struct, frozen=True):
    header: Header
    tables: Tables
    states: dict[str, tuple[int, bytes]]
    """By model: a checksum of the state and of all that it rests on, and the packed state."""

    def agrees_with(self, tables: Tables, tolerance: float) -> bool:
        own, other = (
            {(model, row.team): row.rating for model in each for row in each[model]}
            for each in (self.tables, tables)
        )
        return own.keys() == other.keys() and all(
            math.isclose(own[key], other[key], rel_tol=0, abs_tol=tolerance) for key in own
        )


class Exported(msgspec.Struct, frozen=True):
    """It holds no state: a restore works that out from the log, and so checks the tables."""

    format: Literal["buzzer-snapshot-1"]
    name: str
    header: Header
    tables: Tables
    sha256: str = ""

    def sealed(self) -> "Exported":
        content = msgspec.json.encode((self.header, self.tables), order="sorted")
        return msgspec.structs.replace(self, sha256=hashlib.sha256(content).hexdigest())


def take(
    league: str,
    history: History,
    timelines: Iterable[Timeline],
    day: int,
    seq: int,
    published: bool,
) -> Taken:
    day = min(day, history.newest_day)
    games = first_on(history.games, day + 1)
    if not games:
        raise InputError(f"there were no games by {date_of(day)}")
    sizes = games, len(history.teams), len(history.words.texts)
    taken = Taken(Header(league, date_of(day), seq, published, *sizes, {}), {}, {})
    for timeline in timelines:
        model = timeline.model
        taken.header.models[model.name] = Recipe(model.version, model.parameters.model_dump())
        taken.tables[model.name] = rows_on(timeline, day)
        packed = pack(timeline.state_before(day + 1))
        taken.states[model.name] = _state_checksum(taken.header, model, history, packed), packed
    return taken


def _state_checksum(header: Header, model: Model[Any], history: History, packed: bytes) -> int:
    numbered = history.teams.names[: header.teams], history.words.texts[: header.words]
    facts = (fact for kind in model.reads for fact in history.facts.of(kind))
    checksum = zlib.crc32(history.games[: first_on(history.games, day_of(header.date) + 1)].data)
    for part in (
        packed,
        msgspec.json.encode((model.identity, numbered)),
        *(dump(fact) for fact in facts if fact.known_on() <= header.date),
    ):
        checksum = zlib.crc32(part, checksum)
    return checksum


class Drawer:
    """The named snapshots of a store. They are not in its log, and a rebuild leaves them."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def names(self) -> list[str]:
        rows = self._store.rows("SELECT name FROM named_snapshots GROUP BY 1 ORDER BY min(rowid)")
        return [name for (name,) in rows]

    def put(self, name: str, taken: Taken) -> None:
        plain: Mapping[str, Any] = {"header": taken.header, "tables": taken.tables}
        encoded = {part: msgspec.json.encode(value) for part, value in plain.items()}
        rows = [(name, part, zlib.crc32(value), value) for part, value in encoded.items()]
        rows += [(name, f"state {model}", *state) for model, state in taken.states.items()]
        self._store.write_many("INSERT INTO named_snapshots VALUES (?, ?, ?, ?)", rows)

    def delete(self, name: str) -> None:
        self._store.write_many("DELETE FROM named_snapshots WHERE name = ?", [(name,)])

    def header(self, name: str) -> Header:
        return msgspec.json.decode(self._sound(name, "header"), type=Header)

    def tables(self, name: str) -> Tables:
        return msgspec.json.decode(self._sound(name, "tables"), type=Tables)

    def state(self, name: str, model: Model[Any], history: History) -> State | None:
        """None if it is damaged, or if what it rests on has been corrected since."""
        checksum, packed = self._part(name, f"state {model.name}")
        sound = checksum == _state_checksum(self.header(name), model, history, packed)
        return unpack(packed) if sound else None

    def _sound(self, name: str, part: str) -> bytes:
        checksum, value = self._part(name, part)
        if checksum != zlib.crc32(value):
            raise StoreError(f"snapshot {name} is damaged: delete it, then create or restore it")
        return value

    def _part(self, name: str, part: str) -> tuple[int | None, bytes]:
        sql = (
            "SELECT checksum, CAST(value AS BLOB) FROM named_snapshots WHERE name = ? AND part = ?"
        )
        checksum, value = next(iter(self._store.rows(sql, name, part)), (None, None))
        return checksum, value or b""
