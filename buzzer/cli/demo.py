"""`demo`: a season of invented teams, played through the real pipeline."""

from __future__ import annotations

import tempfile
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from buzzer.api import InputError, League, StoreError
from buzzer.cli.brackets import describe_odds, odds_columns
from buzzer.cli.feed import describe
from buzzer.cli.output import Column, say, show_table
from buzzer.cli.progress import progress_bar
from buzzer.cli.ratings import RATING_COLUMNS
from buzzer.cli.serve import port_option

if TYPE_CHECKING:
    from buzzer.api.demo import DemoSeason


@click.command()
@click.option("--keep", metavar="DIR", help="Keep the demo's store in this new folder.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Another seed, another league.")
@click.option("--serve", is_flag=True, help="Watch the season and its tournament in a browser.")
@port_option
@click.option(
    "--speed", type=click.FloatRange(0.01), default=1, help="With --serve: 2 plays twice as fast."
)
@click.option("--store", "--league", hidden=True, expose_value=False)
def demo(keep: str | None, seed: int, serve: bool, port: int, speed: float) -> None:
    """Play a season of invented teams. Needs no network, and leaves your store alone."""
    from buzzer.api.demo import demo_season

    if keep and Path(keep).exists() and any(Path(keep).iterdir()):
        raise InputError(f"{keep} is not empty, and the demo never writes into an existing store")
    season = demo_season(seed)
    with (
        tempfile.TemporaryDirectory(prefix="buzzer-demo-") as scratch,
        progress_bar() as report,
        League(keep or scratch, kafka="", on_progress=report) as league,
    ):
        _import_history(league, season)
        if serve:
            from buzzer.cli.demo_serve import serve_demo

            return serve_demo(league, season, seed, port, speed)
        _play_season(league, season)
        _mend_mistakes(league, season)
        _show_table(league, season)
        _play_tournament(league, season, seed)
        _verify(league)
    if keep:
        say(f"\nExplore it: buzzer ratings --store {keep}")
    say("\nWatch it in a browser: buzzer demo --serve")
    say("Next, real games: buzzer fetch --seasons 2022-2027")


def _step(title: str) -> None:
    say(f"\n{title}", bold=True)


def _import_history(league: League, season: DemoSeason) -> None:
    _step("Import three past seasons (a first run also compiles the kernels)")
    outcome = league.ingest([season.past])
    say(f"{outcome.new:,} games, {len(outcome.new_teams)} teams, one feed record.")


def _play_season(league: League, season: DemoSeason) -> None:
    _step("Play a season live: each final is an event, and gives a feed record")
    report, league.on_progress = league.on_progress, lambda *_: None
    sent = 0
    for _, night in groupby(season.finals, lambda final: final.date):
        records = league.send(*night).records
        sent += len(records)
        report("Playing", sent, len(season.finals))
    say(f"{sent:,} finals. The last of them:")
    for record in records[-3:]:
        say(describe(record))


def _mend_mistakes(league: League, season: DemoSeason) -> None:
    _step("A final arrives twice, and counts once")
    say(f"New feed records: {len(league.send(season.finals[-1]).records)}")
    _step("A January score was on the wrong teams: correct it, and history is restated")
    game = next(final for final in season.finals if final.date.month == 1)
    outcome = league.correct_game(
        game.home, game.away, game.away_score, game.home_score, date=game.date
    )
    say(describe(outcome.records[0]))


def _show_table(league: League, season: DemoSeason) -> None:
    _step(f"The top ten by {league.default_model()}, beside the generator's true strengths")
    truth = Column("Truth", lambda row: season.strengths[row.team], "+.1f")
    show_table(league.ratings()[:10], [*RATING_COLUMNS, truth])
    say()
    for model in league.status().models:
        agreement, error = season.accuracy(league, model)
        say(f"{model:8} correlation with the truth {agreement:.3f}, mean error {error:.1f} points")


def _play_tournament(league: League, season: DemoSeason, seed: int) -> None:
    from buzzer.api.demo import SEASON
    from buzzer.api.demo_tournament import demo_tournament

    _step("Load a bracket of 68: its consumer publishes odds, once for each burst of finals")
    tournament, model = demo_tournament(season.strengths, SEASON, seed), league.default_model()
    league.send(tournament.bracket)
    for finals in ([], *tournament.rounds[:3]):
        if finals:
            league.send(*finals)
        if record := league.update_odds():
            say(describe_odds(record, model))
    _step("The Sweet 16, by title odds")
    odds = league.bracket_odds()
    show_table(odds.teams[:16], odds_columns(odds, odds.rounds[3:]))


def _verify(league: League) -> None:
    _step("Rebuild everything from the log, and compare")
    found = league.verify()
    if not found.ok:
        raise StoreError("; ".join(found.differences))
    say(f"Identical: {found.games:,} games and {found.records:,} feed records.")
