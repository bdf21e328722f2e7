"""Game reports as columns: checked, and turned into rows without work per game in Python."""

import datetime as dt
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, cast, get_type_hints

import msgspec
import numpy as np
from numpy.typing import NDArray

from buzzer.events import layout
from buzzer.events.catalog import build
from buzzer.events.days import EPOCH
from buzzer.events.errors import InputError
from buzzer.events.games import (
    NUMBER_FIELDS,
    STAGES,
    GameEvent,
    GameFinal,
    GamesReported,
    possible_time,
    same_team,
)
from buzzer.events.names import name_key
from buzzer.events.rules import BOX_FIELDS, RULES, box_misses_final

Columns = Mapping[str, Sequence[Any]]

FIELD_TYPES = {
    name: hint
    for name, hint in get_type_hints(GameFinal, include_extras=True).items()
    if name in GameFinal.model_fields
}
REQUIRED = [name for name, field in GameFinal.model_fields.items() if field.is_required()]
COLUMNS = [name for name in FIELD_TYPES if name not in {"type", "version", "id", "batch", "source"}]
_KINDS = {"game_corrected": layout.CORRECTION, "game_voided": layout.VOID}
_STAGE_CODES = {None: layout.UNKNOWN} | {stage: code for code, stage in enumerate(STAGES)}


@dataclass(frozen=True)
class Reports:
    """Well-typed reports. Names and other words are still text: only a league can number them."""

    columns: Columns
    rows: layout.Games
    impossible: NDArray[np.bool_]
    """Rows that break a rule."""

    def __len__(self) -> int:
        return len(self.rows)

    def text(self, name: str) -> Sequence[Any]:
        return self.columns.get(name) or [None] * len(self)

    def boxes_off(self) -> int:
        """How many box scores do not add up to their finals."""
        box = self.rows["box"].reshape(len(self), len(BOX_FIELDS)).T
        numbers = dict(zip(BOX_FIELDS, np.where(box == layout.UNKNOWN, np.nan, box), strict=True))
        numbers |= {name: self.rows[name] for name in ("home_score", "away_score")}
        return int(box_misses_final(numbers).sum())

    def take(self, indices: Sequence[int]) -> "Reports":
        columns = {name: [values[i] for i in indices] for name, values in self.columns.items()}
        at = np.asarray(indices, np.intp)
        return Reports(columns, self.rows.take(at), self.impossible[at])


class ScreenedGames(GamesReported):
    """A table that keeps its reports, so that it need not be checked again in this process."""

    _reports: Reports

    @classmethod
    def of(cls, source: str, reports: Reports) -> "ScreenedGames":
        columns = {name: values for name, values in reports.columns.items() if name != "source"}
        table = cls.model_construct(source=source, columns=cast(dict[str, list[Any]], columns))
        table._reports = reports
        return table


