"""Forecasts of single games and of a day's slate."""

from fastapi import APIRouter, Request, Response

from buzzer.api import League
from buzzer.api.dates import today
from buzzer.api.results import Explanation, Prediction, SlateGame
from buzzer.web.answers import Answer, data_answer
from buzzer.web.openapi import returns
from buzzer.web.parameters import Day, Form, Model, Name, OptionalName
from buzzer.web.routes import LEAGUE
from buzzer.web.site import Served

router = APIRouter(tags=["Forecasts"])


@router.get(f"{LEAGUE}/predict", responses=returns(Prediction))
@router.get(f"{LEAGUE}/explain", responses=returns(Explanation), name="explain")
async def predict(
    request: Request,
    served: Served,
    home: Name,
    away: Name,
    neutral: bool = False,
    date: Day = None,
    city: OptionalName = None,
    model: Model = None,
    form: Form = "json",
) -> Response:
    """Forecast a game, by default on the day after the newest. `explain` adds each step."""

    def make(league: League) -> Answer:
        verb = league.explain if request.scope["route"].name == "explain" else league.predict
        return data_answer(
            verb(home, away, neutral=neutral, model=model, date=date, city=city), form
        )

    return await served.answer(request, make)


@router.get(f"{LEAGUE}/slate", responses=returns(list[SlateGame]))
async def slate(
    request: Request,
    served: Served,
    date: Day = None,
    team: OptionalName = None,
    model: Model = None,
    form: Form = "json",
) -> Response:
    """A day's games with their forecasts, by default today's. With `team`, its games from then."""
    day = date or today()
    return await served.answer(
        request,
        lambda league: data_answer(league.slate(day, model, team=team), form),
        varies_with=day,
    )
