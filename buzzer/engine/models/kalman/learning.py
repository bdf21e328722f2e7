"""What a day's results teach. Every surprise is against the forecast from the day's start."""

import math
from typing import Any

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.boxes import has_box
from buzzer.engine.models.kalman.evidence import deserved_margin, possessions, style
from buzzer.engine.models.kalman.filter import OBSERVATION, contrast, observe
from buzzer.engine.models.kalman.forecast import drift_since, is_regular
from buzzer.engine.models.kalman.state import (
    MARKET,
    POINTS,
    POSSESSIONS,
    STRENGTH,
    Covariance,
    Records,
)
from buzzer.events.compiled import kernel, subroutine
from buzzer.events.layout import AWAY, HOME, Games

BOX_NOISE = 8.6**2
SCORE_NOISE = 10.0**2
LINE_NOISE = 1.0**2
"""Of an observation with a box score, without one, and of a line. Forecasts depend only on ratios
of variances, so these set the scale. The first two match the surprises in real games."""
FORM_KEPT = 0.9
SLOWEST_STEP = 0.003
"""League-wide running means follow about the last 300 games."""
OVERTIME_SHARE = 0.007
"""The part of all play that is overtime, which a predicted score includes."""
VOLUME_VARIANCE = (25.0, 4.0)
VOLUME_NOISE = (270.0, 20.0)
VOLUME_DRIFT = (0.32, 0.04)
"""For POINTS and POSSESSIONS: at a season's start, in one game, and from game to game."""


@subroutine
def _step(count: int) -> float:
    return max(1 / count, SLOWEST_STEP)


@subroutine
def _learn_volume(kind: int, seen: float, home: Any, away: Any, league: Any) -> None:
    """One small filter a team for `seen = league + home's part + away's part`."""
    league.volumes[kind] += 1
    if league.volumes[kind] == 1:
        league.volume[kind] = seen
    surprise = seen - league.volume[kind] - (home.volume[kind] + away.volume[kind])
    league.volume[kind] += _step(league.volumes[kind]) * surprise
    known = home.volume_known[kind] + away.volume_known[kind]
    total = 2 * VOLUME_VARIANCE[kind] - known + VOLUME_NOISE[kind]
    for team in (home, away):
        variance = VOLUME_VARIANCE[kind] - team.volume_known[kind]
        team.volume[kind] += variance / total * surprise
        team.volume_known[kind] += variance**2 / total - VOLUME_DRIFT[kind]


@subroutine
def _learn_habits(game: Any, home: Any, away: Any, league: Any, p: Any) -> None:
    """Scoring, tempo and style."""
    length = (1 + max(game.overtimes, 0) / 8) / (1 + OVERTIME_SHARE)
    _learn_volume(POINTS, max(game.home_score + game.away_score, 1) / length, home, away, league)
    if has_box(game):
        own, other = game.box[HOME], game.box[AWAY]
        tempo = (possessions(own) + possessions(other)) / 2 / length
        _learn_volume(POSSESSIONS, tempo, home, away, league)
        of_home, of_away = style(own, other, p), style(other, own, p)
        league.boxes += 1
        league.style += _step(league.boxes) * ((of_home + of_away) / 2 - league.style)
        home.style += of_home - league.style
        away.style += of_away - league.style
        home.boxes += 1
        away.boxes += 1


@subroutine
def _learn_outsider(team: Any, mean: float, variance: float, gain: float, surprise: float) -> None:
    team.own_mean = mean + gain * surprise
    team.own_variance = variance * (1 - gain)


@subroutine
def _note_game(game: Any, side: int, team: Any, league: Any) -> None:
    if is_regular(game, side, team):
        team.regular_in = league.season
    if game.conference[side]:
        team.conference = game.conference[side]
    if side == HOME and not game.neutral and game.city:
        if team.city_votes == 0:
            team.city = game.city
        team.city_votes = min(team.city_votes + (1 if game.city == team.city else -1), 10)
    team.games += 1
    team.played += 1
    team.last_day = game.day


