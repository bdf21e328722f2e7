"""ESPN's scoreboards and summaries. A key that a result depends on has no default, so that a
change of format is an error and never a quiet night."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec

from buzzer.events.days import eastern
from buzzer.events.errors import InputError
from buzzer.sources.reading import Problem
from buzzer.sources.services.conferences import BY_ESPN_ID
from buzzer.sources.services.espn_terms import (
    LEADERS,
    PRESEASON,
    espn_stage,
    overtimes_in,
    start_of,
    status_of,
)
from buzzer.sources.services.listing import Listing, Side, Status, city_of

_STATS = {
    "fieldGoalsMade": "fgm",
    "fieldGoalsAttempted": "fga",
    "threePointFieldGoalsMade": "fg3m",
    "threePointFieldGoalsAttempted": "fg3a",
    "freeThrowsMade": "ftm",
    "freeThrowsAttempted": "fta",
    "offensiveRebounds": "oreb",
    "defensiveRebounds": "dreb",
    "turnovers": "tov",
}


class _Shape(msgspec.Struct, rename="camel", frozen=True):
    pass


class _Named(_Shape, frozen=True):
    """Any of the small objects of which we read one or two labels."""

    id: int | None = None
    abbreviation: str | None = None
    display_name: str | None = None
    short_name: str | None = None


class Team(_Shape, frozen=True):
    id: int
    location: str | None = None
    display_name: str | None = None
    conference_id: int | None = None
    groups: _Named = _Named()

    def side(self) -> Side:
        name = self.location or self.display_name
        if not name:
            raise InputError(f"team {self.id} has no name")
        conference = BY_ESPN_ID.get(self.conference_id or self.groups.id or 0)
        return Side(name, f"espn:{self.id}", conference, full_name=self.display_name)


class _Statistic(_Shape, frozen=True):
    name: str
    display_value: str | float | None = None


class _Leader(_Shape, frozen=True):
    athlete: _Named = _Named()


class _Category(_Shape, frozen=True):
    name: str
    leaders: tuple[_Leader, ...] = ()


class _TeamLines(_Shape, frozen=True):
    """One team's part of a competition, a box score or a list of leaders."""

    team: Team
    statistics: tuple[_Statistic, ...] = ()
    leaders: tuple[_Category, ...] = ()

    def box(self) -> dict[str, int | None]:
        """A summary pairs names and values: `fieldGoalsMade-fieldGoalsAttempted` is `6-22`."""
        return {
            _STATS[name]: int(value)
            for stat in self.statistics
            for name, value in zip(
                stat.name.split("-"), str(stat.display_value).split("-"), strict=False
            )
            if name in _STATS and value.isdecimal() and len(value) < 9
        }

    def best(self) -> dict[str, str]:
        return {
            category.name: name
            for category in self.leaders
            if category.name in LEADERS and category.leaders
            if (name := category.leaders[0].athlete.display_name)
        }


class _Competitor(_TeamLines, kw_only=True, frozen=True):
    home_away: str
    score: str | int | None = None
    winner: bool | None = None
    linescores: tuple[Any, ...] = ()


class _StatusType(_Shape, frozen=True):
    name: str
    state: str | None = None


class _Status(_Shape, frozen=True):
    type: _StatusType
    period: int | None = None


class _Address(_Shape, frozen=True):
    city: str | None = None
    state: str | None = None


class _Venue(_Shape, frozen=True):
    address: _Address = _Address()


class _Periods(_Shape, frozen=True):
    periods: int | None = None


class _Format(_Shape, frozen=True):
    regulation: _Periods = _Periods()


class _TeamOdds(_Shape, frozen=True):
    favorite: bool = False
    team: _Named = _Named()


class _Odds(_Shape, frozen=True):
    spread: float | None = None
    home_team_odds: _TeamOdds = _TeamOdds()
    away_team_odds: _TeamOdds = _TeamOdds()

    def margin(self, home: int, away: int) -> float | None:
        """By the favourite's id, since the odds' home team need not be the game's."""
        if self.spread is None or not abs(self.spread) < 200:
            return None
        sides = (self.home_team_odds, home), (self.away_team_odds, away)
        favourite = next((odds.team.id or team for odds, team in sides if odds.favorite), None)
        if favourite is None:
            return self.spread if self.home_team_odds.team.id == away else 0 - self.spread
        return {home: abs(self.spread), away: 0 - abs(self.spread)}.get(favourite)


