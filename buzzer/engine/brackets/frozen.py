"""Forecasts for any pair of teams from one frozen state, and the seeds-only rival to beat."""

from typing import Any

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.brackets.draw import Draw
from buzzer.engine.brackets.tree import Integers
from buzzer.engine.models.base import Model, State
from buzzer.events.brackets import NATIONAL, BracketSet
from buzzer.events.days import day_of
from buzzer.events.history import History
from buzzer.events.layout import NCAA_TOURNAMENT, blank_games


def pair_chances(
    model: Model[Any], state: State, history: History, season: int, day: int, pairs: Integers
) -> Floats:
    """For each row of `pairs`, the chance that its first team wins a tournament game on `day`.

    Two teams of a bracket that is known by then meet at its site, and others on a neutral court.
    """
    games = blank_games(len(pairs))
    games["home"], games["away"] = pairs.T
    games["day"], games["season"], games["neutral"] = day, season, 1
    games["stage"] = NCAA_TOURNAMENT
    for fact in history.facts.of(BracketSet):
        if fact.tournament() == (season, NATIONAL) and day_of(fact.known_on()) <= day:
            drawn = Draw.of(fact, history).pairings(day).games
            row = np.full((len(history.teams),) * 2, -1)
            row[drawn["home"], drawn["away"]] = row[drawn["away"], drawn["home"]] = range(
                len(drawn)
            )
            rows = row[pairs[:, 0], pairs[:, 1]]
            games[rows >= 0] = drawn[rows[rows >= 0]]
    home = model.predict(state, games, history).probability
    return np.where(games["home"] == pairs[:, 0], home, 1 - home)


def seed_chances(earlier: Integers, gaps: Integers) -> Floats:
    """sigmoid(slope * gap), with the slope that best fits earlier winners' seed gaps.

    A gap is the other team's seed less one's own. A unit normal prior keeps the slope finite.
    """
    slope = 0.0
    for _ in range(25):
        missed = 1 / (1 + np.exp(slope * earlier))
        slope += (earlier @ missed - slope) / (earlier**2 @ (missed * (1 - missed)) + 1)
    chances: Floats = 1 / (1 + np.exp(-slope * gaps))
    return chances
