"""From two ratings to a probability. Everything is from the home side, and counted once.

An input that is missing is NaN, and leaves the probability as the stage before had it.
"""

from functools import cached_property

import numpy as np

from buzzer.engine.arrays import Floats
from buzzer.engine.models.base import Forecasts
from buzzer.engine.models.golden.distance import coordinates, miles, nearness
from buzzer.engine.models.golden.factors import (
    REBOUNDS,
    THREES,
    TURNOVERS,
    Profiles,
    Sides,
    ratings,
)
from buzzer.engine.models.golden.health import Health, health
from buzzer.engine.models.golden.market import Quotes, lines_and_cities, quotes
from buzzer.engine.models.golden.seeds import SeedRates
from buzzer.events.context import LeadersReported
from buzzer.events.layout import Games

FLOOR = 0.01
MARKET_POINTS_PER_LOGIT = 6.7
FAST, SLOW, TEMPO_BONUS = 70, 64, 0.02
REBOUND_EDGE, REBOUND_BONUS = 0.05, 0.015
TURNOVER_EDGE, TURNOVER_BONUS = 0.03, 0.015
MANY_THREES, THREES_PENALTY = 0.40, 0.01


def clip(probability: Floats) -> Floats:
    return np.minimum(np.maximum(probability, FLOOR), 1 - FLOOR)


def logit(probability: Floats) -> Floats:
    return np.log(probability) - np.log(1 - probability)


def log5(a: Floats, b: Floats) -> Floats:
    return clip(a * (1 - b) / (a * (1 - b) + b * (1 - a)))


def shifted(probability: Floats, by: Floats) -> Floats:
    return np.where(np.isnan(by), probability, clip(probability + by))


def blended(probability: Floats, other: Floats, weight: float) -> Floats:
    return shifted(probability, weight * (other - probability))


def style_terms(tempo: Floats, orb: Floats, tov: Floats, threes: Floats) -> dict[str, Floats]:
    """Each argument has a row for the home sides and one for the away sides."""
    earned = {
        "tempo": TEMPO_BONUS * ((tempo > FAST) & (tempo[::-1] < SLOW)),
        "rebounding": REBOUND_BONUS * (orb - orb[::-1] > REBOUND_EDGE),
        "turnovers": TURNOVER_BONUS * (tov[::-1] - tov > TURNOVER_EDGE),
        "three-point reliance": -THREES_PENALTY * (threes > MANY_THREES),
    }
    return {name: home - away for name, (home, away) in earned.items()}


class Stages:
    """The inputs of each stage for games of one season. Those by side have the home row first.

    `brought` is as of each game's own day, and `profiles` are the last of those days'.
    """

    def __init__(self, profiles: Profiles, games: Games, brought: Sides) -> None:
        self.profiles, self.games, self.brought = profiles, games, brought
        self.parameters, self.history = profiles.parameters, profiles.history
        self.sides = np.array([games["home"], games["away"]])
        self.seeds = brought.seeds
        self.seed_gap = np.abs(self.seeds[0] - self.seeds[1])
        self.ratings = ratings(brought.z, self.seed_gap, self.parameters)
        self.strengths = clip(self.ratings / 100)
        self.lines, self.venues = lines_and_cities(games, self.history)

    def forecasts(self) -> dict[str, Forecasts]:
        """After each stage, in order."""
        p, price = self.parameters, self.quotes.probability
        after = {"log5": log5(*self.strengths)}
        after["style"] = shifted(after["log5"], self.style)
        after["location"] = shifted(after["style"], self.location)
        after["health"] = shifted(after["location"], p.health * self.health_gap)
        after["seeds"] = blended(after["health"], self.seed_rate, p.seed_weight)
        final = blended(after["seeds"], price, p.market_weight)

        # Log5 on ratings is timid and the market is not, so with its share a logit is fewer points.
        points, share = self.brought.points_per_logit, p.market_weight * ~np.isnan(price)
        mixed = points / (1 + share * (points / MARKET_POINTS_PER_LOGIT - 1))
        forecasts = {
            name: Forecasts(so_far, points * logit(so_far)) for name, so_far in after.items()
        }
        return forecasts | {"market": Forecasts(final, mixed * logit(final))}

    @cached_property
    def style_terms(self) -> dict[str, Floats]:
        return style_terms(self.brought.tempo, *self.brought.rates[[REBOUNDS, TURNOVERS, THREES]])

    @cached_property
    def style(self) -> Floats:
        cap, unboxed = self.parameters.style_cap, np.isnan(self.brought.tempo)
        total = np.clip(sum(self.style_terms.values()), -cap, cap)
        return np.where(unboxed.any(axis=0), np.nan, total)

    def places(self, game: int) -> list[str]:
        """One game's venue and both campuses, with "" for one that is not known."""
        words = self.brought.campus[:, game].tolist()
        return [self.venues[game], *(self.history.words.texts[word] for word in words)]

    @cached_property
    def distances(self) -> Floats:
        """By side, in miles from campus to a neutral venue."""
        found = np.full(self.sides.shape, np.nan)
        neutral = np.flatnonzero(self.games["neutral"]).tolist()
        if at := [game for game in neutral if self.venues[game]]:
            cities = [city for game in at for city in self.places(game)]
            points = coordinates(self.history, cities).reshape(2, -1, 3).swapaxes(1, 2)
            found[:, at] = miles(points[:, 1:], points[:, :1])
        return found

    @cached_property
    def location(self) -> Floats:
        p, (home, away) = self.parameters, nearness(self.distances)
        return np.where(self.games["neutral"], p.proximity * (home - away), p.home_edge)

    @cached_property
    def health(self) -> Health:
        """The home sides, then the away sides."""
        season, days = self.profiles.tally.season, np.tile(self.games["day"], 2)
        return health(self.history, self.sides.ravel(), season, days)

    @cached_property
    def health_gap(self) -> Floats:
        if not self.history.facts.count(LeadersReported):
            return np.full(1, np.nan)
        home, away = self.health.score.reshape(2, -1)
        return np.asarray(home - away)

    @cached_property
    def seed_rates(self) -> SeedRates:
        tally = self.profiles.tally
        return SeedRates(self.parameters.seed_rates, tally.tournaments, tally.season)

    @cached_property
    def seed_rate(self) -> Floats:
        return self.seed_gap if np.isnan(self.seed_gap).all() else self.seed_rates.of(*self.seeds)

    @cached_property
    def quotes(self) -> Quotes:
        return quotes(self.games, self.lines, self.history, self.parameters.quote_days)
