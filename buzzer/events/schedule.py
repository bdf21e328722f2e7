"""Facts about games still to come: the schedule and the market's prices."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import Field

from buzzer.events.base import Date, Fact, Name, TeamRef, Text
from buzzer.events.days import FIRST_DATE
from buzzer.events.games import PRODUCER, Margin, Moment, Stage
from buzzer.events.names import name_key

Price = Annotated[float, Field(gt=0, lt=1)]


class MatchupFact(Fact):
    """About the game of one day and unordered pair."""

    date: Date
    home: Name
    away: Name
    home_id: Text | None = None
    away_id: Text | None = None

    def key(self) -> str:
        pair = sorted(team.id or name_key(team.name) for team in self.teams())
        return "/".join([str(self.date), *pair])

    def known_on(self) -> dt.date:
        return self.date

    def teams(self) -> list[TeamRef]:
        return [TeamRef(self.home, self.home_id), TeamRef(self.away, self.away_id)]


class GameScheduled(MatchupFact):
    """A game is planned, or with `called_off` no longer is. It never moves a rating.

    Each source keeps its own plan of a game, and with a `game_id` can move it to another day.
    """

    type: Literal["game_scheduled"] = "game_scheduled"
    source: Text = PRODUCER
    game_id: Text | None = None
    neutral: bool = False
    tipoff: Moment | None = None
    city: Text | None = None
    stage: Stage | None = None
    market_margin: Margin | None = None
    called_off: bool = False

    def key(self) -> str:
        return f"{self.source}/{self.game_id or super().key()}"

    def margin_for(self, home_id: str, away_id: str) -> float | None:
        """The line as the margin of `home_id`, since a later listing may swap the sides."""
        if self.market_margin is None or {home_id, away_id} != {self.home_id, self.away_id}:
            return None
        return self.market_margin if home_id == self.home_id else 0 - self.market_margin


class GamePriced(MatchupFact):
    """The market's last price before tip-off that the home team wins."""

    type: Literal["game_priced"] = "game_priced"
    home_win_price: Price
    quoted_on: Annotated[dt.date, Field(ge=FIRST_DATE)]

    def key(self) -> str:
        return f"{super().key()}/{self.quoted_on}"

    def known_on(self) -> dt.date:
        return self.quoted_on


class TitlePriced(Fact):
    """The market's price that the team wins the title.

    `known_from` is the first day on which none of the games behind the price is still to be played.
    """

    type: Literal["title_priced"] = "title_priced"
    team: Name
    team_id: Text | None = None
    price: Price
    known_from: Date

    def key(self) -> str:
        return f"{self.known_from}/{self.team_id or name_key(self.team)}"

    def known_on(self) -> dt.date:
        return self.known_from

    def teams(self) -> list[TeamRef]:
        return [TeamRef(self.team, self.team_id)]
