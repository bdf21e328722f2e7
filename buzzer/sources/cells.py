"""A table's columns as numbers, flags, dates and names, with a problem for each bad cell."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from buzzer.events.base import MAX_NAME_LENGTH
from buzzer.events.errors import InputError
from buzzer.events.names import name_key
from buzzer.sources.calendars import game_days
from buzzer.sources.reading import Problem
from buzzer.sources.tables import Table, header_key

MISSING = ["na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "---", "\u2013", "\u2014"]
"""What tools and people write for no value."""
FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1", "x"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0"], False
)


def word_key(cell: str) -> str:
    """A cell without case, spacing or punctuation, unless it is a number or a sign such as @."""
    if re.fullmatch(r"[-+\d.,]+", cell):
        return re.sub(r"[.,]0+$", "", cell)
    return header_key(cell) or cell


class Cells:
    """Each method gives one column: null where a cell is blank or bad, or the column is absent."""

    def __init__(self, table: Table, day_first: bool | None = None) -> None:
        self.table = table
        self._day_first = day_first
        self._causes: dict[int, list[str]] = {}

    @property
    def good(self) -> pl.Series:
        """Which rows have had no problem so far."""
        return pl.repeat(True, len(self.table), eager=True).scatter(list(self._causes), False)

    @property
    def problems(self) -> list[Problem]:
        table = self.table
        found = [
            Problem(table.name, table.lines[row], "; ".join(dict.fromkeys(causes)))
            for row, causes in self._causes.items()
        ]
        return sorted(table.problems + found)

    def good_rows(self, *columns: pl.Series) -> list[Any]:
        """Columns side by side, as a tuple for each row without a problem."""
        return pl.DataFrame({str(at): c for at, c in enumerate(columns)}).filter(self.good).rows()

    def refuse(self, rows: pl.Series, cause: str | Callable[[int], str]) -> None:
        for row in rows.arg_true():
            self._causes.setdefault(row, []).append(cause if isinstance(cause, str) else cause(row))

    def excuse(self, rows: pl.Series) -> None:
        """Forget the problems of rows that will not be used anyway."""
        for row in rows.arg_true():
            self._causes.pop(row, None)

    def text(self, header: str | None, *, required: bool = False) -> pl.Series:
        cells = self._cells(header, required).cast(pl.String)
        if required:
            self.refuse(cells.is_null(), f"{header} is empty")
        return cells

    def name(self, header: str | None, *, required: bool = True) -> pl.Series:
        """A column of names. Where they are not required, words such as NA count as blank."""
        names = self.text(header, required=True) if required else self.filled(header)
        self.refuse(
            names.str.len_chars() > MAX_NAME_LENGTH,
            f"{header} is longer than the limit of {MAX_NAME_LENGTH} characters",
        )
        unfit = [name for name in names.drop_nulls().unique() if not name_key(name)]
        self.refuse(names.is_in(unfit), f"{header} is not plain text")
        return names

    def id(self, header: str | None) -> pl.Series:
        """Ids, which a spreadsheet may have turned from 41 into 41.0."""
        return self.name(header, required=False).str.replace(r"^(\d+)\.0$", "${1}")

    def filled(self, header: str | None) -> pl.Series:
        """Text, with words such as NA counted as blank."""
        cells = self.text(header)
        missing = [cell for cell in cells.drop_nulls().unique() if cell.lower() in MISSING]
        return cells.replace(missing, None) if missing else cells

    def number(self, header: str | None, *, required: bool = False) -> pl.Series:
        return self._read(header, required, as_numbers, "a number")

    def whole(self, header: str | None, *, required: bool = False) -> pl.Series:
        return self._read(header, required, _wholes, "a whole number")

    def season(self, header: str | None, *, required: bool = False) -> pl.Series:
        """Seasons by the year they end in, from 2025 or 2024-25."""

        def years(cells: pl.Series) -> pl.Series:
            first = cells.cast(pl.String).str.extract(r"^(\d{4}) ?[-/\u2013] ?(?:\d\d){1,2}$")
            return (first.cast(pl.Int64, strict=False) + 1).fill_null(_wholes(cells))

        return self._read(header, required, years, "a season")

    def flag(self, header: str | None, *, required: bool = False) -> pl.Series:
        return self.choice(header, FLAGS, "yes or no", required=required).cast(pl.Boolean)

    def choice(
        self, header: str | None, words: Mapping[str, Any], wanted: str, *, required: bool = False
    ) -> pl.Series:
        """The meanings of words, by their `word_key`."""

        def meanings(cells: pl.Series) -> pl.Series:
            cells = cells.cast(pl.String)
            found = {cell: words.get(word_key(cell)) for cell in cells.drop_nulls().unique()}
            kind = pl.Series(list(words.values())).dtype
            return cells.replace_strict(found, default=None, return_dtype=kind)

        return self._read(header, required, meanings, wanted)

    def date(self, header: str | None, *, required: bool = False) -> pl.Series:
        """Game days. A time with a zone falls on its US Eastern day."""

        def days(cells: pl.Series) -> pl.Series:
            return game_days(cells.cast(pl.String), self._day_first, self.table)

        return self._read(header, required, days, "a possible date")

    def _cells(self, header: str | None, required: bool) -> pl.Series:
        table = self.table
        found = header if header in table.frame.columns else header and table.find(header)
        if found:
            cells = table.frame[found]
            if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Duration):
                raise InputError(f"{table.name}: {found} holds neither text nor numbers")
            return cells
        if required:
            raise InputError(f"{table.name}: missing column: {header}")
        return pl.repeat(None, len(table), dtype=pl.String, eager=True)

    def _read(
        self,
        header: str | None,
        required: bool,
        convert: Callable[[pl.Series], pl.Series],
        wanted: str,
    ) -> pl.Series:
        cells = self._cells(header, required)
        values = convert(cells)
        blank = cells.is_null()
        if values.null_count() > cells.null_count():
            text = self.filled(header)
            blank = text.is_null()
            self.refuse(
                values.is_null() & ~blank,
                lambda row: f"{header} is {text[row]!r:.60}: not {wanted}",
            )
        if required:
            self.refuse(blank & values.is_null(), f"{header} is empty")
        return values


def as_numbers(cells: pl.Series) -> pl.Series:
    """Null for whatever is not a finite number."""
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.null_count() > cells.null_count():
        # No figure here runs to thousands, so a comma before one or two digits is a decimal mark.
        plain = cells.cast(pl.String).str.normalize("NFKC").str.replace("\u2212", "-")
        numbers = plain.str.replace(r",(\d\d?)$", ".${1}").cast(pl.Float64, strict=False)
    return numbers.set(~numbers.is_finite().fill_null(True), None)


def _wholes(cells: pl.Series) -> pl.Series:
    if not cells.dtype.is_float():
        wholes = cells.cast(pl.Int64, strict=False)
        if wholes.null_count() == cells.null_count():
            return wholes
    numbers = as_numbers(cells)
    return numbers.set((numbers != numbers.floor()).fill_null(False), None).cast(
        pl.Int64, strict=False
    )
