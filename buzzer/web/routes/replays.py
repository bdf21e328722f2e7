"""The models, and replays with other parameters."""

from typing import Annotated

import msgspec
from fastapi import APIRouter, Query, Request, Response

from buzzer.api import InputError, League
from buzzer.api.results import Decile, ModelInfo, ReplayedRating, ReplaySummary
from buzzer.web.answers import Answer, data_answer
from buzzer.web.openapi import returns
from buzzer.web.parameters import Form, Model, Name, OptionalName
from buzzer.web.replays import bounded_replay
from buzzer.web.routes import LEAGUE
from buzzer.web.settings import MAX_FILTER_VALUES
from buzzer.web.site import Served, site_of

router = APIRouter(tags=["Models and replays"])


class ReplayReport(ReplaySummary, frozen=True):
    calibration: list[Decile]
    table: list[ReplayedRating]


@router.get(f"{LEAGUE}/models", responses=returns(list[ModelInfo], csv=False))
async def models(request: Request, served: Served) -> Response:
    """Every model, with its live parameters and their bounds."""
    return await served.answer(request, lambda league: data_answer(league.models()))


@router.get(f"{LEAGUE}/replay", responses=returns(ReplayReport))
async def replay(
    request: Request,
    served: Served,
    model: Model = None,
    seasons: Annotated[
        OptionalName, Query(description="To score, as in 2023-2025; by default the last three.")
    ] = None,
    settings: Annotated[
        list[Name] | None,
        Query(alias="set", max_length=MAX_FILTER_VALUES, description="NAME=VALUE; may repeat."),
    ] = None,
    frozen: Annotated[bool, Query(description="Score postseasons from Selection Sunday.")] = False,
    top: Annotated[int, Query(ge=0, description="Rows of the resulting table.")] = 25,
    form: Form = "json",
) -> Response:
    """Score a model on past seasons. The live ratings do not change."""
    parameters = {}
    for setting in settings or ():
        name, equals, parameters[name] = setting.partition("=")
        if not equals:
            raise InputError(f"set needs NAME=VALUE, not {setting!r:.60}")
    limit = site_of(request).settings.max_replay_games

    def make(league: League) -> Answer:
        found = bounded_replay(league, model, seasons, parameters, limit, frozen=frozen)
        if form == "csv":
            return data_answer(found.summary(), form)
        scores, table = msgspec.structs.asdict(found.summary()), found.table()[:top] if top else []
        return data_answer(ReplayReport(**scores, calibration=found.calibration(), table=table))

    return await served.answer(request, make, served.replays)
