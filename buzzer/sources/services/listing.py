"""A game as any service lists it."""

import datetime as dt
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from buzzer.events.base import TeamRef
from buzzer.events.games import Stage
from buzzer.sources.reading import Problem


class Status(Enum):
    """Where one response lists a game twice, the later of these counts."""

    SCHEDULED = auto()
    UNDER_WAY = auto()
    CALLED_OFF = auto()
    WALKOVER = auto()
    FINAL = auto()


@dataclass(slots=True)
class Side:
    name: str
    id: str
    """With its issuer."""
    conference: str | None = None
    score: int | None = None
    full_name: str | None = None
    """With the mascot, as markets write it."""
    box: Mapping[str, int | None] = field(default_factory=dict)
    leaders: Mapping[str, str] = field(default_factory=dict)
    winner: bool | None = None

    @property
    def ref(self) -> TeamRef:
        return TeamRef(self.name, self.id)


@dataclass(slots=True)
class Listing:
    id: str
    date: dt.date
    status: Status
    home: Side
    away: Side
    neutral: bool
    place: str
    """The file or request that it came from."""
    line: int | None = None
    tipoff: dt.datetime | None = None
    stage: Stage | None = None
    overtimes: int | None = None
    city: str | None = None
    market_margin: float | None = None

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.home, self.away

    def named(self) -> dict[str, Any]:
        """The fields that name the game in an event."""
        teams = {"home": self.home.name, "away": self.away.name}
        ids = {"game_id": self.id, "home_id": self.home.id, "away_id": self.away.id}
        return {"date": self.date} | teams | ids

    def described(self) -> dict[str, Any]:
        """The fields that a final and a scheduled game share."""
        return self.named() | {
            "neutral": self.neutral,
            "tipoff": self.tipoff,
            "stage": self.stage,
            "city": self.city,
            "market_margin": self.market_margin,
        }

    def problem(self, cause: object) -> Problem:
        game = f"{self.away.name:.60} at {self.home.name:.60} on {self.date}"
        return Problem(self.place, self.line, f"{game}: {cause}")


def stage_of(
    date: dt.date, *, postseason: bool, national: bool, knockout: bool, one_conference: bool
) -> Stage:
    """Services file conference tournaments under the regular season, with November's."""
    if postseason:
        return "ncaa_tournament" if national else "other_postseason"
    late = (2, 20) <= (date.month, date.day) < (5, 1)
    return "conference_tournament" if knockout and one_conference and late else "regular"


def city_of(town: str | None, state: str | None) -> str | None:
    return (f"{town}, {state}" if state else town) if town else None


def distinct(listings: Iterable[Listing]) -> list[Listing]:
    """Each id once, in order of play."""
    by_id: dict[str, Listing] = {}
    for game in listings:
        if game.id not in by_id or game.status.value >= by_id[game.id].status.value:
            by_id[game.id] = game
    return sorted(by_id.values(), key=lambda g: (g.date, g.tipoff.timestamp() if g.tipoff else 0))
