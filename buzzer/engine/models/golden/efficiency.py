"""Opponent-adjusted margin, scoring and tempo, by ridge regression on one season's games.

Each is the x that minimises, with sign -1 for the margin and +1 for the other two,

    sum over games of (observed - x[home] - sign * x[away])^2 + ridge * sum of (x - prior)^2
"""

import numpy as np

from buzzer.engine.arrays import Floats, Ints
from buzzer.events.compiled import kernel, subroutine

_TOLERANCE = 1e-8
_MOST_STEPS = 1000


@subroutine
def _dot(one: Floats, other: Floats, order: Ints) -> float:
    total = 0.0
    for team in order:
        total += one[team] * other[team]
    return total


@kernel
def adjusted(
    sides: Ints, observed: Floats, sign: float, prior: Floats, ridge: float, order: Ints
) -> Floats:
    """Conjugate gradients, preconditioned by the diagonal. A NaN observation is left out.

    `order` lists the teams that have played. Sums over teams follow it, so that no bit of the
    result depends on how teams are numbered.
    """
    seen = np.arange(len(observed))[~np.isnan(observed)]
    home, away = sides[seen, 0].astype(np.uint32), sides[seen, 1].astype(np.uint32)
    x, residual, diagonal = prior.copy(), np.zeros(len(prior)), np.full(len(prior), ridge)
    for i in range(len(seen)):
        error = observed[seen[i]] - (x[home[i]] + sign * x[away[i]])
        residual[home[i]] += error
        residual[away[i]] += sign * error
        diagonal[home[i]] += 1
        diagonal[away[i]] += 1

    scaled = residual / diagonal
    direction, product = scaled.copy(), np.zeros(len(prior))
    size = _dot(residual, scaled, order)
    for _ in range(_MOST_STEPS):
        if size < _TOLERANCE:
            break
        for team in order:
            product[team] = ridge * direction[team]
        for i in range(len(seen)):
            both = direction[home[i]] + sign * direction[away[i]]
            product[home[i]] += both
            product[away[i]] += sign * both
        step = size / _dot(direction, product, order)
        for team in order:
            x[team] += step * direction[team]
            residual[team] -= step * product[team]
            scaled[team] = residual[team] / diagonal[team]
        size, before = _dot(residual, scaled, order), size
        for team in order:
            direction[team] = scaled[team] + size / before * direction[team]
    return x


@kernel
def sum_of_opponents(sides: Ints, values: Floats) -> Floats:
    """By team, the sum of its opponents' values."""
    total = np.zeros(len(values))
    for game in range(len(sides)):
        home, away = sides[game, 0], sides[game, 1]
        total[home] += values[away]
        total[away] += values[home]
    return total
