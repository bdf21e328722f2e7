"""Ratings, teams and games."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from buzzer.api import League, LimitError
from buzzer.api.results import Game, Rating, Team, TeamSeason, Trends
from buzzer.web.answers import Answer, data_answer
from buzzer.web.openapi import returns
from buzzer.web.parameters import AsOf, Day, Form, Model, Name, OptionalName, Season
from buzzer.web.routes import LEAGUE
from buzzer.web.settings import MAX_GAMES_LISTED
from buzzer.web.site import Served, site_of

router = APIRouter(tags=["Ratings, teams and games"])


@router.get(f"{LEAGUE}/ratings", responses=returns(list[Rating]))
async def ratings(
    request: Request,
    served: Served,
    model: Model = None,
    as_of: AsOf = None,
    all: Annotated[bool, Query(description="Every team ever rated.")] = False,
    form: Form = "json",
) -> Response:
    """This season's top division, best first."""
    return await served.answer(
        request, lambda league: data_answer(league.ratings(model, as_of=as_of, all=all), form)
    )


@router.get(f"{LEAGUE}/trends", responses=returns(Trends, csv=False))
async def trends(
    request: Request, served: Served, model: Model = None, as_of: AsOf = None
) -> Response:
    """The season's ratings week by week, and each team's schedule strength."""
    return await served.answer(
        request, lambda league: data_answer(league.trends(model, as_of=as_of))
    )


@router.get(f"{LEAGUE}/teams", responses=returns(list[Team]))
async def teams(
    request: Request, served: Served, search: OptionalName = None, form: Form = "json"
) -> Response:
    """Every team that has played, or those with `search` in one of their names."""
    return await served.answer(request, lambda league: data_answer(league.teams(search), form))


@router.get(f"{LEAGUE}/teams/{{name:path}}", responses=returns(TeamSeason))
async def team(
    request: Request,
    served: Served,
    name: Name,
    model: Model = None,
    season: Season = None,
    form: Form = "json",
) -> Response:
    """A team's season game by game: the forecast, the move and why."""

    def make(league: League) -> Answer:
        found = league.team(name, model=model, season=season)
        return data_answer(found.games if form == "csv" else found, form)

    return await served.answer(request, make)


@router.get(f"{LEAGUE}/games", responses=returns(list[Game]))
async def games(
    request: Request,
    served: Served,
    team: OptionalName = None,
    season: Season = None,
    since: Day = None,
    until: Day = None,
    last: Annotated[int | None, Query(ge=1, description="Only the last so many.")] = None,
    form: Form = "json",
) -> Response:
    """The games that count, in the order that they are rated. With no filter, this season's."""

    def make(league: League) -> Answer:
        unfiltered = not (team or season or since or until or last)
        found = league.games(
            team=team,
            season=league.status().season if unfiltered else season,
            since=since,
            until=until,
            last=min(last or MAX_GAMES_LISTED + 1, MAX_GAMES_LISTED + 1),
        )
        if len(found) > MAX_GAMES_LISTED:
            raise LimitError(f"over {MAX_GAMES_LISTED:,} games match: ask for a season at a time")
        return data_answer(found, form)

    return await served.answer(request, make)


@router.get("/api/leagues", responses=returns(list[str], csv=False))
async def leagues(request: Request) -> Response:
    """The names of the leagues that are served."""
    return data_answer(site_of(request).names()).to(request)
