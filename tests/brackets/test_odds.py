"""Exact and simulated odds, against sums over every outcome."""

import math
import tracemalloc
from statistics import NormalDist

import numpy as np
import pytest

from buzzer.engine.brackets.exact import exact_results, exact_wins
from buzzer.engine.brackets.simulation import simulated_wins
from buzzer.engine.paths import FixedChances, LearningStrengths, MovingRatings, UncertainStrengths
from tests.brackets.trees import (
    full_tree,
    outcomes,
    random_chances,
    random_tree,
    sent_through,
    weighted_outcomes,
    wins_of,
)

RUNS = 400_000


def assert_within_error(simulated, expected, runs=RUNS):
    error = np.sqrt(np.clip(expected * (1 - expected), 0, 1) / runs)
    assert (np.abs(simulated - expected) <= 4.5 * error + 1e-5).all()


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def skew(rng, teams, size):
    upper = np.triu(rng.uniform(-size, size, (teams, teams)), 1)
    return upper - upper.T


@pytest.mark.parametrize("seed", range(12))
def test_exact_odds_equal_brute_force(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, int(rng.integers(2, 10)))
    chance = random_chances(rng, tree.teams)
    winners = sent_through(tree, int(rng.integers(tree.teams)), seed % 3)
    weighted = list(weighted_outcomes(tree, chance, winners))
    results = np.zeros_like(chance)
    for games, weight in weighted:
        for game in games:
            results[game] += weight

    assert exact_wins(tree, winners, chance) == pytest.approx(wins_of(tree, weighted), abs=1e-12)
    assert exact_results(tree, winners, chance) == pytest.approx(results, abs=1e-12)


@pytest.mark.parametrize("teams", [2, 7, 64, 65, 68, 76, 256])
def test_simulation_agrees_with_exact_odds_and_rounds_sum_to_their_places(teams):
    rng = np.random.default_rng(teams)
    tree, chance = random_tree(rng, teams), random_chances(rng, teams)
    winners = sent_through(tree, 0, 1)
    exact = exact_wins(tree, winners, chance)
    simulated = simulated_wins(tree, winners, FixedChances(chance), 100_001, 1)
    places = [teams - (tree.round < index).sum() for index in range(tree.rounds + 1)]

    error = np.sqrt(np.clip(exact * (1 - exact), 0, 1) / 100_001)
    assert (np.abs(simulated - exact) <= 5 * error + 3e-5).all()
    assert tree.reach(exact).sum(axis=0) == pytest.approx(places)
    assert tree.reach(simulated).sum(axis=0) == pytest.approx(places)


def test_the_stated_standard_error_is_the_real_spread_between_seeds():
    tree, even = full_tree(4), FixedChances(np.full((4, 4), 0.5))
    titles = [simulated_wins(tree, tree.unplayed(), even, 5000, seed)[-1, 0] for seed in range(400)]
    assert np.std(titles) == pytest.approx(math.sqrt(0.25 * 0.75 / 5000), rel=0.12)


