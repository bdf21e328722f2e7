"""Who is in the joint belief: newcomers as they appear, and everyone afresh each season."""

import numpy as np

from buzzer.engine.arrays import Flags, Floats, Ints
from buzzer.engine.models.kalman.forecast import UNKNOWN_VARIANCE, is_regular
from buzzer.engine.models.kalman.parameters import KalmanParameters
from buzzer.engine.models.kalman.players import listings
from buzzer.engine.models.kalman.rosters import roster_view
from buzzer.engine.models.kalman.state import (
    HOME_EDGE,
    MARKET,
    STRENGTH,
    Belief,
    Covariance,
    Records,
)
from buzzer.events.compiled import kernel
from buzzer.events.context import CoachNamed
from buzzer.events.days import day_of
from buzzer.events.errors import LimitError
from buzzer.events.history import History
from buzzer.events.layout import Games
from buzzer.events.names import name_key

MAX_TEAMS = 1500
"""Memory and time grow with the square of the number of regulars. Division I has about 365."""
_MARKET_HOME_VARIANCE = 1.0
_VOLUME_KEPT = 0.65
_STYLE_KEPT = 0.15
_OUTSIDER_KEPT = 0.7
_VARIANCE_KEPT = 0.4


def market_prior(slots: int, p: KalmanParameters) -> Covariance:
    """The covariance of the market's disagreement before any line is seen."""
    return np.diag([_MARKET_HOME_VARIANCE] + [p.line_spread**2] * (slots - 1)).astype(np.float32)


