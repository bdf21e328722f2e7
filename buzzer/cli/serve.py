"""`serve`: the dashboard and the HTTP API."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress

import click

from buzzer.api import League
from buzzer.cli.options import with_league
from buzzer.cli.output import note
from buzzer.web.settings import Settings


def _listed(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(",".join(values).replace(",", " ").split())


port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=Settings.port,
    show_default=True,
    help="0 takes a free one.",
)


@click.command()
@port_option
@click.option("--host", default=Settings.host, show_default=True, help="The address to listen on.")
@click.option(
    "--allow-host",
    multiple=True,
    callback=_listed,
    metavar="NAME",
    envvar="BUZZER_ALLOWED_HOSTS",
    show_envvar=True,
    help="A name that visitors reach this server by.",
)
@click.option(
    "--allow-origin",
    multiple=True,
    callback=_listed,
    metavar="URL",
    envvar="BUZZER_ALLOWED_ORIGINS",
    show_envvar=True,
    help="A site whose pages may read the API.",
)
@click.option("--follow", is_flag=True, help="Also poll for finals, as `buzzer follow` does.")
@click.option(
    "--also",
    multiple=True,
    callback=_listed,
    metavar="LEAGUE",
    help="Another league to follow, or to serve before the store has it.",
)
@click.option(
    "--stale-after",
    type=click.FloatRange(0, min_open=True),
    metavar="HOURS",
    help="Fail the health check after so long without an event.",
)
@click.option(
    "--max-subscribers",
    type=click.IntRange(1, 100_000),
    metavar="N",
    default=Settings.max_subscribers,
    show_default=True,
    help="Open streams at once.",
)
@with_league
def serve(
    league: League,
    port: int,
    host: str,
    allow_host: tuple[str, ...],
    allow_origin: tuple[str, ...],
    follow: bool,
    also: tuple[str, ...],
    stale_after: float | None,
    max_subscribers: int,
) -> None:
    """Run the dashboard and the HTTP API.

    Writes are off until BUZZER_TOKEN is set. For a whole live site: buzzer serve --follow
    """
    leagues = [league, *(League(league.directory, name, kafka=league.kafka) for name in also)]
    for each in leagues:
        # A mistake in the settings shows now, and the first visitor sees a store that is current.
        with each:
            if follow:
                each.check_sources()
            each.newest_seq()
    run_server(
        Settings(
            league.directory,
            tuple(each.name for each in leagues),
            kafka=league.kafka,
            host=host,
            port=port,
            token=write_token(),
            allowed_hosts=allow_host,
            allowed_origins=tuple(origin.rstrip("/") for origin in allow_origin),
            follow=follow,
            stale_after_hours=stale_after,
            max_subscribers=max_subscribers,
        )
    )


def write_token() -> str | None:
    """It has no option, because other users of a machine can read a command line."""
    return os.environ.get("BUZZER_TOKEN", "").strip() or None


def run_server(settings: Settings, on_ready: Callable[[], None] = lambda: None) -> None:
    """Until Ctrl-C or SIGTERM, after which the command ends in the usual way."""
    from buzzer.web.server import Server

    def announce(url: str) -> None:
        writes = "Writes need the token." if settings.token else "Set BUZZER_TOKEN to allow writes."
        note(f"Serving {settings.store} at {url}\n{writes} Ctrl-C stops the server.")
        on_ready()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        Server(settings, announce).serve_forever()
