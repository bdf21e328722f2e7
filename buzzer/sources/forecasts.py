"""Other people's forecasts: a row a game, with `date`, `home`, `away` and home margins."""

import datetime as dt
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from buzzer.events.errors import InputError, LimitError
from buzzer.events.games import GameFinal
from buzzer.sources.cells import Cells
from buzzer.sources.documents import read_table

MOST_FORECASTERS = 100
LARGEST_MARGIN = 200


class ForecastFile(NamedTuple):
    place: str
    lines: list[int]
    dates: list[dt.date]
    homes: list[str]
    aways: list[str]
    margins: dict[str, list[float | None]]
    """By forecaster."""
    probabilities: dict[str, list[float | None]]
    """By forecaster, for one that gives its own."""


def read_forecasts(path: Path, columns: Sequence[str], day_first: bool | None) -> ForecastFile:
    """Each of `columns` is a forecaster; by default each column that holds a number and is no
    field of a game. `home_win_probability` belongs to `margin`, as in a replay's file."""
    table = read_table(path)
    cells = Cells(table, day_first)
    keys = cells.date("date", required=True), cells.name("home"), cells.name("away")
    chance = table.find("home_win_probability")
    taken = {chance, *map(table.find, GameFinal.model_fields)}
    offered = [header for header in table.frame.columns if header not in taken]
    if unknown := [column for column in columns if not table.find(column)]:
        raise InputError(
            f"{path} has no column {unknown[0]!r:.60}; choose from {', '.join(offered):.500}"
        )
    chosen = list(filter(None, map(table.find, columns))) or [
        header for header in offered if Cells(table).number(header).is_not_null().any()
    ]
    if not chosen:
        raise InputError(f"{path} has no column of home margins beside date, home and away")
    if len(chosen) > MOST_FORECASTERS:
        raise LimitError(f"{path} has over {MOST_FORECASTERS} forecasters: choose with --column")

    margins, probabilities = {}, {}
    for header in chosen:
        name, numbers = f"{path.stem}:{header}", cells.number(header)
        cells.refuse(numbers.abs() > LARGEST_MARGIN, f"{header} is not a possible margin")
        margins[name] = numbers.to_list()
        if chance and header == table.find("margin"):
            numbers = cells.number(chance)
            cells.refuse(~numbers.is_between(0, 1), f"{chance} is not between 0 and 1")
            probabilities[name] = numbers.to_list()
    if problems := cells.problems:
        raise InputError(
            f"cannot use {path}; --column chooses the columns that hold forecasts",
            list(map(str, problems)),
        )
    dates, homes, aways = (column.to_list() for column in keys)
    return ForecastFile(
        table.name, table.lines.to_list(), dates, homes, aways, margins, probabilities
    )
