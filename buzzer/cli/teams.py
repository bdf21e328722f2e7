"""`team`, and `teams list`, `alias`, `merge` and `separate`."""

import click

from buzzer.api import League
from buzzer.cli.options import format_option, model_option, with_league
from buzzer.cli.output import Column, merge_command, note, show, show_outcome

_TEAM_GAME_COLUMNS = [
    Column("Date", "date"),
    Column("Opponent", lambda game: f"{'at' if game.site == 'away' else 'vs'} {game.opponent}"),
    Column("Site", lambda game: "N" if game.site == "neutral" else None),
    Column(
        "Result", lambda g: f"{'LW'[g.points > g.opponent_points]} {g.points}-{g.opponent_points}"
    ),
    Column("Chance", "win_probability", ".0%"),
    Column("Forecast", "forecast_margin", "+z.1f"),
    Column("Rating", "rating", "z.1f"),
    Column("Move", "move", "+z.1f"),
    Column("Why", "why"),
]
_TEAM_COLUMNS = [
    Column("Team", "team"),
    Column("Conference", "conference"),
    Column("Games", "games", ",d"),
    Column("Ids", lambda team: ", ".join(team.ids)),
    Column("Also known as", lambda team: ", ".join(team.aliases)),
]


@click.command()
@click.argument("name")
@click.option("--season", type=int, metavar="YEAR", help="By default the team's latest.")
@model_option
@format_option
@with_league
def team(league: League, name: str, season: int | None, model: str | None, form: str) -> None:
    """Follow a team game by game: the forecast, the move and why.

    \b
    buzzer team Gonzaga --season 2024
    """
    found = league.team(name, model=model, season=season)
    show(found.games, form, _TEAM_GAME_COLUMNS, f"{found.team}, {found.season}, {found.model}")


class _ListByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names):
            args = ["list", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_ListByDefault)
def teams() -> None:
    """List teams, and mend their names."""


@teams.command("list")
@click.argument("search", required=False)
@format_option
@with_league
def list_teams(league: League, search: str | None, form: str) -> None:
    """List every team that has played, or those with SEARCH in a name."""
    show(league.teams(search), form, _TEAM_COLUMNS)


@teams.command()
@format_option
@with_league
def unmatched(league: League, form: str) -> None:
    """List pairs of teams that seem to be one school, with the command that mends each."""
    pairs = league.unmatched_teams()
    mend = Column("Mend it with", lambda pair: merge_command(pair.team, pair.into))
    columns = [Column("Team", "team"), Column("Same as", "into"), Column("Games", "games", ",")]
    show(pairs, form, [*columns, mend])
    if not pairs:
        note("No game seems to count twice.")


@teams.command()
@click.argument("alias")
@click.argument("team")
@with_league
def alias(league: League, alias: str, team: str) -> None:
    """Make ALIAS another name for TEAM.

    \b
    buzzer teams alias UConn Connecticut
    """
    show_outcome(league.alias_team(alias, team))


@teams.command()
@click.argument("team")
@click.argument("into")
@with_league
def merge(league: League, team: str, into: str) -> None:
    """Make two teams one, named INTO, and restate history.

    \b
    buzzer teams merge "St. Mary's" "St Mary's CA"
    """
    show_outcome(league.merge_teams(team, into))


@teams.command()
@click.argument("name")
@with_league
def separate(league: League, name: str) -> None:
    """Undo the alias or merge that gave NAME to another team."""
    show_outcome(league.separate_team(name))
