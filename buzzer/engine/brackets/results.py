"""The answers to questions about a bracket, in the league's own names."""

import datetime as dt
from typing import Literal

import msgspec

Method = Literal["exact", "simulated"]
SeedBonus = Literal["none", "add", "multiply", "upset"]
SettledBy = Literal["game", "walkover", "what-if"]

DEFAULT_RUNS = 100_000
TITLE = "title"


class BracketSummary(msgspec.Struct, frozen=True):
    season: int
    name: str
    date: dt.date
    """Only later games settle its slots."""
    teams: int
    games_left: int
    champion: str | None


class TeamOdds(msgspec.Struct, frozen=True):
    team: str
    seed: int
    region: str | None
    reach: dict[str, float]
    """By round, the chance of still being in when it starts."""
    title: float


class SlotOdds(msgspec.Struct, frozen=True):
    slot: str
    round: str
    round_index: int
    region: str | None
    """None once regions mix."""
    city: str | None
    host: str | None
    feeders: tuple[str | None, str | None]
    """The slots that feed the top and the bottom; None where a team enters directly."""
    top: str | None
    bottom: str | None
    winner: str | None
    settled_by: SettledBy | None
    date: dt.date | None
    top_score: int | None
    bottom_score: int | None
    chances: dict[str, float]
    """Each team that can still win the slot, likeliest first."""


class RoundOdds(msgspec.Struct, frozen=True):
    """The round table of one bracket under one model."""

    season: int
    name: str
    model: str
    method: Method
    runs: int | None
    standard_error: float
    """The largest of any figure, or 0 for exact odds. A figure p has sqrt(p (1 - p) / runs)."""
    rounds: list[str]
    teams: list[TeamOdds]
    """Best title odds first."""


class BracketOdds(RoundOdds, frozen=True):
    seq: int
    """The newest record of the rating feed when they were worked out."""
    slots: list[SlotOdds]
    """Round by round and top to bottom, so the final is last."""


class Upset(msgspec.Struct, frozen=True):
    slot: str
    round: str
    underdog: str
    underdog_seed: int
    favourite: str
    favourite_seed: int
    chance: float
    """That the worse seed wins."""


class Swing(msgspec.Struct, frozen=True):
    slot: str
    round: str
    top: str
    bottom: str
    top_chance: float
    swing: float
    """The share of the title odds that is expected to change hands through this game."""
    team: str
    """Whose title odds differ most between the two results."""
    title_if_top: float
    title_if_bottom: float


class Pick(msgspec.Struct, frozen=True):
    slot: str
    round: str
    team: str
    seed: int
    or_team: str | None
    """Its opponent in an opening game that is neither played nor scored: the pick covers both."""


class PoolEntry(msgspec.Struct, frozen=True):
    entry: str
    champion: str
    expected_points: float
    win_chance: float
    """Its share of first place in simulated pools that played no part in choosing it."""
    standard_error: float
    picks: list[Pick]


class PoolAdvice(msgspec.Struct, frozen=True):
    size: int
    runs: int
    round_points: dict[str, int]
    best: PoolEntry
    """The entry most likely to win the pool."""
    most_points: PoolEntry
    favourites: PoolEntry


class RoundScore(msgspec.Struct, frozen=True):
    round: str
    right: int
    wrong: int
    """Picks that lost, or were out before their game."""
    open: int
    points: int


class EntryScore(msgspec.Struct, frozen=True):
    points: int
    most_points: int
    """If every game to come goes its way."""
    expected_points: float
    champion: str
    rounds: list[RoundScore]
