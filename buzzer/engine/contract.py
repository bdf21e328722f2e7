"""Tries a model against the contract in models/base.py, on a league's own games."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np

from buzzer.engine.matchups import matchups
from buzzer.engine.models.base import Model
from buzzer.events.days import date_of
from buzzer.events.history import History
from buzzer.events.layout import Games, first_on

DAYS_TRIED = 4


def broken_rules(model: Model[Any], history: History) -> list[str]:
    """Trials can find a fault, but cannot prove that there is none."""
    recent = history.games["season"] >= history.games["season"][-1] - 1
    games = history.games[first_on(history.games, history.games["day"][recent.argmax()]) :]
    whole = model.fold(model.start(), games, history)
    probability, margin = whole.forecasts
    rating = model.table(whole.state, history).rating
    if not len(probability) == len(margin) == len(games) or len(rating) != len(history.teams):
        return ["fold must give a forecast for each game, and table a rating for each team"]
    if not (((probability >= 0) & (probability <= 1)).all() and np.isfinite(margin).all()):
        return ["every probability must be from 0 to 1, and every margin a number"]
    if not all(isinstance(v, np.ndarray) and not v.dtype.hasobject for v in whole.state.values()):
        return ["a state may hold only numpy arrays of numbers"]
    if model.pairwise and np.shape(whole.after) != (len(games), 2):  # type: ignore[arg-type]
        return ["a pairwise model must give both sides' ratings after each game"]

    days = np.unique(games["day"][np.linspace(0, len(games) - 1, DAYS_TRIED).astype(int)]).tolist()
    forecasts = np.array(whole.forecasts)
    broken = [rule for day in days for rule in _in_pieces(model, games, history, day, forecasts)]
    seen = (day for day in days if _looks_ahead(model, games, history, day, forecasts))
    if (day := next(seen, None)) is not None:
        broken.append(f"it looks ahead: results from {date_of(day)} on changed earlier forecasts")
    one, other = games["home"][-100:], games["away"][-100:]
    forth, back = (
        model.predict(whole.state, matchups(history, *sides, True), history).probability
        for sides in ((one, other), (other, one))
    )
    if not np.allclose(forth + back, 1):
        broken.append("at a neutral site, the two sides' chances must add up to 1")
    return list(dict.fromkeys(broken))


def _in_pieces(
    model: Model[Any], games: Games, history: History, day: int, forecasts: Any
) -> Iterator[str]:
    cut = first_on(games, day)
    state = model.fold(model.start(), games[:cut], history).state
    kept = deepcopy(state)
    later = model.fold(state, games[cut:], history).forecasts
    if any(state[name].tobytes() != kept[name].tobytes() for name in kept):
        yield "fold must not change the state that it is given"
    if not np.array_equal(later, forecasts[:, cut:]):
        yield "folding in two pieces must equal folding at once"


def _looks_ahead(
    model: Model[Any], games: Games, history: History, day: int, forecasts: Any
) -> bool:
    """Reverse every result from a day on. Only a team's second game of that day may notice."""
    other = history.copy()
    changed = other.games[first_on(other.games, day) :]
    changed["home_score"], changed["away_score"] = (
        changed["away_score"] + 0,
        changed["home_score"] + 0,
    )
    changed["box"] = changed["box"][:, ::-1]
    found = np.array(model.fold(model.start(), other.games[-len(games) :], other).forecasts)
    start, stop = first_on(games, day), first_on(games, day + 1)
    blind, played = list(range(start)), set[int]()
    for at, teams in enumerate(games[["home", "away"]][start:stop].tolist(), start):
        if played.isdisjoint(teams):
            blind.append(at)
        played.update(teams)
    return not np.array_equal(found[:, blind], forecasts[:, blind])
