"""`status`, `verify`, `rebuild`, `log`, `backup` and `restore`."""

from typing import BinaryIO

import click

from buzzer.api import League, StoreError
from buzzer.cli.options import format_option, with_league
from buzzer.cli.output import Column, say, show, show_one, show_table

_REJECT_COLUMNS = [
    Column("Position", "position", "d"),
    Column("Cause", lambda reject: reject.cause[:160]),
    Column("Message", lambda reject: reject.excerpt[:60]),
]


@click.command()
@format_option
@with_league
def status(league: League, form: str) -> None:
    """Show what the store holds, how far behind it is, and what went wrong."""
    found = league.status()
    kafka = found.kafka
    lines = {
        "League": f"{found.league} in {found.store}",
        "Games": f"{found.games:,} among {found.teams:,} teams",
        "Newest game": found.newest_game and f"{found.newest_game} (season {found.season})",
        "Models": ", ".join(found.models) or None,
        "Log": f"position {found.position:,}, lag {found.lag:,}",
        "Kafka": kafka and f"{kafka.topic} at {kafka.address}",
        "Rating workers": kafka and f"{kafka.workers}, lag {kafka.worker_lag:,}",
        "Last event": found.last_event_at,
        "Feed": f"seq {found.seq:,}",
        "Rejects": f"{found.rejects:,}",
        "Open batches": found.open_batches or None,
        "Other leagues": ", ".join(name for name in found.leagues if name != found.league) or None,
    }
    lines |= {f"Source {health.source}": health.summary() for health in found.sources}
    show_one(found, form, lines)
    if form == "table":
        for problem in found.problems:
            say(f"Problem: {problem}", fg="red")
        if found.recent_rejects:
            say()
            show_table(found.recent_rejects, _REJECT_COLUMNS)


@click.command()
@format_option
@with_league
def verify(league: League, form: str) -> None:
    """Rebuild from the log, apart from the store, and compare."""
    found = league.verify()
    summary = (
        f"The store equals a rebuild from its log: {found.games:,} games, {found.records:,} feed"
        f" records, largest gap in a rating {found.largest_gap:g}."
    )
    show_one(found, form, summary if found.ok else "\n".join(found.differences))
    if not found.ok:
        raise StoreError("the store differs from its log; `buzzer rebuild` mends it")


@click.command()
@with_league
def rebuild(league: League) -> None:
    """Make the tables, snapshots and feed again from the log."""
    league.rebuild()
    say(f"Rebuilt {league.status().games:,} games from the log.")


@click.group()
def log() -> None:
    """Export the log, move it onto Kafka, or list its rejects."""


@log.command()
@click.argument("file", type=click.File("wb", atomic=True), default="-")
@with_league
def export(league: League, file: BinaryIO) -> None:
    """Write every event as JSON lines, which `import` takes back whole.

    \b
    buzzer log export men.jsonl
    """
    file.writelines(line + b"\n" for line in league.export_log())


@log.command()
@with_league
def move(league: League) -> None:
    """Copy an embedded store's log onto Kafka, and follow the topic from then on.

    \b
    buzzer log move --kafka localhost:9092
    """
    say(f"Moved {league.move_log():,} events. From now on, write to this store with --kafka.")


@log.command()
@format_option
@with_league
def rejects(league: League, form: str) -> None:
    """List the messages that could not be used, newest first."""
    show(league.rejects(), form, _REJECT_COLUMNS)


@click.command()
@click.argument("folder")
@with_league
def backup(league: League, folder: str) -> None:
    """Copy the league into FOLDER, even while it is being written."""
    say(f"Backed up to {league.backup(folder)}.")


@click.command()
@click.argument("folder")
@with_league
def restore(league: League, folder: str) -> None:
    """Fill a new store from the backup in FOLDER."""
    league.restore(folder)
    say(f"Restored {league.status().games:,} games to {league.path}.")
