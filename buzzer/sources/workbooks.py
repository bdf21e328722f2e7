"""Excel workbooks. An .xlsx file is a zip archive, so it is measured before it is read."""

import io
import zipfile
import zlib
from collections.abc import Iterator

import fastexcel
import polars as pl

from buzzer.events.errors import InputError, LimitError
from buzzer.sources.tables import (
    HEADER_WITHIN,
    Table,
    check_size,
    check_unpacked,
    find_header,
    from_grid,
)

MAX_PARTS = 1000
MAX_CELLS = 20_000_000
_CELL = r"<(?:\w+:)?c\s[^>]*[^/>]>(?:\s*<(?:\w+:)?v>\d+)?"
"""The start of a cell that has a value, and that value if it is a whole number."""


def read_sheets(name: str, data: bytes) -> Iterator[Table]:
    """A table for each visible sheet that has a header."""
    try:
        _measure(name, data)
        book = fastexcel.read_excel(data)
        sheets = [
            book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            for title in book.sheet_names
        ]
        grids = {sheet.name: sheet.to_polars() for sheet in sheets if sheet.visible == "visible"}
    except InputError:
        raise
    except (
        *(fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error),
        *(EOFError, OSError, RuntimeError, ValueError),
    ) as error:
        raise InputError(f"{name} is a damaged workbook: {str(error).splitlines()[:1]}") from None
    for title, grid in grids.items():
        if find_header(grid.head(HEADER_WITHIN).rows())[1]:
            place = f"{name}, sheet {title}" if len(grids) > 1 else name
            yield from_grid(place, grid, pl.int_range(1, len(grid) + 1, eager=True), grid.width)


def _measure(name: str, data: bytes) -> None:
    """A small archive can claim a vast grid, or fill every cell with one long shared text."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(f"{name} is not an .xlsx workbook: unzip it, or save it as .xlsx or CSV")
    if len(parts) > MAX_PARTS:
        raise LimitError(f"{name} has {len(parts):,} parts; the limit is {MAX_PARTS:,}")
    check_unpacked(name, sum(part.file_size for part in parts))
    lengths, uses, area = [pl.Series([0])], [pl.Series([], dtype=pl.Int64)], 0
    for part in parts:
        # This reads no further than the declared size, and fails if the part goes on.
        with archive.open(part) as file:
            xml = pl.Series([file.read(part.file_size + 1).decode(errors="replace")])
        if part.filename.lower() == "xl/sharedstrings.xml":
            texts = xml.str.replace_all(r"<(?:\w+:)?si\b", "\0").str.split("\0").explode()[1:]
            lengths.insert(0, texts.str.len_bytes().cast(pl.Int64))
        cells = xml.str.extract_all(_CELL).explode().drop_nulls()
        rows = cells.str.extract(r"""\br\s*=\s*["'][A-Za-z]+(\d+)""").cast(pl.Float64)
        letters = cells.str.extract(r"""\br\s*=\s*["']([A-Za-z]+)""").drop_nulls().unique()
        height, width = (
            int(rows.clip(0, 1e12).top_k(1).sum()),
            max(map(_column, letters), default=0),
        )
        check_size(name, height, width)
        area += height * width
        shared = cells.filter(cells.str.contains(r"""\bt\s*=\s*["']s["']"""))
        uses.append(shared.str.extract(r"(\d+)$").cast(pl.Int64, strict=False).drop_nulls())
    if area > MAX_CELLS:
        raise LimitError(f"{name} spans {area:,} cells; the limit is {MAX_CELLS:,}")
    sizes = pl.concat(lengths)
    check_unpacked(name, int(sizes.gather(pl.concat(uses).clip(0, len(sizes) - 1)).sum()))


def _column(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum(26**at * (ord(c) - 64) for at, c in enumerate(reversed(letters[:8].upper())))