def test_a_seed_fixes_the_result():
    tree, path = full_tree(8), FixedChances(random_chances(np.random.default_rng(0), 8))
    first, again, other = (simulated_wins(tree, tree.unplayed(), path, 5000, s) for s in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_the_number_of_cores_changes_no_odds(monkeypatch):
    tree, path = full_tree(16), FixedChances(np.full((16, 16), 0.5))
    shared = simulated_wins(tree, tree.unplayed(), path, 50_001, 7)
    monkeypatch.setattr("buzzer.engine.cores.MOST_THREADS", 1)
    assert (simulated_wins(tree, tree.unplayed(), path, 50_001, 7) == shared).all()
    assert shared.sum(axis=1) == pytest.approx(1)


def test_memory_does_not_grow_with_runs(monkeypatch):
    monkeypatch.setattr("buzzer.engine.cores.MOST_THREADS", 1)
    tree, path = full_tree(64), FixedChances(np.full((64, 64), 0.5))
    peaks = []
    for runs in (2000, 2000, 1_000_000):
        tracemalloc.start()
        simulated_wins(tree, tree.unplayed(), path, runs, 0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.1 * peaks[1]


@pytest.mark.parametrize("seed", range(3))
def test_moving_ratings_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, 7)
    gap, step = skew(rng, 7, 1.5), rng.uniform(0.5, 3, (7, 2))

    def weight(games):
        moved, played, total = np.zeros(7), np.zeros(7, int), 1.0
        for won, lost in games:
            lead = gap[won, lost] + moved[won] - moved[lost]
            total *= sigmoid(1.2 * lead)
            moved[won] += step[won, min(played[won], 1)] * (1 - sigmoid(lead))
            played[won] += 1
        return total

    expected = wins_of(tree, [(games, weight(games)) for games in outcomes(tree)])
    path = MovingRatings(gap, step, sharpness=1.2)
    assert_within_error(simulated_wins(tree, tree.unplayed(), path, RUNS, seed), expected)
    assert np.abs(expected - exact_wins(tree, tree.unplayed(), sigmoid(1.2 * gap))).max() > 0.02


def test_a_soft_result_moves_a_rating_by_the_size_of_the_win():
    tree = random_tree(np.random.default_rng(1), 3)
    bye = int(next(node for node in tree.sides[1] if node < 3))
    path = MovingRatings(np.zeros((3, 3)), np.full((3, 1), 4.0), softness=2.0)
    # The size of an even game's win is the upper half of the logistic distribution.
    level = 0.5 + (np.arange(100_000) + 0.5) / 200_000
    moved = 4 * (sigmoid(np.log(level / (1 - level)) / 2) - 0.5)

    title = simulated_wins(tree, tree.unplayed(), path, RUNS, 0)[-1, bye]
    assert_within_error(title, sigmoid(-moved).mean())


@pytest.mark.parametrize("settled", [0, 1, 2])
def test_uncertain_strengths_agree_with_an_average_of_exact_odds(settled):
    rng = np.random.default_rng(5)
    tree, margin = full_tree(4), skew(rng, 4, 8)
    noise = 9 + np.abs(skew(rng, 4, 3))
    winners = sent_through(tree, 1, settled)
    direction = np.array([12.0, -4.0, 6.0, 0.0])
    normal = np.vectorize(NormalDist().cdf)
    points, weights = np.polynomial.hermite_e.hermegauss(40)
    gaps = direction[:, None] - direction
    expected = sum(
        weight / weights.sum() * exact_wins(tree, winners, normal((margin + z * gaps) / noise))
        for z, weight in zip(points, weights, strict=True)
    )

    path = UncertainStrengths(margin, np.outer(direction, direction), noise)
    assert_within_error(simulated_wins(tree, winners, path, RUNS, 0), expected)


def test_independent_uncertainty_widens_a_single_game():
    tree, margin = full_tree(2), np.array([[0.0, 10.0], [-10.0, 0.0]])
    path = UncertainStrengths(margin, np.array([[50.0, 10.0], [10.0, 30.0]]), np.full((2, 2), 8.0))
    expected = NormalDist().cdf(10 / math.sqrt(64 + 50 + 30 - 2 * 10))
    assert_within_error(simulated_wins(tree, tree.unplayed(), path, RUNS, 0)[0, 0], expected)


@pytest.mark.parametrize("seed", range(3))
def test_learning_strengths_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, 7)
    strength = rng.uniform(0.02, 0.98, (7, 1)) + rng.uniform(-0.02, 0.02, (7, 7))
    style, location, rate = skew(rng, 7, 0.05), skew(rng, 7, 0.1), random_chances(rng, 7)
    rate[np.abs(skew(rng, 7, 1)) < 0.5] = np.nan

    def clip(p):
        return min(max(p, 0.01), 0.99)

    def weight(games):
        learned, total = np.zeros(7), 1.0
        for won, lost in games:
            a = clip(strength[won, lost] + learned[won])
            b = clip(strength[lost, won] + learned[lost])
            p = clip(a * (1 - b) / (a * (1 - b) + b * (1 - a)))
            p = clip(clip(p + style[won, lost]) + location[won, lost])
            total *= p if np.isnan(rate[won, lost]) else clip(0.75 * p + 0.25 * rate[won, lost])
            learned[won] += 0.6 * (b / (a + b) - 0.5)
        return total

    expected = wins_of(tree, [(games, weight(games)) for games in outcomes(tree)])
    path = LearningStrengths(strength, style, location, rate, seed_weight=0.25, rate=0.6)
    assert_within_error(simulated_wins(tree, tree.unplayed(), path, RUNS, seed), expected)
