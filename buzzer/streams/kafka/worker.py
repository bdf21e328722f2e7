"""Runs jobs as a faust agent until told to stop, through broker outages and rebalances.

For each fetch: (1) the job commits state, position and records in one SQLite transaction;
(2) the records are published and acknowledged; (3) the group's offset is reported.
A crash before 1 reads the fetch again. One before 2 ends publishes from the topic's tail at the
next start. Nothing depends on 3.
"""

import asyncio
import contextlib
import gc
import logging
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

from aiokafka import AIOKafkaProducer, errors
from kafka.admin import MemberToRemove

from buzzer.events.errors import BrokerError, UnreachableError
from buzzer.streams.kafka.fetches import Fetch, FetchApp
from buzzer.streams.kafka.jobs import FeedReplaced, Job
from buzzer.streams.kafka.membership import Member
from buzzer.streams.kafka.publisher import Publisher

CHECK_SECONDS = 2
REPORT_SECONDS = 1
UNCHECKED_SECONDS = 5
STOP_SECONDS = 3

PASSING = (UnreachableError, errors.KafkaError, OSError)
LASTING = (
    errors.TopicAuthorizationFailedError,
    errors.GroupAuthorizationFailedError,
    errors.ClusterAuthorizationFailedError,
    errors.MessageSizeTooLargeError,
    errors.InvalidSessionTimeoutError,
)


class Worker:
    def __init__(
        self,
        member: Member,
        jobs: Sequence[Job],
        stop: threading.Event,
        note: Callable[[str], None],
    ) -> None:
        self._cluster = jobs[0].log.cluster
        self._group = self._cluster.settings.group(jobs[0].name)
        self._member = member
        self._jobs = {job.source: job for job in jobs}
        self._stop = stop
        self._note = note
        self._outage = False
        self._checked = 0.0
        self._active: set[str] | None = None
        self._publishers: dict[str, Publisher] = {}
        # By source topic, the position up to which nothing was missed, and up to which all is sent.
        self._taken: dict[str, int] = {}
        self._done: dict[str, int] = {}

    def run(self) -> None:
        # With the broker down these log a hundred errors a second. `_lost` says it once.
        for library in ("aiokafka", "faust", "mode", FetchApp.__module__):
            logging.getLogger(library).setLevel(logging.CRITICAL + 1)
        while not self._stop.is_set():
            try:
                for job in self._jobs.values():
                    job.prepare()
                asyncio.run(self._session())
            except FeedReplaced as change:
                self._note(f"The topic {change} was deleted. Starting again from the store.")
            except LASTING as error:
                raise self._cluster.explain(error) from None
            except PASSING as error:
                self._lost(error)
                self._stop.wait(1)
        if not self._outage:
            self._leave()
        self._note("Stopped.")

    async def _session(self) -> None:
        settings = self._cluster.settings
        app = FetchApp(settings, self._group, self._member.name, list(self._jobs), self._resume)
        producer = AIOKafkaProducer(**settings.client, enable_idempotence=True, acks="all")
        self._publishers = {
            source: Publisher(producer, job.outlet, job.log.identity(), job.outbox)
            for source, job in self._jobs.items()
        }

        @app.agent(app.source, name=self._group)
        async def work(fetches: Any) -> None:
            async for fetch in fetches:
                await self._take(app, fetch)

        async def serve() -> None:
            await producer.start()
            await app.start()
            await asyncio.gather(self._watch(), self._keep_publishing(app))

        # What is loaded by now lives for good, and scanning it would halve the speed of catch-up.
        gc.freeze()
        gc.set_threshold(100_000)
        serving = asyncio.create_task(serve())
        try:
            while not (self._stop.is_set() or serving.done() or app.crashed):
                await asyncio.sleep(0.1)
            if isinstance(app.crash_reason, Exception):
                raise app.crash_reason
            if app.crashed or serving.cancelled():
                raise ConnectionAbortedError
            if serving.done():
                serving.result()
            if not self._outage:
                await _briefly(self._flush(app))
        finally:
            serving.cancel()
            await asyncio.gather(_briefly(app.stop()), _briefly(producer.stop()))

    def _resume(self, source: str) -> int:
        self._publishers[source].forget()
        self._taken[source] = self._jobs[source].resume()
        return self._taken[source]

    async def _take(self, app: FetchApp, fetch: Fetch) -> None:
        # A worker that was frozen or cut off may be reading a topic that has been replaced.
        if time.monotonic() - self._checked > UNCHECKED_SECONDS:
            await self._check()
        if not self._jobs[fetch.topic].take(fetch):
            await app.consumer.perform_seek()
            return
        self._taken[fetch.topic] = max(self._taken[fetch.topic], fetch.entries[-1][0])
        await self._publish(fetch.topic)

    async def _publish(self, source: str) -> None:
        taken = self._taken[source]
        await self._publishers[source].drain()
        self._done[source] = taken

    async def _flush(self, app: FetchApp) -> None:
        active = app.assigned() or set()
        for source in active:
            await self._publish(source)
        if active:
            await app.report({source: self._done[source] for source in active})

    async def _keep_publishing(self, app: FetchApp) -> None:
        """Sends what is left from before a crash, or what a command put in the same store."""
        while True:
            if not self._outage:
                self._announce(app.assigned())
                await self._flush(app)
            await asyncio.sleep(REPORT_SECONDS if self._active is not None else 0.1)

    async def _watch(self) -> None:
        while True:
            try:
                await self._check()
            except UnreachableError as error:
                self._lost(error)
            else:
                self._member.pulse.touch()
            await asyncio.sleep(CHECK_SECONDS)

    async def _check(self) -> None:
        for job in self._jobs.values():
            await asyncio.to_thread(job.check)
        self._checked = time.monotonic()
        if self._outage:
            self._outage = False
            self._note("Kafka is back.")

    def _announce(self, active: set[str] | None) -> None:
        if active is not None and active != self._active:
            self._active = active
            for source, job in self._jobs.items():
                role = f"active, reading {source}" if source in active else "standing by"
                self._note(f"{job.log.league}: {role}.")

    def _lost(self, error: BaseException) -> None:
        if not self._outage:
            self._outage = True
            known = isinstance(error, UnreachableError)
            cause = error if known else f"Lost touch with Kafka ({type(error).__name__})"
            self._note(f"{cause}. Waiting for it.")

    def _leave(self) -> None:
        """A lasting member does not leave by itself, and a standby would wait out its session."""
        member = MemberToRemove(group_instance_id=self._member.name)
        with contextlib.suppress(BrokerError):
            self._cluster.ask(lambda admin: admin.remove_group_members(self._group, [member]))


async def _briefly(work: Any) -> None:
    """Clean-up that a dead broker must not hold up. Nothing is lost if it is cut short."""
    with contextlib.suppress(*PASSING):
        await asyncio.wait_for(work, STOP_SECONDS)
