"""Golden Bracket: a ten-factor rating, and six stages that turn two ratings into a forecast.

`tally` is the state, `factors` reads ratings from it, and `stages` makes forecasts. A day's games
are all forecast from the state at the start of that day.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from buzzer.engine.arrays import Ints
from buzzer.engine.explanation import Reasons, Step
from buzzer.engine.models.base import Fold, Forecasts, Model, State, Table
from buzzer.engine.models.golden import working
from buzzer.engine.models.golden.factors import Profiles, Sides, ratings
from buzzer.engine.models.golden.parameters import WOMEN, GoldenParameters
from buzzer.engine.models.golden.seeds import tournament_games
from buzzer.engine.models.golden.stages import FLOOR, Stages, clip, logit
from buzzer.engine.models.golden.tally import Tally
from buzzer.engine.paths import LearningStrengths, Pairings
from buzzer.events.brackets import BracketSet
from buzzer.events.context import CoachNamed
from buzzer.events.history import History
from buzzer.events.layout import Games


class Golden(Model[GoldenParameters]):
    """Ten factors, then style, location, health, seeds and the market."""

    name = "golden"
    parameter_type = GoldenParameters
    reads = (CoachNamed, BracketSet)
    exact_odds = False
    backtest_parameters: ClassVar[Mapping[str, Any]] = {"seed_rates": "counted"}
    # Past games have lines and most questions have none: a fit would hand everything to the market.
    untuned = ("market_weight", "quote_days", "learning_rate")

    @classmethod
    def league_defaults(cls, league: str) -> Mapping[str, Any]:
        return WOMEN if league == "women" else {}

    def start(self) -> State:
        return Tally.empty()._asdict()

    def fold(self, state: State, games: Games, history: History) -> Fold:
        tally, forecasts = Tally.of(state, len(history.teams)), np.empty((2, len(games)))
        # Only the profiles need a day at a time; the stages take a season in one go.
        for season in _seasons(games):
            brought, played = [], games[season]
            for day in _days(played):
                tally = self._ready_for(tally, played[day], history)
                profiles = self._profiles(tally, played[day], history)
                brought.append(profiles.sides(played[day]))
                tally = self._after(tally, played[day], history)
            stages = Stages(profiles, played, Sides.joined(brought))
            forecasts[:, season] = stages.forecasts()["market"]
        return Fold(tally._asdict(), Forecasts(*forecasts))

    def state_after(self, state: State, games: Games, history: History) -> State:
        tally = Tally.of(state, len(history.teams))
        for day in _days(games):
            tally = self._after(self._ready_for(tally, games[day], history), games[day], history)
        return tally._asdict()

    def table(self, state: State, history: History) -> Table:
        """From the facts known on the newest game's day."""
        tally = Tally.of(state, len(history.teams))
        profiles = Profiles(tally, tally.newest_day, self.parameters, history)
        z = profiles.z(np.arange(len(history.teams))[None])
        (rating,) = ratings(z, np.full(1, np.nan), self.parameters)
        rating[tally.last_season == 0] = np.nan
        strength = profiles.points_per_logit * logit(clip(rating / 100))
        return Table(rating, strength, None, *profiles.offence_and_defence(), profiles.tempo)

    def predict(self, state: State, matchups: Games, history: History) -> Forecasts:
        forecasts = np.empty((2, len(matchups)))
        for at, stages in self._ahead(state, matchups, history):
            forecasts[:, at] = stages.forecasts()["market"]
        return Forecasts(*forecasts)

    def explain(self, state: State, matchup: Games, history: History) -> Reasons:
        ((_, game),) = self._ahead(state, matchup, history)
        steps = [
            Step(name, float(probability[0]), float(margin[0]), *working.NOTES[name](game))
            for name, (probability, margin) in game.forecasts().items()
        ]
        return Reasons(working.factors(game), steps)

    def path_dependence(
        self, state: State, pairings: Pairings, history: History
    ) -> LearningStrengths:
        """Health and the market speak of today, so simulated games leave them out."""
        columns = np.empty((5, len(pairings.games)))
        for at, stages in self._ahead(state, pairings.games, history):
            columns[:, at] = *stages.strengths, stages.style, stages.location, stages.seed_rate
        home, away, style, location = np.nan_to_num(columns[:4])
        return LearningStrengths(
            pairings.matrix(home, away),
            pairings.matrix(style, -style),
            pairings.matrix(location, -location),
            pairings.matrix(columns[4], 1 - columns[4]),
            self.parameters.seed_weight,
            self.parameters.learning_rate,
            FLOOR,
        )

    def _ahead(self, state: State, games: Games, history: History) -> Iterator[tuple[Any, Stages]]:
        """Games in any order, a day at a time, all from the same state."""
        tally = Tally.of(state, len(history.teams))
        for day in np.unique(games["day"]):
            at = np.flatnonzero(games["day"] == day)
            ready = self._ready_for(tally, games[at], history)
            profiles = self._profiles(ready, games[at], history)
            yield at, Stages(profiles, games[at], profiles.sides(games[at]))

    def _profiles(self, tally: Tally, games: Games, history: History) -> Profiles:
        return Profiles(tally, int(games["day"][0]), self.parameters, history)

    def _ready_for(self, tally: Tally, games: Games, history: History) -> Tally:
        season = int(games["season"].max())
        if season <= tally.season:
            return tally
        prior = Profiles(tally, tally.newest_day, self.parameters, history).next_prior()
        return tally.opening(season, int(games["day"][0]), prior)

    def _after(self, tally: Tally, games: Games, history: History) -> Tally:
        national = tournament_games(games, tally.season, history)
        return tally.add(games, national, self.parameters.half_life)


def _runs(rising: Ints) -> list[slice]:
    starts = np.unique(rising, return_index=True)[1].tolist()
    return [slice(start, stop) for start, stop in pairwise([*starts, len(rising)])]


def _days(games: Games) -> list[slice]:
    return _runs(games["day"])


def _seasons(games: Games) -> list[slice]:
    """A season opens with the day of its first game."""
    end_of_day = np.searchsorted(games["day"], games["day"], "right") - 1
    return _runs(np.maximum.accumulate(games["season"])[end_of_day])
