"""The rating and odds feeds as server-sent events."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from starlette.types import Receive, Scope, Send

from buzzer.api import BuzzerError, InputError, League, NotFoundError
from buzzer.api.results import FeedRecord, OddsRecord
from buzzer.web.broadcast import Broadcast, Filter
from buzzer.web.filters import Wanted, odds_filter, ratings_filter
from buzzer.web.lanes import too_many
from buzzer.web.openapi import streams
from buzzer.web.parameters import Name, Seq
from buzzer.web.routes import LEAGUE
from buzzer.web.settings import MAX_FILTER_VALUES
from buzzer.web.site import Served, ServedLeague, Site, site_of

router = APIRouter(tags=["Feeds"])
log = logging.getLogger(__name__)


class EventStream(Response):
    media_type = "text/event-stream"

    def __init__(
        self, site: Site, broadcast: Broadcast, after: int, chunks: AsyncGenerator[bytes, None]
    ) -> None:
        self.status_code, self.background = 200, None
        self.init_headers(
            {"cache-control": "no-store", "x-accel-buffering": "no", "buzzer-seq": str(after)}
        )
        self._site, self._broadcast, self._chunks = site, broadcast, chunks

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Nothing is awaited between counting the subscribers and becoming one.
        limit = self._site.settings.max_subscribers
        if sum(broadcast.subscribers for broadcast in self._site.broadcasts()) >= limit:
            raise too_many("subscribers", limit)
        with self._broadcast.subscription():
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            async with asyncio.TaskGroup() as group:
                sending = group.create_task(self._send_all(send))
                leaving = group.create_task(_disconnection(receive))
                sending.add_done_callback(lambda _: leaving.cancel())
                leaving.add_done_callback(lambda _: sending.cancel())

    async def _send_all(self, send: Send) -> None:
        """A stream that ends loses nothing: the client resumes after the last id that it got."""
        try:
            async with aclosing(self._chunks) as chunks:
                async for chunk in chunks:
                    async with asyncio.timeout(self._site.settings.stall_seconds):
                        await send({"type": "http.response.body", "body": chunk, "more_body": True})
        except TimeoutError:
            log.warning("dropped a subscriber that had stopped reading")
            return
        except BuzzerError as error:
            log.error("cannot read the feed: %s", error)
        await send({"type": "http.response.body"})


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


@dataclass(frozen=True)
class _Asked:
    after: int | None
    teams: list[str]
    models: list[str]
    min_move: float

    def resolved(self, league: League) -> Wanted:
        """A name that could never match is an error, not a silent stream."""
        status = league.status()
        models = frozenset(model.lower() for model in self.models)
        if status.models and (unknown := models - set(status.models)):
            raise NotFoundError(
                f"{min(unknown)!r:.60} is not in the feed; choose from {', '.join(status.models)}"
            )
        teams = map(league.team_name, self.teams) if status.games else self.teams
        return Wanted(frozenset(teams), models, self.min_move)


_Names = Annotated[
    list[Name] | None, Query(max_length=MAX_FILTER_VALUES, description="Only these; may repeat.")
]


async def _asked(
    after: Annotated[
        Seq | None, Query(description="Start after this `seq`; by default from now on.")
    ] = None,
    last_event_id: Annotated[Seq | None, Header(description="Overrides `after`.")] = None,
    team: _Names = None,
    model: _Names = None,
    min_move: Annotated[
        float, Query(ge=0, allow_inf_nan=False, description="Only moves at least this large.")
    ] = 0,
) -> _Asked:
    return _Asked(
        after if last_event_id is None else last_event_id, team or [], model or [], min_move
    )


Asked = Annotated[_Asked, Depends(_asked)]


async def _stream(
    request: Request,
    served: ServedLeague,
    kind: str,
    asked: _Asked,
    make_filter: Callable[[Wanted], Filter],
) -> Response:
    broadcast = served.broadcasts[kind]
    after = asked.after
    if after is None:
        after = await served.glances.run(broadcast.feed.newest)
    elif after > (end := await served.glances.run(League.newest_seq)):
        raise InputError(f"the feed ends at {end}, so it cannot resume after {after}")
    wanted = Wanted(frozenset(), frozenset(), asked.min_move)
    if asked.teams or asked.models:
        wanted = await served.subscribers.run(asked.resolved)
    chunks = broadcast.stream(after, make_filter(wanted), placed=asked.after is not None)
    return EventStream(site_of(request), broadcast, after, chunks)


@router.get(f"{LEAGUE}/feed", response_class=Response, responses=streams(FeedRecord))
async def rating_feed(request: Request, served: Served, asked: Asked) -> Response:
    """Every change of a rating. `min_move` is in the model's own rating points."""
    return await _stream(request, served, "ratings", asked, ratings_filter)


@router.get(f"{LEAGUE}/odds/feed", response_class=Response, responses=streams(OddsRecord))
async def odds_feed(request: Request, served: Served, asked: Asked) -> Response:
    """Bracket odds whenever they change. `min_move` is in title chance: 0.01 is one point."""
    return await _stream(request, served, "odds", asked, odds_filter)
