"""A day's games, each with its forecast and the reasons."""

import datetime as dt
import math

from fastapi import APIRouter, Request, Response

from buzzer.api import League
from buzzer.api.dates import today
from buzzer.api.results import SlateGame
from buzzer.web.pages.layout import Content, league_page
from buzzer.web.parameters import Day, Model
from buzzer.web.site import Served

router = APIRouter()


def _usual_day(days: list[dt.date], newest_game: dt.date) -> dt.date:
    """Today or the next day with games. If the schedule ends earlier, where the results end."""
    coming = next((day for day in days if day >= today()), None)
    return coming or next((day for day in days if day > newest_game), newest_game)


def _order(game: SlateGame, ranks: dict[str, int]) -> tuple[float, int]:
    """By tip-off, and then the better teams first."""
    weight = sum(ranks.get(team, len(ranks) + 1) for team in (game.home, game.away))
    return game.tipoff.timestamp() if game.tipoff else math.inf, weight


@router.get("/{league}/slate")
async def slate_page(
    request: Request, served: Served, date: Day = None, model: Model = None
) -> Response:
    def content(league: League) -> Content:
        days = league.game_days()
        shown = date or _usual_day(days, league.status().newest_game or today())
        before = max((day for day in days if day < shown), default=None)
        table = league.ratings(model, as_of=before) if before else []
        ranks = {row.team: row.rank for row in table}
        games = sorted(league.explain_slate(shown, model), key=lambda pair: _order(pair[0], ranks))
        called = [
            (game.home_score > game.away_score) == (game.home_win_probability >= 0.5)
            for game, _ in games
            if game.home_score is not None and game.away_score is not None
        ]
        return {
            "model": model.lower() if model else league.default_model(),
            "date": shown,
            "asked": date,
            "today": today(),
            "before": before,
            "after": next((day for day in days if day > shown), None),
            "games": games,
            "ranks": ranks,
            "finals": len(called),
            "favourites_won": sum(called),
        }

    return await league_page(request, served, "slate", content)
