"""`games`, and `game add`, `correct` and `void`."""

from typing import Any

import click

from buzzer.api import League
from buzzer.cli.options import format_option, with_league
from buzzer.cli.output import Column, show, show_outcome

GAME_COLUMNS = [
    Column("Date", "date"),
    Column("Home", "home"),
    Column("Score", lambda game: f"{game.home_score:3}-{game.away_score:<3}"),
    Column("Away", "away"),
    Column("Site", lambda game: "neutral" if game.neutral else None),
    Column("Stage", "stage"),
]

# So that a negative score reaches our own check, which says what is wrong with it.
_SCORES = {"ignore_unknown_options": True}

_date = click.option("--date", metavar="DATE", help="Needed if they have met more than once.")
_details = click.option(
    "--set",
    "details",
    metavar="FIELD=VALUE",
    multiple=True,
    callback=lambda _ctx, _option, pairs: dict(pair.partition("=")[::2] for pair in pairs),
    help="Any other field of a final, such as stage, overtimes, city or home_fga.",
)


@click.command()
@click.option("--team", metavar="NAME")
@click.option("--season", type=int, metavar="YEAR")
@click.option("--since", metavar="DATE")
@click.option("--until", metavar="DATE")
@click.option("--last", type=click.IntRange(min=1), metavar="N", help="Only the newest N.")
@click.option("--details", is_flag=True, help="With box scores and tip-offs, in CSV and JSON.")
@format_option
@with_league
def games(league: League, form: str, details: bool, **filters: Any) -> None:
    """List the games that count.

    \b
    buzzer games --team Duke --season 2025
    """
    verb = league.game_details if details and form != "table" else league.games
    show(verb(**filters), form, GAME_COLUMNS)


@click.group()
def game() -> None:
    """Add, correct or void one game."""


@game.command(context_settings=_SCORES)
@click.argument("home")
@click.argument("away")
@click.argument("home_score", type=int)
@click.argument("away_score", type=int)
@click.option("--date", metavar="DATE", help="By default today, in US Eastern time.")
@click.option("--neutral", is_flag=True, help="At a neutral site.")
@_details
@with_league
def add(league: League, details: dict[str, Any], **fields: Any) -> None:
    """Add a final score.

    \b
    buzzer game add Florida Houston 65 63 --date 2025-04-07 --neutral
    """
    show_outcome(league.add_game(**fields | details))


@game.command(context_settings=_SCORES)
@click.argument("team")
@click.argument("opponent")
@click.argument("points", type=int, required=False)
@click.argument("opponent_points", type=int, required=False)
@_date
@click.option("--neutral/--not-neutral", default=None, help="Whether the site was neutral.")
@click.option("--host", metavar="TEAM", help="The true home team.")
@click.option("--move-to", metavar="DATE", help="The true date.")
@_details
@with_league
def correct(league: League, details: dict[str, Any], **fields: Any) -> None:
    """Overrule every source on one game. The teams may come in either order.

    \b
    buzzer game correct Houston Florida 63 65 --date 2025-04-07
    """
    show_outcome(league.correct_game(**fields | details))


@game.command()
@click.argument("team")
@click.argument("opponent")
@_date
@with_league
def void(league: League, team: str, opponent: str, date: str | None) -> None:
    """Stop a game from counting. Adding it again undoes this.

    \b
    buzzer game void Florida Houston --date 2025-04-07
    """
    show_outcome(league.void_game(team, opponent, date=date))
