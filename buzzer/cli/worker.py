"""`worker`."""

import datetime as dt
import signal
import threading

import click

from buzzer.api import League
from buzzer.api.odds import OddsRecord
from buzzer.cli.options import with_league
from buzzer.cli.output import note

also_option = click.option(
    "--also", multiple=True, metavar="LEAGUE", help="Another league to work on. Repeatable."
)


def stop_on_signals() -> threading.Event:
    """An event that SIGTERM and Ctrl-C set."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    return stop


def timed_note(text: str) -> None:
    note(f"{dt.datetime.now().astimezone():%Y-%m-%d %H:%M:%S%z} {text}")


@click.group()
def worker() -> None:
    """Run a processor until it is stopped."""


@worker.command()
@also_option
@with_league
def ratings(league: League, also: tuple[str, ...]) -> None:
    """Rate the games topic and publish the feed topic.

    Workers with stores of their own share out the leagues, and stand by for one another.

    \b
    buzzer worker ratings --kafka localhost:9092 --also women
    """
    league.run_rating_worker(stop_on_signals(), also=also, on_note=timed_note)


@worker.command()
@also_option
@with_league
def brackets(league: League, also: tuple[str, ...]) -> None:
    """Publish bracket odds whenever ratings or results change.

    It resumes from its own cursor. `buzzer bracket feed --follow` prints what it publishes.
    """
    from buzzer.cli.brackets import describe_odds

    def report(record: OddsRecord) -> None:
        for line in describe_odds(record).splitlines():
            timed_note(line)

    stop = stop_on_signals()
    timed_note(f"{league.name}: following the rating feed.")
    league.run_bracket_worker(stop, report, also=also, on_note=timed_note)
