"""Histories to fold, built without a store."""

import numpy as np

from buzzer.engine.models import create_model
from buzzer.events.history import History
from buzzer.events.reports import from_events


def history_of(finals, facts=()):
    history = History()
    history.file(history.encode(from_events(finals)))
    for fact in facts:
        history.learn(fact)
    history.settle()
    return history


def bare(games):
    """The same games with nothing but dates, teams, sites and scores."""
    games = games.copy()
    games["box"] = games["overtimes"] = games["stage"] = -1
    games["conference"] = games["city"] = 0
    games["market_margin"] = np.nan
    return games


def fold(history, games=None, **values):
    model = create_model("kalman", "men", values)
    return model, model.fold(model.start(), history.games if games is None else games, history)


def table(history, games=None, **values):
    model, folded = fold(history, games, **values)
    return model.table(folded.state, history)
