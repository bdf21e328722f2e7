"""JSON and JSON lines: events, rows of a table, or a service's response."""

from collections.abc import Sequence
from contextlib import suppress
from types import NoneType
from typing import Any

import msgspec
import polars as pl

from buzzer.events.catalog import EVENT_TYPES
from buzzer.events.errors import InputError, LimitError
from buzzer.sources.reading import Problem
from buzzer.sources.tables import HEADER_WITHIN, Table, check_size

Lines = list[tuple[int, bytes]]
_NESTED = "\0nested"
_WRAPPERS = ("games", "data", "results", "rows")


def read_json(name: str, text: str) -> tuple[Table | None, Any, Lines]:
    """Where the file has them: its rows, its one value, and its lines of events."""
    data = text.encode()
    check_size(name, data.count(b"\n") // 10, 1)
    try:
        value = _decode(name, data)
    except msgspec.DecodeError as error:
        lines = [(number, line) for number, line in enumerate(data.split(b"\n"), 1) if line.strip()]
        if not any(
            line[:1] == b"{" and line.rstrip()[-1:] == b"}" for _, line in lines[:HEADER_WITHIN]
        ):
            raise InputError(f"{name} is cut off or is not JSON: {error}") from None
        check_size(name, len(lines), 1)
        if any(_is_event(_row(line)) for _, line in lines[:HEADER_WITHIN]):
            return None, None, lines
        return _table(name, [(number, _row(line)) for number, line in lines]), None, []
    rows = value
    if isinstance(value, dict):
        rows = next((value[key] for key in _WRAPPERS if isinstance(value.get(key), list)), [value])
    numbered = list(enumerate(rows, 1))
    if any(map(_is_event, rows[:HEADER_WITHIN])):
        return None, value, [(number, msgspec.json.encode(row)) for number, row in numbered]
    return _table(name, numbered), value, []


def _decode(name: str, data: bytes) -> Any:
    try:
        return msgspec.json.decode(data)
    except RecursionError:
        raise LimitError(f"{name} is nested too deeply") from None


def _row(line: bytes) -> Any:
    try:
        return msgspec.json.decode(line)
    except (msgspec.DecodeError, RecursionError):
        return None


def _is_event(row: Any) -> bool:
    return isinstance(row, dict) and isinstance(row.get("type"), str) and row["type"] in EVENT_TYPES


def _table(name: str, numbered: Sequence[tuple[int, Any]]) -> Table | None:
    rows = [row for _, row in numbered if isinstance(row, dict)]
    headers = dict.fromkeys(header for row in rows for header in row)
    if not headers:
        return None
    check_size(name, len(rows), len(headers))
    columns = {header: _column([row.get(header) for row in rows]) for header in headers}
    lines = pl.Series([number for number, row in numbered if isinstance(row, dict)])
    problems = [
        Problem(name, number, "not a JSON object")
        for number, row in numbered
        if not isinstance(row, dict)
    ]
    return Table(name, pl.DataFrame(columns), lines, problems)


def _column(values: list[Any]) -> pl.Series:
    """As text, like the cells of any other table."""
    kinds = set(map(type, values)) - {NoneType}
    if kinds == {int}:
        with suppress(OverflowError, TypeError):
            return pl.Series(values, dtype=pl.Int64).cast(pl.String)
    if kinds != {str}:
        values = list(map(_text, values))
    return pl.Series(values, dtype=pl.String).str.strip_chars().replace("", None)


def _text(value: Any) -> str | None:
    """A nested value becomes a mark that no field accepts."""
    if isinstance(value, dict | list):
        return _NESTED
    return None if value is None else str(value)
