"""A pool's files: someone's picks, and how often the public picks each team."""

from pathlib import Path

import polars as pl

from buzzer.events.errors import InputError
from buzzer.sources.brackets import TEAM, rows_of
from buzzer.sources.cells import Cells
from buzzer.sources.documents import read_table
from buzzer.sources.fact_rows import decimals
from buzzer.sources.tables import header_key

_NOT_ROUNDS = {header_key(header) for header in (*TEAM, "seed", "region")}


def read_entry(path: Path) -> list[tuple[str, str]]:
    """(game, winner) for each row, where the game is named by its slot or its round."""
    table = read_table(path)
    game, team = table.find("slot", "round"), table.find(*TEAM, "winner", "pick")
    if not (game and team):
        raise InputError(f"{table.name}: an entry has the columns round (or slot) and team")
    return rows_of(table, lambda cells: [cells.name(game), cells.name(team)])


def read_pick_rates(path: Path) -> dict[str, dict[str, float]]:
    """By team and round, a share from 0 to 1. The CSV of `buzzer bracket odds` has this shape.

    The whole file is in percent if any cell has the sign or is above 1.
    """
    table = read_table(path)
    team = table.find(*TEAM)
    rounds = [h for h in table.frame.columns if header_key(h) not in _NOT_ROUNDS]
    # A column of remarks has no cell that starts like a number.
    rounds = [h for h in rounds if table.frame[h].cast(pl.String).str.contains(r"^[\d.,]").any()]
    if not (team and rounds):
        raise InputError(f"{table.name}: pick rates have a column team, and one for each round")
    signed = any(table.frame[h].cast(pl.String).str.contains("%").any() for h in rounds)

    def columns(cells: Cells) -> list[pl.Series]:
        plain = {h: cells.filled(h).str.strip_chars_end("% \u00a0") for h in rounds}
        return [cells.name(team), *(decimals(cells, h, text) for h, text in plain.items())]

    rows = rows_of(table, columns)
    # Odds that were summed in floating point may pass 1 by a hair.
    whole = 100 if signed or any((rate or 0) > 1.001 for row in rows for rate in row[1:]) else 1
    rates: dict[str, dict[str, float]] = {}
    for name, *values in rows:
        if name in rates:
            raise InputError(f"{table.name} lists {name} twice")
        rates[name] = {
            header.removeprefix("reach_"): round(value / whole, 9)
            for header, value in zip(rounds, values, strict=True)
            if value is not None
        }
    return rates
