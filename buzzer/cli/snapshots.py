"""`snapshots`."""

from pathlib import Path

import click

from buzzer.api import League
from buzzer.api.snapshots import Snapshot
from buzzer.cli.options import format_option, model_option, with_league
from buzzer.cli.output import Column, note, say, show
from buzzer.cli.ratings import RATING_COLUMNS
from buzzer.cli.settings import ListsByDefault

_COLUMNS = [
    Column("Name", "name"),
    Column("Kind", "kind"),
    Column("Through", "date"),
    Column("Feed record", "seq", "d"),
    Column("Games", "games", ",d"),
    Column("Models", lambda snapshot: ", ".join(snapshot.models)),
]
_File = click.Path(dir_okay=False, path_type=Path)
_as_of = click.option("--as-of", metavar="DATE", help="That date, as it is known now.")
_published = click.option(
    "--published", type=int, metavar="SEQ", help="What had been published at that feed record."
)


def _saved(verb: str, snapshot: Snapshot) -> None:
    say(
        f"{verb} {snapshot.name}: {', '.join(snapshot.models)} after {snapshot.games:,} games,"
        f" through {snapshot.date}, as {snapshot.kind} at feed record {snapshot.seq}."
    )


@click.group(cls=ListsByDefault)
def snapshots() -> None:
    """Save, show, export and restore the ratings of a moment."""


@snapshots.command("list")
@format_option
@with_league
def list_(league: League, form: str) -> None:
    """The start of each season, then the named snapshots."""
    if not (found := league.snapshots()):
        note("There are no snapshots yet: `buzzer snapshots create NAME` makes one.")
    show(found, form, _COLUMNS)


@snapshots.command()
@click.argument("name")
@_as_of
@_published
@click.option("--model", "-m", "models", multiple=True, help="By default all those tracked.")
@with_league
def create(
    league: League, name: str, as_of: str | None, published: int | None, models: tuple[str, ...]
) -> None:
    """Save the ratings of now, of a date, or of a feed record.

    \b
    buzzer snapshots create selection-sunday --as-of 2025-03-16
    """
    _saved("Saved", league.create_snapshot(name, as_of=as_of, published=published, models=models))


@snapshots.command("show")
@click.argument("name", required=False)
@click.option("--now", is_flag=True, help="The snapshot's date, as it is known now.")
@_as_of
@_published
@model_option
@click.option("--all", "everyone", is_flag=True, help="Every team ever rated.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Only the first N teams.")
@format_option
@with_league
def show_(
    league: League,
    name: str | None,
    now: bool,
    as_of: str | None,
    published: int | None,
    model: str | None,
    everyone: bool,
    top: int | None,
    form: str,
) -> None:
    """The table of a snapshot, a date or a feed record.

    \b
    buzzer snapshots show --published 120 --model elo
    """
    if (name is None) == (as_of is None and published is None) or (now and name is None):
        raise click.UsageError("give either NAME [--now], or --as-of DATE and/or --published SEQ")
    if name is not None:
        rows = league.snapshot_ratings(name, model, now=now, all=everyone)
    elif published is not None:
        rows = league.published_ratings(published, model, as_of=as_of, all=everyone)
    else:
        rows = league.ratings(model, as_of=as_of, all=everyone)
    if not rows:
        note("No team was rated by then.")
    show(rows[:top], form, RATING_COLUMNS)


@snapshots.command()
@click.argument("name")
@click.argument("file", type=_File)
@with_league
def export(league: League, name: str, file: Path) -> None:
    """Write a snapshot's parameters and tables as JSON."""
    league.export_snapshot(name, file)
    note(f"Wrote {file}.")


@snapshots.command()
@click.argument("file", type=_File)
@click.option("--name", help="By default the name that it had.")
@with_league
def restore(league: League, file: Path, name: str | None) -> None:
    """Take back an exported snapshot, once this league's log has confirmed it."""
    _saved("Restored", league.restore_snapshot(file, name))


@snapshots.command()
@click.argument("name")
@with_league
def delete(league: League, name: str) -> None:
    """Remove a named snapshot."""
    league.delete_snapshot(name)
    say(f"Deleted {name}.")
