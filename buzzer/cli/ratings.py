"""`ratings` and `predict`."""

import click

from buzzer.api import League
from buzzer.api.ratings import Explanation
from buzzer.cli.options import format_option, model_option, with_league
from buzzer.cli.output import Column, note, say, show, show_one, show_table

RATING_COLUMNS = [
    Column("#", "rank", "d"),
    Column("Team", "team"),
    Column("Conference", "conference"),
    Column("Record", lambda row: f"{row.wins}-{row.losses}", "s"),
    Column("Rating", "rating", "z.1f"),
    Column("+/-", "uncertainty", ".1f"),
    Column("Week", "week_change", "+z.1f"),
    Column("vs average", "margin", "+z.1f"),
    Column("Offence", "offence", ".1f"),
    Column("Defence", "defence", ".1f"),
    Column("Tempo", "tempo", ".1f"),
]


@click.command()
@model_option
@click.option("--as-of", metavar="DATE", help="The table after that day's games.")
@click.option("--all", "everyone", is_flag=True, help="Every team ever rated.")
@click.option("--conference", metavar="NAME", help="Only this conference's teams.")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Only the first N teams.")
@format_option
@with_league
def ratings(
    league: League,
    model: str | None,
    as_of: str | None,
    everyone: bool,
    conference: str | None,
    top: int | None,
    form: str,
) -> None:
    """Rank this season's top division.

    \b
    buzzer ratings --model elastic --as-of 2024-03-17 --top 25
    """
    model = model or league.default_model()
    rows = league.ratings(model, as_of=as_of, all=everyone)
    if not rows:
        when = f"by {as_of}" if as_of else "yet: run `buzzer fetch` or `buzzer import FILE`"
        note(f"The {league.name} league in {league.directory} has no games {when}.")
    elif conference:
        known = sorted({row.conference for row in rows if row.conference})
        rows = [row for row in rows if (row.conference or "").casefold() == conference.casefold()]
        if not rows:
            raise click.BadParameter(f"choose from {', '.join(known)}", param_hint="--conference")
    title = f"{model} ratings, {league.name}" + (f", as of {as_of}" if as_of else "")
    show(rows[:top], form, RATING_COLUMNS, title)


@click.command()
@click.argument("home")
@click.argument("away")
@click.option("--neutral", is_flag=True, help="At a neutral site.")
@click.option("--date", metavar="DATE", help="By default the day after the newest game.")
@click.option("--city", metavar="CITY", help='Where it is played, as in "San Antonio, TX".')
@click.option("--explain", is_flag=True, help="Show what the model read, and each step.")
@model_option
@format_option
@with_league
def predict(
    league: League,
    home: str,
    away: str,
    neutral: bool,
    date: str | None,
    city: str | None,
    explain: bool,
    model: str | None,
    form: str,
) -> None:
    """Forecast a game.

    \b
    buzzer predict Florida Houston --neutral
    buzzer predict Florida Houston --neutral --city "San Antonio, TX" --model golden --explain
    """
    ask = league.explain if explain else league.predict
    game = ask(home, away, neutral=neutral, model=model, date=date, city=city)
    chance = game.home_win_probability
    favourite = game.home if game.margin >= 0 else game.away
    site = "at a neutral site" if neutral else f"at {game.home}"
    text = (
        f"{game.home} {chance:.1%}, {game.away} {1 - chance:.1%} {site}\n"
        f"{favourite} by {abs(game.margin):.1f} ({game.model})"
    )
    if game.home_score is not None:
        text += f"\nExpected score: {game.home_score:.1f} to {game.away_score:.1f}"
    show_one(game, form, text)
    if isinstance(game, Explanation) and form == "table":
        _show_working(game)


def _show_working(game: Explanation) -> None:
    def figure(value: float | None) -> str:
        return "unknown" if value is None else f"{value:z.{3 if abs(value) < 1 else 1}f}"

    factor_columns = [
        Column("Factor", "name"),
        Column(game.home, lambda row: figure(row.home), "s"),
        Column("z", "home_z", "+z.2f"),
        Column(game.away, lambda row: figure(row.away), "s"),
        Column("z", "away_z", "+z.2f"),
        Column("Weight", "weight", ".3f"),
    ]
    step_columns = [
        Column("Step", "name"),
        Column(game.home, "probability", ".1%"),
        Column("Margin", "margin", "+z.1f"),
        Column("Why", lambda row: row.note if row.active else f"off: {row.note}"),
    ]
    say()
    show_table(game.factors, factor_columns)
    say()
    show_table(game.steps, step_columns)
    say(f"\nVerdict on {game.date}: {game.label}")
