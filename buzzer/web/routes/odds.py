"""Brackets and their odds."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from buzzer.api import League, LimitError
from buzzer.api.results import DEFAULT_RUNS, BracketOdds, BracketSummary, Method, OddsPoint
from buzzer.web.answers import Answer, data_answer
from buzzer.web.openapi import returns
from buzzer.web.parameters import AsOf, Form, Model, OptionalName, Season, WhatIfs
from buzzer.web.routes import LEAGUE
from buzzer.web.settings import MAX_SIMULATED_RUNS
from buzzer.web.site import Served

router = APIRouter(tags=["Brackets"])


@router.get(f"{LEAGUE}/brackets", responses=returns(list[BracketSummary]))
async def brackets(request: Request, served: Served, form: Form = "json") -> Response:
    """Every bracket, oldest first."""
    return await served.answer(request, lambda league: data_answer(league.brackets(), form))


@router.get(f"{LEAGUE}/odds", responses=returns(BracketOdds))
async def odds(
    request: Request,
    served: Served,
    season: Season = None,
    name: OptionalName = None,
    model: Model = None,
    as_of: AsOf = None,
    win: WhatIfs = None,
    method: Method | None = None,
    runs: Annotated[int, Query(ge=1)] = DEFAULT_RUNS,
    form: Form = "json",
) -> Response:
    """Each team's chance of every round and game, by default in the newest bracket."""
    if runs > MAX_SIMULATED_RUNS:
        raise LimitError(f"the server simulates at most {MAX_SIMULATED_RUNS:,} runs")

    def make(league: League) -> Answer:
        found = league.bracket_odds(
            season, model, name=name, as_of=as_of, winners=win or (), method=method, runs=runs
        )
        return data_answer(found.teams if form == "csv" else found, form)

    return await served.answer(request, make, served.brackets)


@router.get(f"{LEAGUE}/odds/history", responses=returns(list[OddsPoint]))
async def odds_history(
    request: Request,
    served: Served,
    season: Season = None,
    name: OptionalName = None,
    model: Model = None,
    form: Form = "json",
) -> Response:
    """Title odds as the bracket consumer published them."""
    return await served.answer(
        request,
        lambda league: data_answer(league.odds_history(season, model, name=name), form),
        served.brackets,
    )
