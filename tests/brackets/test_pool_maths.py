"""Entries and pools, against a list of every entry and every outcome."""

import numpy as np
import pytest

from buzzer.engine.brackets import entries
from buzzer.engine.brackets.exact import exact_results, exact_wins
from buzzer.engine.brackets.pool import Pool, win_chance
from buzzer.engine.brackets.public import fitted_public
from buzzer.engine.paths import FixedChances
from tests.brackets.trees import (
    full_tree,
    outcomes,
    random_chances,
    random_tree,
    sent_through,
    weighted_outcomes,
)

BONUSES = {
    "none": lambda points, won, lost: points,
    "add": lambda points, won, lost: points + won,
    "multiply": lambda points, won, lost: points * won,
    "upset": lambda points, won, lost: points + max(won - lost, 0),
}


class Small:
    """A six-team pool, with the score of every entry under every outcome."""

    def __init__(self, seed, bonus):
        rng = np.random.default_rng(seed)
        self.tree = tree = random_tree(rng, 6)
        self.chance, self.public = random_chances(rng, 6), random_chances(rng, 6)
        seeds, points = rng.permutation(6) + 1, [2**index for index in range(tree.rounds)]
        table = entries.points_by_result(tree, seeds, points, bonus)
        self.scoring = entries.Scoring(table, np.arange(6))
        self.entries = [[won for won, _ in games] for games in outcomes(tree)]
        self.likelihood = np.array([weight for _, weight in weighted_outcomes(tree, self.chance)])
        self.popularity = np.array([weight for _, weight in weighted_outcomes(tree, self.public)])

        def score(entry, games):
            return sum(
                BONUSES[bonus](points[tree.round[slot]], seeds[won], seeds[lost])
                for slot, (won, lost) in enumerate(games)
                if entry[slot] == won
            )

        self.scores = np.array(
            [[score(e, games) for games in outcomes(tree)] for e in self.entries]
        )
        results = exact_results(tree, tree.unplayed(), self.chance)
        self.gains = entries.expected_gains(tree, results, self.scoring)

    def shares(self, size):
        """Each entry's exact share of first place among `size` entries."""
        below = np.einsum("r,ero->eo", self.popularity, self.scores[None] < self.scores[:, None])
        level = np.einsum("r,ero->eo", self.popularity, self.scores[None] == self.scores[:, None])
        return ((below + level) ** size - below**size) / (size * level) @ self.likelihood

    def pool(self, size):
        nothing, path = self.tree.unplayed(), FixedChances(self.chance)
        return Pool(self.tree, nothing, path, self.scoring, size, self.public, nothing)

    def keeping(self, locked):
        return np.array([((locked < 0) | (locked == entry)).all() for entry in self.entries])


@pytest.mark.parametrize("bonus", BONUSES)
@pytest.mark.parametrize("locks", [0, 2])
def test_the_richest_entry_has_the_most_expected_points_of_all(bonus, locks):
    small = Small(3, bonus)
    locked = sent_through(small.tree, 2, locks)
    expected = small.scores @ small.likelihood

    entry = entries.richest_entry(small.tree, small.gains, locked)

    assert small.keeping(locked)[small.entries.index(entry.tolist())]
    assert entries.entry_gain(small.gains, entry) == pytest.approx(
        expected[small.keeping(locked)].max()
    )


@pytest.mark.parametrize("bonus", BONUSES)
def test_the_most_an_entry_can_score_is_its_best_remaining_outcome(bonus):
    small = Small(4, bonus)
    winners = sent_through(small.tree, 1, 1)
    possible = exact_results(small.tree, winners, np.full((6, 6), 0.5))
    for entry, scores in zip(small.entries, small.scores, strict=True):
        most = entries.most_points(small.tree, possible, small.scoring, np.array(entry))
        assert most == scores[small.keeping(winners)].max()


@pytest.mark.parametrize("size", [2, 10, 300])
def test_simulated_win_chances_agree_with_brute_force(size):
    small = Small(1, "upset")
    pools = small.pool(size).simulate(100_000, 0)
    for entry, share in zip(small.entries, small.shares(size), strict=True):
        chance, error = win_chance(pools, np.array(entry))
        assert abs(chance - share) < 5 * error + 1e-5


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("locks", [0, 1])
def test_the_search_finds_the_entry_most_likely_to_win(seed, locks):
    small = Small(seed, "none")
    pool, locked = small.pool(20), sent_through(small.tree, 4, locks)
    richest = entries.richest_entry(small.tree, small.gains, locked)

    entry = pool.best_entry(pool.simulate(100_000, seed), small.gains, locked, [richest])

    found, shares = small.entries.index(entry.tolist()), small.shares(20)
    assert small.keeping(locked)[found]
    assert shares[found] > 0.98 * shares[small.keeping(locked)].max()


def test_the_public_picks_at_the_rates_given():
    rng, tree = np.random.default_rng(2), full_tree(16)
    rates = exact_wins(tree, tree.unplayed(), random_chances(rng, 16))
    public = fitted_public(tree, tree.unplayed(), np.full((16, 16), 0.5), rates)
    assert exact_wins(tree, tree.unplayed(), public) == pytest.approx(rates, abs=1e-3)


def test_teams_without_a_pick_rate_share_what_is_left():
    tree, rates = full_tree(4), np.full((3, 4), np.nan)
    rates[2, 0] = 0.4
    public = fitted_public(tree, tree.unplayed(), np.full((4, 4), 0.5), rates)
    assert exact_wins(tree, tree.unplayed(), public)[2] == pytest.approx(
        [0.4, 0.2, 0.2, 0.2], abs=1e-3
    )
