"""CSV and its relatives, as people and spreadsheets write them."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

import polars as pl

from buzzer.events.errors import InputError
from buzzer.sources.reading import Problem
from buzzer.sources.tables import HEADER_WITHIN, Table, check_size, find_header, from_grid

SEPARATORS = ",;\t|"


def read_delimited(name: str, text: str) -> Table:
    """`text` has plain line feeds."""
    check_size(name, rows := text.count("\n"), 1)
    heads = {separator: _head(text, separator) for separator in SEPARATORS}
    separator = max(heads, key=lambda separator: find_header(heads[separator])[1])
    head = heads[separator]
    top, widest = find_header(head)[0], max(map(len, head))
    check_size(name, rows, widest)
    # One column more than any row so far, to notice rows that overflow.
    table = from_grid(name, *_grid(name, text, separator, widest + 1), len(head[top]))
    if _cut_off(text, separator, head[top:]) and len(table):
        cause = (
            "the file ends in the middle of this row; if the row is whole, end it with a new line"
        )
        table.problems.append(Problem(name, table.lines[-1], cause))
        return table.where(table.lines != table.lines[-1])
    return table


def _cut_off(text: str, separator: str, head: list[list[str]]) -> bool:
    """Whether the last row has no line end and is short, in a file whose other rows never are."""
    last = text[text.rfind("\n") + 1 :]
    lengths = [len(row) for row in head[:-1] if row]
    if not last.strip(f"{separator} ") or last.endswith('"') or len(lengths) < 3:
        return False
    return len(_head(last, separator)[0]) < min(lengths)


def _grid(name: str, text: str, separator: str, width: int) -> tuple[pl.DataFrame, pl.Series]:
    """Every row as text, and the line that it starts on."""
    schema = {str(at): pl.String for at in range(width)}
    if _plainly_quoted(text, separator):
        grid = pl.read_csv(
            f"{separator.join(schema)}\n{text}".encode(),
            separator=separator,
            infer_schema=False,
            truncate_ragged_lines=True,
        )
        return grid, pl.int_range(1, len(grid) + 1, eager=True)
    numbered = list(_rows(name, text, separator))
    rows = [(row + [""] * width)[:width] for _, row in numbered]
    grid = pl.DataFrame(rows, schema, orient="row")
    return grid, pl.Series([line for line, _ in numbered], dtype=pl.Int64)


def _head(text: str, separator: str) -> list[list[str]]:
    sample = io.StringIO(text[: csv.field_size_limit()])
    return list(
        islice(csv.reader(sample, delimiter=separator, skipinitialspace=True), HEADER_WITHIN)
    )


def _plainly_quoted(text: str, separator: str) -> bool:
    """Whether each row is one line with quotes only around whole cells, as polars needs."""
    if '"' not in text:
        return True
    cell = f'(?:"(?:[^"\n]|"")*"|[^"\n{separator}]*)'
    return bool(pl.Series([text]).str.contains(f"\\A(?:{cell}[\n{separator}])*{cell}\\z").item())


def _rows(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Rows with the lines that they start on."""
    # A quote that is never closed would swallow the rest of the file, and this last row with it.
    reader = csv.reader(io.StringIO(f"{text}\n\0"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if row == ["\0"]:
                return
            yield line, row
            start, line = line, reader.line_num + 1
    except csv.Error:
        start = line
    raise InputError(f"{name}, line {start}: a quote is opened and never closed")
