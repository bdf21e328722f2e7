"""Polls Polymarket for the prices of games that have not started, and of the title."""

import datetime as dt
import threading
from collections.abc import Iterator
from typing import Any

import msgspec

from buzzer.events.base import Event, TeamRef
from buzzer.events.catalog import build
from buzzer.events.days import eastern, season_of
from buzzer.events.errors import InputError, SourceError
from buzzer.events.schedule import GamePriced, TitlePriced
from buzzer.events.teams import Teams
from buzzer.sources.reading import Reading
from buzzer.sources.services.espn_terms import start_of
from buzzer.sources.services.http import Client
from buzzer.sources.services.settings import ServiceSettings
from buzzer.sources.services.source import Errand, Source

MENS_SERIES = "10470"
PAGE, MOST_PAGES = 100, 100
FIRST_TIPOFF_HOUR = 11
"""Eastern. A title price quoted later may reflect that day's games."""


class _Market(msgspec.Struct, rename="camel"):
    outcomes: str | list[str] | None = None
    outcome_prices: str | list[float] | None = None
    sports_market_type: str | None = None
    game_start_time: str | None = None
    group_item_title: str | None = None
    closed: bool | None = None

    def chances(self) -> dict[str, float]:
        """By outcome, scaled to sum to 1. Empty for a market that is settled or not yet priced."""
        if self.closed or not self.outcome_prices:
            return {}
        names, prices = _inner(self.outcomes, list[str]), _inner(self.outcome_prices, list[float])
        if prices and len(names) != len(prices):
            raise SourceError("the format has changed: outcomes and prices do not line up")
        if len(set(names)) != 2 or len(prices) != 2 or not all(0 < price < 1 for price in prices):
            return {}
        return {name: price / sum(prices) for name, price in zip(names, prices, strict=True)}


class _Event(msgspec.Struct):
    markets: list[_Market]


class _Page(msgspec.Struct):
    events: list[_Event]
    next_cursor: str | None = None


def _inner(value: Any, shape: Any) -> Any:
    """Gamma sends lists as JSON inside a string."""
    try:
        found = msgspec.json.decode(value) if isinstance(value, str) else value
        return msgspec.convert(found, shape, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SourceError(f"the format of a market's outcomes has changed: {error}") from None


class _Names:
    """Finds a market's teams among the league's. A market never adds a team."""

    def __init__(self, teams: Teams) -> None:
        self._teams = teams
        self.unknown: set[str] = set()

    def find(self, name: str) -> TeamRef | None:
        if (team := self._teams.find(name)) is None:
            self.unknown.add(name)
            return None
        return self._teams.grouping.refs[team]


class Polymarket(Source):
    name = "polymarket"
    rest = 900
    by_day = False

    def __init__(self, settings: ServiceSettings, stop: threading.Event) -> None:
        self._men = settings.sport == "men"
        self._series = settings.polymarket_series or (MENS_SERIES if self._men else None)
        self._title_slug = settings.polymarket_title_slug
        if not (self._series or self._title_slug):
            raise InputError(
                "for women's markets set BUZZER_POLYMARKET_SERIES or BUZZER_POLYMARKET_TITLE_SLUG"
            )
        self.client = Client(settings.polymarket_url, settings, stop)

    def poll(self, errand: Errand) -> Reading:
        reading, names = Reading(), _Names(errand.history.teams)
        if self._series:
            with errand.attempt():
                markets = self._markets(series_id=self._series, closed="false")
                reading.events += _game_prices(markets, names, errand.now)
        usual = f"{season_of(eastern(errand.now).date())}-ncaa-tournament-winner"
        if (slug := self._title_slug or (self._men and usual)) and not errand.given_up:
            with errand.attempt():
                markets = self._markets(slug=slug)
                reading.events += _title_prices(markets, names, errand.now)
                if not markets:
                    reading.warnings.append(
                        f"no title market is called {slug}: set BUZZER_POLYMARKET_TITLE_SLUG"
                    )
        if unknown := sorted(names.unknown):
            reading.warnings.append(
                f"prices left out for teams that the league does not know ({len(unknown)}):"
                f" {', '.join(unknown):.400}. `buzzer teams alias NAME TEAM` adds a name"
            )
        return reading

    def _markets(self, **query: Any) -> list[_Market]:
        markets = []
        for _ in range(MOST_PAGES):
            page = self.client.json("/events/keyset", _Page, limit=PAGE, **query)
            markets += [market for event in page.events for market in event.markets]
            if not (page.events and page.next_cursor):
                if markets and not any(market.outcome_prices for market in markets):
                    raise SourceError("the format has changed: no market has outcomePrices")
                return markets
            if page.next_cursor == query.get("after_cursor"):
                break
            query["after_cursor"] = page.next_cursor
        raise SourceError("Polymarket's pages do not come to an end")


def _game_prices(markets: list[_Market], names: _Names, now: dt.datetime) -> Iterator[Event]:
    if markets and not any(market.sports_market_type for market in markets):
        raise SourceError("the format has changed: no market has a sportsMarketType")
    for market in markets:
        if market.sports_market_type != "moneyline" or not (chances := market.chances()):
            continue
        start = start_of(market.game_start_time or "")
        if start <= now:  # an in-play price knows the score
            continue
        away, home = map(names.find, chances)
        if home and away and home != away:
            teams = {"home": home.name, "home_id": home.id, "away": away.name, "away_id": away.id}
            dates = {"date": eastern(start).date(), "quoted_on": eastern(now).date()}
            price = list(chances.values())[1]
            yield build(GamePriced, teams | dates | {"home_win_price": price})


def _title_prices(markets: list[_Market], names: _Names, now: dt.datetime) -> Iterator[Event]:
    under_way = eastern(now).hour >= FIRST_TIPOFF_HOUR
    known_from = eastern(now).date() + dt.timedelta(days=under_way)
    for market in markets:
        price = market.chances().get("Yes")
        if price and market.group_item_title and (team := names.find(market.group_item_title)):
            fields = {"team": team.name, "team_id": team.id, "known_from": known_from}
            yield build(TitlePriced, fields | {"price": price})
