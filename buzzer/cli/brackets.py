"""`bracket`: loading one, and its odds."""

import functools
import sys
from contextlib import suppress
from typing import Any

import click

from buzzer.api import League
from buzzer.api.brackets import RoundOdds, TeamOdds
from buzzer.api.odds import OddsRecord
from buzzer.cli import pools
from buzzer.cli.bracket_options import (
    method_options,
    name_option,
    season_option,
    view_options,
    winner_option,
)
from buzzer.cli.bracket_tree import percent, tree_lines
from buzzer.cli.options import format_option, model_option, with_league
from buzzer.cli.output import Column, note, say, show, show_json, show_outcome

SUMMARY_COLUMNS = [
    Column("Season", "season", "d"),
    Column("Name", "name"),
    Column("Counts games after", lambda row: str(row.date)),
    Column("Teams", "teams", "d"),
    Column("Games left", "games_left", "d"),
    Column("Champion", "champion"),
]
top_option = click.option(
    "--top", type=click.IntRange(min=1), metavar="N", help="Only the first N."
)


@click.group(commands=[pools.pool, pools.score])
def bracket() -> None:
    """Load a bracket, and get its odds and pool entries."""


@bracket.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--season", type=int, metavar="YEAR", help="By default the newest; for Kaggle, all.")
@click.option("--name", default="ncaa", help="Give a conference tournament a name of its own.")
@click.option("--date", metavar="DATE", help="Only later games count; by default Selection Sunday.")
@click.option(
    "--home-courts/--no-home-courts",
    default=None,
    help="Top four seeds host two rounds; the default for the women's tournament.",
)
@format_option
@with_league
def load(league: League, files: tuple[str, ...], form: str, **options: Any) -> None:
    """Add a bracket, or replace the one of that season and name.

    Give a table of region, seed and team, with any tables of slots or sites; or Kaggle's seeds,
    slots and teams, or their folder.

    \b
    buzzer bracket load bracket.csv --season 2027
    buzzer bracket load kaggle/ --league women
    buzzer bracket load sec.csv --name sec --date 2027-03-09
    """
    show(league.load_bracket(*files, **options), form, SUMMARY_COLUMNS)


@bracket.command("list")
@format_option
@with_league
def list_brackets(league: League, form: str) -> None:
    """List the league's brackets."""
    rows = league.brackets()
    if not rows:
        note("No bracket yet: add one with `buzzer bracket load FILE`.")
    show(rows, form, SUMMARY_COLUMNS)


@bracket.command()
@view_options
@winner_option
@method_options
@top_option
@format_option
@with_league
def odds(league: League, top: int | None, form: str, **options: Any) -> None:
    """Each team's chance of reaching every round.

    \b
    buzzer bracket odds --season 2024 --model elastic --as-of 2024-03-17
    buzzer bracket odds --winner Oakland --winner "Gonzaga:Final Four"
    """
    found = league.bracket_odds(**options)
    show(
        found.teams[:top],
        form,
        odds_columns(found, found.rounds),
        _heading(found, options["as_of"]),
    )
    if form != "table" and found.runs:
        note(_method(found))


@bracket.command("show")
@view_options
@winner_option
@method_options
@format_option
@with_league
def show_tree(league: League, form: str, **options: Any) -> None:
    """Draw the tree, with results so far and the likeliest winner of each game to come."""
    found = league.bracket_odds(**options)
    if form == "table":
        say(f"{_heading(found, options['as_of'])}\n", bold=True)
        say("\n".join(tree_lines(found)))
    else:
        show(found.slots, form, [])


@bracket.command()
@view_options
@winner_option
@top_option
@format_option
@with_league
def upsets(league: League, top: int | None, form: str, **options: Any) -> None:
    """Coming games, by the chance that the worse seed wins."""
    columns = [
        Column("Underdog", lambda row: f"{row.underdog_seed:2} {row.underdog}"),
        Column("Over", lambda row: f"{row.favourite_seed:2} {row.favourite}"),
        Column("Chance", lambda row: percent(row.chance), "s"),
        Column("Round", "round"),
    ]
    rows = league.bracket_upsets(**options)
    if not rows:
        note("No coming game is between unequal seeds.")
    show(rows[:top], form, columns)


