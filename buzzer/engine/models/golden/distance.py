"""How far each team is from the venue."""

from collections.abc import Iterable

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.models.golden.lookups import indexed
from buzzer.events.history import History
from buzzer.events.names import name_key
from buzzer.events.places import CityLocated
from buzzer.events.teams import Grouping

EARTH_RADIUS = 3958.8
_MILES = (100, 300, 600)
_NEARNESS = np.array([1, 0.6, 0.25, 0])


@indexed(CityLocated)
def _located(facts: list[CityLocated], _: Grouping) -> dict[str, tuple[float | None, float | None]]:
    return {fact.key(): (fact.latitude, fact.longitude) for fact in facts}


def coordinates(history: History, cities: Iterable[str]) -> Floats:
    """A row of latitudes and one of longitudes, with NaN where a city is not located."""
    located = _located(history)
    found = [located.get(name_key(city), (None, None)) for city in cities]
    return np.array(found, np.float64).reshape(-1, 2).T


def miles(one: Floats, other: Floats) -> Floats:
    """The haversine distance."""
    one, other = np.radians(one), np.radians(other)
    north, east = np.sin((other - one) / 2) ** 2
    chord = np.sqrt(north + np.cos(one[0]) * np.cos(other[0]) * east)
    return np.asarray(2 * EARTH_RADIUS * np.arcsin(np.minimum(chord, 1)))


def nearness(distance: Floats) -> Floats:
    return np.where(np.isnan(distance), np.nan, _NEARNESS[np.digitize(distance, _MILES)])
