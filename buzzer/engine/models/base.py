"""The interface of a model: a pure fold over games in order.

The contract, which one test suite checks for every model:

- Nothing is changed in place, and folding in pieces split between days equals folding at once,
  bit for bit.
- A forecast reads only earlier days, the two teams' own earlier games, and facts known by its day.
- Ratings do not depend on how teams and words are numbered, or on the sides of a neutral game.
- At a neutral site P(A beats B) + P(B beats A) = 1.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from numpy.typing import NDArray

from buzzer.engine.arrays import Floats
from buzzer.engine.explanation import Factor, Reasons, Step, known
from buzzer.engine.paths import Pairings, PathDependence
from buzzer.engine.stretch import Stretch
from buzzer.events.base import Fact, Frozen
from buzzer.events.catalog import build
from buzzer.events.errors import InputError
from buzzer.events.history import History
from buzzer.events.layout import Games

State = dict[str, NDArray[Any]]
"""Plain arrays, so that any model's state can be snapshotted."""


class Parameters(Frozen):
    """Declare each with a default, bounds and a description: `Field(64, ge=0, le=400, ...)`."""

    @classmethod
    def bounds(cls, name: str) -> tuple[float | None, float | None]:
        rules = cls.model_fields[name].metadata
        low, high = (
            next((getattr(rule, end) for rule in rules for end in ends if hasattr(rule, end)), None)
            for ends in (("ge", "gt"), ("le", "lt"))
        )
        return low, high


class Forecasts(NamedTuple):
    """For the home side of each game."""

    probability: Floats
    margin: Floats


class Fold(NamedTuple):
    state: State
    forecasts: Forecasts
    """Made before each game."""
    after: Floats | None = None
    """From a pairwise model: both sides' ratings after each game, as (games, 2)."""


class Table(NamedTuple):
    """Columns by team, as long as `history.teams`, with NaN for a team that is not rated."""

    rating: Floats
    strength: Floats
    """In points of margin, from any zero."""
    uncertainty: Floats | None = None
    offence: Floats | None = None
    defence: Floats | None = None
    tempo: Floats | None = None


P = TypeVar("P", bound=Parameters)


class Model(ABC, Generic[P]):
    """`history` gives the teams, words and facts. Games come only through the `games` argument."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when the same parameters would give other ratings."""
    parameter_type: ClassVar[type[Parameters]]
    reads: ClassVar[tuple[type[Fact], ...]] = ()
    """The facts that can change its state or table."""
    pairwise: ClassVar[bool] = False
    """Whether a game reads and moves only its own two teams, so that others commute with it."""
    exact_odds: ClassVar[bool] = True
    """Whether bracket odds hold `predict` fixed by default, or simulate `path_dependence`."""
    backtest_parameters: ClassVar[Mapping[str, Any]] = {}
    """What a backtest sets unless it is told otherwise, where a default has hindsight."""
    untuned: ClassVar[tuple[str, ...]] = ()
    """Parameters that tuning searches only when it is told to."""

    first_rating: ClassVar[float] = math.nan
    """Every team's rating before its first game, if there is one such number."""

    def __init__(self, parameters: P) -> None:
        self.parameters = parameters

    @classmethod
    def league_defaults(cls, league: str) -> Mapping[str, Any]:
        """Parameters that differ from the declared defaults in this league."""
        return {}

    @classmethod
    def create(cls, values: Mapping[str, Any]) -> Self:
        fields = cls.parameter_type.model_fields
        if unknown := [name for name in values if name not in fields]:
            raise InputError(
                f"{cls.name} has no parameter {unknown[0]!r:.60}; choose from {', '.join(fields)}"
            )
        try:
            return cls(build(cls.parameter_type, values))  # type: ignore[arg-type]
        except InputError as error:
            ranges = "".join(
                f"; {name} runs from {low:g} to {high:g}"
                for name in values
                for low, high in [cls.parameter_type.bounds(name)]
                if f" {name} is " in f" {error}" and low is not None and high is not None
            )
            raise InputError(f"{cls.name}: {error}{ranges}") from None

    def changed(self, values: Mapping[str, Any]) -> Self:
        """The same model with some other parameters."""
        return self.create({**vars(self.parameters), **values})

    @property
    def identity(self) -> str:
        """Equal for two models only if they give the same ratings and forecasts."""
        return f"{self.name} {self.version} {self.parameters.model_dump_json()}"

    @abstractmethod
    def start(self) -> State:
        """The state before any game, with room for no team: `fold` grows it."""

    @abstractmethod
    def fold(self, state: State, games: Games, history: History) -> Fold:
        """Play whole days of games, possibly none. Raise LimitError if the league is too large."""

    @abstractmethod
    def table(self, state: State, history: History) -> Table: ...

    @abstractmethod
    def predict(self, state: State, matchups: Games, history: History) -> Forecasts:
        """Forecast games that follow the state, perhaps in a later season, ignoring any result."""

    def predict_totals(self, state: State, matchups: Games, history: History) -> Floats | None:
        """Both sides' points added together, from a model that forecasts scores."""
        return None

    def replay(self, state: State, stretch: Stretch) -> Fold:
        """`fold`, which may leave out `after` and reuse work that no parameter changes."""
        return self.fold(state, stretch.games, stretch.history)

    def state_after(self, state: State, games: Games, history: History) -> State:
        """The state that `fold` gives, for a model that gets there sooner without forecasts."""
        return self.fold(state, games, history).state

    def skim(self, state: State, stretch: Stretch) -> State:
        """The same for `state_after`: a replay of games that are not scored."""
        return self.state_after(state, stretch.games, stretch.history)

    def table_after(self, state: State, tonight: Games, history: History) -> Table:
        """The table after one more day. Called for every live final, so it may take a short cut."""
        return self.table(self.state_after(state, tonight, history), history)

    def path_dependence(
        self, state: State, pairings: Pairings, history: History
    ) -> PathDependence | None:
        """How a tournament's earlier games change its later ones, or None if they do not."""
        return None

    def explain(self, state: State, matchup: Games, history: History) -> Reasons:
        """The working behind `predict` for one game (an array of one)."""
        home, away = matchup["home"][0], matchup["away"][0]
        factors = [
            Factor(name, known(column[home]), known(column[away]))
            for name, column in self.table(state, history)._asdict().items()
            if column is not None and name != "strength"
        ]
        elsewhere, hosted = matchup.copy(), not matchup["neutral"][0]
        elsewhere["neutral"] = 1
        gap, result = (
            [float(column[0]) for column in self.predict(state, game, history)]
            for game in (elsewhere, matchup)
        )
        edge = f"worth {result[1] - gap[1]:.1f} points" if hosted else "a neutral site"
        steps = [
            Step("rating gap", gap[0], gap[1], "the forecast at a neutral site"),
            Step("home edge", result[0], result[1], edge, hosted),
        ]
        return Reasons(factors, steps)

    def explain_move(self, game: Games, side: int, probability: float, margin: float) -> str:
        """Why one side's rating moved in a game (an array of one), given that side's forecast."""
        scored = int(game["home_score"][0] - game["away_score"][0]) * (-1 if side else 1)
        return (
            f"{abs(scored - margin):.1f} {'better' if scored > margin else 'worse'} than forecast"
        )
