"""Rows under a header, whatever kind of file held them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import polars as pl

from buzzer.events.errors import InputError, LimitError
from buzzer.sources.reading import Problem

MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_CELLS = 100_000_000
MAX_UNPACKED_BYTES = 512_000_000
HEADER_WITHIN = 50
"""Rows that are searched for the header."""

_NUMERIC = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")


@lru_cache(maxsize=1 << 14)
def header_key(header: str) -> str:
    """A header without case, spacing or punctuation."""
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKC", header).casefold())


@dataclass(frozen=True)
class Table:
    name: str
    frame: pl.DataFrame
    """Under the headers as written. Text is trimmed, and null where blank."""
    lines: pl.Series
    """Where each row starts in its file."""
    problems: list[Problem] = field(default_factory=list)
    """Rows that do not fit the header, and are not in `frame`."""
    repeated: frozenset[str] = frozenset()
    """Keys of headers that occur more than once. The second `PTS` is called `PTS.1`."""

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def _headers(self) -> dict[str, str]:
        return {header_key(header): header for header in reversed(self.frame.columns)}

    def find(self, *headers: str) -> str | None:
        """The first of these headers that the table has, as the table spells it."""
        return next(filter(None, (self._headers.get(header_key(h)) for h in headers)), None)

    def has(self, *headers: str) -> bool:
        return all(map(self.find, headers))

    def where(self, kept: pl.Series) -> "Table":
        frame, lines = self.frame.filter(kept), self.lines.filter(kept)
        return Table(self.name, frame, lines, self.problems, self.repeated)


def check_size(name: str, rows: int, columns: int) -> None:
    for count, limit, what in [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ]:
        if count > limit:
            raise LimitError(f"{name} has {count:,} {what}; the limit is {limit:,}")


def check_unpacked(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise LimitError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB"
        )


def find_header(rows: Sequence[Sequence[str | None]]) -> tuple[int, int]:
    """The header's index and how many names it holds.

    It is the first of the fullest rows without a number or a date, which passes over titles.
    """

    def names(row: Sequence[str | None]) -> int:
        filled = [cell.strip() for cell in row if cell and cell.strip()]
        return 0 if any(map(_NUMERIC.fullmatch, filled)) else len(filled)

    counts = [names(row) for row in rows] or [0]
    return counts.index(max(counts)), max(counts)


def from_grid(name: str, grid: pl.DataFrame, lines: pl.Series, width: int) -> Table:
    """The table in a grid of text that may also hold titles, blank rows and repeated headers.

    A row with a cell beyond the first `width` is a problem.
    """
    grid = grid.select(pl.all().str.strip_chars().replace("", None))
    top, count = find_header(grid.head(HEADER_WITHIN).rows())
    if not count:
        raise InputError(f"{name} has no header: its first row should name the columns")
    written = grid.row(top)
    grid, lines = grid[top + 1 :], lines[top + 1 :]
    again = [pl.nth(at).eq_missing(header) for at, header in enumerate(written) if header]
    blank, long = grid.select(
        blank=pl.all_horizontal(pl.all().is_null()) | pl.all_horizontal(again),
        long=pl.any_horizontal(pl.nth(0).is_null() & False, *map(_filled, grid.columns[width:])),
    )
    cause = f"more cells than the header's {width}; a cell that holds the separator needs quotes"
    problems = [Problem(name, line, cause) for line in lines.filter(long)]

    seen: dict[str, int] = {}
    headers = []
    for at, header in enumerate(written[:width]):
        header = header if header and header_key(header) else f"Unnamed {at + 1}"
        times = seen[header_key(header)] = seen.get(header_key(header), -1) + 1
        unique = f"{header}.{times}" if times else header
        while unique in headers:
            unique += "."
        headers.append(unique)
    frame = grid.select(pl.nth(at).alias(header) for at, header in enumerate(headers))
    repeated = frozenset(key for key, times in seen.items() if times)
    return Table(name, frame, lines, problems, repeated).where(~(blank | long))


def _filled(column: str) -> pl.Expr:
    return pl.col(column).is_not_null()
