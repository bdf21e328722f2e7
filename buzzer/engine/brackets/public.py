"""How the other people in a pool fill in their entries."""

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.brackets.tree import OPEN, Integers, Tree

LOGITS_PER_SEED = 0.17
"""An assumption about the public: it takes a 5 over a 12 about three times in four."""

FITTING_STEPS = 200
SMALLEST = 1e-9


def assumed_public(chance: Floats, seeds: Integers) -> Floats:
    """[a, b]: how often an entry takes a over b, halfway in logits between model and seeds."""
    model = np.log(np.maximum(chance, SMALLEST) / np.maximum(chance.T, SMALLEST))
    by_seed = LOGITS_PER_SEED * (seeds - seeds[:, None])
    public: Floats = 1 / (1 + np.exp(-(model + by_seed) / 2))
    return public


def fitted_public(tree: Tree, settled: Integers, assumed: Floats, rates: Floats) -> Floats:
    """Tilt `assumed` until entries pick each team to win each slot at `rates[slot, team]`.

    Each team gets a weight in each slot that multiplies its odds there, found by iterative
    scaling. Teams whose rate is NaN share what the others leave, as they did before.
    """
    public = assumed.copy()
    alive = np.ones(tree.teams)
    for slot, (first, middle, end) in enumerate(tree.span):
        field = slice(first, end)
        if settled[slot] != OPEN:
            alive[field] = np.arange(first, end) == settled[slot]
            continue
        in_top = np.arange(first, end) < middle
        meets = np.outer(alive[field], alive[field]) * (in_top[:, None] != in_top)
        chance = public[field, field]
        target = _completed(rates[slot, field], (meets * chance).sum(axis=1), alive[field])
        odds = np.maximum(chance, SMALLEST)
        for _ in range(FITTING_STEPS):
            chance = odds / (odds + odds.T)
            wins = (meets * chance).sum(axis=1)
            if np.abs(wins - target).max() < 1e-5:
                break
            tilt = np.clip((target + SMALLEST) / (wins + SMALLEST), 0.1, 10)
            odds = np.maximum(chance * tilt[:, None], SMALLEST)
        public[field, field] = np.where(meets > 0, chance, public[field, field])
        alive[field] = (meets * chance).sum(axis=1)
    return public


def _completed(rates: Floats, assumed: Floats, arrives: Floats) -> Floats:
    """Rates that sum to 1, where published ones are rounded or leave teams out."""
    missing = np.isnan(rates)
    given = np.where(missing, 0, np.minimum(rates, arrives))
    rest = assumed * missing
    target = given + rest * max(1 - given.sum(), 0) / max(rest.sum(), SMALLEST)
    completed: Floats = target / target.sum() if target.sum() > 0 else assumed
    return completed
