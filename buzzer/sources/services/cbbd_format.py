"""CollegeBasketballData's games, team box scores, lines and teams."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Annotated, Any, Literal

import msgspec

from buzzer.events.base import Event
from buzzer.events.catalog import build
from buzzer.events.control import TeamAliased
from buzzer.events.days import eastern
from buzzer.events.errors import InputError
from buzzer.events.teams import Teams
from buzzer.sources.services.conferences import conference_called
from buzzer.sources.services.espn_terms import overtimes_in, start_of
from buzzer.sources.services.listing import Listing, Side, Status, city_of, stage_of

HALVES = 2
_STATUSES = {
    "final": Status.FINAL,
    "scheduled": Status.SCHEDULED,
    "in_progress": Status.UNDER_WAY,
    "postponed": Status.CALLED_OFF,
    "cancelled": Status.CALLED_OFF,
}


class Dated(msgspec.Struct, rename="camel", frozen=True):
    start_date: str


class Game(Dated, frozen=True):
    id: int
    status: Literal["final", "scheduled", "in_progress", "postponed", "cancelled"]
    neutral_site: bool
    home_team_id: int
    home_team: str
    home_points: int | None
    away_team_id: int
    away_team: str
    away_points: int | None
    home_conference: str | None = None
    away_conference: str | None = None
    home_period_points: list[Any] | None = None
    start_time_tbd: bool | None = None
    season_type: str | None = None
    tournament: str | None = None
    game_type: str | None = None
    city: str | None = None
    state: str | None = None


class _Counts(msgspec.Struct, frozen=True):
    made: int | None = None
    attempted: int | None = None
    offensive: int | None = None
    defensive: int | None = None
    total: int | None = None


class _Stats(msgspec.Struct, rename="camel", frozen=True):
    field_goals: _Counts
    three_point_field_goals: _Counts
    free_throws: _Counts
    rebounds: _Counts
    turnovers: _Counts

    def box(self) -> dict[str, int | None]:
        shots = {
            "fg": self.field_goals,
            "fg3": self.three_point_field_goals,
            "ft": self.free_throws,
        }
        return {
            **{f"{kind}m": counts.made for kind, counts in shots.items()},
            **{f"{kind}a": counts.attempted for kind, counts in shots.items()},
            "oreb": self.rebounds.offensive,
            "dreb": self.rebounds.defensive,
            "tov": self.turnovers.total,
        }


class TeamBox(Dated, frozen=True):
    game_id: int
    team_id: int
    team_stats: _Stats
    opponent_id: int | None = None
    opponent_stats: _Stats | None = None


class _Line(msgspec.Struct):
    spread: Annotated[float, msgspec.Meta(ge=-200, le=200)] | None = None
    """The home team's handicap: negative if it is the favourite."""


class Lines(Dated, frozen=True):
    game_id: int
    home_team_id: int
    lines: list[_Line]


class Team(msgspec.Struct, rename="camel"):
    id: int
    school: str
    source_id: str | int | None = None
    """ESPN's id."""
    conference: str | None = None


def listings(
    games: Iterable[Game], boxes: Sequence[TeamBox], lines: Iterable[Lines], place: str
) -> list[Listing]:
    stats = {(box.game_id, box.opponent_id): box.opponent_stats for box in boxes}
    stats |= {(box.game_id, box.team_id): box.team_stats for box in boxes}
    spreads = {
        (quoted.game_id, quoted.home_team_id): median(known)
        for quoted in lines
        if (known := [line.spread for line in quoted.lines if line.spread is not None])
    }
    found = []
    for game in games:
        try:
            listing = _listing(game, place)
        except InputError as error:
            raise InputError(f"{place}, game {game.id}: {error}") from None
        for side, team, sign in [
            (listing.home, game.home_team_id, -1),
            (listing.away, game.away_team_id, 1),
        ]:
            if box := stats.get((game.id, team)):
                side.box = box.box()
            if (game.id, team) in spreads:
                listing.market_margin = sign * spreads[game.id, team] + 0.0
        found.append(listing)
    return found


def espn_links(teams: Iterable[Team], games: Iterable[Listing], known: Teams) -> Iterator[Event]:
    """Makes a school one team with ESPN's, however the two spell it. Most of the list is small
    schools that the league will never meet, and those are left out."""
    playing = {side.id for game in games for side in game.sides}
    for team in teams:
        ours = f"cbbd:{team.id}"
        met = ours in playing or known.find(team.school, ours) is not None
        if team.source_id and (team.conference or met):
            ids = {"team_id": ours, "into_id": f"espn:{team.source_id}"}
            yield build(TeamAliased, ids | {"team": team.school, "into": team.school})


def _listing(game: Game, place: str) -> Listing:
    start = start_of(game.start_date)
    # Without a tip-off time the stamp is a midnight of the game's own day.
    date = start.date() if game.start_time_tbd and start.hour < 6 else eastern(start).date()
    home, away = (
        Side(name, f"cbbd:{team}", conference_called(conference) if conference else None, points)
        for name, team, conference, points in [
            (game.home_team, game.home_team_id, game.home_conference, game.home_points),
            (game.away_team, game.away_team_id, game.away_conference, game.away_points),
        ]
    )
    status = _STATUSES[game.status]
    # CBBD has no status for a forfeit, which is scored 2-0 or 1-0.
    if status is Status.FINAL and {home.score, away.score} in ({0, 1}, {0, 2}):
        status = Status.WALKOVER
    return Listing(
        *(str(game.id), date, status, home, away, game.neutral_site, place),
        tipoff=None if game.start_time_tbd else start,
        stage=stage_of(
            date,
            postseason=game.season_type == "postseason",
            national=game.tournament == "NCAA",
            knockout=game.game_type not in ("STD", None),
            one_conference=home.conference == away.conference,
        ),
        overtimes=overtimes_in(len(game.home_period_points or ()), HALVES),
        city=city_of(game.city, game.state),
    )
