"""The command line. A command's module is imported only when the command is used."""

import gc
import os
import sys
from importlib import import_module

import click

from buzzer.api import BuzzerError
from buzzer.version import VERSION

COMMANDS = {
    "Start": {
        "demo": "demo:demo",
        "fetch": "services:fetch",
        "import": "files:import_files",
        "follow": "services:follow",
    },
    "Read": {
        "ratings": "ratings:ratings",
        "predict": "ratings:predict",
        "slate": "services:slate",
        "team": "teams:team",
        "games": "games:games",
        "feed": "feed:feed",
    },
    "March": {
        "bracket": "brackets:bracket",
        "kaggle": "kaggle:kaggle",
    },
    "Study": {
        "replay": "replay:replay",
        "sweep": "tune:sweep",
        "compare": "compare:compare",
        "tune": "tune:tune",
        "snapshots": "snapshots:snapshots",
        "models": "models:models",
    },
    "Mend": {
        "game": "games:game",
        "teams": "teams:teams",
    },
    "Run": {
        "serve": "serve:serve",
        "worker": "worker:worker",
        "status": "upkeep:status",
        "unfollow": "services:unfollow",
        "verify": "upkeep:verify",
        "rebuild": "upkeep:rebuild",
        "log": "upkeep:log",
        "schema": "schema:schema",
        "backup": "upkeep:backup",
        "restore": "upkeep:restore",
    },
}
"""By section of the help, each command's `module:function` in this package."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in COMMANDS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for section in COMMANDS.values():
            if cmd_name in section:
                module, _, function = section[cmd_name].partition(":")
                command: click.Command = getattr(import_module(f"buzzer.cli.{module}"), function)
                return command
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            commands = {name: self.get_command(ctx, name) for name in section}
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:10}", c.get_short_help_str(64)) for name, c in commands.items() if c]
                )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION)
@click.option("--store", metavar="DIR", hidden=True)
@click.option("--league", hidden=True)
@click.option("--kafka", hidden=True)
def buzzer(**settings: str | None) -> None:
    """College basketball ratings from a log of final scores. Start with `buzzer demo`."""
    # These are options of every command, and may also come before it.
    os.environ.update(
        {f"BUZZER_{name.upper()}": value for name, value in settings.items() if value}
    )


def main() -> None:
    # Our matrices are small: more BLAS threads only add start-up time and stalls.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Nearly all that a command makes is kept, so frequent searches for cycles find nothing.
    gc.set_threshold(500_000)
    try:
        buzzer(prog_name="buzzer")
    except (BuzzerError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(1)
    finally:
        gc.freeze()  # nor need the interpreter search on its way out
