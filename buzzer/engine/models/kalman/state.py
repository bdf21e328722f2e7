"""What the model remembers.

Regular teams have a slot in a joint Gaussian belief. Slot 0 is the league's home advantage. Slots
go by first day and then by name, and every sum over teams runs in slot order, so no bit of a rating
depends on how the league numbers its teams. An outsider, such as a lower-division team that visits
once a year, has no slot: only a mean and variance of its own.

The belief has layers. The first is strength. With `use_lines`, a second is how much the betting
market disagrees with the first.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buzzer.engine.arrays import Floats, Ints

Records = NDArray[Any]
Covariance = NDArray[np.float32]
"""Single precision keeps a real league's matrix in the processor's cache."""

HOME_EDGE = 0
STRENGTH, MARKET = 0, 1
POINTS, POSSESSIONS = 0, 1
SEASONS_BACK = 3

TEAM = np.dtype(
    [
        ("slot", "i8"),  # 0 for an outsider
        ("games", "i8"),  # ever
        ("played", "i8"),  # this season
        ("last_day", "i8"),
        ("regular_in", "i8"),  # the last season in which it earned a slot
        ("conference", "i8"),
        ("city", "i8"),  # where it hosts, by majority vote
        ("city_votes", "i8"),
        ("seasons", "i8"),  # finished with a slot
        ("past", "f8", (SEASONS_BACK,)),  # closing strengths, the latest first
        ("level", "f8"),  # their long-run mean
        ("own_mean", "f8"),  # of an outsider
        ("own_variance", "f8"),
        ("home_edge", "f8"),  # beyond the league's
        ("form", "f8"),  # a fading sum of surprises
        ("style", "f8"),  # the sum, over `boxes` games, of what each box says beyond the margin
        ("boxes", "f8"),
        ("volume", "f8", (2,)),  # what it adds to a game's POINTS and POSSESSIONS
        ("volume_known", "f8", (2,)),  # how far each one's variance is below a new season's
    ]
)

LEAGUE = np.dtype(
    [
        ("season", "i8"),
        ("seasons", "i8"),  # finished
        ("day", "i8"),
        ("outsider_level", "f8"),
        ("outsiders", "i8"),  # how many games each running mean has seen
        ("style", "f8"),
        ("boxes", "i8"),
        ("volume", "f8", (2,)),
        ("volumes", "i8", (2,)),
    ]
)


class Belief(NamedTuple):
    league: Records
    """One LEAGUE."""
    teams: Records
    """A TEAM for each of the league's teams."""
    mean: Floats
    """By layer and slot."""
    covariance: Covariance
    """By layer, slot and slot."""

    def regulars(self) -> Ints:
        """The teams in slots 1, 2, ..."""
        teams = np.flatnonzero(self.teams["slot"])
        return teams[np.argsort(self.teams["slot"][teams])]

    def copy(self, teams: int) -> "Belief":
        """A twin with room for this many teams."""
        grown = np.zeros(max(teams, len(self.teams)), TEAM)
        grown[: len(self.teams)].view(np.uint8)[:] = self.teams.view(np.uint8)
        return Belief(self.league.copy(), grown, self.mean.copy(), self.covariance.copy())
