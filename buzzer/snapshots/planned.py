"""Games that are planned or played on coming days, forecast from the days before each."""

import datetime as dt
from collections.abc import Iterator
from typing import Literal

import msgspec
import numpy as np

from buzzer.engine.matchups import matchups
from buzzer.events.days import AFTER_ALL, date_of, day_of
from buzzer.events.games import PRODUCER, SOURCE_ORDER, STAGES
from buzzer.events.history import History
from buzzer.events.layout import FINAL, NO_TIPOFF, UNKNOWN, Games, first_on
from buzzer.events.schedule import GamePriced, GameScheduled, MatchupFact
from buzzer.snapshots.listing import of_team
from buzzer.snapshots.timeline import Timeline

Meeting = tuple[int, frozenset[int | None]]
"""A day and an unordered pair of teams."""


class SlateGame(msgspec.Struct, frozen=True):
    date: dt.date
    tipoff: dt.datetime | None
    home: str
    away: str
    neutral: bool
    city: str | None
    status: Literal["scheduled", "final"]
    home_win_probability: float
    margin: float
    market_margin: float | None
    """The home margin that the betting line expects."""
    market_probability: float | None
    """The last pre-game price of a home win."""
    home_score: int | None
    away_score: int | None
    model: str


def slate(timeline: Timeline, day: int, team: int | None) -> list[SlateGame]:
    """One day's games, or one team's from that day on."""
    games = slate_rows(timeline.history, day, team)
    return [
        game
        for at in np.unique(games["day"]).tolist()
        for game in _forecast(timeline, games.compress(games["day"] == at))
    ]


def slate_rows(history: History, day: int, team: int | None) -> Games:
    """The same games in the same order, as a model reads them."""
    last = day if team is None else AFTER_ALL
    played = history.games[first_on(history.games, day) : first_on(history.games, last + 1)]
    over = {(at, frozenset(pair)) for at, *pair in played[["day", "home", "away"]].tolist()}
    plans = [
        _row(plan, history)
        for meeting, plan in plans_by_meeting(history).items()
        if day <= meeting[0] <= last and meeting not in over and team in (None, *meeting[1])
    ]
    games = np.concatenate([played if team is None else of_team(played, team), *plans])
    return games.take(np.lexsort((games["tipoff"], games["day"])))


def plans_by_meeting(history: History) -> dict[Meeting, GameScheduled]:
    """The games that are still on, each as its most trusted source has it."""
    # sportsdataverse copies ESPN's ids, so ESPN can move one of its games to another day.
    by_id = {
        (
            "espn" if plan.source == "sportsdataverse" else plan.source,
            plan.game_id or plan.key(),
        ): plan
        for plan in sorted(history.facts.of(GameScheduled), key=_trust)
    }
    plans = {_meeting(plan, history): plan for plan in sorted(by_id.values(), key=_trust)}
    return {
        meeting: plan
        for meeting, plan in plans.items()
        if not plan.called_off and len(meeting[1]) == 2 and not _played(plan, history)
    }


def _trust(plan: GameScheduled) -> tuple[int, bool]:
    """Least trusted first. Within a source, a game that is on replaces one that was called off."""
    source = plan.source if plan.source in SOURCE_ORDER else PRODUCER
    return -SOURCE_ORDER.index(source), not plan.called_off


def _played(plan: GameScheduled, history: History) -> bool:
    """Whether it has a result under its id, on whatever day."""
    sources = ("espn", "sportsdataverse")
    return plan.game_id is not None and any(
        (report := history.report(source, plan.game_id)) is not None and report["kind"] == FINAL
        for source in (sources if plan.source in sources else [plan.source])
    )


def _meeting(fact: MatchupFact, history: History) -> Meeting:
    return day_of(fact.date), frozenset(history.teams.find(*team) for team in fact.teams())


def _row(plan: GameScheduled, history: History) -> Games:
    home, away = (history.teams.find(*team) or 0 for team in plan.teams())
    row = matchups(history, [home], [away], plan.neutral, day_of(plan.date))
    row["home_score"] = row["away_score"] = UNKNOWN
    row["stage"] = STAGES.index(plan.stage) if plan.stage else UNKNOWN
    row["tipoff"] = plan.tipoff.timestamp() // 60 if plan.tipoff else NO_TIPOFF
    row["market_margin"] = np.nan if plan.market_margin is None else plan.market_margin
    row["city"] = history.words.get(plan.city, 0)
    return row


def _forecast(timeline: Timeline, games: Games) -> Iterator[SlateGame]:
    """For the games of one day."""
    history, day = timeline.history, int(games["day"][0])
    forecasts = timeline.model.predict(timeline.state_before(day), games, history)
    prices = {}
    for price in history.facts.of(GamePriced):
        if price.date == date_of(day):
            home, away = (history.teams.find(*team) for team in price.teams())
            prices[home, away], prices[away, home] = price.home_win_price, 1 - price.home_win_price
    for game, chance, margin in zip(games, forecasts.probability, forecasts.margin, strict=True):
        final, minute = game["home_score"] != UNKNOWN, int(game["tipoff"])
        yield SlateGame(
            date=date_of(day),
            tipoff=None if minute == NO_TIPOFF else dt.datetime.fromtimestamp(60 * minute, dt.UTC),
            home=history.teams.names[game["home"]],
            away=history.teams.names[game["away"]],
            neutral=bool(game["neutral"]),
            city=history.words.texts[game["city"]] or None,
            status="final" if final else "scheduled",
            home_win_probability=float(chance),
            margin=float(margin),
            market_margin=None if np.isnan(line := game["market_margin"]) else float(line),
            market_probability=prices.get((game["home"], game["away"])),
            home_score=int(game["home_score"]) if final else None,
            away_score=int(game["away_score"]) if final else None,
            model=timeline.model.name,
        )
