"""`bracket pool` and `bracket score`."""

import textwrap
from itertools import groupby
from typing import Any

import click

from buzzer.api import League
from buzzer.api.pools import Pick
from buzzer.cli.bracket_options import method_options, view_options, winner_option
from buzzer.cli.options import Command, format_option, with_league
from buzzer.cli.output import Column, say, show, show_json, show_table


def _points(_: click.Context, __: click.Parameter, text: str | None) -> list[int] | None:
    try:
        return None if text is None else [int(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise click.BadParameter("give whole numbers, such as 1,2,4,8,16,32") from None


def scoring_options(command: Command) -> Command:
    points = click.option(
        "--points",
        metavar="N,N,...",
        callback=_points,
        help="For a right pick in each round; by default 1,2,4,8,16,32.",
    )
    bonus = click.option(
        "--seed-bonus",
        type=click.Choice(["none", "add", "multiply", "upset"], case_sensitive=False),
        default="none",
        help="Add the winner's seed, multiply by it, or add the seed gap of an upset.",
    )
    return points(bonus(command))


@click.command()
@click.option("--size", default=25, show_default=True, help="Entries in the pool, with yours.")
@scoring_options
@click.option("--public", metavar="FILE", help="How often entries have each team in each round.")
@click.option(
    "--lock",
    "locks",
    multiple=True,
    metavar="TEAM[:ROUND]",
    help="Pick it to win its next game, or to get to that round or the title. Repeatable.",
)
@click.option(
    "--entry",
    type=click.Choice(["best", "most-points", "favourites"]),
    default="best",
    help="Whose picks to print; by default the entry most likely to win.",
)
@view_options
@method_options
@format_option
@with_league
def pool(league: League, entry: str, form: str, **options: Any) -> None:
    """Find the entry most likely to win a pool.

    CSV gives the picks of one entry, which `bracket score` reads. JSON gives all three entries.

    \b
    buzzer bracket pool --size 100 --lock "Houston:Final Four"
    buzzer bracket pool --points 1,2,3,5,8,13 --seed-bonus add --format csv > entry.csv
    """
    advice = league.bracket_pool(**options)
    chosen = getattr(advice, entry.replace("-", "_"))
    if form == "json":
        show_json(advice)
    elif form == "csv":
        show(chosen.picks, form, [])
    else:
        columns = [
            Column("Entry", "entry"),
            Column("Champion", "champion"),
            Column("Expected points", "expected_points", ".1f"),
            Column("Wins the pool", "win_chance", ".2%"),
            Column("+/-", "standard_error", ".2%"),
        ]
        title = f"A pool of {advice.size:,}, judged on {advice.runs:,} fresh simulations"
        show([advice.best, advice.most_points, advice.favourites], form, columns, title)
        say(f"\nWinners in the entry: {chosen.entry}", bold=True)
        for name, picks in groupby(chosen.picks, lambda pick: pick.round):
            # Lines break between picks only.
            teams = ", ".join(_named(pick).replace(" ", "\0") for pick in picks)
            lines = textwrap.fill(
                teams, 100, initial_indent=f"{name:14}", subsequent_indent=" " * 14
            )
            say(lines.replace("\0", " "))


def _named(pick: Pick) -> str:
    return f"{pick.seed} {pick.team}" + (f" or {pick.or_team}" if pick.or_team else "")


@click.command()
@click.argument("entry", metavar="FILE")
@scoring_options
@view_options
@winner_option
@format_option
@with_league
def score(league: League, entry: str, form: str, **options: Any) -> None:
    """Score an entry against the results so far.

    FILE has the columns round (or slot) and team, for each game that the team is picked to win.
    """
    found = league.score_entry(entry, **options)
    if form == "json":
        show_json(found)
    elif form == "csv":
        show(found.rounds, form, [])
    else:
        counts = [Column(name.title(), name, "d") for name in ("right", "wrong", "open", "points")]
        show_table(found.rounds, [Column("Round", "round"), *counts])
        say(
            f"\n{found.points} points so far, {found.expected_points:.1f} expected,"
            f" at most {found.most_points}. Its champion is {found.champion}."
        )
