"""The ten factors, their z-scores, and the rating that they add up to."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from buzzer.engine.arrays import Flags, Floats, Ints
from buzzer.engine.models.golden import tally as kept
from buzzer.engine.models.golden.coaching import coaching_scores
from buzzer.engine.models.golden.efficiency import adjusted, sum_of_opponents
from buzzer.engine.models.golden.parameters import FACTORS, INTANGIBLES, GoldenParameters
from buzzer.engine.models.golden.seeds import seeds_on
from buzzer.engine.models.golden.tally import ALLOWED, OWN, TRIP_SHARE, Tally
from buzzer.events.compiled import kernel
from buzzer.events.history import History
from buzzer.events.layout import DREB, FG3A, FG3M, FGA, FGM, FTA, OREB, TOV, Games

GUEST_MARGIN = -35.0
"""Per 100 possessions: where a team from below the top division starts."""
CONSISTENCY_GAMES = 3
CLOSE_SEED_RANGE = 8

EFG, TURNOVERS, REBOUNDS, FREE_THROWS, THREES = range(5)
"""The four factors, and the share of shots taken from three."""


class Sides(NamedTuple):
    """What the teams of some games bring to them. The last two axes are side and game."""

    z: Floats
    """By factor."""
    rates: Floats
    """Their own, from EFG to THREES."""
    tempo: Floats
    seeds: Floats
    campus: Ints
    points_per_logit: Floats
    """By game alone."""

    @classmethod
    def joined(cls, days: Iterable["Sides"]) -> "Sides":
        return cls._make(np.concatenate(field, axis=-1) for field in zip(*days, strict=True))


@kernel
def _rates(boxes: Floats) -> Floats:
    """By EFG ... THREES, then OWN and ALLOWED, then team. NaN without a box score."""
    rates = np.full((5, 2, len(boxes)), np.nan)
    for team in range(len(boxes)):
        for end in range(2 if boxes[team, OWN, FGA] else 0):
            box = boxes[team, end]
            fga, fta, oreb, tov = box[FGA], box[FTA], box[OREB], box[TOV]
            rates[EFG, end, team] = (box[FGM] + 0.5 * box[FG3M]) / fga
            rates[TURNOVERS, end, team] = tov / (fga + TRIP_SHARE * fta + tov)
            rates[REBOUNDS, end, team] = oreb / (oreb + boxes[team, 1 - end, DREB])
            rates[FREE_THROWS, end, team] = fta / fga
            rates[THREES, end, team] = box[FG3A] / fga
    return rates


@kernel
def _values(
    efficiency: Floats, rates: Floats, opponents: Floats, results: Floats, coaching: Floats
) -> Floats:
    values = np.empty((len(FACTORS), len(efficiency)))
    for team in range(len(efficiency)):
        own, allowed, sums = rates[:, OWN, team], rates[:, ALLOWED, team], results[team]
        games = sums[kept.GAMES]
        spread = np.sqrt(games * sums[kept.SQUARED_MARGINS] - sums[kept.MARGINS] ** 2)
        in_order_of_factors = (
            efficiency[team],
            own[EFG],
            -allowed[EFG],
            allowed[TURNOVERS] - own[TURNOVERS],
            own[REBOUNDS] - allowed[REBOUNDS],
            own[FREE_THROWS] - allowed[FREE_THROWS],
            opponents[team] / games,
            sums[kept.FORM_SUM] / sums[kept.FORM_WEIGHT],
            coaching[team],
            -spread / games if games >= CONSISTENCY_GAMES else np.nan,
        )
        for factor, value in enumerate(in_order_of_factors):
            values[factor, team] = value
    return values


@kernel
def z_scores(values: Floats, population: Ints, teams: Ints) -> Floats:
    """Of `teams`, in each row against the population's known values. Without any, z is 0."""
    z = np.zeros((len(values), len(teams)))
    for factor in range(len(values)):
        row, count, total, squares = values[factor], 0, 0.0, 0.0
        for team in population:
            if not np.isnan(row[team]):
                count, total = count + 1, total + row[team]
        mean = total / count
        for team in population:
            if not np.isnan(row[team]):
                squares += (row[team] - mean) ** 2
        spread = np.sqrt(squares / count)
        for at, team in enumerate(teams):
            if spread > 1e-9 and not np.isnan(row[team]):
                z[factor, at] = (row[team] - mean) / spread
    return z


def _spread(values: Floats) -> float:
    values = values[~np.isnan(values)]
    return float(values.std()) if len(values) else 0.0


def weights(parameters: GoldenParameters, seed_gap: Floats) -> Floats:
    """By factor and game, summing to 1. The gap is NaN for a game that is not seeded."""
    boost = parameters.close_seed_boost * np.fmax(0, 1 - seed_gap / CLOSE_SEED_RANGE)
    boosted = np.array([[factor in INTANGIBLES] for factor in FACTORS]) * boost
    raw = np.array([[getattr(parameters, factor)] for factor in FACTORS]) * (1 + boosted)
    return np.asarray(raw / sum(raw))


