"""Facts about teams and games that models read beside the scores."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import Field

from buzzer.events.base import Date, Fact, Frozen, Name, Season, TeamRef, Text
from buzzer.events.days import season_start
from buzzer.events.names import name_key


class TeamSeasonFact(Fact):
    """About one team in one season, known from the season's start unless it says otherwise."""

    season: Season
    team: Name
    team_id: Text | None = Field(default=None, description="With its issuer, as in `espn:41`.")
    known_from: Date | None = None

    def key(self) -> str:
        return f"{self.season}/{self.team_id or name_key(self.team)}"

    def known_on(self) -> dt.date:
        return self.known_from or season_start(self.season)

    def teams(self) -> list[TeamRef]:
        return [TeamRef(self.team, self.team_id)]


class ConferenceJoined(TeamSeasonFact):
    """The team is in the top division that season. Fills in games that name no conference."""

    type: Literal["conference_joined"] = "conference_joined"
    conference: Text


class TeamNamed(TeamSeasonFact):
    """What a source calls the team with this id. The newest season's name is the one shown."""

    type: Literal["team_named"] = "team_named"
    team_id: Text


class Player(Frozen):
    """`games` and `starts` are final totals, so they may inform later seasons only."""

    name: Text
    id: Text | None = None
    year: Text | None = Field(default=None, description="Fr., So., Jr. or Sr.")
    height_inches: Annotated[float, Field(ge=0, le=120)] | None = None
    games: Annotated[int, Field(ge=0, le=100)] | None = None
    starts: Annotated[int, Field(ge=0, le=100)] | None = None


class RosterListed(TeamSeasonFact):
    """Who plays for the team that season."""

    type: Literal["roster_listed"] = "roster_listed"
    players: tuple[Player, ...] = Field(max_length=100)


class CoachNamed(TeamSeasonFact):
    """Who coaches the team that season, from `known_from` until the next one is named."""

    type: Literal["coach_named"] = "coach_named"
    coach: Text

    def key(self) -> str:
        return f"{super().key()}/{self.known_on()}"


class LeadersReported(Fact):
    """Who led one team in one game. Known from the next day."""

    type: Literal["leaders_reported"] = "leaders_reported"
    date: Date
    team: Name
    team_id: Text | None = None
    points: Text | None = None
    rebounds: Text | None = None
    assists: Text | None = None

    def key(self) -> str:
        return f"{self.date}/{self.team_id or name_key(self.team)}"

    def known_on(self) -> dt.date:
        return self.date + dt.timedelta(days=1)

    def teams(self) -> list[TeamRef]:
        return [TeamRef(self.team, self.team_id)]
