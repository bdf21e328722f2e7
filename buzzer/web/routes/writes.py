"""Posting, correcting and voiding games. The token is checked before any of the body is read."""

import datetime as dt
from collections.abc import Callable
from typing import Annotated

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from buzzer.api import InputError, League
from buzzer.api.posts import game_events, game_events_schema
from buzzer.api.results import Outcome
from buzzer.web.guards import limited_body, require_token
from buzzer.web.openapi import returns, schema, takes
from buzzer.web.parameters import Day, Name
from buzzer.web.routes import LEAGUE
from buzzer.web.settings import MAX_EVENTS_A_POST
from buzzer.web.site import LeagueName, ServedLeague, site_of

router = APIRouter(tags=["Writes"], responses=returns(Outcome, csv=False))

_bearer = HTTPBearer(auto_error=False, description="The server's BUZZER_TOKEN.")


class Correction(msgspec.Struct, forbid_unknown_fields=True):
    """`home` and `away` name the game in either order. What is left out stays as it is."""

    home: str
    away: str
    date: dt.date | None = None
    home_score: int | None = None
    away_score: int | None = None
    neutral: bool | None = None
    host: str | None = None
    move_to: dt.date | None = None


async def _writable(
    request: Request,
    league: LeagueName,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> ServedLeague:
    site = site_of(request)
    require_token(site.settings.token, bearer.credentials if bearer else None)
    return site.league(league, writing=True)


Writable = Annotated[ServedLeague, Depends(_writable)]


async def _write(served: ServedLeague, write: Callable[[League], Outcome]) -> Response:
    outcome = await served.writes.run(write)
    served.broadcasts["ratings"].nudge()
    return Response(msgspec.json.encode(outcome), media_type="application/json")


@router.post(f"{LEAGUE}/games", openapi_extra=takes(game_events_schema()))
async def post_games(request: Request, served: Writable) -> Response:
    """Add a game event, or an array of them: all or none. A repeat changes nothing."""
    body = await limited_body(request)
    return await _write(served, lambda league: league.send(*game_events(body, MAX_EVENTS_A_POST)))


@router.patch(f"{LEAGUE}/games", openapi_extra=takes(schema(Correction)))
async def correct_game(request: Request, served: Writable) -> Response:
    """Overrule every source on one game. `date` is needed if the teams met more than once."""
    try:
        fix = msgspec.json.decode(await limited_body(request), type=Correction)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"not a correction: {error!s:.200}") from None
    return await _write(
        served,
        lambda league: league.correct_game(
            *(fix.home, fix.away, fix.home_score, fix.away_score),
            date=fix.date,
            neutral=fix.neutral,
            host=fix.host,
            move_to=fix.move_to,
        ),
    )


@router.delete(f"{LEAGUE}/games")
async def void_game(served: Writable, home: Name, away: Name, date: Day = None) -> Response:
    """Stop a game from counting. The teams may come in either order."""
    return await _write(served, lambda league: league.void_game(home, away, date=date))
