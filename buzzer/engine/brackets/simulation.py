"""Monte Carlo odds, for any kind of path dependence."""

from collections.abc import Callable
from functools import cache
from statistics import NormalDist

import numpy as np

from buzzer.engine.arrays import Flags, Floats
from buzzer.engine.brackets import lanes
from buzzer.engine.brackets.lanes import Plan, Singles
from buzzer.engine.brackets.tree import OPEN, Integers, Tree
from buzzer.engine.cores import on_all_cores
from buzzer.engine.paths import (
    FixedChances,
    LearningStrengths,
    MovingRatings,
    PathDependence,
    UncertainStrengths,
)

# Stands in for 1 / 0, and turns any outcome that float32 can tell from a tie into a full result.
HARD_RESULT = 1e30
SHARES = 13
"""The first runs alone, and the rest divide evenly among 2, 3, 4 or 6 cores."""


def simulated_wins(
    tree: Tree, winners: Integers, path: PathDependence, runs: int, seed: int
) -> Floats:
    """[slot, team]: the share of runs in which the team wins the slot."""
    return _rates(lanes.count_wins, plan(tree, winners, path), runs, seed)


def simulated_results(
    tree: Tree, winners: Integers, path: PathDependence, runs: int, seed: int
) -> Floats:
    """[a, b]: the share of runs in which a meets b and beats it."""
    return _rates(lanes.count_results, plan(tree, winners, path), runs, seed)


def _rates(count: Callable[..., Integers], laid_out: Plan, runs: int, seed: int) -> Floats:
    """Each block of runs has its own random numbers, so the cores cannot change the result."""
    counts: list[Integers] = []

    def work(share: int) -> None:
        counts.append(count(laid_out, np.uint64(seed), runs, share, SHARES))

    on_all_cores(work, SHARES, lambda _: None)
    return np.asarray(sum(counts) / runs)


def plan(tree: Tree, winners: Integers, path: PathDependence) -> Plan:
    """Lay a tournament out for the kernels. Settled slots move no rating."""
    constants: list[float] = []
    quantiles = np.empty(0, np.float32)
    factor = np.empty((tree.teams, 0))
    match path:
        case FixedChances():
            kind, pairs = lanes.FIXED, [path.chance]
        case MovingRatings():
            step = _step_at_meeting(tree, winners, path.step)
            kind, pairs = lanes.MOVING, [path.gap, step, step.T]
            constants = [path.sharpness, 1 / path.softness if path.softness else HARD_RESULT]
            quantiles = _logistic_quantiles()
        case UncertainStrengths():
            kind, pairs = lanes.UNCERTAIN, [path.margin, path.noise]
            quantiles = _normal_quantiles()
            playing = _still_playing(tree, winners)
            normals = int(playing.sum())
            factor = np.zeros((tree.teams, normals + -normals % lanes.NORMALS_AT_ONCE))
            factor[playing, :normals] = _square_root(path.covariance[playing][:, playing])
        case LearningStrengths():
            kind = lanes.LEARNING
            pairs = [path.strength, path.strength.T, path.style, path.location, path.seed_rate]
            constants = [path.seed_weight, path.rate, path.floor]
    return Plan(
        kind,
        tree.sides,
        tree.span,
        winners,
        np.array(pairs, np.float32).reshape(len(pairs), -1),
        np.array(constants, np.float32),
        quantiles,
        np.ascontiguousarray(factor, np.float32),
    )


def _step_at_meeting(tree: Tree, winners: Integers, step: Floats) -> Floats:
    """[a, b]: a's step in its game against b, given the games it must play to get there."""
    to_play = tree.on_route() & (winners == OPEN)[:, None]
    earlier = np.minimum(to_play.cumsum(axis=0) - to_play, step.shape[1] - 1)
    team = np.arange(tree.teams)[:, None]
    at_meeting: Floats = step[team, earlier[tree.meeting, team]]
    return at_meeting


def _still_playing(tree: Tree, winners: Integers) -> Flags:
    """The teams that can reach an open slot. No one else's strength needs drawing."""
    route, is_open = tree.on_route(), (winners == OPEN)[:, None]
    lost = route & ~is_open & (winners[:, None] != np.arange(tree.teams))
    return np.asarray((route & is_open & (lost.cumsum(axis=0) == 0)).any(axis=0))


def _square_root(covariance: Floats) -> Floats:
    """A triangular factor, which halves the work. The jitter admits strengths known exactly."""
    jitter = 1e-9 * (1 + covariance.diagonal().max(initial=0))
    return np.linalg.cholesky(covariance + jitter * np.eye(len(covariance))).astype(np.float64)


def _levels() -> Floats:
    points = 1 << lanes.QUANTILE_BITS
    return (np.arange(points, dtype=np.float64) + 0.5) / points


@cache
def _logistic_quantiles() -> Singles:
    return np.log(_levels() / (1 - _levels())).astype(np.float32)


@cache
def _normal_quantiles() -> Singles:
    return np.array(list(map(NormalDist().inv_cdf, _levels().tolist())), np.float32)
