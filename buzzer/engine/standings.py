"""Records and top-division membership, season by season."""

from typing import NamedTuple

import numpy as np

from buzzer.engine.arrays import Flags, Ints
from buzzer.events.compiled import kernel
from buzzer.events.days import day_of, season_start
from buzzer.events.history import History
from buzzer.events.layout import Games, first_on

_SEASON_SLACK = 184
"""The data may put a game in a season from 1 January before its usual start."""
OPENING_DAYS = 21
REGULAR_GAMES = 10


class Standings(NamedTuple):
    """Columns by team."""

    wins: Ints
    losses: Ints
    conference: Ints
    """A word of the league; 0 for none."""
    member: Flags
    """Whether the team is in the season's top division."""


@kernel
def _tally(games: Games, season: int, teams: int) -> Ints:
    """Rows of wins, losses, the last conference named, and games where only the opponent's was."""
    tally = np.zeros((4, teams), np.int32)
    for game in games:
        if game.season == season:
            for side, team in enumerate((game.home, game.away)):
                tally[int((game.home_score > game.away_score) == side), team] += 1
                if game.conference[side]:
                    tally[2, team] = game.conference[side]
                elif game.conference[1 - side]:
                    tally[3, team] += 1
    return tally


def _around(games: Games, season: int) -> Games:
    start = first_on(games, day_of(season_start(season)) - _SEASON_SLACK)
    return games[start : first_on(games, day_of(season_start(season + 1)) + _SEASON_SLACK)]


def standings(games: Games, season: int, history: History) -> Standings:
    """A season's standings from games in fold order.

    A team is a member if a game or a fact gives it a conference that season. One that has only
    played games that name no conference at all keeps last season's. So does one of last season's
    regulars that has yet to play in the opening weeks, unless facts list this season's members.
    Where that leaves no member, every team that has played is a member.
    """
    recent = _around(games, season)
    wins, losses, named, left_blank = _tally(recent, season, len(history.teams))
    declared = history.conferences().get(season)
    conference = np.where(named, named, declared.conference if declared else 0)
    played = wins + losses > 0
    unsaid = played & (conference == 0) & (left_blank == 0)
    settled = recent[: first_on(recent, int(games["day"][-1]) - OPENING_DAYS + 1)]
    opening = not declared and not (len(settled) and settled["season"][-1] >= season)
    if opening or unsaid.any():
        earlier = _around(games, season - 1)
        last_wins, last_losses, last_named, _ = _tally(earlier, season - 1, len(history.teams))
        awaited = opening & ~played & (last_wins + last_losses >= REGULAR_GAMES)
        conference = np.where(unsaid | awaited, last_named, conference)
    return Standings(wins, losses, conference, conference > 0 if conference.any() else played)


def between_members(games: Games, history: History) -> Flags:
    """Which of the history's games are between two top-division teams."""
    both = np.zeros(len(games), np.bool_)
    for season in np.unique(games["season"]).tolist():
        member = standings(history.games, season, history).member
        at = np.flatnonzero(games["season"] == season)
        both[at] = member[games["home"][at]] & member[games["away"][at]]
    return both
