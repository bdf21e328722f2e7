"""Every override of faust's internals, for the versions that pyproject.toml pins.

They change four things. An agent is handed a whole fetch as one event. Reading resumes from the
store's position, never from the group's offset. Only committed messages are read. And a worker
that joins takes a league only if that evens the load.
"""

import asyncio
import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import faust
import mode
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.consumer.fetcher import FetchResult
from aiokafka.coordinator.assignors.sticky.sticky_assignor import StickyPartitionAssignor
from aiokafka.errors import KafkaError
from faust.app.base import BootStrategy
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, ConsumerMessage
from mode.threads import WorkerThread

from buzzer.events.log import Entry
from buzzer.streams.kafka.cluster import FETCH_BYTES
from buzzer.streams.kafka.settings import Settings

SESSION_SECONDS = 6  # The least that a broker allows by default.
FETCH_RECORDS = 20_000
FETCHES_WAITING = 1
COMMIT_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Fetch:
    """Every committed message of `topic` from position `after` up to the last of `entries`.

    Offsets have gaps, so only `after` can show that faust dropped a fetch in a rebalance.
    """

    topic: str
    after: int
    entries: list[Entry]
    drained: bool = True
    """Whether the topic held nothing more at the time."""


class _Fetched(dict[Any, Any]):
    """aiokafka's fetches by partition, made to unpack into entries: its records cost far more."""

    def __setitem__(self, partition: Any, fetched: Any) -> None:
        if isinstance(fetched, FetchResult):
            fetched._partition_records._consumer_record = _entry
        super().__setitem__(partition, fetched)


def _entry(_: Any, record: Any) -> Entry:
    return record.offset + 1, record.value or b""


class _EntryConsumer(AIOKafkaConsumer):  # type: ignore[misc]
    async def start(self) -> None:
        await super().start()
        self._fetcher._records = _Fetched()

    async def stop(self) -> None:
        try:
            await super().stop()
        except asyncio.CancelledError:  # From a fetch that was waiting to try a dead broker again.
            await self._client.close()


class _Daemon(WorkerThread):
    """A thread stuck on a dead broker must not keep the process from ending."""

    def start(self) -> None:
        self.daemon = True
        super().start()


class _Thread(driver.AIOKafkaConsumerThread):
    Worker = _Daemon

    def __post_init__(self) -> None:
        super().__post_init__()
        # The position that each partition has been handed over up to, since its last seek.
        self.handed: dict[str, int] = {}

    def _create_worker_consumer(self, transport: Any) -> Any:
        app: Any = self.app
        return _EntryConsumer(
            **app.settings.client,
            group_id=app.conf.id,
            group_instance_id=app.conf.consumer_group_instance_id,
            partition_assignment_strategy=[StickyPartitionAssignor],
            session_timeout_ms=SESSION_SECONDS * 1000,
            heartbeat_interval_ms=500,
            rebalance_timeout_ms=30_000,
            request_timeout_ms=35_000,
            max_poll_interval_ms=3_600_000,
            enable_auto_commit=False,
            auto_offset_reset="none",
            isolation_level="read_committed",
            fetch_max_wait_ms=100,
            max_partition_fetch_bytes=FETCH_BYTES,
            max_poll_records=FETCH_RECORDS,
        )

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        self.handed.clear()
        await super().on_partitions_revoked(revoked)

    async def _seek_wait(self, consumer: Any, partitions: Mapping[TP, int]) -> None:
        for partition, offset in partitions.items():
            if partition in consumer.assignment():
                consumer.seek(TopicPartition(*partition), offset)
                self.handed[partition.topic] = offset

    async def _fetch_records(self, *arguments: Any, **options: Any) -> Any:
        fetches = {}
        for partition, entries in (await super()._fetch_records(*arguments, **options)).items():
            # Records that arrive between an assignment and our seek start at the group's offset.
            if (topic := partition.topic) in self.handed:
                drained = entries[-1][0] >= (self._ensure_consumer().highwater(partition) or 0)
                fetches[partition] = [Fetch(topic, self.handed[topic], entries, drained)]
                self.handed[topic] = entries[-1][0]
        return fetches

    async def report(self, positions: Mapping[str, int]) -> None:
        offsets = {TopicPartition(topic, 0): position for topic, position in positions.items()}
        with contextlib.suppress(KafkaError, TimeoutError):
            await asyncio.wait_for(self._ensure_consumer().commit(offsets), COMMIT_SECONDS)

    def verify_event_path(self, now: float, tp: TP) -> None:
        """faust's stall warnings go by acknowledgements, which are off."""


class _Consumer(driver.Consumer):
    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def perform_seek(self) -> None:
        # A seek made in a rebalance hook would be overwritten by this one.
        app: Any = self.app
        self._read_offset.clear()
        await self.seek_wait({tp: app.position(tp.topic) for tp in self.assignment()})

    async def _getmany(self, active_partitions: set[TP] | None, timeout: float) -> Any:
        # This bounds memory. faust's own bound, stream_buffer_maxsize, sleeps for a second.
        app: Any = self.app
        while app.waiting() >= FETCHES_WAITING and self.flow_active:
            await asyncio.sleep(0.002)
        return await super()._getmany(active_partitions, timeout)

    def _to_message(self, tp: TP, record: Any) -> ConsumerMessage:
        return ConsumerMessage(
            *(tp.topic, tp.partition, 0, 0.0, 0, None, None, record, None, 0, 0, tp),
            generation_id=self.app.consumer_generation_id,
        )

    def highwater(self, tp: TP) -> int:
        return 0  # Only faust's sensors read it, and asking fails in the middle of a rebalance.


class _Transport(driver.Transport):
    Consumer = _Consumer


class _Unparsed(faust.Schema):  # type: ignore[type-arg]
    def loads_value(self, app: Any, message: Any, **_: Any) -> Any:
        return message.value


class _ConsumerOnly(BootStrategy):
    enable_kafka_producer = False


class FetchApp(faust.App):
    """A faust app whose `channel` yields a `Fetch` at a time, from `position(topic)` on."""

    BootStrategy = _ConsumerOnly

    def __init__(
        self,
        settings: Settings,
        group: str,
        member: str,
        topics: list[str],
        position: Callable[[str], int],
    ) -> None:
        super().__init__(
            group,
            broker=[f"kafka://{server}" for server in settings.servers],
            consumer_group_instance_id=member,
            broker_session_timeout=SESSION_SECONDS,
            # By default an agent that raises is restarted after the event that it failed on.
            agent_supervisor=mode.CrashingSupervisor,
            web_enabled=False,
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            stream_wait_empty=False,
            stream_publish_on_commit=False,
        )
        self.settings = settings
        self.position = position
        self.source = self.topic(*topics, schema=_Unparsed(key_serializer="raw"), acks=False)

    def waiting(self) -> int:
        """Fetches that are queued for the agent."""
        return sum(channel.queue.qsize() for channel in self.topics)

    def assigned(self) -> set[str] | None:
        """The topics that this worker is active for; None while the group is deciding."""
        tables: Any = self.tables
        settled = tables.recovery.completed.is_set() and not self.rebalancing
        return set(self._thread.handed) if settled else None

    async def report(self, positions: Mapping[str, int]) -> None:
        """Commit group offsets, for lag tools and `status`. Nothing resumes from them."""
        await self._thread.call_thread(self._thread.report, positions)

    @property
    def _thread(self) -> Any:
        consumer: Any = self.consumer
        return consumer._thread

    def _new_transport(self) -> Any:
        return _Transport(self.conf.broker_consumer, self)

    def _create_directories(self) -> None:
        """There are no faust tables, so nothing belongs in the working directory."""
