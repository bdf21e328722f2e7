"""For tables in which each row is one fact."""

from collections.abc import Mapping

import polars as pl

from buzzer.events.base import Fact
from buzzer.sources.cells import Cells
from buzzer.sources.reading import Reading


def decimals(cells: Cells, header: str, text: pl.Series) -> pl.Series:
    """Numbers that never run to thousands, so that a comma is a decimal mark at any precision."""
    plain = text.str.normalize("NFKC").str.replace(",", ".").str.replace("\u2212", "-")
    numbers = plain.cast(pl.Float64, strict=False)
    cells.refuse(
        text.is_not_null() & ~numbers.is_finite().fill_null(False),
        lambda row: f"{header} is {cells.text(header)[row]!r:.60}: not a number",
    )
    return numbers


def facts(
    kind: type[Fact], columns: Mapping[str, pl.Series], cells: Cells, kept: pl.Series
) -> Reading:
    """A fact from each kept row that has no problem. `columns` are named like its fields."""
    reading, kept = Reading(problems=cells.problems), kept & cells.good
    rows = pl.DataFrame(columns).filter(kept).iter_rows(named=True)
    for line, row in zip(cells.table.lines.filter(kept), rows, strict=True):
        reading.add(kind, row, cells.table.name, line)
    return reading