def ratings(z: Floats, seed_gap: Floats, parameters: GoldenParameters) -> Floats:
    """From 0 to 100 by side and game, given z by factor, side and game."""
    weighed = weights(parameters, seed_gap)[:, None] * z
    # numpy's own sum would round differently for one game than for many.
    return np.asarray(50 + 50 * np.clip(sum(weighed) / parameters.z_range, -1, 1))


class Profiles:
    """Every team as it stands on one day. Columns are by team, and worked out when first read."""

    def __init__(self, tally: Tally, day: int, parameters: GoldenParameters, history: History):
        self.tally, self.day, self.parameters, self.history = tally, day, parameters, history
        self._games = tally.results[:, kept.GAMES]
        if Profiles not in history.cache:
            history.cache[Profiles] = np.argsort(history.teams.grouping.ranks)
        self._alphabetical: Ints = history.cache[Profiles]
        self._playing = self._in_order(self._games > 0)

    @cached_property
    def seeds(self) -> Floats:
        """NaN outside the tournament field, or until it is known."""
        return seeds_on(self.history, self.tally.season, self.day)

    @cached_property
    def league(self) -> Ints:
        """The top division's teams of this season and the last."""
        recent = self.tally.last_season >= max(self.tally.season - 1, 1)
        return self._in_order(recent & (self.tally.division != kept.GUEST))

    @cached_property
    def population(self) -> Ints:
        """Those that z-scores compare with: the tournament field, or the league until it is set."""
        field = self._in_order(~np.isnan(self.seeds))
        return field if len(field) else self.league

    @cached_property
    def efficiency(self) -> Floats:
        """Adjusted margin per 100 possessions, against the league's average team."""
        prior = self.tally.prior
        prior = np.where(np.isnan(prior), self._level, prior)
        margin = self._adjusted(kept.MARGIN, -1.0, prior)
        average = margin[self.league].mean() if len(self.league) else 0.0
        return np.where(self.tally.last_season > 0, margin - average, np.nan)

    @cached_property
    def tempo(self) -> Floats:
        """Possessions in 40 minutes against an average opponent."""
        boxed = self.tally.boxes[:, OWN, FGA] > 0
        return np.where(boxed, self._against_average(kept.TEMPO), np.nan)

    def offence_and_defence(self) -> tuple[Floats, Floats]:
        """Adjusted points scored and allowed per 100 possessions."""
        middle = np.where(self._games > 0, self._against_average(kept.SCORING), np.nan)
        return middle + self.efficiency / 2, middle - self.efficiency / 2

    def next_prior(self) -> Floats:
        return self._level + self.parameters.carry_over * (self.efficiency - self._level)

    @cached_property
    def rates(self) -> Floats:
        return _rates(self.tally.boxes)

    @cached_property
    def values(self) -> Floats:
        """By factor, then team. Higher is better, and NaN is missing."""
        tally = self.tally
        opponents = sum_of_opponents(tally.sides, self.efficiency)
        coaching = coaching_scores(self.history, tally.tournaments, tally.season, self.day)
        return _values(self.efficiency, self.rates, opponents, tally.results, coaching)

    def z(self, teams: Ints) -> Floats:
        """By factor, then in the shape of `teams`."""
        return z_scores(self.values, self.population, teams.ravel()).reshape(
            len(FACTORS), *teams.shape
        )

    def sides(self, games: Games) -> Sides:
        teams = np.array([games["home"], games["away"]], np.intp)
        return Sides(
            self.z(teams),
            self.rates[:, OWN].take(teams, axis=1),
            self.tempo[teams],
            self.seeds[teams],
            self.tally.campus[teams, 0],
            np.full(len(games), self.points_per_logit),
        )

    @cached_property
    def points_per_logit(self) -> float:
        """A tournament field is more alike than the league, so a z-score in it is fewer points."""
        if self.population is self.league:
            return self.parameters.points_per_logit
        field, league = (_spread(self.efficiency[t]) for t in (self.population, self.league))
        return self.parameters.points_per_logit * (field / league if field and league else 1.0)

    @cached_property
    def _level(self) -> Floats:
        return np.where(self.tally.division == kept.GUEST, GUEST_MARGIN, 0.0)

    def _in_order(self, chosen: Flags) -> Ints:
        """Teams in an order that does not depend on their numbers, and so nor do sums over them."""
        return self._alphabetical[chosen[self._alphabetical]]

    def _against_average(self, column: int) -> Floats:
        """Half of a quantity that both sides add to, in a game against an average team."""
        observed = self.tally.observed[:, column]
        observed = observed[~np.isnan(observed)]
        average = observed.mean() / 2 if len(observed) else 0.0
        return (self._adjusted(column, 1.0, np.full(len(self._games), average)) + average) / 2

    def _adjusted(self, column: int, sign: float, prior: Floats) -> Floats:
        observed = np.ascontiguousarray(self.tally.observed[:, column])
        ridge = self.parameters.prior_games
        return adjusted(self.tally.sides, observed, sign, prior, ridge, self._playing)
