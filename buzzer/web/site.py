"""The leagues that one server has open, and everything that runs for each."""

import datetime as dt
from collections.abc import Callable, Hashable
from typing import Annotated

from fastapi import Depends, Path, Request, Response

from buzzer.api import League, NotFoundError
from buzzer.web.answers import Answer, AnswerCache
from buzzer.web.broadcast import Broadcast, Feed
from buzzer.web.lanes import Lane
from buzzer.web.settings import (
    MAX_WAITING_BRACKETS,
    MAX_WAITING_REPLAYS,
    MAX_WAITING_REQUESTS,
    MAX_WAITING_UNTRACKED,
    Settings,
)
from buzzer.web.workers import Worker

USUAL_LEAGUES = ("men", "women")
"""A write may start one of these. Any other must be named, so that a typo starts nothing."""

FEEDS = {
    "ratings": Feed(lambda league, seq, limit: league.feed(seq, limit=limit), League.newest_seq),
    "odds": Feed(
        lambda league, seq, limit: league.odds_feed(seq, limit=limit),
        lambda league: newest.seq if (newest := league.latest_odds()) else 0,
    ),
}
CONSUMER_PAUSE_SECONDS = 0.02
KAFKA_PAUSE_SECONDS = 0.1


def _update_odds(league: League, _: Worker) -> None:
    league.update_odds()


def _catch_up(league: League, _: Worker) -> None:
    league.newest_seq()


def _poll(league: League, worker: Worker) -> None:
    league.follow(stop=worker.stop, on_poll=worker.works)


class ServedLeague:
    def __init__(self, name: str, settings: Settings) -> None:
        def local() -> League:
            """Reads never ask a broker, so they are quick and outlive an outage."""
            return League(settings.store, name, kafka="")

        def logged() -> League:
            return League(settings.store, name, kafka=settings.kafka)

        def lane(work: str, limit: int, opened: League | None = None) -> Lane:
            self._lanes.append(Lane(opened or local(), work, limit))
            return self._lanes[-1]

        self.name = name
        self._lanes: list[Lane] = []
        self.reads = lane("requests", MAX_WAITING_REQUESTS)
        self.replays = lane("replays", MAX_WAITING_REPLAYS)
        self.brackets = lane("requests for odds", MAX_WAITING_BRACKETS)
        self.writes = lane("writes", MAX_WAITING_REQUESTS, logged())
        self._untracked = lane("requests for untracked models", MAX_WAITING_UNTRACKED)
        crowd = 2 * settings.max_subscribers + MAX_WAITING_REQUESTS
        self.glances = lane("requests", crowd)
        """For work that takes no time, and must not queue behind any that does."""
        self.subscribers = lane("subscribers", crowd)
        """For their filters and backlogs. After a restart they all come at once."""
        self._watch = local()
        self._cache = AnswerCache(self._watch.revision)
        self.broadcasts = {
            kind: Broadcast(
                feed,
                self.glances,
                self.subscribers,
                self._watch.revision,
                settings.keep_alive_seconds,
            )
            for kind, feed in FEEDS.items()
        }
        self.reads.warm_up(League.trends)
        if settings.token:
            self.writes.warm_up(League.trends)
        self.workers = [Worker("bracket consumer", local(), _update_odds, CONSUMER_PAUSE_SECONDS)]
        if settings.kafka:
            self.workers.append(Worker("Kafka follower", logged(), _catch_up, KAFKA_PAUSE_SECONDS))
        if settings.follow and name in settings.leagues:
            self.workers.append(Worker("poller", logged(), _poll, 0))

    async def answer(
        self,
        request: Request,
        make: Callable[[League], Answer],
        lane: Lane | None = None,
        varies_with: Hashable = None,
    ) -> Response:
        """`make` must depend only on the store, the address and `varies_with`."""

        def stamped(league: League) -> Answer:
            seq = league.newest_seq()
            answer = make(league)
            answer.headers["buzzer-seq"] = str(seq)
            return answer

        async def compute() -> Answer:
            return await (lane or await self._lane_for(request)).run(stamped)

        key = request.scope["path"], request.scope["query_string"], varies_with
        return (await self._cache.get(key, compute)).to(request)

    async def _lane_for(self, request: Request) -> Lane:
        """A model that is not tracked is refolded from the first game after every change."""
        model = request.query_params.get("model", "").lower()
        if model and model not in (await self.glances.run(League.status)).models:
            return self._untracked
        return self.reads

    def close(self) -> None:
        for worker in self.workers:
            worker.close()
        for lane in self._lanes:
            lane.close()
        self._watch.close()


class Site:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.started = dt.datetime.now(dt.UTC)
        self.open: dict[str, ServedLeague] = {}
        self._folder = League(settings.store, settings.leagues[0], kafka="")

    def start(self) -> None:
        for name in self.names():
            self.league(name)

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.settings.leagues, *self._folder.leagues()]))

    def league(self, name: str, *, writing: bool = False) -> ServedLeague:
        name = name.lower()
        if name not in self.open:
            if name not in self.names() and not (writing and name in USUAL_LEAGUES):
                raise NotFoundError(
                    f"there is no league {name!r:.80} here; choose from {', '.join(self.names())}"
                )
            self.open[name] = ServedLeague(name, self.settings)
        return self.open[name]

    def broadcasts(self) -> list[Broadcast]:
        return [each for served in self.open.values() for each in served.broadcasts.values()]

    def close(self) -> None:
        for served in self.open.values():
            served.close()


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


LeagueName = Annotated[str, Path(examples=["men"])]


async def _served(request: Request, league: LeagueName) -> ServedLeague:
    return site_of(request).league(league)


Served = Annotated[ServedLeague, Depends(_served)]
