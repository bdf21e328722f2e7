"""`fetch`, `follow`, `unfollow` and `slate`."""

import datetime as dt
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

import click
import msgspec

from buzzer.api import League, SourceError
from buzzer.api.dates import eastern
from buzzer.api.following import Poll
from buzzer.cli.files import show_summary
from buzzer.cli.options import Command, format_option, model_option, with_league
from buzzer.cli.output import Column, note, say, show, show_json, show_warnings

_sport = click.option(
    "--sport",
    type=click.Choice(["men", "women"]),
    help="Whose games to read, for a league with another name.",
)
_timeout = click.option(
    "--timeout", "http_timeout", type=float, metavar="SECONDS", help="For a request; by default 15."
)


def _url(service: str) -> Callable[[Command], Command]:
    variable = f"BUZZER_{service.upper()}_URL"
    return click.option(f"--{service}-url", metavar="URL", help=f"Another base URL ({variable}).")


@click.command()
@click.option("--seasons", metavar="YEARS", help="Such as 2022-2027; by default the last six.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change no game.")
@_sport
@_url("sportsdataverse")
@_timeout
@format_option
@with_league
def fetch(league: League, form: str, **options: Any) -> None:
    """Download whole seasons from sportsdataverse. No key is needed.

    Running it again adds only what changed. The data is sportsdataverse's, under CC BY 4.0.

    \b
    buzzer fetch --seasons 2022-2027
    buzzer fetch --league women
    """
    show_summary(league.fetch(**options), form)


@click.command()
@click.option(
    "--source",
    "sources",
    multiple=True,
    default=["espn"],
    metavar="NAME",
    help="espn (the default), cbbd or polymarket. May be repeated.",
)
@click.option("--interval", type=float, default=60, metavar="SECONDS", help="By default 60.")
@click.option("--since", metavar="DATE", help="Also read every day from this one on.")
@click.option("--once", is_flag=True, help="Poll once, and fail if a source does.")
@_sport
@_url("espn")
@_url("cbbd")
@_url("polymarket")
@_timeout
@click.option(
    "--format", "form", type=click.Choice(["table", "json"]), help="json gives a line each poll."
)
@with_league
def follow(league: League, sources: tuple[str, ...], form: str | None, **options: Any) -> None:
    """Poll for finals, corrections, coming games and prices.

    It catches up on days that it missed. ESPN's service is unofficial, and its terms allow
    personal use only.

    \b
    buzzer follow
    buzzer follow --source espn --source polymarket --once
    """
    told: dict[str, set[str]] = {}

    def report(poll: Poll) -> None:
        """A warning or an error is shown when it starts, not at every poll."""
        if form == "json":
            show_json(poll)
        elif not poll.skipped or poll.source not in told:
            _show_poll(poll, first=poll.source not in told)
        notes = [f"Warning: {poll.source}: {warning}" for warning in poll.warnings]
        if poll.health.error:
            notes.append(f"Error: {poll.source}: {poll.health.error}")
        elif any(text.startswith("Error") for text in told.get(poll.source, ())):
            note(f"{poll.source} is answering again.")
        for text in notes:
            if text not in told.get(poll.source, ()):
                note(text)
        if not poll.skipped or poll.source not in told:
            told[poll.source] = set(notes)

    def leave(*_: object) -> None:
        """Every write is one transaction, so the poller may be ended at any point."""
        stop.set()
        sys.exit(0)

    stop = threading.Event()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, leave)
    names = [name.strip() for text in sources for name in text.split(",")]
    polls = league.follow(names, on_poll=report, stop=stop, **options)
    if failed := [poll.source for poll in polls if poll.health.error]:
        raise SourceError(f"data from {' and '.join(failed)} is stale")


def _show_poll(poll: Poll, *, first: bool) -> None:
    start = f"{_clock(poll.health.last_attempt)} {poll.source}:"
    if poll.skipped:
        say(f"{poll.source} is not asked again before {_clock(poll.health.not_before, '%F ')} ET.")
        return
    for record in poll.records:
        what = (record.cause or "final").replace("_", " ")
        if game := record.game:
            scores = "" if what == "void" else f" {game.away_score}-{game.home_score}"
            what += f", {game.away}{scores} {'v' if game.neutral else 'at'} {game.home}"
        say(f"{start} {what} (feed record {record.seq})")
    if poll.new or poll.corrected or poll.removed or (first and not poll.health.error):
        say(f"{start} {poll.new:,} new, {poll.corrected:,} corrected, {poll.removed:,} removed.")
    show_warnings(msgspec.structs.replace(poll, warnings=[]))


def _clock(moment: dt.datetime | None, prefix: str = "") -> str | None:
    return f"{eastern(moment):{prefix}%H:%M}" if moment else None


@click.command()
@click.argument("source")
@with_league
def unfollow(league: League, source: str) -> None:
    """Drop a source from `status`, once it is no longer polled."""
    league.unfollow(source)
    say(f"{source} no longer counts as stale. Its games stay.")


_SLATE_COLUMNS = [
    Column("Time (ET)", lambda game: _clock(game.tipoff)),
    Column("Away", "away"),
    Column("", lambda game: "v" if game.neutral else "at"),
    Column("Home", "home"),
    Column("Home wins", "home_win_probability", ".1%"),
    Column("Margin", "margin", "+z.1f"),
    Column("Line", "market_margin", "+z.1f"),
    Column("Price", "market_probability", ".1%"),
    Column("Final", lambda g: f"{g.away_score}-{g.home_score}" if g.status == "final" else None),
]


@click.command()
@click.option("--date", metavar="DATE", help="By default today, in US Eastern time.")
@click.option("--team", metavar="NAME", help="This team's games, from that day on.")
@model_option
@format_option
@with_league
def slate(league: League, date: str | None, team: str | None, model: str | None, form: str) -> None:
    """Forecast today's games. Margins and lines are the home side's.

    \b
    buzzer slate
    buzzer slate --team Duke
    """
    games = league.slate(date, model, team=team)
    for health in league.source_health():
        if problem := health.problem():
            note(f"Warning: {problem}")
    if not games:
        when = f"{'from' if team else 'on'} {date}" if date else "from today" if team else "today"
        note(f"No games are known {when}. `buzzer fetch` and `buzzer follow` bring the schedule.")
    title = games and f"{games[0].model} forecasts, {team or games[0].date}"
    show(games, form, [Column("Date", "date")] * bool(team) + _SLATE_COLUMNS, title or "")
