"""Elo and its scores in plain Python, from the formulas."""

import math
from collections import defaultdict


def elo(games, parameters_on=lambda date: (64, 150)):
    """The scored games as (game, chance, margin), and the last ratings."""
    ratings, forecasts = defaultdict(lambda: 1500.0), []
    for game in games:
        k, edge = parameters_on(game.date)
        lead = ratings[game.home] - ratings[game.away] + edge * (not game.neutral)
        chance = 1 / (1 + 10 ** (-lead / 400))
        if game.home_conference and game.away_conference:
            forecasts.append((game, chance, lead / 28))
        move = k * ((game.home_score > game.away_score) - chance)
        ratings[game.home] += move
        ratings[game.away] -= move
    return forecasts, dict(ratings)


def scores(forecasts):
    rows = [(game.home_score - game.away_score, p, margin) for game, p, margin in forecasts]
    gaps = [sum(p - (m > 0) for m, p, _ in rows if int(p * 10) == at) for at in range(10)]
    totals = {
        "log_loss": sum(-math.log(p if m > 0 else 1 - p) for m, p, _ in rows),
        "brier": sum((p - (m > 0)) ** 2 for m, p, _ in rows),
        "accuracy": sum(0.5 if p == 0.5 else (p > 0.5) == (m > 0) for m, p, _ in rows),
        "mae": sum(abs(m - margin) for m, _, margin in rows),
        "calibration_error": sum(map(abs, gaps)),
    }
    return {"games": len(rows)} | {name: total / len(rows) for name, total in totals.items()}


def scores_of(result):
    names = ("games", "log_loss", "brier", "accuracy", "mae", "calibration_error")
    return {name: getattr(result, name) for name in names}