@bracket.command()
@view_options
@winner_option
@top_option
@format_option
@with_league
def swings(league: League, top: int | None, form: str, **options: Any) -> None:
    """Coming games, by how much they move the title odds.

    A game's swing is the share of the title odds that is expected to change hands through it.
    """
    columns = [
        Column("Game", lambda row: f"{row.top} v {row.bottom}"),
        Column("First wins", lambda row: percent(row.top_chance), "s"),
        Column("Swing", "swing", ".2%"),
        Column("Matters most to", "team"),
        Column("Title if first", lambda row: percent(row.title_if_top), "s"),
        Column("If second", lambda row: percent(row.title_if_bottom), "s"),
    ]
    rows = league.bracket_swings(**options)
    if not rows:
        note("No game is left to play.")
    show(rows[:top], form, columns)


@bracket.command()
@click.argument("team")
@season_option
@name_option
@click.option("--date", metavar="DATE", help="When it advanced; by default the newest game day.")
@click.option("--undo", is_flag=True, help="Take back the team's last walkover.")
@with_league
def advance(league: League, team: str, **options: Any) -> None:
    """Send a team past its next opponent without a game.

    \b
    buzzer bracket advance Oregon --season 2021 --date 2021-03-20
    """
    show_outcome(league.advance_team(team, **options))


@bracket.command()
@click.option("--after", type=click.IntRange(min=0), default=0, metavar="SEQ", help="Resume there.")
@click.option("--follow", "-f", is_flag=True, help="Keep waiting for new records.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json"], case_sensitive=False),
    help="By default a table on a terminal, and JSON lines elsewhere.",
)
@with_league
def feed(league: League, after: int, follow: bool, form: str | None) -> None:
    """Print the odds that `buzzer worker brackets` publishes."""
    readable = form == "table" or (form is None and sys.stdout.isatty())

    def write(record: OddsRecord) -> None:
        if readable:
            say(describe_odds(record))
        else:
            show_json(record)

    if not follow:
        for record in league.odds_feed(after):
            write(record)
        return
    with league.subscribe_odds(after) as records, suppress(KeyboardInterrupt):
        for record in records:
            write(record)


@bracket.command()
@season_option
@name_option
@model_option
@format_option
@with_league
def history(league: League, form: str, **options: Any) -> None:
    """Title odds over time, as `buzzer worker brackets` published them."""
    points = league.odds_history(**options)
    if not points:
        note("No such odds have been published: `buzzer worker brackets` does that.")
    columns = [
        Column("Feed record", "seq", "d"),
        Column("Newest game", lambda row: str(row.date)),
        Column("Favourites", lambda row: _favourites(row.title, 4)),
    ]
    show(points, form, columns)


def odds_columns(odds: RoundOdds, rounds: list[str]) -> list[Column]:
    def chance(round_name: str | None, team: TeamOdds) -> str:
        # A team that is still in may win no run, and that does not make it impossible.
        still_in = odds.runs and any(0 < reach < 1 for reach in team.reach.values())
        return percent(
            (team.reach[round_name] if round_name else team.title) or (1e-9 if still_in else 0)
        )

    return [
        Column("Team", "team"),
        Column("Seed", "seed", "d"),
        Column("Region", "region"),
        *(Column(name, functools.partial(chance, name), "s") for name in rounds),
        Column("Title", functools.partial(chance, None), "s"),
    ]


def describe_odds(record: OddsRecord, model: str | None = None) -> str:
    """A line for each bracket and model, or for one model: its three favourites."""
    return "\n".join(
        f"#{record.seq} {found.season} {found.name} {found.model:8} "
        + _favourites({team.team: team.title for team in found.teams}, 3)
        for found in record.brackets
        if model in (None, found.model)
    )


def _favourites(title: dict[str, float], most: int) -> str:
    return ", ".join(f"{team} {percent(p)}" for team, p in list(title.items())[:most] if p)


def _heading(found: RoundOdds, as_of: str | None) -> str:
    when = f", as of {as_of}" if as_of else ""
    return f"{found.season} {found.name} bracket by {found.model}{when}: {_method(found)}"


def _method(found: RoundOdds) -> str:
    if not found.runs:
        return "exact"
    return f"{found.runs:,} runs, standard error at most {100 * found.standard_error:.2f} points"