@subroutine
def _weigh(game: Any, out: Any, seen: Any, p: Any) -> None:
    """Set an observation's surprise and noise, in points of strength.

    Against an outsider, hot shooting is no luck, so the score is taken as it stands.
    """
    if has_box(game) and seen.home and seen.away:
        surprise, seen.noise = deserved_margin(game, p) - out.expected, BOX_NOISE
    else:
        surprise = game.home_score - game.away_score - out.without_market
        seen.noise = SCORE_NOISE
    seen.surprise = p.surprise_cap * math.tanh(surprise / p.surprise_cap) / out.stretch


@kernel
def learn_results(
    games: Games, outlooks: Records, leagues: Records, teams: Records, parameters: Records
) -> Records:
    """Update all that is outside the joint belief, and give the OBSERVATIONs for it."""
    league, p = leagues[0], parameters[0]
    observations = np.zeros(len(games), OBSERVATION)
    for i in range(len(games)):
        game, out, seen = games[i], outlooks[i], observations[i]
        home, away = teams[game.home], teams[game.away]
        seen.home, seen.away, seen.site = home.slot, away.slot, 1 - game.neutral
        _weigh(game, out, seen, p)
        if home.slot and away.slot:
            _learn_habits(game, home, away, league, p)
            home.form = FORM_KEPT * home.form + seen.surprise
            away.form = FORM_KEPT * away.form - seen.surprise
            home.home_edge += p.home_step * seen.site * seen.surprise
            away.home_edge += p.home_step * seen.site * seen.surprise
        else:
            seen.noise += p.outsider_noise**2 + (out.variance[HOME] + out.variance[AWAY])

        for side in range(2):
            team, surprise = (away, -seen.surprise) if side else (home, seen.surprise)
            if not team.slot:
                variance = out.variance[side]
                _learn_outsider(team, out.mean[side], variance, variance / seen.noise, surprise)
                if not team.games and (home.slot or away.slot):
                    league.outsiders += 1
                    level = out.mean[side] if league.outsiders == 1 else league.outsider_level
                    shown = out.mean[side] + surprise
                    league.outsider_level = level + _step(league.outsiders + 5) * (shown - level)
            _note_game(game, side, team, league)
    return observations


@subroutine
def _drift(covariance: Covariance, variance: float) -> None:
    for slot in range(1, len(covariance)):
        covariance[slot, slot] += variance


@subroutine
def _centre(strength: Floats, teams: Records, league: Any) -> None:
    """Games show only differences. Keep zero at the regulars' mean, which priors assume."""
    centre = sum(strength[1:]) / max(len(strength) - 1, 1)
    for slot in range(1, len(strength)):
        strength[slot] -= centre
    for team in teams:
        team.own_mean -= centre
    league.outsider_level -= centre


@kernel
def learn_strengths(
    games: Games,
    outlooks: Records,
    observations: Records,
    leagues: Records,
    teams: Records,
    mean: Floats,
    covariance: Covariance,
    parameters: Records,
) -> None:
    """Move the joint belief to the end of the day."""
    league, p, day = leagues[0], parameters[0], games[0].day
    _drift(covariance[STRENGTH], drift_since(league, day, p.drift))
    observe(mean[STRENGTH], covariance[STRENGTH], observations)
    _centre(mean[STRENGTH], teams, league)
    if p.use_lines:
        market, kept = mean[MARKET], (1 - p.line_decay) ** (day - league.day)
        for slot in range(1, len(market)):
            market[slot] *= kept
        for i in range(len(games)):
            seen = observations[i]
            gap = games[i].market_margin - outlooks[i].without_market
            gap -= contrast(market, seen.home, seen.away, seen.site)
            # A far-off line counts for less and less: real files hold lines with the wrong sign.
            seen.surprise = gap / (1 + (gap / p.line_doubt) ** 2)
            seen.noise = LINE_NOISE if seen.home and seen.away and math.isfinite(gap) else 0.0
        _drift(covariance[MARKET], drift_since(league, day, p.line_drift))
        observe(market, covariance[MARKET], observations)
    league.day = day