@kernel
def _entering(games: Games, teams: Records) -> Ints:
    """Each side, as 2 * game + side, that has earned a slot and has none."""
    sides, count = np.empty(2 * len(games), np.int64), 0
    for i in range(2 * len(games)):
        game = games[i // 2]
        team = teams[game.away if i % 2 else game.home]
        if not team.slot and is_regular(game, i % 2, team):
            sides[count] = i
            count += 1
    return sides[:count]


def admit(
    belief: Belief, games: Games, outlooks: Records, history: History, p: KalmanParameters
) -> Belief:
    """Give slots to a day's new regulars, with the strengths that their forecasts assumed."""
    sides = _entering(games, belief.teams)
    if not len(sides):
        return belief
    teams = np.column_stack([games["home"], games["away"]]).ravel()[sides]
    _, first = np.unique(history.teams.grouping.ranks[teams], return_index=True)
    had = belief.mean.shape[1]
    slots = had + np.arange(len(first))
    if slots[-1] > MAX_TEAMS:
        raise LimitError(
            f"kalman rates at most {MAX_TEAMS:,} regular teams at once, and this league would have "
            f"{slots[-1]:,}. Split it into leagues, or use elo or elastic, which have no limit."
        )
    belief.teams["slot"][teams[first]] = slots
    mean = np.zeros((len(belief.mean), had + len(slots)))
    covariance = np.zeros((*mean.shape, mean.shape[1]), np.float32)
    mean[:, :had], covariance[:, :had, :had] = belief.mean, belief.covariance
    mean[STRENGTH, slots] = outlooks["mean"].ravel()[sides[first]]
    covariance[STRENGTH, slots, slots] = outlooks["variance"].ravel()[sides[first]]
    covariance[MARKET:, slots, slots] = p.line_spread**2
    return belief._replace(mean=mean, covariance=covariance)


def _new_coaches(history: History, season: int, day: int) -> Flags:
    """Which teams are known on a day to have another coach than they began last season with."""
    coaches: dict[tuple[int, int | None], str] = {}
    for fact in history.facts.of(CoachNamed):
        if season - 1 <= fact.season <= season and day_of(fact.known_on()) <= day:
            key = fact.season, history.teams.find(fact.team, fact.team_id)
            if fact.season == season or key not in coaches:
                coaches[key] = name_key(fact.coach)
    changed = np.zeros(len(history.teams), np.bool_)
    for (named_for, team), coach in coaches.items():
        if named_for == season:
            changed[team] = coaches.get((season - 1, team), coach) != coach
    return changed


def _close_season(belief: Belief, p: KalmanParameters) -> None:
    """File each team's closing strength, and fade what belongs to one season."""
    league, teams = belief.league[0], belief.teams
    closing = np.where(teams["slot"], belief.mean[STRENGTH, teams["slot"]], teams["own_mean"])
    outsiders = league["outsider_level"]
    teams["own_mean"] = outsiders + _OUTSIDER_KEPT * (closing - outsiders)
    teams["own_variance"] = UNKNOWN_VARIANCE

    closing = np.where(teams["slot"], closing, p.newcomer)
    teams["seasons"] = np.where(teams["slot"], teams["seasons"] + 1, 0)
    fresh = teams["seasons"] <= 1
    step = np.maximum(p.tradition_step, 1 / np.maximum(teams["seasons"], 1))
    teams["level"] = np.where(fresh, closing, teams["level"] + step * (closing - teams["level"]))
    teams["past"][:, 1:] = np.where(fresh[:, None], closing[:, None], teams["past"][:, :-1])
    teams["past"][:, 0] = closing

    teams["played"] = teams["form"] = teams["volume_known"] = 0
    teams["home_edge"] *= p.home_carry
    teams["volume"] *= _VOLUME_KEPT
    teams["style"] *= _STYLE_KEPT
    teams["boxes"] *= _STYLE_KEPT


def _conference_means(teams: Records, regulars: Ints) -> Floats:
    """Last season's, by team. Without a conference, a team's own level is the best guess."""
    conference, size = teams["conference"], teams["conference"].max(initial=0) + 1
    sums = np.bincount(conference[regulars], teams["past"][regulars, 0], size)
    counts = np.bincount(conference[regulars], minlength=size)
    means = (sums / np.maximum(counts, 1))[conference]
    return np.where(conference, means, teams["level"])


def open_season(
    old: Belief, season: int, day: int, history: History, p: KalmanParameters
) -> Belief:
    """The belief before a season's first game, from the facts known on that day.

    strength = carry * last season + tradition * level + conference * its mean + roster + coach
    """
    belief = old.copy(len(history.teams))
    league, teams = belief.league[0], belief.teams
    regulars = belief.regulars()
    # A team may sit out one season, as the Ivy League did, and keep its place.
    regulars = regulars[teams["regular_in"][regulars] >= league["season"] - 1]
    slots = np.append(HOME_EDGE, teams["slot"][regulars])
    _close_season(belief, p)
    league["seasons"] += len(regulars) > 0
    league["season"], league["day"] = season, day
    teams["slot"] = 0
    teams["slot"][regulars] = np.arange(1, len(slots))
    mean = np.ascontiguousarray(old.mean[:, slots])
    if not len(regulars):
        return belief._replace(mean=mean, covariance=old.covariance[:, :1, :1].copy())

    peers = _conference_means(teams, regulars)
    rosters = roster_view(listings(history, season, day), season, teams, peers, regulars, p)
    strength = p.carry * teams["past"][:, 0] + p.tradition * teams["level"] + p.conference * peers
    strength += rosters.points + p.new_coach * _new_coaches(history, season, day)
    mean[STRENGTH, 1:] = strength[regulars] - strength[regulars].mean()
    mean[MARKET:, 1:] *= p.line_carry

    conference = teams["conference"][regulars]
    together = (conference[:, None] == conference) & (conference > 0)
    own = p.team_spread**2 * rosters.doubt[regulars]
    own += _VARIANCE_KEPT * old.covariance[STRENGTH].diagonal()[slots[1:]]
    covariance = np.zeros((*mean.shape, len(slots)), np.float32)
    covariance[STRENGTH, 1:, 1:] = np.diag(own) + p.conference_spread**2 * together
    covariance[STRENGTH, HOME_EDGE, HOME_EDGE] = p.home_drift**2
    covariance[MARKET:] = market_prior(len(slots), p)
    return belief._replace(mean=mean, covariance=covariance)
