"""Games that have not been played, as rows that a model can forecast."""

import numpy as np
from numpy.typing import ArrayLike

from buzzer.events.days import FIRST_DATE, LAST_DATE, date_of, day_of, season_of
from buzzer.events.errors import InputError
from buzzer.events.history import History
from buzzer.events.layout import Games, blank_games, first_on


def matchups(
    history: History, home: ArrayLike, away: ArrayLike, neutral: ArrayLike, day: int | None = None
) -> Games:
    """Games between teams on one day, by default the day after the newest game."""
    if day is not None and not day_of(FIRST_DATE) <= day <= day_of(LAST_DATE):
        raise InputError(f"{date_of(day)} is not a possible game date")
    games = blank_games(np.size(home))
    games["home"], games["away"], games["neutral"] = home, away, neutral
    games["day"] = history.newest_day + 1 if day is None else day
    earlier = history.games[
        : first_on(history.games, history.newest_day + 1 if day is None else day)
    ]
    season = int(earlier["season"][-1]) if len(earlier) else 0
    games["season"] = season if day is None else max(season, season_of(date_of(day)))
    return games
