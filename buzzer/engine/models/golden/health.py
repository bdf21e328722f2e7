"""Health, guessed from whether a team's usual leaders have led its latest games.

For points, rebounds and assists, take the player who led the most games this season:

    dominance = games led / games
    absence   = clamp(1 - led in the last 5 / (5 * dominance), 0, 1)
    health    = 1 - sum of absence * weight * min(1, 1.5 * dominance)
"""

from typing import NamedTuple

import numpy as np

from buzzer.engine.arrays import Floats, Ints
from buzzer.engine.models.golden.lookups import Dated, indexed
from buzzer.events.compiled import kernel
from buzzer.events.context import LeadersReported
from buzzer.events.days import day_of, season_start
from buzzer.events.history import History
from buzzer.events.teams import Grouping

CATEGORIES = {"points": 0.55, "rebounds": 0.25, "assists": 0.20}
GAMES_NEEDED = 8
RECENT = 5
_NOBODY = -1


class Health(NamedTuple):
    """For each team asked about."""

    score: Floats
    """NaN with too few games."""
    games: Ints
    leader: Floats
    """By team and category, an index into `players`."""
    absence: Floats
    players: list[str]


@indexed(LeadersReported)
def _leaders(facts: list[LeadersReported], teams: Grouping) -> tuple[Dated, list[str]]:
    numbers: dict[str, int] = {}
    led = [
        numbers.setdefault(player, len(numbers)) if player else _NOBODY
        for fact in facts
        for player in (fact.points, fact.rebounds, fact.assists)
    ]
    return Dated.by_team(facts, teams, np.reshape(led, (-1, len(CATEGORIES)))), list(numbers)


@kernel
def _usual_leaders(led: Floats, start: Ints, stop: Ints) -> Floats:
    """Leader, dominance and absence by team and category. Of equals, the latest to lead counts."""
    found = np.zeros((3, len(start), led.shape[1]))
    for team in range(len(start)):
        for category in range(led.shape[1]):
            games = led[start[team] : stop[team], category]
            games = games[games != _NOBODY]
            leader, most = _NOBODY, 0
            for player in games:
                count = 0
                for other in games:
                    count += other == player
                if count >= most:
                    leader, most = player, count
            if len(games) >= GAMES_NEEDED:
                dominance = most / len(games)
                absence = 1 - (games[-RECENT:] == leader).sum() / (RECENT * dominance)
                for row, value in enumerate((float(leader), dominance, max(absence, 0.0))):
                    found[row, team, category] = value
    return found


def health(history: History, teams: Ints, season: int, days: Ints) -> Health:
    reports, players = _leaders(history)
    start, stop = reports.between(teams, day_of(season_start(season)) + 1, days)
    leader, dominance, absence = _usual_leaders(reports.values, start, stop)
    harm = absence * np.minimum(1, 1.5 * dominance) * list(CATEGORIES.values())
    score = np.where(stop - start >= GAMES_NEEDED, 1 - sum(harm.T), np.nan)
    return Health(score, stop - start, leader, absence, players)


def player_status(absence: float) -> str | None:
    absence = round(absence, 9)
    return "likely out" if absence >= 0.8 else "questionable" if absence >= 0.4 else None


def team_status(score: float) -> str:
    levels = {"healthy": 0.95, "minor concern": 0.80, "degraded": 0.60}
    return next((name for name, least in levels.items() if round(score, 9) >= least), "critical")
