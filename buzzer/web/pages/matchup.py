"""The forecast of any pairing, and why."""

from fastapi import APIRouter, Request, Response

from buzzer.api import League
from buzzer.web.pages.layout import Content, league_page
from buzzer.web.parameters import Day, Model, OptionalName
from buzzer.web.site import Served

router = APIRouter()


@router.get("/{league}/matchup")
async def matchup_page(
    request: Request,
    served: Served,
    home: OptionalName = None,
    away: OptionalName = None,
    neutral: bool = False,
    date: Day = None,
    city: OptionalName = None,
    model: Model = None,
) -> Response:
    """A side that is not named is the best team there is."""

    def content(league: League) -> Content:
        ranks = {row.team: row.rank for row in league.ratings(model)}
        named = [league.team_name(team) for team in (home, away) if team]
        everyone = ranks if len(ranks) > 1 else [team.team for team in league.teams()]
        best = (team for team in everyone if team not in named)
        sides = home or next(best), away or next(best)
        game = league.explain(*sides, neutral=neutral, model=model, date=date, city=city)
        meetings = [g for g in league.games(team=game.home) if game.away in (g.home, g.away)]
        return {
            "model": game.model,
            "game": game,
            "ranks": {} if date else ranks,
            "teams": sorted(everyone),
            "asked": {"date": date, "city": city},
            "meetings": meetings[:-6:-1],
        }

    return await league_page(request, served, "matchup", content)
