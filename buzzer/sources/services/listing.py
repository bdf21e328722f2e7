"""A game as any service lists it, and the events that a set of listings amounts to."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from buzzer.events.base import Event, TeamRef
from buzzer.events.brackets import TeamAdvanced
from buzzer.events.catalog import build
from buzzer.events.context import LeadersReported, TeamNamed
from buzzer.events.control import TeamAliased
from buzzer.events.days import day_of, season_of
from buzzer.events.errors import InputError
from buzzer.events.games import GamesReported, GameVoided, Stage
from buzzer.events.history import History
from buzzer.events.layout import FINAL
from buzzer.events.names import name_key
from buzzer.events.reports import screen
from buzzer.events.rules import BOX, SIDES
from buzzer.events.schedule import GameScheduled
from buzzer.sources.reading import Problem, Reading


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
    """Each game once and in order of play, even where it is repeated under a second id."""
    by_id: dict[str, Listing] = {}
    for game in listings:
        if game.id not in by_id or game.status.value >= by_id[game.id].status.value:
            by_id[game.id] = game
    games: dict[object, Listing] = {}
    for game in sorted(by_id.values(), key=lambda g: (g.date, str(g.tipoff), g.id)):
        result = frozenset((side.id, side.score) for side in game.sides)
        games.setdefault((game.date, game.tipoff, game.status, result), game)
    return list(games.values())


def read_listings(source: str, listings: Iterable[Listing], history: History) -> Reading:
    """The finals as one table, and facts about the teams and the games that are not finals."""
    reading, finals, games = Reading(), [], distinct(listings)
    planned = {f.game_id: f for f in history.facts.of(GameScheduled) if f.source == source}
    for game in games:
        plan = planned.get(game.id)
        if plan and game.market_margin is None:
            game.market_margin = plan.margin_for(game.home.id, game.away.id)
        if game.status is Status.FINAL and game.home.score == game.away.score == 0:
            game.status = Status.CALLED_OFF
        home, away = (history.teams.find(*side.ref) for side in game.sides)
        if home is not None and home == away:
            reading.problems.append(game.problem("these are names of one team"))
        elif game.status is Status.FINAL:
            finals.append(game)
        else:
            reading.not_played += 1
            _add(reading, game, _unplayed(source, game, history))

    for game in _add_finals(reading, source, finals):
        _add(reading, game, _leaders(game))
    latest = {(season_of(g.date), side.id): (g, side) for g in games for side in g.sides}
    for (season, _), (game, side) in latest.items():
        _add(reading, game, _names(season, side))
    return reading


def _add(reading: Reading, game: Listing, events: Iterator[Event]) -> None:
    try:
        reading.events += events
    except InputError as error:
        reading.problems.append(game.problem(error))


def _unplayed(source: str, game: Listing, history: History) -> Iterator[Event]:
    off = game.status in (Status.CALLED_OFF, Status.WALKOVER)
    yield build(GameScheduled, game.described() | {"source": source, "called_off": off})
    if off:
        # Only on the same day: a postponed game keeps its id when it is played.
        report = history.report(source, game.id)
        if report is not None and (report["kind"], report["day"]) == (FINAL, day_of(game.date)):
            yield build(GameVoided, game.named() | {"source": source})
    loser, winner = sorted(game.sides, key=_claim)
    decided = game.status is Status.WALKOVER and _claim(winner) > _claim(loser)
    if decided and game.stage == "ncaa_tournament":
        teams = {"team": winner.name, "team_id": winner.id, "over": loser.name, "over_id": loser.id}
        yield build(TeamAdvanced, teams | {"season": season_of(game.date), "date": game.date})


def _claim(side: Side) -> tuple[bool, int]:
    return bool(side.winner), side.score or 0


def _add_finals(reading: Reading, source: str, finals: list[Listing]) -> list[Listing]:
    """Gives those that can be used. An impossible box score costs only the box score."""
    if not finals:
        return []
    table = _table(source, finals)
    if suspects := [finals[row] for row in screen(table)[1]]:
        for game in suspects:
            game.home.box = game.away.box = {}
        causes = screen(_table(source, finals))[1]
        reading.problems += [finals[row].problem(cause) for row, cause in causes.items()]
        if dropped := len(suspects) - len(causes):
            reading.warnings.append(f"impossible box scores left out: {dropped:,}; finals count")
        finals = [game for row, game in enumerate(finals) if row not in causes]
        if not finals:
            return []
        table = _table(source, finals)
    reading.events.append(table)
    return finals


def _table(source: str, finals: list[Listing]) -> GamesReported:
    rows = [game.described() for game in finals]
    columns: dict[str, list[Any]] = {name: [row[name] for row in rows] for name in rows[0]}
    columns["overtimes"] = [game.overtimes for game in finals]
    for name, sides in zip(SIDES, zip(*(game.sides for game in finals), strict=True), strict=True):
        columns[f"{name}_score"] = [side.score for side in sides]
        columns[f"{name}_conference"] = [side.conference for side in sides]
        # Where nobody kept a box score, services fill it with zeros.
        boxes: list[Mapping[str, int | None]] = [
            side.box if side.box.get("fga") else {} for side in sides
        ]
        columns |= {f"{name}_{stat}": [box.get(stat) for box in boxes] for stat in BOX}
    return GamesReported.model_construct(source=source, columns=columns)


def _leaders(game: Listing) -> Iterator[Event]:
    for side in game.sides:
        if side.leaders:
            team = {"date": game.date, "team": side.name, "team_id": side.id}
            yield build(LeadersReported, team | dict(side.leaders))


def _names(season: int, side: Side) -> Iterator[Event]:
    yield build(TeamNamed, {"season": season, "team": side.name, "team_id": side.id})
    # Only in the top division is a school with its mascot sure to be unique.
    if side.conference:
        yield from full_name_alias(side)


def full_name_alias(side: Side) -> Iterator[Event]:
    if side.full_name and name_key(side.full_name) != name_key(side.name):
        yield build(TeamAliased, {"team": side.full_name, "into": side.name, "into_id": side.id})
