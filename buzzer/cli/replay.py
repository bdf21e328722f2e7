"""`replay`."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click
import msgspec

from buzzer.api import League
from buzzer.api.exports import csv_rows
from buzzer.api.replay import spans
from buzzer.cli.options import format_option, model_option, with_league
from buzzer.cli.output import Column, note, say, show, show_json, show_one
from buzzer.cli.settings import (
    frozen_option,
    seasons_option,
    set_option,
    since_option,
    snapshot_option,
)

SCORE_COLUMNS = [
    Column("Games", "games", ",d"),
    Column("Log loss", "log_loss", ".4f"),
    Column("Brier", "brier", ".4f"),
    Column("Accuracy", "accuracy", ".1%"),
    Column("MAE", "mae", ".3f"),
    Column("Calibration", "calibration_error", ".4f"),
]
_DECILE_COLUMNS = [
    Column("Home chance", lambda row: f"{row.low:.0%}-{row.high:.0%}"),
    Column("Games", "games", ",d"),
    Column("Forecast", "forecast", ".1%"),
    Column("Observed", "observed", ".1%"),
]
_TABLE_COLUMNS = [
    Column("#", "rank", "d"),
    Column("Team", "team"),
    Column("Replayed", "rating", "z.1f"),
    Column("Live", "live_rating", "z.1f"),
    Column("Live #", "live_rank", "d"),
]
OutputFile = click.Path(dir_okay=False, path_type=Path)


def settings_text(values: Mapping[str, Any]) -> str:
    return " ".join(
        f"{name}={value:.6g}" if isinstance(value, float) else f"{name}={value}"
        for name, value in values.items()
    )


@click.command()
@model_option
@set_option
@seasons_option
@frozen_option
@since_option
@snapshot_option
@click.option(
    "--by",
    type=click.Choice(["season", "month", "stage"], case_sensitive=False),
    multiple=True,
    help="Also break the scores down.",
)
@click.option("--calibration", is_flag=True, help="Also show forecasts against results by decile.")
@click.option("--table", is_flag=True, help="Also show the resulting ratings beside the live ones.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="The table's first N teams.")
@click.option("--forecasts", type=OutputFile, help="Write each scored game's forecast as CSV.")
@format_option
@with_league
def replay(
    league: League,
    model: str | None,
    values: dict[str, str],
    by: tuple[str, ...],
    calibration: bool,
    table: bool,
    top: int | None,
    forecasts: Path | None,
    form: str,
    **scope: Any,
) -> None:
    """Score a model's forecasts of past games. Live ratings are not touched.

    \b
    buzzer replay --model elo --set k=40 --set home_edge=75 --seasons 2023-2025 --by month
    """
    if form == "csv" and len(by) + calibration + bool(table or top) > 1:
        raise click.UsageError("CSV holds one table: ask for one, or use --format json")
    league.on_progress("Replaying", 0, None)
    result = league.replay(model, parameters=values, **scope)
    parts: dict[str, tuple[list[Any], list[Column]]] = {
        f"by_{what}": (result.by(what), [Column(what.title(), "group"), *SCORE_COLUMNS])
        for what in by
    }
    if calibration:
        parts["calibration"] = result.calibration(), _DECILE_COLUMNS
    if table or top:
        parts["table"] = result.table()[: top or (25 if form == "table" else None)], _TABLE_COLUMNS
    if forecasts:
        with forecasts.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(csv_rows(result.forecasts()))
        note(f"Wrote {result.games:,} forecasts to {forecasts}.")

    if form == "json":
        extras = {name: rows for name, (rows, _) in parts.items()}
        show_json(msgspec.structs.asdict(result.summary()) | extras)
        return
    if form == "table" or not parts:
        changed = settings_text({name: result.parameters[name] for name in values})
        since = f" since {scope['since']}" if scope["since"] else ""
        lines = {
            "Model": f"{result.model} {changed}{since}".rstrip(),
            "Seasons": spans(result.seasons) + (", frozen postseasons" if scope["frozen"] else ""),
            "Snapshot": scope["snapshot"],
        }
        lines |= {c.title: format(getattr(result, str(c.value)), c.spec) for c in SCORE_COLUMNS}
        show_one(result.summary(), form, lines)
    for rows, columns in parts.values():
        if form == "table":
            say()
        show(rows, form, columns)
