"""What a box score says beyond the final margin."""

import math
from typing import Any

from buzzer.events.compiled import kernel, subroutine
from buzzer.events.layout import AWAY, DREB, FG3A, FG3M, FGA, FGM, FTA, FTM, HOME, OREB, TOV

THREE_RATE, TWO_RATE, FREE_THROW_RATE = 0.34, 0.49, 0.70
"""Luck is points above these rates. The weights on attempts absorb a league's own rates."""


@subroutine
def _three_luck(box: Any) -> float:
    return float(3 * (box[FG3M] - THREE_RATE * box[FG3A]))


@subroutine
def _free_throw_luck(box: Any) -> float:
    return float(box[FTM] - FREE_THROW_RATE * box[FTA])


@subroutine
def _credit(box: Any, p: Any) -> float:
    """Points to add to one side's score to show how well it played."""
    two_luck = 2 * (box[FGM] - box[FG3M] - TWO_RATE * (box[FGA] - box[FG3A]))
    luck = p.three_luck * _three_luck(box) + p.two_luck * two_luck
    luck += p.free_throw_luck * _free_throw_luck(box)
    return float(p.three_attempts * box[FG3A] + p.free_throw_attempts * box[FTA] - luck)


@kernel
def deserved_margin(game: Any, p: Any) -> float:
    """The home margin with overtime and garbage time discounted, and shooting luck removed."""
    margin = float(game.home_score - game.away_score)
    margin *= p.overtime if game.overtimes > 0 else 1.0
    margin /= math.sqrt(1 + 2 * p.blowout * abs(margin))
    return float(p.evidence * (margin + (_credit(game.box[HOME], p) - _credit(game.box[AWAY], p))))


@subroutine
def style(own: Any, other: Any, p: Any) -> float:
    """Points by which a team whose boxes usually look like this beats its strength.

    Shooting that lasts is skill, which `deserved_margin` took for luck, and some ways of winning
    last better than others.
    """
    return float(
        p.style_three_luck * _three_luck(own)
        + p.style_three_attempts * own[FG3A]
        + p.style_free_throws * own[FTA]
        + p.style_rebounds * own[OREB]
        + p.style_rebounds_allowed * other[DREB]
        + p.style_turnovers_forced * other[TOV]
        + p.style_free_throw_luck * _free_throw_luck(other)
    )


@subroutine
def possessions(box: Any) -> float:
    return float(box[FGA] - box[OREB] + box[TOV] + 0.475 * box[FTA])
