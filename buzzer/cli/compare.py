"""`compare`."""

from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import click

from buzzer.api import League
from buzzer.api.replay import spans
from buzzer.cli.options import format_option, with_league
from buzzer.cli.output import Column, note, say, show
from buzzer.cli.replay import SCORE_COLUMNS
from buzzer.cli.settings import frozen_option, seasons_option


def interval_text(difference: Any, digits: int) -> str:
    mean, low, high = difference.mean, difference.low, difference.high
    spec = f"+.{digits}f"
    return f"{mean:{spec}}" + ("" if low is None else f" [{low:{spec}}, {high:{spec}}]")


def _difference(title: str, field: str, digits: int) -> Column:
    def text(row: Any) -> str | None:
        return None if row.name == row.against else interval_text(getattr(row, field), digits)

    return Column(title, text, "s")


_COLUMNS = [
    Column("Forecaster", "name"),
    *SCORE_COLUMNS[1:-1],
    _difference("Log loss difference", "log_loss_difference", 4),
    _difference("MAE difference", "mae_difference", 3),
]


@click.command()
@click.argument("models", nargs=-1)
@click.option("--model", "-m", "more", multiple=True, hidden=True)
@seasons_option
@frozen_option
@click.option(
    "--forecasts",
    type=click.Path(dir_okay=False, path_type=Path),
    multiple=True,
    help="Outside forecasts: date, home, away, and a column of home margins for each forecaster.",
)
@click.option("--column", "columns", metavar="NAME", multiple=True, help="Only this one of them.")
@click.option("--day-first/--month-first", default=None, help="How to read 01/02/2025 in it.")
@click.option(
    "--against", metavar="NAME", help="The row that differences are from; else the first."
)
@format_option
@with_league
def compare(
    league: League, models: tuple[str, ...], more: tuple[str, ...], form: str, **options: Any
) -> None:
    """Score models side by side on the same games.

    The rows `home` and `line` are a home-team baseline and the betting line.

    \b
    buzzer compare elo elo:k=40,home_edge=75 elastic --seasons 2023-2025
    """
    result = league.compare(*models, *more, **options)
    if form != "table":
        show(result.rows, form, [])
    else:
        for sample, group in groupby(result.rows, attrgetter("sample")):
            rows = list(group)
            which = f", {spans(result.seasons)}" if sample == "all" else f" {sample}"
            show(rows, form, _COLUMNS, f"{rows[0].games:,} games{which}")
            say()
        say(f"Differences are from {rows[0].against}, with 95% intervals. Below 0 is better.")
    for text in result.notes:
        note(text)
