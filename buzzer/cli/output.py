"""Results as a table, CSV or JSON on stdout, and notes on stderr."""

import csv
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import click
import msgspec

from buzzer.api.exports import csv_rows
from buzzer.api.importing import Outcome
from buzzer.cli.progress import clear_progress

TEAMS_SHOWN = 15


class Column(NamedTuple):
    """A column of the readable table. It is left out if it is empty in every row."""

    title: str
    value: str | Callable[[Any], Any]
    """An attribute of the row, or a function of it."""
    spec: str = ""
    """A format specification. Columns that have one are aligned right."""


def say(text: str = "", **style: Any) -> None:
    clear_progress()
    click.secho(text, **style)


def note(text: str) -> None:
    say(text, err=True)


def show(rows: Sequence[Any], form: str, columns: Sequence[Column], title: str = "") -> None:
    """CSV and JSON hold every field of the rows; the table holds `columns`."""
    clear_progress()
    if form == "json":
        show_json(rows)
    elif form == "csv":
        csv.writer(sys.stdout, lineterminator="\n").writerows(csv_rows(rows))
    elif rows:
        if title:
            say(f"{title}\n", bold=True)
        show_table(rows, columns)


def show_one(result: Any, form: str, lines: Mapping[str, Any] | str) -> None:
    """One result, whose readable form is a text or labelled lines."""
    if form == "json":
        show_json(result)
    elif form == "csv":
        show([result], form, [])
    elif isinstance(lines, str):
        say(lines)
    else:
        width = max(map(len, lines))
        say(
            "\n".join(f"{name:{width}}  {text}" for name, text in lines.items() if text is not None)
        )


def show_json(result: Any) -> None:
    clear_progress()
    click.echo(msgspec.json.encode(result))


def show_table(rows: Sequence[Any], columns: Sequence[Column]) -> None:
    laid_out = []
    for title, value, spec in columns:
        values = [getattr(row, value) if isinstance(value, str) else value(row) for row in rows]
        cells = ["" if cell is None else _printable(format(cell, spec)) for cell in values]
        if any(cells):
            width = max(len(title), *map(len, cells))
            align = str.rjust if spec else str.ljust
            laid_out.append([align(text, width) for text in (title, "-" * width, *cells)])
    header, *lines = ("  ".join(line).rstrip() for line in zip(*laid_out, strict=True))
    say(header, bold=True)
    say("\n".join(lines))


def _printable(text: str) -> str:
    return text if text.isprintable() else ascii(text)[1:-1]


def show_outcome(outcome: Outcome) -> None:
    """What a write of one game or one team did."""
    for record in outcome.records:
        what = (record.cause or "new game").replace("_", " ")
        teams = len({change.team for change in record.changes})
        say(f"Feed record {record.seq}: {what}; {teams:,} teams' ratings changed.")
        players = (record.game.home, record.game.away) if record.game else ()
        for change in record.changes:
            if change.team in players:
                before, after = (
                    "unrated" if r is None else r for r in (change.before, change.after)
                )
                say(f"  {change.model:8} {change.team}: {before} -> {after}")
    if not outcome.records:
        say("Recorded; no rating changed." if outcome.events else "Nothing to change.")
    show_warnings(outcome)


def merge_command(team: str, into: str) -> str:
    """Ready to paste: it names the same store and league as the running command."""
    context = click.get_current_context()
    given = {
        name: context.params.get(name) or context.find_root().params.get(name)
        for name in ("store", "league", "kafka")
    }
    options = [
        word
        for name, value in given.items()
        if value and (name, value) != ("league", "men")
        for word in (f"--{name}", value)
    ]
    names = ["--", team, into] if "-" in (team[0], into[0]) else [team, into]
    return shlex.join(["buzzer", "teams", "merge", *options, *names])


def show_warnings(outcome: Outcome) -> None:
    """Warnings, and new teams with the command that mends a misspelt one."""
    for warning in outcome.warnings:
        note(f"Warning: {warning}")
    for pair in outcome.unmatched[:TEAMS_SHOWN]:
        note(
            f"Not matched: {pair.team} seems to be {pair.into} (games that count twice:"
            f" {pair.games:,}). If so: {merge_command(pair.team, pair.into)}"
        )
    if len(outcome.unmatched) > TEAMS_SHOWN:
        note("... and more; `buzzer teams unmatched` lists them all.")
    told = {pair.team for pair in outcome.unmatched} | {pair.into for pair in outcome.unmatched}
    teams = sorted((t for t in outcome.new_teams if t.name not in told), key=lambda t: not t.near)
    if len(teams) > TEAMS_SHOWN and not teams[0].near:
        return
    for team in teams[:TEAMS_SHOWN]:
        hint = ""
        if team.near:
            mend = merge_command(team.name, team.near[0])
            hint = f" (near {', '.join(team.near)}). If it is the same team: {mend}"
        note(f"New team: {team.name}{hint}")
    if len(teams) > TEAMS_SHOWN:
        note(f"... and {len(teams) - TEAMS_SHOWN:,} more new teams; `buzzer teams` lists them.")
