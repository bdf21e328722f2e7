"""What a season's rosters say about each team before it plays."""

from typing import NamedTuple

import numpy as np

from buzzer.engine.arrays import Flags, Floats, Ints
from buzzer.engine.models.kalman.parameters import KalmanParameters
from buzzer.engine.models.kalman.players import FRESHMAN, earlier_listings
from buzzer.engine.models.kalman.state import Records

USUAL_UNPROVEN = 0.2
"""The share of playing time that usually goes to players new to the league. Terms are measured
from this usual roster, so that a team without one needs no other parameters."""
_DOUBT_WITHOUT_ROSTER = 1.4
_ROLES_PER_TEAM = 6
_TIME_PER_ROLE = 12.0
"""A player's expected playing time is proportional to exp(this * role)."""


class RosterView(NamedTuple):
    points: Floats
    """By team, against the mean of teams with rosters; 0 for a team without."""
    doubt: Floats
    """By team, a factor on the variance of its change since last season."""


def roster_view(
    table: Records, season: int, teams: Records, peers: Floats, regulars: Ints, p: KalmanParameters
) -> RosterView:
    """`table` holds the listings, and `peers` each team's conference mean."""
    team, level, listed = table["team"], teams["level"], table["season"]
    earlier = earlier_listings(table)
    role = (1 - p.ever_present) * table["starts"] + p.ever_present * table["games"] ** 10
    role /= _ROLES_PER_TEAM

    def total(rows: Ints, values: Floats | Flags) -> Floats:
        return np.bincount(team[rows], values, len(teams)).astype(np.float64)

    # This season's players, each judged by their last season, or the one before if they sat out.
    now = np.flatnonzero(listed == season)
    last = earlier[now]
    proven = last >= 0
    before = np.where(proven, earlier[last], -1)
    games = table["games"]
    sat_out = (before >= 0) & (games[last] < 0.3) & (games[before] > games[last])
    judged = np.where(sat_out, before, last)
    age = np.where(proven, season - listed[judged], 1)
    brings = np.where(proven, role[judged], 0) * np.where(age > 1, p.year_out, 1)
    stayed = team[judged] == team[now]
    returning, transfers = total(now, brings * stayed), total(now, brings * ~stayed)
    rise = np.where((before >= 0) & ~sat_out, np.maximum(brings - role[before], 0), 0)

    time = np.exp(_TIME_PER_ROLE * brings)
    time /= total(now, time)[team[now]]
    pedigree = total(now, time * proven * (teams["past"][team[judged], age - 1] - level[team[now]]))
    pedigree -= (1 - USUAL_UNPROVEN) * (teams["past"][:, 0] - level)
    unproven = total(now, time * ~proven) - USUAL_UNPROVEN

    measured = np.isfinite(table["height"][now])
    usual_height = table["height"][now][measured].mean() if measured.any() else 0.0
    height = np.where(measured, table["height"][now] - usual_height, 0).clip(-10, 10)
    tall_freshmen = total(now, ~proven & (table["year"][now] == FRESHMAN) & (height > 1))
    size = total(now, np.ones(len(now)))

    # Last season's players, and where they went.
    then = np.flatnonzero(listed == season - 1)
    went = np.full(len(table), -1)
    went[last[proven]] = team[now[proven]]
    gone, left = went[then] < 0, went[then] != team[then]
    veterans = total(then, np.where(left & (earlier[then] >= 0), role[earlier[then]], 0))
    freshmen = total(then, role[then] * (gone & (table["year"][then] == FRESHMAN)))
    poached = total(then, role[then] * ~gone * (level[went[then]] - level[team[then]]))

    points = (
        p.returning * returning
        + p.transfers * transfers
        - p.crowding * (returning + transfers) ** 2
        + p.pedigree * pedigree
        + unproven * (p.unproven_level * level + p.unproven_conference * peers)
        + p.height * total(now, height) / np.maximum(size, 1)
        + np.maximum(level, 0) * (p.tall_freshmen * tall_freshmen + p.freshmen_lost * freshmen)
        + p.risers * total(now, rise)
        + p.veterans_lost * veterans
        + p.poached * poached
    )
    # Fewer than five players are part of a list, and say nothing about who is missing.
    known = (size >= 5) & (total(then, role[then]) > 0)
    compared = regulars[known[regulars]]
    if len(compared):
        points, returning = (values - values[compared].mean() for values in (points, returning))
    doubt = np.where(known, np.exp(-p.continuity * returning), _DOUBT_WITHOUT_ROSTER)
    return RosterView(np.where(known, points, 0), doubt)
