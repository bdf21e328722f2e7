"""Exact odds, for game probabilities that do not depend on the path."""

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.brackets.tree import OPEN, Integers, Tree


def exact_wins(tree: Tree, winners: Integers, chance: Floats) -> Floats:
    """[slot, team]: the chance that the team wins the slot.

    The two sides of a slot are independent, so
    P(a wins) = P(a arrives) * sum over b of P(b arrives) * chance[a, b].
    A settled slot goes to its winner whoever the opponent is.

    This is plain numpy, so that reading exact odds does not wait for the compiler to load.
    """
    wins = np.zeros((tree.slots, tree.teams))
    alive = np.ones(tree.teams)
    for slot, ((first, middle, end), winner) in enumerate(
        zip(tree.span.tolist(), winners.tolist(), strict=True)
    ):
        if winner == OPEN:
            top, bottom = alive[first:middle], alive[middle:end]
            wins[slot, first:middle] = top * (chance[first:middle, middle:end] @ bottom)
            wins[slot, middle:end] = bottom * (chance[middle:end, first:middle] @ top)
        else:
            wins[slot, winner] = 1.0
        alive[first:end] = wins[slot, first:end]
    return wins


def exact_results(tree: Tree, winners: Integers, chance: Floats) -> Floats:
    """[a, b]: the chance that a meets b and beats it."""
    team = np.arange(tree.teams)[:, None]
    reach = tree.reach(exact_wins(tree, winners, chance))
    arrives = reach[team, tree.round[tree.meeting]]
    settled = winners[tree.meeting]
    results: Floats = arrives * arrives.T * np.where(settled == OPEN, chance, settled == team)
    np.fill_diagonal(results, 0.0)
    return results


def title_odds_after(tree: Tree, winners: Integers, chance: Floats, slot: int, team: int) -> Floats:
    """Every team's title odds if `team` wins `slot`, which it has already reached."""
    supposed = winners.copy()
    supposed[slot] = team
    title: Floats = exact_wins(tree, supposed, chance)[-1]
    return title
