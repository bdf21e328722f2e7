"""`tune` and `sweep`."""

import shlex
from decimal import Decimal, DecimalException
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import click

from buzzer.api import League
from buzzer.api.replay import spans
from buzzer.cli.compare import interval_text
from buzzer.cli.options import format_option, model_option, with_league
from buzzer.cli.output import Column, note, say, show, show_json, show_table
from buzzer.cli.replay import SCORE_COLUMNS, OutputFile, settings_text
from buzzer.cli.settings import (
    frozen_option,
    grid_option,
    seasons_option,
    set_option,
    since_option,
    snapshot_option,
)


def _values(text: str) -> Any:
    """A,B,C or FIRST:LAST:STEP. A range is lazy, so that the limit on grids can refuse it."""
    if ":" not in text:
        return [value for value in map(str.strip, text.split(",")) if value]
    try:
        first, last, step = map(Decimal, text.split(":"))
        if step > 0 and first <= last and all(abs(each) < 1e100 for each in (first, last, step)):
            return map(float, takewhile(last.__ge__, (first + at * step for at in count())))
    except (ValueError, DecimalException):
        pass
    raise click.BadParameter(f"{text!r:.60} is not a range like 16:64:8", param_hint="--grid")


@click.command()
@model_option
@grid_option
@set_option
@seasons_option
@frozen_option
@since_option
@snapshot_option
@format_option
@with_league
def sweep(
    league: League,
    model: str | None,
    grid: dict[str, str],
    values: dict[str, str],
    form: str,
    **scope: Any,
) -> None:
    """Replay every combination of some values.

    \b
    buzzer sweep --model elo --grid k=16:64:8 --grid home_edge=50,75,100 --seasons 2023-2025
    """
    if not grid or grid.keys() & values.keys():
        raise click.UsageError("give each parameter to vary with --grid, and not also with --set")
    lists = {name: _values(text) for name, text in grid.items()}
    trials = league.sweep(model, parameters=values | lists, **scope)
    varied = Column("Parameters", lambda trial: settings_text(trial.parameters))
    show(list(trials), form, [varied, *SCORE_COLUMNS])


@click.command()
@model_option
@grid_option
@click.option(
    "--search", metavar="A,B", multiple=True, help="Search these jointly; by default all."
)
@set_option
@seasons_option
@frozen_option
@click.option("--metric", default="log_loss", help="log_loss (the default), brier or mae.")
@click.option(
    "--holdout", type=int, metavar="N", help="Report on the last N seasons; by default 3."
)
@click.option("--trials", type=int, metavar="N", help="The most replays for each search.")
@click.option("--method", help="search, or least-squares: the default beyond 20 parameters.")
@click.option(
    "--line-share",
    type=float,
    default=0.0,
    metavar="0-1",
    help="Fit to results moved this far towards the betting line.",
)
@click.option(
    "--plot", type=OutputFile, help="Draw calibration and the loss surface: PNG, SVG, PDF."
)
@format_option
@with_league
def tune(
    league: League,
    model: str | None,
    grid: dict[str, str],
    search: tuple[str, ...],
    values: dict[str, str],
    plot: Path | None,
    form: str,
    **options: Any,
) -> None:
    """Find better parameters, and test them on later seasons.

    \b
    buzzer tune --model elo --grid k=16:64:8 --grid home_edge=0:200:25 --plot elo.png
    buzzer tune --model massey --search cap,decay,shrinkage --metric mae --frozen
    """
    result = league.tune(
        model,
        grid={name: _values(text) for name, text in grid.items()},
        search=" ".join(search).replace(",", " ").split(),
        parameters=values,
        plot=plot,
        **options,
    )
    if form == "json":
        show_json(result)
    elif form == "csv":
        show(result.surface, form, [])
    else:
        _show_tuning(result, league)
    for warning in result.warnings:
        note(f"Warning: {warning}.")
    if plot:
        note(f"Drew {plot}.")


def _show_tuning(result: Any, league: League) -> None:
    held, tuned, metric = result.held_out, result.in_sample, result.metric
    if held:
        say(f"{result.model}: {metric} on seasons that the choice had not seen\n", bold=True)
        few = len(held.steps[0].parameters) <= 4
        columns = [
            Column("Season", "season"),
            Column("Chosen on", lambda step: spans(step.chosen_on)),
            Column("Games", "games", ",d"),
            Column("Held out", "score", ".4f"),
            Column("Live", "live_score", ".4f"),
            Column("Parameters", lambda step: settings_text(step.parameters) if few else None),
        ]
        show_table(held.steps, columns)
        say(
            f"\nHeld out, {held.games:,} games: {held.score:.4f} against the live parameters'"
            f" {held.live_score:.4f}; difference {interval_text(held.difference, 4)}.\n"
        )
    say(f"Chosen on {spans(tuned.seasons)}: {settings_text(result.parameters)}", bold=True)
    say(
        f"In sample, which flatters them: {metric} {tuned.score:.4f} against the live"
        f" parameters' {tuned.live_score:.4f}."
    )
    command = ["buzzer", "models", "promote", result.model]
    command += ["--league", league.name] * (league.name != "men")
    for name, value in result.parameters.items():
        command += ["--set", f"{name}={value}"]
    say(f"To make them live: {shlex.join(command)}")
