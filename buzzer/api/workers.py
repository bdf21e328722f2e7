"""Running the rating worker, and moving a store onto Kafka."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Self

from buzzer.api.core import LeagueCore
from buzzer.events.errors import InputError
from buzzer.snapshots.store import league_name

if TYPE_CHECKING:
    from buzzer.streams.kafka.jobs import Job
    from buzzer.streams.kafka.log import KafkaLog
    from buzzer.streams.processor import Processor

IDLE_SECONDS = 0.05

OnNote = Callable[[str], None]


class WorkerVerbs(LeagueCore):
    def run_rating_worker(
        self, stop: threading.Event, *, also: Sequence[str] = (), on_note: OnNote | None = None
    ) -> None:
        """Rate events as they reach the log, for this league and those in `also`, until `stop`.

        On Kafka this is what publishes the feed. On the embedded log every writer rates its own
        events, so there is little left for a worker to do.
        """
        with self._twins(also) as leagues:
            if self.kafka:
                from buzzer.streams.kafka.jobs import RatingJob

                jobs = [RatingJob(*one._on_kafka(), one._opening_events()) for one in leagues]
                return self._work(jobs, stop, on_note)
            while not stop.wait(IDLE_SECONDS):
                for league in leagues:
                    league._log(store := league._open())
                    league._catch_up(store)

    def move_log(self) -> int:
        """Copy this embedded store's log to its Kafka topic, which it follows from then on.

        Gives the number of events copied. If it is cut short, run it again.
        """
        from buzzer.events.log import SqliteLog
        from buzzer.streams.kafka.move import move

        if not self._topics:
            raise InputError("say where to move the log to, with --kafka HOST:PORT")
        if not self.path.exists():
            raise InputError(f"there is no {self.name} league in {self.directory} to move")
        with self._lock:
            store = self._open()
            end = SqliteLog(store).end()
            moved = move(store, self._topics, lambda at: self.on_progress("Moving", at, end))
            self._catch_up(store)
        return moved

    @contextmanager
    def _twins(self, also: Sequence[str]) -> Iterator[list[Self]]:
        """Leagues with connections of their own, so that a worker never holds up this object."""
        twins = [
            type(self)(self.directory, name, kafka=self.kafka, track=self._track)
            for name in dict.fromkeys([self.name, *map(league_name, also)])
        ]
        with ExitStack() as stack:
            for twin in twins:
                stack.callback(twin.close)
            yield twins

    def _on_kafka(self) -> tuple[KafkaLog, Processor]:
        assert self._topics
        return self._topics, self._processor(self._open(create=True))

    def _work(self, jobs: Sequence[Job], stop: threading.Event, on_note: OnNote | None) -> None:
        from buzzer.streams.kafka.membership import member
        from buzzer.streams.kafka.worker import Worker

        with member(jobs[0].name, [job.store.path for job in jobs if job.store.path]) as joined:
            Worker(joined, jobs, stop, on_note or (lambda _: None)).run()
