"""Events that report games."""

import datetime as dt
import math
from typing import Annotated, Any, Literal, Self, get_args

from msgspec import Meta
from pydantic import AfterValidator, Field, model_validator

from buzzer.events.base import Date, Event, Name, Season, TeamRef, Text, between
from buzzer.events.days import FIRST_DATE, LAST_DATE
from buzzer.events.names import name_key
from buzzer.events.rules import BOX_FIELDS, RULES

Stage = Literal["regular", "conference_tournament", "ncaa_tournament", "other_postseason"]
STAGES: tuple[str, ...] = get_args(Stage)
NUMBER_FIELDS = ("home_score", "away_score", "season", "overtimes", "market_margin", *BOX_FIELDS)

MANUAL = "manual"
PRODUCER = "producer"
BOXES_ALONE = "team_boxes"
"""Box scores without their schedule know no site, so any other report overrules them."""
_SERVICES = ("espn", "sportsdataverse", "cbbd", "cbbpy", "kaggle")
SOURCE_ORDER = (MANUAL, PRODUCER, "csv", *_SERVICES, BOXES_ALONE)
"""Most trusted first. Any other source ranks just after `producer`, in order of name."""


def possible_time(moment: dt.datetime) -> bool:
    return FIRST_DATE.year <= moment.year <= LAST_DATE.year


def _zoned(moment: dt.datetime) -> dt.datetime:
    if moment.tzinfo is None:
        raise ValueError("a time needs its zone, as in 2025-04-07T20:50:00-04:00")
    if not possible_time(moment):
        raise ValueError("not a possible time for a game")
    return moment


Count = Annotated[int, *between(0, 300)]
Overtimes = Annotated[int, *between(0, 20)]
Margin = Annotated[float, *between(-200, 200)]
Moment = Annotated[dt.datetime, AfterValidator(_zoned), Meta(tz=True)]


def issued(team_id: str, source: str) -> str:
    """A team's id with its issuer, which is the source unless the id names another."""
    return team_id if ":" in team_id else f"{source}:{team_id}"


def same_team(home: str, home_id: str | None, away: str, away_id: str | None) -> bool:
    if home_id and away_id:
        return home_id == away_id
    return name_key(home) == name_key(away)


class GameEvent(Event):
    """Names a game: by `game_id` within its source, else by its day and pair of teams."""

    date: Date = Field(description="The game day, in US Eastern time.")
    home: Name
    away: Name
    source: Text = PRODUCER
    game_id: Text | None = None
    home_id: Text | None = Field(default=None, description="The source's id, or `issuer:id`.")
    away_id: Text | None = None

    @model_validator(mode="after")
    def _two_teams(self) -> Self:
        if same_team(self.home, self.home_id, self.away, self.away_id):
            raise ValueError(f"a team cannot play itself ({self.home})")
        return self

    def teams(self) -> list[TeamRef]:
        return [
            TeamRef(name, team_id and issued(team_id, self.source))
            for name, team_id in [(self.home, self.home_id), (self.away, self.away_id)]
        ]


class GameResult(GameEvent):
    """A final score. A field left out keeps what an earlier report said."""

    home_score: Count
    away_score: Count
    neutral: bool = False
    season: Season | None = None
    stage: Stage | None = None
    overtimes: Overtimes | None = None
    city: Text | None = None
    tipoff: Moment | None = None
    home_conference: Text | None = None
    away_conference: Text | None = None
    market_margin: Margin | None = Field(
        default=None, description="The home margin that the line expected."
    )
    home_fgm: Count | None = None
    home_fga: Count | None = None
    home_fg3m: Count | None = None
    home_fg3a: Count | None = None
    home_ftm: Count | None = None
    home_fta: Count | None = None
    home_oreb: Count | None = None
    home_dreb: Count | None = None
    home_tov: Count | None = None
    away_fgm: Count | None = None
    away_fga: Count | None = None
    away_fg3m: Count | None = None
    away_fg3a: Count | None = None
    away_ftm: Count | None = None
    away_fta: Count | None = None
    away_oreb: Count | None = None
    away_dreb: Count | None = None
    away_tov: Count | None = None

    @model_validator(mode="after")
    def _possible(self) -> Self:
        numbers = self.numbers()
        for broken, cause in RULES:
            if broken(numbers):
                raise ValueError(cause.format_map(vars(self)))
        return self

    def numbers(self) -> dict[str, float]:
        """What the rules read."""
        fields = vars(self)
        numbers = {
            name: math.nan if fields[name] is None else fields[name] for name in NUMBER_FIELDS
        }
        return numbers | {"year": self.date.year}


class GameFinal(GameResult):
    """A source reported a final score."""

    type: Literal["game_final"] = "game_final"


class GameCorrected(GameResult):
    """A person corrected the game of this day and pair."""

    type: Literal["game_corrected"] = "game_corrected"
    source: Text = MANUAL


class GameVoided(GameEvent):
    """The game does not count."""

    type: Literal["game_voided"] = "game_voided"
    source: Text = MANUAL


class GamesReported(Event):
    """Many finals from one source, as equally long columns named like the fields of a final."""

    type: Literal["games_reported"] = "games_reported"
    source: Text
    columns: dict[str, list[Any]]
