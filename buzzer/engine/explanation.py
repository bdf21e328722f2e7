"""Why a model forecasts what it does: the numbers that it read, and the steps to the result."""

from bisect import bisect_right
from math import isnan
from typing import NamedTuple

import msgspec

_LABELS = ("toss-up", "slight edge", "clear favourite", "strong favourite", "dominant")
_LABEL_STARTS = (5, 12, 22, 35)


class Factor(msgspec.Struct, frozen=True):
    """One quantity for both sides. None means that it is not known."""

    name: str
    home: float | None
    away: float | None
    weight: float | None = None
    home_z: float | None = None
    away_z: float | None = None


class Step(msgspec.Struct, frozen=True):
    """The home side's forecast after one step."""

    name: str
    probability: float
    margin: float
    note: str
    """What the step read or, if it is not active, why."""
    active: bool = True


class Reasons(NamedTuple):
    factors: list[Factor]
    steps: list[Step]
    """The last one gives the model's forecast."""


def known(value: float) -> float | None:
    return None if isnan(value) else float(value)


def label(probability: float) -> str:
    """Words for a forecast's distance from 50%."""
    return _LABELS[bisect_right(_LABEL_STARTS, round(abs(100 * probability - 50), 9))]
