"""The options that commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from buzzer.api import League
from buzzer.cli.progress import progress_bar

Command = Callable[..., Any]

format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    help="How to print the result.",
)
model_option = click.option(
    "--model", "-m", metavar="NAME", help="By default the best one tracked."
)


def with_league(command: Command) -> Command:
    """Add the options that choose a league, and pass it, open, as the first argument."""

    @click.option(
        "--store",
        metavar="DIR",
        envvar="BUZZER_STORE",
        show_envvar=True,
        help="The store's folder; by default ./buzzer-data.",
    )
    @click.option(
        "--league",
        metavar="NAME",
        envvar="BUZZER_LEAGUE",
        show_envvar=True,
        default="men",
        help="men (the default), women, or any name.",
    )
    @click.option(
        "--kafka",
        metavar="HOST:PORT",
        envvar="BUZZER_KAFKA",
        show_envvar=True,
        help="Keep the log on this Kafka cluster.",
    )
    @functools.wraps(command)
    def run(store: str | None, league: str, kafka: str | None, **options: Any) -> None:
        with (
            progress_bar() as report,
            League(store, league, kafka=kafka, on_progress=report) as opened,
        ):
            command(opened, **options)

    return run
