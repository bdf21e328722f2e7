"""A game's forecast from the belief at the start of its day.

stretch  = (expected total / league's total) ^ pace
expected = stretch * (x_home - x_away) + venue + schedule
margin   = expected * (1 + mismatch * (|expected| - TYPICAL_LEAD)) + extras_home - extras_away
P(home)  = Phi(margin / sqrt(noise^2 + variance of x_home - x_away))

`p` is the parameters as one record.
"""

import math
from typing import Any

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.models.kalman.filter import contrast, contrast_variance
from buzzer.engine.models.kalman.state import (
    HOME_EDGE,
    MARKET,
    POINTS,
    STRENGTH,
    Covariance,
    Records,
)
from buzzer.events.compiled import kernel, subroutine
from buzzer.events.layout import AWAY, CONFERENCE_TOURNAMENT, HOME, Games

TYPICAL_LEAD = 12.0
"""At this lead a point of rating is exactly a point of margin."""
TYPICAL_TOTAL = 140.0
LOWER_DIVISION = -30.0
UNKNOWN_VARIANCE = 11.0**2
STRANGER_VARIANCE = 25.0**2
"""Of a new visitor in a game that names no conference: it could be from any division."""
NEWCOMER_VARIANCE = 5.0**2
GAMES_OF_A_REGULAR = 4
LONGEST_DRIFT = 150
"""Days. The change from one season to the next is the preseason's business."""
STYLE_PRIOR_GAMES = 10.0
SUREST = 5.0
"""Standard deviations. No game is certain."""

OUTLOOK = np.dtype(
    [
        ("probability", "f8"),
        ("margin", "f8"),
        ("total", "f8"),
        ("noise", "f8"),  # the margin's standard deviation if the strengths were known
        ("stretch", "f8"),
        ("expected", "f8"),
        ("without_market", "f8"),  # the margin
        ("mean", "f8", (2,)),  # each side's strength
        ("variance", "f8", (2,)),  # of a side that has no slot
    ]
)


@subroutine
def is_regular(game: Any, side: int, team: Any) -> bool:
    """Whether this game shows that a team belongs in the joint belief.

    A conference says so. Where a game names none, hosting does, or playing often: lower-division
    teams come as visitors, a few times a season.
    """
    if game.conference[HOME] or game.conference[AWAY]:
        return bool(game.conference[side] != 0)
    return bool((side == HOME and not game.neutral) or team.played >= GAMES_OF_A_REGULAR)


@subroutine
def _without_slot(game: Any, side: int, team: Any, league: Any, p: Any) -> tuple[float, float]:
    """The mean and variance of a team's strength."""
    if team.played or (team.games and not game.conference[side]):
        return team.own_mean, team.own_variance
    if is_regular(game, side, team):
        return (p.newcomer, NEWCOMER_VARIANCE) if league.seasons else (0.0, UNKNOWN_VARIANCE)
    if not game.conference[1 - side]:
        return league.outsider_level, STRANGER_VARIANCE
    return league.outsider_level if league.outsiders else LOWER_DIVISION, UNKNOWN_VARIANCE


@subroutine
def extras(team: Any, p: Any) -> float:
    """Points that form and playing style add to a team's strength."""
    return float(p.form * team.form + team.style / (team.boxes + STYLE_PRIOR_GAMES))


@subroutine
def _schedule(game: Any, team: Any, p: Any) -> float:
    """Points that one side gains from the date, and from a neutral site in its own city."""
    tired = game.stage == CONFERENCE_TOURNAMENT and game.day - team.last_day <= 1
    local = game.neutral and game.city != 0 and game.city == team.city
    practice = p.practice * math.log1p(team.played) if team.slot else 0.0
    return float(practice - p.fatigue * tired + p.home_city * local)


@subroutine
def _hosting(game: Any, home: Any, away: Any, quality: float, lead: float, p: Any) -> float:
    """A host's advantage beyond the league's. A team that is strong at home also travels badly."""
    elsewhere = game.city != 0 and home.city != 0 and game.city != home.city
    teams = home.home_edge + away.home_edge / 2
    matchup = p.home_quality * quality - p.home_mismatch * abs(lead)
    return float(teams + matchup - p.home_elsewhere * elsewhere)


@subroutine
def drift_since(league: Any, day: int, per_day: float) -> float:
    """The variance that each regular has gained by a day."""
    return float(per_day**2 * min(max(day - league.day, 0), LONGEST_DRIFT))


@kernel
def foresee(
    games: Games,
    leagues: Records,
    teams: Records,
    mean: Floats,
    covariance: Covariance,
    parameters: Records,
    outlooks: Records,
) -> None:
    """Fill in an OUTLOOK for each game, reading nothing of its result."""
    league, p = leagues[0], parameters[0]
    usual_total = league.volume[POINTS] if league.volumes[POINTS] else TYPICAL_TOTAL
    for i in range(len(games)):
        game, out = games[i], outlooks[i]
        home, away, site = teams[game.home], teams[game.away], 1.0 - game.neutral
        for side in range(2):
            team = away if side else home
            if team.slot:
                out.mean[side] = mean[STRENGTH, team.slot]
                out.variance[side] = drift_since(league, game.day, p.drift)
            else:
                out.mean[side], out.variance[side] = _without_slot(game, side, team, league, p)

        out.total = max(usual_total + (home.volume[POINTS] + away.volume[POINTS]), usual_total / 4)
        out.stretch = (out.total / usual_total) ** p.pace
        lead = out.stretch * (out.mean[HOME] - out.mean[AWAY])
        quality = out.mean[HOME] + out.mean[AWAY] if home.slot and away.slot else 0.0
        venue = mean[STRENGTH, HOME_EDGE] + _hosting(game, home, away, quality, lead, p)
        out.expected = lead + site * venue + (_schedule(game, home, p) - _schedule(game, away, p))

        growth = 1 + p.mismatch * (min(abs(out.expected), 4 * TYPICAL_LEAD) - TYPICAL_LEAD)
        out.margin = out.expected * growth + (extras(home, p) - extras(away, p))
        out.without_market = out.margin
        if p.use_lines:
            out.margin += p.line_weight * contrast(mean[MARKET], home.slot, away.slot, site)

        doubt = contrast_variance(covariance[STRENGTH], home.slot, away.slot, 0.0)
        doubt += out.variance[HOME] + out.variance[AWAY]
        out.noise = p.spread * out.stretch
        sigmas = out.margin / math.sqrt(out.noise**2 + doubt)
        out.probability = math.erfc(-min(max(sigmas, -SUREST), SUREST) / math.sqrt(2)) / 2
