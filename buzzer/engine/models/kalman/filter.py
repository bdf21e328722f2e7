"""The Kalman update, for observations of `x[home] - x[away] + site * x[HOME_EDGE]`.

With P the covariance, h an observation's row and R its noise variance:

    w = P h / sqrt(h P h + R)      x += w * innovation / sqrt(h P h + R)      P -= w w'

Subtracting w w' is nearly all of the work, so it is put off and done for a batch of games in one
pass over P. The loops are written out because a BLAS would round differently from one thread count
to the next, and stalls on matrices this small.
"""

import math
from typing import Any

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.models.kalman.state import HOME_EDGE, Covariance, Records
from buzzer.events.compiled import kernel, subroutine

OBSERVATION = np.dtype(
    [
        ("home", "i8"),  # a slot, or 0 for a team outside the belief
        ("away", "i8"),
        ("site", "f8"),
        ("surprise", "f8"),  # against the mean as it was before any of these observations
        ("noise", "f8"),  # a variance; 0 for nothing observed
    ]
)
_BATCH = 32


@subroutine
def contrast(values: Any, home: int, away: int, site: float) -> float:
    """h . values"""
    lead = (values[home] if home else 0.0) - (values[away] if away else 0.0)
    return float(lead + site * values[HOME_EDGE])


@subroutine
def contrast_variance(covariance: Covariance, home: int, away: int, site: float) -> float:
    """h P h"""
    of_home = contrast(covariance[home], home, away, site) if home else 0.0
    of_away = contrast(covariance[away], home, away, site) if away else 0.0
    return of_home - of_away + site * contrast(covariance[HOME_EDGE], home, away, site)


@subroutine
def _subtract(covariance: Covariance, pending: Covariance, count: int) -> None:
    """P -= w w' for the first `count` rows of `pending`, four at a time. P stays symmetric."""
    pending[count : count + 3] = 0
    for i in range(len(covariance)):
        row = covariance[i]
        for k in range(0, count, 4):
            a, b, c, d = pending[k], pending[k + 1], pending[k + 2], pending[k + 3]
            ai, bi, ci, di = a[i], b[i], c[i], d[i]
            for j in range(len(row)):
                row[j] -= (ai * a[j] + bi * b[j]) + (ci * c[j] + di * d[j])


@kernel
def observe(mean: Floats, covariance: Covariance, observations: Records) -> None:
    """Condition the belief on some observations, in place."""
    size, count = len(mean), 0
    moved = np.zeros(size)
    pending = np.zeros((_BATCH, size), np.float32)
    for seen in observations:
        if seen.noise == 0:
            continue
        home, away, site = seen.home, seen.away, seen.site
        w = pending[count]
        plus, minus, edge = np.float32(home > 0), np.float32(away > 0), np.float32(site)
        of_home, of_away, of_edge = covariance[home], covariance[away], covariance[HOME_EDGE]
        for j in range(size):
            w[j] = (plus * of_home[j] - minus * of_away[j]) + edge * of_edge[j]
        for k in range(count):
            earlier = pending[k]
            overlap = np.float32(contrast(earlier, home, away, site))
            for j in range(size):
                w[j] -= overlap * earlier[j]

        scale = 1 / math.sqrt(contrast(w, home, away, site) + seen.noise)
        step = (seen.surprise - contrast(moved, home, away, site)) * scale
        for j in range(size):
            w[j] *= np.float32(scale)
            moved[j] += step * w[j]
        count += 1
        if count == _BATCH:
            _subtract(covariance, pending, count)
            count = 0
    _subtract(covariance, pending, count)
    for j in range(size):
        mean[j] += moved[j]