def from_columns(columns: Columns) -> Reports:
    """`columns` holds values of the right types, `source` among them."""
    count = len(columns["date"])
    missing = [None] * count
    rows = layout.blank_games(count)
    rows["day"] = np.fromiter(map(dt.date.toordinal, columns["date"]), np.int32, count) - EPOCH
    months = rows["day"].astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    cells = chain.from_iterable(columns.get(name, missing) for name in NUMBER_FIELDS)
    table = np.fromiter(cells, np.float64).reshape(len(NUMBER_FIELDS), count)
    numbers = dict(zip(NUMBER_FIELDS, table, strict=True), year=1970 + months // 12)
    known = dict(zip(NUMBER_FIELDS, np.where(np.isnan(table), layout.UNKNOWN, table), strict=True))

    for name in ("home_score", "away_score", "overtimes"):
        rows[name] = known[name]
    rows["season"] = np.where(known["season"] > 0, known["season"], 1970 + (months + 6) // 12)
    rows["market_margin"] = numbers["market_margin"] + 0.0  # no negative zero
    rows["box"] = np.array([known[name] for name in BOX_FIELDS]).T.reshape(rows["box"].shape)
    rows["neutral"] = np.array(columns.get("neutral", missing), np.bool_)
    rows["stage"] = list(map(_STAGE_CODES.__getitem__, columns.get("stage", missing)))
    if any(ids := columns.get("game_id", ())):
        rows["ref"] = list(map(game_ref, columns["source"], ids))

    impossible = _badly_named(columns, missing)
    if any(tipoffs := columns.get("tipoff", ())):
        minutes = np.array([t.timestamp() // 60 if t else layout.NO_TIPOFF for t in tipoffs])
        rows["tipoff"] = minutes.clip(max=layout.NO_TIPOFF)
        impossible |= [bool(t) and not possible_time(t) for t in tipoffs]
    for broken, _ in RULES:
        impossible |= broken(numbers)
    return Reports(columns, rows, impossible)


def from_events(events: Sequence[GameEvent]) -> Reports:
    fields = [vars(event) for event in events]
    reports = from_columns({name: [f.get(name) for f in fields] for name in [*COLUMNS, "source"]})
    reports.rows["kind"] = [_KINDS.get(event.type, layout.FINAL) for event in events]
    return reports


def from_table(table: GamesReported) -> Reports:
    """The reports of a table, or an InputError that lists its bad rows."""
    if isinstance(table, ScreenedGames) and table.columns["date"] is table._reports.columns["date"]:
        return table._reports
    reports, problems = screen(table)
    if problems:
        listed = [f"row {row + 1}: {cause}" for row, cause in problems.items()]
        raise InputError(f"{len(problems):,} of the reported games cannot be used:", listed)
    return reports


def screen(table: GamesReported) -> tuple[Reports, dict[int, str]]:
    """A table's good rows, and the cause for each bad one by its index."""
    columns = table.columns
    if absent := [name for name in REQUIRED if name not in columns]:
        raise InputError(f"missing column: {', '.join(absent)}")
    if unknown := [name for name in columns if name not in COLUMNS]:
        raise InputError(f"unknown column: {', '.join(unknown):.200}")
    if len({len(values) for values in columns.values()}) > 1:
        raise InputError("the columns differ in length")

    def cause(row: int) -> str:
        cells = {name: values[row] for name, values in columns.items() if values[row] is not None}
        try:
            build(GameFinal, cells)
        except InputError as error:
            return str(error)
        return (
            ", ".join(f"{name} is {cells[name]!r:.60}" for name in mistyped[row]) + ": wrong type"
        )

    typed: dict[str, Sequence[Any]] = {"source": [table.source] * len(columns["date"])}
    mistyped: dict[int, list[str]] = {}
    for name, values in columns.items():
        typed[name], bad_rows = _convert(name, values)
        for row in bad_rows:
            mistyped.setdefault(row, []).append(name)
    kept: Sequence[int] = range(len(columns["date"]))
    if mistyped:
        kept = [row for row in kept if row not in mistyped]
        typed = {name: [values[row] for row in kept] for name, values in typed.items()}
    reports = from_columns(typed)
    bad = [*mistyped, *(kept[row] for row in np.flatnonzero(reports.impossible).tolist())]
    if reports.impossible.any():
        reports = reports.take(np.flatnonzero(~reports.impossible).tolist())
    return reports, {row: cause(row) for row in sorted(bad)}


def _convert(name: str, values: Sequence[Any]) -> tuple[list[Any], list[int]]:
    """A column as its field's type, and the rows that are not of it."""
    try:
        return msgspec.convert(values, _column_type(name)), []
    except msgspec.ValidationError:
        converted, bad = [], []
        for row, value in enumerate(values):
            try:
                converted += msgspec.convert([value], _column_type(name))
            except msgspec.ValidationError:
                converted.append(None)
                bad.append(row)
        return converted, bad


@cache
def _column_type(name: str) -> Any:
    hint = FIELD_TYPES[name] | None if name == "neutral" else FIELD_TYPES[name]
    return list[hint]  # type: ignore[valid-type]


def _badly_named(columns: Columns, missing: Sequence[None]) -> NDArray[np.bool_]:
    home, away = (np.array(list(map(name_key, columns[side])), object) for side in ("home", "away"))
    same: Iterable[Any] = home == away
    home_ids, away_ids = columns.get("home_id", missing), columns.get("away_id", missing)
    if any(home_ids):
        same = map(same_team, columns["home"], home_ids, columns["away"], away_ids)
        same = np.fromiter(same, np.bool_, len(home))
    return np.asarray((home == "") | (away == "") | same, np.bool_)


def game_ref(source: str, game_id: str | None) -> int:
    if game_id is None:
        return 0
    digest = hashlib.blake2b(f"{source}\0{game_id}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little") >> 1 or 1
