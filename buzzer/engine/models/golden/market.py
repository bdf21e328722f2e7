"""What was said of a game before it: the market's price, and the schedule's line and city."""

import math
from typing import NamedTuple

import numpy as np

from buzzer.engine.arrays import Floats, Ints
from buzzer.engine.models.golden.lookups import Dated, indexed, team_number
from buzzer.events.days import day_of
from buzzer.events.history import History
from buzzer.events.layout import Games
from buzzer.events.schedule import GamePriced, GameScheduled, MatchupFact, TitlePriced
from buzzer.events.teams import Grouping

LINE_SPREAD = 11.0
"""The standard deviation of margins around the line, in points."""
SOURCES = ("the game's price", "the game's line", "title prices")

Meeting = tuple[int, int, int]
"""A day, a team and its opponent."""


class Quotes(NamedTuple):
    probability: Floats
    """For the home side; NaN without a fresh quote."""
    source: Ints
    """An index into SOURCES."""


def _both_ways(fact: MatchupFact, teams: Grouping) -> tuple[Meeting, Meeting]:
    day, (home, away) = day_of(fact.date), (team_number(teams, *team) for team in fact.teams())
    return (day, home, away), (day, away, home)


def _meetings(games: Games) -> list[Meeting]:
    meetings: list[Meeting] = games[["day", "home", "away"]].tolist()
    return meetings


@indexed(GamePriced)
def _game_prices(facts: list[GamePriced], teams: Grouping) -> dict[Meeting, tuple[int, float]]:
    """The age in days and the price of the last quote. One from after the game is no forecast."""
    prices = {}
    for fact in facts:
        if (age := (fact.date - fact.quoted_on).days) >= 0:
            listed, swapped = _both_ways(fact, teams)
            prices[listed] = age, fact.home_win_price
            prices[swapped] = age, 1 - fact.home_win_price
    return prices


@indexed(TitlePriced)
def _title_prices(facts: list[TitlePriced], teams: Grouping) -> Dated:
    return Dated.by_team(facts, teams, [fact.price for fact in facts])


@indexed(GameScheduled)
def _plans(
    facts: list[GameScheduled], teams: Grouping
) -> tuple[dict[Meeting, float], dict[Meeting, str]]:
    """Lines and cities, from whichever source gave one."""
    lines, cities = {}, {}
    for fact in (fact for fact in facts if not fact.called_off):
        listed, swapped = _both_ways(fact, teams)
        if fact.market_margin is not None:
            lines[listed], lines[swapped] = fact.market_margin, -fact.market_margin
        if fact.city:
            cities[listed] = cities[swapped] = fact.city
    return lines, cities


def lines_and_cities(games: Games, history: History) -> tuple[list[float], list[str]]:
    """Each game's own, or else the schedule's. NaN and "" are missing."""
    lines = games["market_margin"].tolist()
    cities = [history.words.texts[word] for word in games["city"].tolist()]
    planned_lines, planned_cities = _plans(history)
    for at, meeting in enumerate(_meetings(games) if planned_lines or planned_cities else ()):
        if math.isnan(lines[at]):
            lines[at] = planned_lines.get(meeting, math.nan)
        cities[at] = cities[at] or planned_cities.get(meeting, "")
    return lines, cities


def quotes(games: Games, lines: list[float], history: History, fresh_days: float) -> Quotes:
    """From the first of SOURCES that has a quote."""
    offers = np.full((len(SOURCES), len(games)), np.nan)
    if prices := _game_prices(history):
        found = (prices.get(meeting, (0, math.nan)) for meeting in _meetings(games))
        offers[0] = [price if age <= fresh_days else math.nan for age, price in found]
    offers[1] = [0.5 + math.erf(line / (LINE_SPREAD * math.sqrt(2))) / 2 for line in lines]
    if titles := _title_prices(history):
        window = games["day"] - int(fresh_days), games["day"]
        home, away = (titles.latest(games[side], *window) for side in ("home", "away"))
        offers[2] = home / (home + away)
    source = np.isnan(offers).argmin(axis=0)
    return Quotes(offers[source, np.arange(len(games))], source)
