"""`import`: files and folders into the log."""

import gc
from typing import Any

import click

from buzzer.api import League
from buzzer.api.files import ImportSummary
from buzzer.cli.options import format_option, with_league
from buzzer.cli.output import note, show_one, show_warnings

SKIPPED_SHOWN = 20


def _columns(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [pair.partition("=") for text in given for pair in text.split(",") if pair.strip()]
    if not all(field.strip() and header.strip() for field, _, header in pairs):
        raise click.BadParameter("write FIELD=HEADER, as in home=Host,away=Guest")
    return {field.strip(): header.strip() for field, _, header in pairs}


@click.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--columns",
    metavar="FIELD=HEADER,...",
    multiple=True,
    callback=_columns,
    help="Which header holds a field, where it has no usual name.",
)
@click.option("--day-first/--month-first", default=None, help="How to read dates like 01/02/2025.")
@click.option("--skip-bad", is_flag=True, help="Take the good rows of a file that has bad ones.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@format_option
@with_league
def import_files(league: League, files: tuple[str, ...], form: str, **options: Any) -> None:
    """Add games, rosters and more from files or folders.

    The kind of each file is recognised. Importing a file again adds only what changed.

    \b
    buzzer import games.csv
    buzzer import kaggle/ --league women
    buzzer import scores.xlsx --columns home=Host,away=Guest --dry-run
    """
    # A large import holds millions of cells and makes few cycles: collecting often only costs time.
    gc.set_threshold(200_000)
    show_summary(league.import_files(*files, **options), form)


def show_summary(summary: ImportSummary, form: str = "table") -> None:
    for problem in summary.skipped[:SKIPPED_SHOWN]:
        note(f"Skipped {problem}")
    if len(summary.skipped) > SKIPPED_SHOWN:
        note(f"... and {len(summary.skipped) - SKIPPED_SHOWN:,} more; --format json lists all.")
    show_warnings(summary)
    always = {
        "new": summary.new,
        "unchanged": summary.unchanged,
        "corrected": summary.corrected,
        "not played": summary.not_played,
    }
    if_any = {"removed": summary.removed, "skipped": len(summary.skipped)}
    counts = always | {what: count for what, count in if_any.items() if count}
    text = f"Games: {', '.join(f'{count:,} {what}' for what, count in counts.items())}."
    text += f" New teams: {len(summary.new_teams):,}."
    if summary.facts:
        text += f" Other records (rosters, conferences, aliases): {summary.facts:,}."
    show_one(summary, form, f"{text}\nDry run: nothing was changed." if summary.dry_run else text)
