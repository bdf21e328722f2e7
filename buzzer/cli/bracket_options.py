"""The options that bracket commands share. Their names are those of the Python arguments."""

import click

from buzzer.api.brackets import DEFAULT_RUNS
from buzzer.cli.options import Command, model_option

season_option = click.option("--season", type=int, metavar="YEAR", help="By default the newest.")
name_option = click.option("--name", help="Which of the season's brackets; by default ncaa.")
winner_option = click.option(
    "--winner",
    "winners",
    multiple=True,
    metavar="TEAM[:ROUND]",
    help="Suppose that it wins its next game, or gets to that round or the title. Repeatable.",
)


def view_options(command: Command) -> Command:
    as_of = click.option("--as-of", metavar="DATE", help="After that day's games.")
    return season_option(name_option(model_option(as_of(command))))


def method_options(command: Command) -> Command:
    method = click.option(
        "--method",
        type=click.Choice(["exact", "simulated"], case_sensitive=False),
        help="Hold forecasts fixed, or let earlier games bear on later ones. Each model has its"
        " default.",
    )
    runs = click.option("--runs", default=DEFAULT_RUNS, show_default=True, help="When simulating.")
    seed = click.option("--seed", default=0, help="Of the random numbers.")
    return method(runs(seed(command)))
