"""`models`: what can be tracked, and changes to what is."""

from typing import Any

import click
import msgspec

from buzzer.api import InputError, League
from buzzer.cli.options import format_option, with_league
from buzzer.cli.output import Column, note, say, show, show_outcome, show_table
from buzzer.cli.replay import settings_text
from buzzer.cli.settings import ListsByDefault, set_option


def _plain(value: Any) -> str | None:
    return f"{value:g}" if isinstance(value, float) else None if value is None else str(value)


_PARAMETER_COLUMNS = [
    Column("Parameter", "name"),
    Column("Value", lambda row: _plain(row.value), "s"),
    Column("Default", lambda row: _plain(row.default) if row.default != row.value else None, "s"),
    Column("Low", lambda row: _plain(row.low), "s"),
    Column("High", lambda row: _plain(row.high), "s"),
    Column("Meaning", "description"),
]


@click.group(cls=ListsByDefault)
def models() -> None:
    """List models and their parameters; track, promote or roll back."""


@models.command("list")
@click.argument("model", required=False)
@format_option
@with_league
def list_(league: League, model: str | None, form: str) -> None:
    """Every model, or one, with its parameters and their bounds."""
    found = league.models(model)
    if form == "json":
        show(found, form, [])
        return
    if form == "csv":
        rows = [
            {"model": info.name, "tracked": info.tracked} | msgspec.structs.asdict(parameter)
            for info in found
            for parameter in info.parameters
        ]
        show(rows, form, [])
        return
    for info in found:
        state = ("tracked" if info.tracked else "not tracked") + ", the default" * info.default
        say(f"{info.name} ({state}): {info.description}", bold=True)
        if info.problem:
            note(f"Warning: {info.problem}")
        if info.parameters:
            show_table(info.parameters, _PARAMETER_COLUMNS)
        say()


@models.command()
@click.argument("model")
@set_option
@with_league
def track(league: League, model: str, values: dict[str, str]) -> None:
    """Keep a model live in the tables and the feed.

    \b
    buzzer models track massey
    """
    show_outcome(league.track(model, parameters=values))


@models.command()
@click.argument("model")
@with_league
def untrack(league: League, model: str) -> None:
    """Take a model out of the tables and the feed."""
    show_outcome(league.untrack(model))


@models.command()
@click.argument("model")
@set_option
@with_league
def promote(league: League, model: str, values: dict[str, str]) -> None:
    """Make new parameters live, restating the table with one feed record.

    \b
    buzzer models promote elo --set k=40 --set home_edge=75
    """
    show_outcome(league.promote(model, parameters=values))


@models.command("roll-back")
@click.argument("model")
@click.option("--to", type=int, metavar="POSITION", help="A position from `buzzer models history`.")
@with_league
def roll_back(league: League, model: str, to: int | None) -> None:
    """Undo the latest promotion."""
    show_outcome(league.roll_back(model, to=to))


@models.command()
@click.argument("model", required=False)
@format_option
@with_league
def history(league: League, model: str | None, form: str) -> None:
    """Every change to the tracked models, with its position in the log."""
    changes = league.model_history(model)
    texts, last = {}, dict[str, Any]()
    for change in changes:
        before, now = last.get(change.model), change.parameters
        if now is None or before is None:
            texts[change.position] = "untracked" if now is None else "tracked"
        else:
            texts[change.position] = settings_text(
                {n: now[n] for n in now if now[n] != before.get(n)}
            )
        last[change.model] = now
    what = Column("Change", lambda change: texts[change.position])
    show(changes, form, [Column("Position", "position", "d"), Column("Model", "model"), what])


@models.command()
@click.argument("model")
@with_league
def check(league: League, model: str) -> None:
    """Test a model, such as your own, against the contract: above all, no looking ahead."""
    if broken := league.check_model(model):
        raise InputError(f"{model} breaks the contract of a model:", broken)
    say(f"{model} keeps the contract on this league's last two seasons.")
