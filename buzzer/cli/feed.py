"""`feed`."""

import csv
import sys
from collections.abc import Iterable
from contextlib import suppress

import click
import msgspec

from buzzer.api import FeedRecord, League
from buzzer.api.exports import csv_rows
from buzzer.cli.options import with_league
from buzzer.cli.output import say, show_json


@click.command()
@click.option("--after", type=click.IntRange(min=0), default=0, metavar="SEQ", help="Resume there.")
@click.option("--follow", "-f", is_flag=True, help="Keep waiting for new records.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    help="By default a table on a terminal, and JSON lines elsewhere.",
)
@with_league
def feed(league: League, after: int, follow: bool, form: str | None) -> None:
    """Print the feed of rating changes.

    \b
    buzzer feed --follow --after 120
    """
    form = form or ("table" if sys.stdout.isatty() else "json")
    if not follow:
        _print(league.feed(after), form)
        return
    with league.subscribe(after) as records, suppress(KeyboardInterrupt):
        _print(records, form)


def _print(records: Iterable[FeedRecord], form: str) -> None:
    if form == "csv":
        say("seq,league,kind,model,team,before,after")
    for record in records:
        if form == "json":
            show_json(record)
        elif form == "table":
            say(describe(record))
        else:
            head = {"seq": record.seq, "league": record.league, "kind": record.kind}
            rows = [head | msgspec.structs.asdict(change) for change in record.changes]
            csv.writer(sys.stdout, lineterminator="\n").writerows(list(csv_rows(rows))[1:])
            sys.stdout.flush()


def describe(record: FeedRecord) -> str:
    """One line: what happened, and the moves of the teams that played."""
    text, game = f"#{record.seq} {(record.cause or 'game').replace('_', ' ')}", record.game
    if game:
        home, away = (
            team if score is None else f"{team} {score}"
            for team, score in [(game.home, game.home_score), (game.away, game.away_score)]
        )
        text += f"  {game.date}  {home}, {away}"
    moves: dict[str, list[str]] = {}
    for change in record.changes:
        if game and change.team in (game.home, game.away) and change.after is not None:
            move = (
                f"={change.after}"
                if change.before is None
                else f"{change.after - change.before:+.1f}"
            )
            moves.setdefault(change.model, []).insert(change.team == game.away, move)
    text += "".join(f"  {model} {'/'.join(both)}" for model, both in moves.items())
    teams = len({change.team for change in record.changes})
    return text + (f"  ({teams:,} teams moved)" if teams > 2 or not game else "")
