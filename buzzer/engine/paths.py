"""How a model's game probabilities depend on the path that a tournament takes.

A model describes its dependence with one of these values, and the one bracket simulator plays it.
Arrays are indexed by position in the field. Two teams can meet in only one game of a
single-elimination tree, so entry [a, b] of a matrix describes that game, at its site, from a's
side. The diagonal is never read.
"""

from dataclasses import dataclass

import numpy as np

from buzzer.engine.arrays import Floats, Ints
from buzzer.events.layout import Games


@dataclass(frozen=True)
class Pairings:
    """Every game that a field could play: each pair once, at the site where it would meet."""

    teams: Ints
    """The league's number for each team of the field."""
    games: Games
    """Matchups, as `Model.predict` takes them."""
    home: Ints
    """Each game's home team, as a position in the field."""
    away: Ints

    def matrix(self, for_home: Floats, for_away: Floats) -> Floats:
        """[a, b] from one value a game for each side, such as (margin, -margin)."""
        matrix = np.full((len(self.teams), len(self.teams)), 0.5)
        matrix[self.home, self.away], matrix[self.away, self.home] = for_home, for_away
        return matrix


@dataclass(frozen=True)
class FixedChances:
    """No dependence: a beats b with `chance[a, b]`, whatever came before."""

    chance: Floats


@dataclass(frozen=True)
class MovingRatings:
    """Elo-style ratings that move after each simulated game. Everything is in logits.

        gap     = gap[a, b] + moved[a] - moved[b], with `moved` starting from 0 in every run
        outcome = sharpness * gap + standard logistic noise; a wins if it is positive
        result  = sigmoid(outcome / softness), which is 1 or 0 when softness is 0
        moved[winner] += its step * (its result - sigmoid(its gap))

    `step[a, i]` is a's step in its i-th game from now; the last column serves all later games.
    """

    gap: Floats
    step: Floats
    sharpness: float = 1.0
    softness: float = 0.0


@dataclass(frozen=True)
class UncertainStrengths:
    """Rating errors drawn once a run from N(0, covariance), and then fixed. Units are points.

    a wins if margin[a, b] + error[a] - error[b] + noise[a, b] * standard normal is positive.
    """

    margin: Floats
    covariance: Floats
    noise: Floats


@dataclass(frozen=True)
class LearningStrengths:
    """Log5 strengths that learn from each simulated win.

    With `clip` to [floor, 1 - floor], and `learned` starting from 0 in every run:

        p_a = clip(strength[a, b] + learned[a])      p_b = clip(strength[b, a] + learned[b])
        P   = clip(Log5(p_a, p_b))
        P   = clip(P + style[a, b])
        P   = clip(P + location[a, b])
        P   = clip((1 - seed_weight) * P + seed_weight * seed_rate[a, b]), unless the rate is NaN
        learned[winner] += rate * (p_loser / (p_winner + p_loser) - 0.5)

    `strength[a, b]` is a's strength when it faces b, since weights may depend on the seed gap.
    """

    strength: Floats
    style: Floats
    location: Floats
    seed_rate: Floats
    seed_weight: float
    rate: float
    floor: float = 0.01


PathDependence = FixedChances | MovingRatings | UncertainStrengths | LearningStrengths
