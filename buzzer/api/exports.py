"""Results as rows of CSV, for every front."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_AS_THEY_ARE = {int, float, type(None)}


def csv_rows(results: Sequence[Any]) -> Iterator[list[Any]]:
    """A header and one row for each result. A nested mapping becomes a column for each key."""
    rows = [_flat(row) for row in msgspec.to_builtins(results)]
    header = list(dict.fromkeys(name for row in rows for name in row))
    if rows:
        yield [_cell(name) for name in header]
    for row in rows:
        yield [v if type(v) in _AS_THEY_ARE else _cell(v) for v in map(row.get, header)]


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    if dict not in map(type, row.values()):
        return row
    for name in [name for name, value in row.items() if isinstance(value, dict)]:
        row |= {f"{name}_{key}": value for key, value in row.pop(name).items()}
    return row


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        # A leading quote keeps a spreadsheet from running someone's text as a formula.
        return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
    if isinstance(value, bool | list | tuple | dict):
        return msgspec.json.encode(value).decode()
    return value
