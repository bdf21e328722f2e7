"""Small random tournaments, and their outcomes listed one by one."""

import itertools

import numpy as np

from buzzer.engine.brackets.tree import OPEN, Tree


def random_tree(rng, teams):
    sides = []

    def grow(first, end):
        if end - first == 1:
            return first
        middle = int(rng.integers(first + 1, end))
        sides.append((grow(first, middle), grow(middle, end)))
        return teams + len(sides) - 1

    grow(0, teams)
    return Tree.of(sides)


def full_tree(teams):
    return Tree.of([(2 * slot, 2 * slot + 1) for slot in range(teams - 1)])


def random_chances(rng, teams):
    upper = np.triu(rng.uniform(0.05, 0.95, (teams, teams)), 1)
    return upper + np.tril(1 - upper.T, -1) + np.eye(teams) / 2


def outcomes(tree):
    """Every way the tournament can go, as a list of (winner, loser) by slot."""
    for choices in itertools.product((0, 1), repeat=tree.slots):
        nodes, games = list(range(tree.teams)), []
        for sides, choice in zip(tree.sides, choices, strict=True):
            games.append((nodes[sides[choice]], nodes[sides[1 - choice]]))
            nodes.append(games[-1][0])
        yield games


def weighted_outcomes(tree, chance, winners=None):
    """Each outcome that agrees with the settled slots, and its probability."""
    winners = tree.unplayed() if winners is None else winners
    for games in outcomes(tree):
        yield (
            games,
            np.prod(
                [
                    chance[won, lost] if settled == OPEN else float(settled == won)
                    for (won, lost), settled in zip(games, winners, strict=True)
                ]
            ),
        )


def wins_of(tree, weighted):
    wins = np.zeros((tree.slots, tree.teams))
    for games, weight in weighted:
        for slot, (won, _) in enumerate(games):
            wins[slot, won] += weight
    return wins


def sent_through(tree, team, games):
    """Winners in which only the team's first few games are settled."""
    winners = tree.unplayed()
    winners[tree.route(team)[:games]] = team
    return winners
