"""Forecasters to measure models against."""

import numpy as np
from scipy.special import ndtr

from buzzer.engine.arrays import Floats
from buzzer.engine.models.base import Forecasts
from buzzer.engine.standings import between_members
from buzzer.events.history import History
from buzzer.events.layout import Games

MARGIN_SPREAD = 11.0
"""The standard deviation of results about a good forecast, in points."""


def from_margins(margins: Floats) -> Forecasts:
    return Forecasts(ndtr(margins / MARGIN_SPREAD), margins)


def home_team(games: Games, history: History) -> Forecasts:
    """Knows only how top-division hosts did on earlier days. A neutral game is a toss-up."""
    hosted = history.games[
        between_members(history.games, history) & (history.games["neutral"] == 0)
    ]
    margins = hosted["home_score"].astype(float) - hosted["away_score"]
    count = np.searchsorted(hosted["day"], games["day"])
    wins, points = (np.append(0, np.cumsum(column))[count] for column in (margins > 0, margins))
    neutral = games["neutral"] == 1
    return Forecasts(
        np.where(neutral, 0.5, (wins + 1) / (count + 2)),
        np.where(neutral, 0.0, points / np.maximum(count, 1)),
    )
