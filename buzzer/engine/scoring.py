"""How good forecasts were.

`actual` is each game's home margin. No game ends level, so 0 marks a game that is not scored.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from buzzer.engine.arrays import Floats, Ints
from buzzer.engine.models.base import Forecasts
from buzzer.events.compiled import kernel, subroutine

Margins = NDArray[np.int16]

LEAST_CHANCE = 1e-15
"""Log loss takes a smaller chance as this, so that one game cannot make it infinite."""
DECILES = 10
LOSSES = ("log_loss", "brier", "mae")
_BLOCK = 16 * 64


class Scores(NamedTuple):
    games: int
    log_loss: float
    brier: float
    accuracy: float
    """A forecast of exactly 50% counts as half right."""
    mae: float
    """Of the margin, in points."""
    calibration_error: float
    """The gap between forecast and observed home wins in each decile, weighted by its games."""


@subroutine
def _terms(probability: float, margin: float, actual: int) -> tuple[float, float, float, float]:
    """One game: the chance given to the winner, result less forecast, a hit, the margin's error."""
    chance = probability if actual > 0 else 1 - probability
    hit = 0.5 * (chance > 0.5) + 0.5 * (chance >= 0.5)
    return max(chance, LEAST_CHANCE), (actual > 0) - probability, hit, abs(actual - margin)


@subroutine
def _decile(probability: float) -> np.uint8:
    return min(np.uint8(probability * DECILES), np.uint8(DECILES - 1))


@kernel
def _scores(probability: Floats, margin: Floats, actual: Margins) -> Scores:
    """Each lane of a block has sums of its own, so the loop compiles to vector instructions
    with no reordering of arithmetic."""
    games, squares, hits = np.zeros(_BLOCK), np.zeros(_BLOCK), np.zeros(_BLOCK)
    errors, chances, misses = np.zeros(_BLOCK), np.ones(_BLOCK), np.zeros(_BLOCK)
    deciles, gaps, logs = np.zeros(_BLOCK, np.uint8), np.zeros((8, DECILES)), 0.0
    for block, start in enumerate(range(0, len(actual), _BLOCK)):
        p, m, a = probability[start:], margin[start:], actual[start : start + _BLOCK]
        for i in range(len(a)):
            chance, miss, hit, error = _terms(p[i], m[i], a[i])
            scored = a[i] != 0
            games[i] += scored
            chances[i] *= chance if scored else 1.0
            squares[i] += miss * miss if scored else 0.0
            hits[i] += hit if scored else 0.0
            errors[i] += error if scored else 0.0
            misses[i], deciles[i] = miss if scored else 0.0, _decile(p[i])
        for i in range(len(a)):
            gaps[i & 7, deciles[i]] += misses[i]
        # One logarithm serves 16 chances, whose product cannot underflow.
        if block % 16 == 15 or start + _BLOCK >= len(actual):
            for i in range(min(_BLOCK, len(actual))):
                logs -= math.log(chances[i])
                chances[i] = 1.0
    count, gap = sum(games), 0.0
    for decile in range(DECILES):
        gap += abs(sum(gaps[:, decile]))
    brier, accuracy, mae = sum(squares) / count, sum(hits) / count, sum(errors) / count
    return Scores(int(count), logs / count, brier, accuracy, mae, gap / count)


@kernel
def _losses(probability: Floats, margin: Floats, actual: Margins) -> Floats:
    losses = np.zeros((len(LOSSES), len(actual)))
    for i in range(len(actual)):
        if actual[i]:
            chance, miss, _, error = _terms(probability[i], margin[i], actual[i])
            losses[0, i], losses[1, i], losses[2, i] = -math.log(chance), miss * miss, error
    return losses


def score(forecasts: Forecasts, actual: Margins) -> Scores:
    return _scores(*_columns(forecasts, actual))


def losses(forecasts: Forecasts, actual: Margins) -> Floats:
    """Game by game, a row for each of LOSSES."""
    return _losses(*_columns(forecasts, actual))


def _columns(forecasts: Forecasts, actual: Margins) -> tuple[Floats, Floats, Margins]:
    probability, margin = (np.ascontiguousarray(column, np.float64) for column in forecasts)
    if not probability.shape == margin.shape == actual.shape:
        raise ValueError(f"{len(actual)} games need as many forecasts, not {probability.shape}")
    return probability, margin, actual


def calibration(probability: Floats, actual: Margins) -> Floats:
    """For each decile of forecast: its games, the sum of their forecasts, and their home wins."""
    probability, won = probability[actual != 0], actual[actual != 0] > 0
    decile = np.minimum((probability * DECILES).astype(int), DECILES - 1)
    return np.array([np.bincount(decile, w, DECILES) for w in (None, probability, won)], float).T


def paired(differences: Floats, days: Ints) -> tuple[float, float | None, float | None]:
    """The mean of some games' differences in a loss, and its 95% interval if there is one.

    One day's forecasts rest on the same ratings, so days, not games, count as independent.
    """
    from scipy.special import stdtrit

    mean = float(differences.mean())
    _, day = np.unique(days, return_inverse=True)
    excess = np.bincount(day, differences - mean)
    if (count := len(excess)) < 2:
        return mean, None, None
    error = math.sqrt(count / (count - 1) * (excess**2).sum()) / len(differences)
    half = float(stdtrit(count - 1, 0.975)) * error
    return mean, mean - half, mean + half
