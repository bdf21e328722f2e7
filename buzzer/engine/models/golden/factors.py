"""The ten factors, their z-scores, and the rating that they add up to."""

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
from buzzer.events.history import History
from buzzer.events.layout import DREB, FG3A, FG3M, FGA, FGM, FTA, OREB, TOV

GUEST_MARGIN = -35.0
"""Per 100 possessions: where a team from below the top division starts."""
CONSISTENCY_GAMES = 3
CLOSE_SEED_RANGE = 8


class FourFactors(NamedTuple):
    """Each by team, then OWN and ALLOWED. NaN without a box score."""

    efg: Floats
    tov: Floats
    orb: Floats
    ftr: Floats
    threes: Floats
    """The share of shots taken from three."""


def four_factors(boxes: Floats) -> FourFactors:
    fga, fta, oreb, tov = (boxes[..., stat] for stat in (FGA, FTA, OREB, TOV))
    with np.errstate(invalid="ignore"):
        return FourFactors(
            efg=(boxes[..., FGM] + 0.5 * boxes[..., FG3M]) / fga,
            tov=tov / (fga + TRIP_SHARE * fta + tov),
            orb=oreb / (oreb + boxes[:, ::-1, DREB]),
            ftr=fta / fga,
            threes=boxes[..., FG3A] / fga,
        )


def z_scores(values: Floats, population: Ints) -> Floats:
    """Each row against the population's known values. Where none can be had, z is 0."""
    sample = values[:, population]
    count = np.count_nonzero(~np.isnan(sample), axis=1, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(sample, axis=1, keepdims=True) / count
        spread = np.sqrt(np.nansum((sample - mean) ** 2, axis=1, keepdims=True) / count)
        return np.where((spread > 1e-9) & ~np.isnan(values), (values - mean) / spread, 0.0)


def _spread(values: Floats) -> float:
    values = values[~np.isnan(values)]
    return float(values.std()) if len(values) else 0.0


def weights(parameters: GoldenParameters, seed_gap: Floats) -> Floats:
    """By factor and game, summing to 1. The gap is NaN for a game that is not seeded."""
    boost = parameters.close_seed_boost * np.fmax(0, 1 - seed_gap / CLOSE_SEED_RANGE)
    boosted = np.array([[factor in INTANGIBLES] for factor in FACTORS]) * boost
    raw = np.array([[getattr(parameters, factor)] for factor in FACTORS]) * (1 + boosted)
    return np.asarray(raw / sum(raw))


def rating(weighed: Floats, z_range: float) -> Floats:
    """From 0 to 100, given weight * z by factor."""
    # numpy's own sum would round differently for one game than for many.
    return np.asarray(50 + 50 * np.clip(sum(weighed) / z_range, -1, 1))


class Profiles:
    """Every team as it stands on one day. Columns are by team, and worked out when first read."""

    def __init__(self, tally: Tally, day: int, parameters: GoldenParameters, history: History):
        self.tally, self.day, self.parameters, self.history = tally, day, parameters, history
        self._games = tally.results[:, kept.GAMES]
        self._alphabetical = np.argsort(history.teams.grouping.ranks)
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
    def four(self) -> FourFactors:
        return four_factors(self.tally.boxes)

    @cached_property
    def values(self) -> Floats:
        """By factor, then team. Higher is better, and NaN is missing."""
        tally, four, sums = self.tally, self.four, self.tally.results.T
        with np.errstate(invalid="ignore"):
            spread = np.sqrt(self._games * sums[kept.SQUARED_MARGINS] - sums[kept.MARGINS] ** 2)
            columns = {
                "efficiency": self.efficiency,
                "shooting": four.efg[:, OWN],
                "shooting_allowed": -four.efg[:, ALLOWED],
                "turnovers": four.tov[:, ALLOWED] - four.tov[:, OWN],
                "rebounding": four.orb[:, OWN] - four.orb[:, ALLOWED],
                "free_throws": four.ftr[:, OWN] - four.ftr[:, ALLOWED],
                "schedule": sum_of_opponents(tally.sides, self.efficiency) / self._games,
                "form": sums[kept.FORM_SUM] / sums[kept.FORM_WEIGHT],
                "coaching": coaching_scores(
                    self.history, tally.tournaments, tally.season, self.day
                ),
                "consistency": np.where(
                    self._games >= CONSISTENCY_GAMES, -spread / self._games, np.nan
                ),
            }
        return np.array([columns[factor] for factor in FACTORS])

    @cached_property
    def z(self) -> Floats:
        return z_scores(self.values, self.population)

    def ratings(self, teams: Ints, seed_gap: Floats) -> Floats:
        """Of teams by side and game."""
        weighed = weights(self.parameters, seed_gap)[:, None] * self.z[:, teams]
        return rating(weighed, self.parameters.z_range)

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
