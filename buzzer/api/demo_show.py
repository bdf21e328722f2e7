"""The demo's season and tournament at a pace to watch."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from buzzer.api import League
from buzzer.api.demo import SEASON, DemoSeason
from buzzer.api.demo_tournament import demo_tournament
from buzzer.events.games import GameFinal
from buzzer.events.schedule import GameScheduled

NIGHTS_BETWEEN_CORRECTIONS = 8


class Pause(NamedTuple):
    seconds: float
    news: str | None = None


def play(league: League, season: DemoSeason, seed: int) -> Iterator[Pause]:
    """Write to a league that holds the past seasons, and say when to wait between writes."""
    _schedule(league, season.finals)
    yield Pause(3, "Playing the regular season, a night at a time.")
    for number, (_, games) in enumerate(groupby(season.finals, lambda final: final.date), 1):
        league.send(*(night := list(games)))
        if number % NIGHTS_BETWEEN_CORRECTIONS == 0:
            _add_a_missed_point(league, night[0])
            yield Pause(1)
        yield Pause(0.3)

    tournament = demo_tournament(season.strengths, SEASON, seed)
    league.send(tournament.bracket)
    yield Pause(10, "The bracket is out: see the Bracket page.")
    for finals in tournament.rounds:
        _schedule(league, finals)
        yield Pause(3)
        for final in finals:
            league.send(final)
            yield Pause(0.8)
    yield Pause(0, f"{league.brackets()[-1].champion} wins the title. The server stays up.")


def _schedule(league: League, finals: Sequence[GameFinal]) -> None:
    known = {"date", "home", "away", "neutral", "stage", "market_margin"}
    plans = [GameScheduled(**final.model_dump(include=known)) for final in finals]
    league.ingest(plans, cause="context")


def _add_a_missed_point(league: League, game: GameFinal) -> None:
    home_won = game.home_score > game.away_score
    scores = game.home_score + home_won, game.away_score + (not home_won)
    league.correct_game(game.home, game.away, *scores, date=game.date)
