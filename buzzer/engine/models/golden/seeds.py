"""The national tournament: who is seeded, its results, and how often each seed beats another."""

import numpy as np

from buzzer.engine.arrays import Floats, Ints
from buzzer.engine.models.golden.lookups import indexed, team_number
from buzzer.events.brackets import MAX_FIELD, NATIONAL, BracketSet
from buzzer.events.days import day_of
from buzzer.events.history import History
from buzzer.events.layout import NCAA_TOURNAMENT, Games
from buzzer.events.teams import Grouping

SEASON, DAY, WINNER, LOSER, WINNER_SEED, LOSER_SEED = range(6)
"""Columns of a tournament game. A seed that is not known is 0."""

PUBLISHED_RATES = {
    (1, 16): 0.993, (2, 15): 0.938, (3, 14): 0.853, (4, 13): 0.793,
    (5, 12): 0.649, (6, 11): 0.628, (7, 10): 0.607, (8, 9): 0.520,
    (1, 8): 0.797, (1, 9): 0.838, (2, 7): 0.667, (2, 10): 0.618,
    (3, 6): 0.571, (3, 11): 0.577, (4, 5): 0.545, (4, 12): 0.591,
    (1, 4): 0.628, (1, 5): 0.714, (2, 3): 0.535, (1, 12): 0.750,
    (2, 6): 0.600, (2, 11): 0.647, (1, 2): 0.538, (1, 3): 0.583,
}  # fmt: skip
"""How often the better seed won in the men's tournament, through PUBLISHED_THROUGH."""
PUBLISHED_THROUGH = 2025
COUNTED_GAMES = 4
"""The fewest games that give a pair of seeds a counted rate: one tournament's opening round."""


@indexed(BracketSet)
def _fields(facts: list[BracketSet], teams: Grouping) -> dict[int, tuple[int, Floats]]:
    """By season, the day from which the field is known, and each team's seed."""
    fields = {}
    for fact in facts:
        if fact.tournament() == (fact.season, NATIONAL):
            seeds = np.full(len(teams.names), np.nan)
            for entrant in fact.entrants:
                seeds[team_number(teams, entrant.team, entrant.team_id)] = entrant.seed
            fields[fact.season] = day_of(fact.known_on()), seeds
    return fields


def seeds_on(history: History, season: int, day: int) -> Floats:
    field = _fields(history).get(season)
    return field[1] if field and field[0] <= day else np.full(len(history.teams), np.nan)


def tournament_games(games: Games, season: int, history: History) -> Ints:
    """Those of one day's games that say they are the tournament's, or are between its teams."""
    seeds = seeds_on(history, season, int(games["day"][0]))
    seeded = ~np.isnan(seeds[games["home"]] + seeds[games["away"]])
    games = games.take(np.flatnonzero(seeded | (games["stage"] == NCAA_TOURNAMENT)))
    rows = np.full((len(games), 6), season, np.int32)
    if len(games):
        sides = np.array([games["home"], games["away"]])
        sides = np.where(games["home_score"] > games["away_score"], sides, sides[::-1]).T
        rows[:, DAY], rows[:, [WINNER, LOSER]] = games["day"], sides
        rows[:, [WINNER_SEED, LOSER_SEED]] = np.nan_to_num(seeds[sides])
    return rows


class SeedRates:
    """How often one seed beats another, as known before a season's tournament."""

    def __init__(self, choice: str, tournaments: Ints, season: int) -> None:
        seeds = tournaments[tournaments[:, SEASON] < season][:, [WINNER_SEED, LOSER_SEED]]
        seeds = seeds[seeds.all(axis=1)]
        if choice == "auto":
            choice = "counted" if len(seeds) and season <= PUBLISHED_THROUGH else "published"
        self.counted = choice == "counted"
        self.wins = np.zeros((MAX_FIELD + 1, MAX_FIELD + 1), np.int32)
        np.add.at(self.wins, tuple(seeds.T), 1)

    def of(self, seeds: Floats, others: Floats) -> Floats:
        """NaN for equal seeds, and for a pair that has no rate."""
        one, other = (np.nan_to_num(side).astype(np.intp) for side in (seeds, others))
        if self.counted:
            wins, games = self.wins[one, other], self.wins[one, other] + self.wins[other, one]
            listed = (games >= COUNTED_GAMES) & (one != other)
            return np.where(listed, wins / np.maximum(games, 1), np.nan)
        rates = np.full(self.wins.shape, np.nan)
        for (better, worse), rate in PUBLISHED_RATES.items():
            rates[better, worse], rates[worse, better] = rate, 1 - rate
        return rates[one, other]