class _Competition(_Shape, frozen=True):
    neutral_site: bool
    competitors: tuple[_Competitor, _Competitor]
    date: str | None = None
    status: _Status | None = None
    time_valid: bool = True
    conference_competition: bool | None = None
    tournament_id: int | None = None
    type: _Named = _Named()
    venue: _Venue = _Venue()
    format: _Format = _Format()
    odds: tuple[Any, ...] | None = None


class _Season(_Shape, frozen=True):
    type: int | None = None


class _Event(_Shape, frozen=True):
    id: str | int
    competitions: tuple[_Competition]
    date: str | None = None
    status: _Status | None = None
    season: _Season = _Season()


class _Boxscore(_Shape, frozen=True):
    teams: tuple[_TeamLines, ...] = ()


class _GameInfo(_Shape, frozen=True):
    venue: _Venue = _Venue()


class Summary(_Shape, frozen=True):
    boxscore: _Boxscore
    header: _Event | None = None
    leaders: tuple[_TeamLines, ...] = ()
    game_info: _GameInfo = _GameInfo()
    format: _Format = _Format()

    def listing(self, place: str) -> Listing | None:
        if self.header is None:
            raise InputError("the summary has no header")
        game = _listing(self.header, place, self.game_info.venue, self.format)
        if game:
            self.fill(game)
        return game

    def fill(self, game: Listing) -> bool:
        """Add the whole box score, or say False if the summary does not show this final."""
        sides = {side.id: side for side in game.sides}
        stated = self.header and _listing(self.header, game.place)
        if stated and (
            stated.status is not Status.FINAL
            or {s.id: s.score for s in stated.sides} != {s.id: s.score for s in game.sides}
        ):
            return False
        for lines in self.boxscore.teams:
            if side := sides.get(f"espn:{lines.team.id}"):
                side.box = {**side.box, **lines.box()}
        for lines in self.leaders:
            if side := sides.get(f"espn:{lines.team.id}"):
                side.leaders = side.leaders or lines.best()
        return True


class Scoreboard(_Shape, frozen=True):
    events: list[msgspec.Raw]
    """Read one by one, so that one odd game does not hide the others."""


def read_events(events: Iterable[Any], place: str) -> tuple[list[Listing], list[Problem]]:
    """A scoreboard's games, and those of its events that cannot be read."""
    games, problems = [], []
    for number, event in enumerate(events, 1):
        try:
            if isinstance(event, msgspec.Raw):
                typed = msgspec.json.decode(event, type=_Event, strict=False)
            else:
                typed = msgspec.convert(event, _Event, strict=False)
            games.append(_listing(typed, place))
        except (msgspec.DecodeError, UnicodeError, InputError) as error:
            problems.append(Problem(place, None, f"event {number} cannot be read: {error}"))
    return [game for game in games if game], problems


def _listing(
    event: _Event, place: str, venue: _Venue | None = None, form: _Format | None = None
) -> Listing | None:
    """None for an exhibition, or a game whose teams are not decided."""
    (game,) = event.competitions
    away, home = sorted(game.competitors, key=lambda side: side.home_away)
    state = game.status or event.status
    if state is None or (away.home_away, home.home_away) != ("away", "home"):
        raise InputError("it needs a status, a home team and an away team")
    if min(home.team.id, away.team.id) <= 0 or event.season.type == PRESEASON:
        return None
    status = status_of(state.type.name, state.type.state)
    start, address = start_of(game.date or event.date or ""), (venue or game.venue).address
    date = eastern(start).date()
    listing = Listing(
        *(str(event.id), date, status, _side(home, status), _side(away, status)),
        neutral=game.neutral_site,
        place=place,
        tipoff=start if game.time_valid else None,
        stage=espn_stage(
            *(date, event.season.type, game.tournament_id),
            *(game.type.abbreviation, game.conference_competition),
        ),
        city=city_of(address.city, address.state),
    )
    periods = state.period or len(home.linescores)
    listing.overtimes = overtimes_in(periods, (form or game.format).regulation.periods)
    if status is Status.SCHEDULED and game.odds:
        with suppress(msgspec.ValidationError):  # a line that is off the board is not a number
            odds = msgspec.convert(game.odds[0], _Odds, strict=False)
            listing.market_margin = odds.margin(home.team.id, away.team.id)
    return listing


def _side(competitor: _Competitor, status: Status) -> Side:
    side, score = competitor.team.side(), str(competitor.score)
    side.score = int(score) if score.isdecimal() and len(score) < 9 else None
    side.winner = competitor.winner
    # Before tip-off these fields hold the season's totals.
    if status is Status.FINAL:
        if side.score is None:
            raise InputError(f"the score of {side.name:.60} is {competitor.score!r:.20}")
        side.box, side.leaders = competitor.box(), competitor.best()
    return side
