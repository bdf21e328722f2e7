"""Pool entries: how they score, and the ones that need no simulation.

An entry is an array like a tournament's winners: the team picked for each slot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.brackets.results import SeedBonus
from buzzer.engine.brackets.tree import OPEN, Integers, Tree


@dataclass(frozen=True)
class Scoring:
    points: Integers
    """[a, b]: what a pick of a is worth in the game where it beats b."""
    line: Integers
    """[team]: the pick that its wins count for. See `lines`."""


def points_by_result(
    tree: Tree, seeds: Integers, round_points: Sequence[int], bonus: SeedBonus
) -> Integers:
    """[a, b]: the round's points, with a's seed added or as a factor, or plus the seeds' gap in
    an upset. A round without points gives no bonus either."""
    base = np.array(round_points)[tree.round[tree.meeting]]
    winner = seeds[:, None]
    points = {
        "none": base,
        "add": base + winner,
        "multiply": base * winner,
        "upset": base + np.maximum(winner - seeds, 0),
    }[bonus]
    return np.where(base > 0, points, 0)


def lines(tree: Tree, stand_ins: Integers) -> Integers:
    """[team]: the team that stands for it in entries.

    Pools that do not score the opening round take a pick of either of its teams as a pick of
    whichever wins. `stand_ins` names one team in each such slot, and is OPEN elsewhere.
    """
    line = np.arange(tree.teams)
    for slot in np.flatnonzero(stand_ins != OPEN):
        line[tree.span[slot, 0] : tree.span[slot, 2]] = stand_ins[slot]
    return line


def expected_gains(tree: Tree, results: Floats, scoring: Scoring) -> Floats:
    """[slot, team]: the expected points of that pick. `results[a, b]` is P(a meets and beats b)."""
    gains = np.zeros((tree.slots, tree.teams))
    np.add.at(gains, (tree.meeting, scoring.line[:, None]), results * scoring.points)
    return gains


def entry_gain(gains: Floats, entry: Integers) -> float:
    return float(gains[np.arange(len(entry)), entry].sum())


def richest_entry(tree: Tree, gains: Floats, locked: Integers) -> Integers:
    """The entry with the greatest total gain that keeps the locked picks.

    Gains add up pick by pick, so the best entry below a slot that sends team t through it is t's
    best entry on its own side, plus the best entry of any kind on the other side.
    """
    best = np.zeros(tree.teams)
    side_best = np.empty((tree.slots, 2), np.int64)
    for slot, (first, middle, end) in enumerate(tree.span):
        side_best[slot] = first + best[first:middle].argmax(), middle + best[middle:end].argmax()
        top, bottom = best[side_best[slot]]
        best[first:middle] += bottom
        best[middle:end] += top
        best[first:end] += gains[slot, first:end]
        if locked[slot] != OPEN:
            best[first:end][np.arange(first, end) != locked[slot]] = -np.inf
    picks = np.empty(2 * tree.teams - 1, np.int64)
    picks[-1] = best.argmax()
    for slot in reversed(range(tree.slots)):
        pick = picks[tree.teams + slot]
        picks[tree.sides[slot]] = side_best[slot]
        picks[tree.sides[slot, int(pick >= tree.span[slot, 1])]] = pick
    return picks[tree.teams :]


def favourites_entry(tree: Tree, chance: Floats, locked: Integers) -> Integers:
    """The entry that takes the likelier team in every game that is not locked."""
    picks = list(range(tree.teams))
    for (top, bottom), lock in zip(tree.sides, locked, strict=True):
        a, b = picks[top], picks[bottom]
        picks.append(lock if lock != OPEN else a if chance[a, b] >= 0.5 else b)
    return np.array(picks[tree.teams :])


def most_points(tree: Tree, possible: Floats, scoring: Scoring, entry: Integers) -> int:
    """The entry's score if the rest of the tournament goes as well as it can.

    `possible[a, b]` is positive where a can still meet and beat b. With an upset bonus the best
    case depends on opponents too, so this searches all outcomes, as `richest_entry` does entries.
    """
    picked = entry[tree.meeting] == scoring.line[:, None]
    earned = np.where(possible > 0, picked * scoring.points, -np.inf)
    best = np.zeros(tree.teams)
    for first, middle, end in tree.span:
        top, bottom = best[first:middle].copy(), best[middle:end].copy()
        best[first:middle] += (earned[first:middle, middle:end] + bottom).max(axis=1)
        best[middle:end] += (earned[middle:end, first:middle] + top).max(axis=1)
    return int(best.max())
