"""One single-partition topic: created, checked, appended to and read."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

from kafka import TopicPartition, errors
from kafka.admin import ConfigResource, OffsetSpec

from buzzer.events.errors import BrokerError, UnreachableError
from buzzer.streams.kafka.cluster import DELIVERY_SECONDS, PATIENCE_SECONDS, Cluster

# Kafka's defaults forget a message after seven days.
KEEP_EVERYTHING = {"retention.ms": "-1", "retention.bytes": "-1", "cleanup.policy": "delete"}
# Above the largest event that counts, so that an oversized one reaches us and shows as a reject.
MESSAGE_BYTES = 8 * 1024 * 1024
WINDOW_BYTES = 1024 * 1024


class Topic:
    def __init__(self, cluster: Cluster, name: str) -> None:
        self.cluster = cluster
        self.name = name
        self.partition = TopicPartition(name, 0)
        self._producer: Any = None
        self._readers: list[Any] = []

    def id(self) -> str | None:
        """Kafka's id for the topic, which a recreated one does not share. None if absent."""
        described = self.cluster.ask(self._describe)
        if described is None:
            return None
        if (count := len(described["partitions"])) != 1:
            raise BrokerError(
                f"The topic {self.name} has {count} partitions, so its order is lost. Delete it "
                "and let Buzzer create it with one, or choose another BUZZER_KAFKA_PREFIX"
            )
        return str(described["topic_id"])

    def create(self) -> None:
        """Create the topic, with the cluster's default replication, unless it exists."""
        configs = {**KEEP_EVERYTHING, "max.message.bytes": str(MESSAGE_BYTES)}

        def create(admin: Any) -> None:
            if self._describe(admin) is None:
                with contextlib.suppress(errors.TopicAlreadyExistsError):
                    admin.create_topics({self.name: {"num_partitions": 1, "configs": configs}})
                admin.wait_for_topics([self.name], timeout_ms=PATIENCE_SECONDS * 1000)

        self.cluster.ask(create)

    def check_retention(self) -> None:
        """Refuse a topic that would expire or compact its messages."""
        resource = ConfigResource("TOPIC", self.name, list(KEEP_EVERYTHING))

        def describe(admin: Any) -> Any:
            found = admin.describe_configs([resource], config_filter="all")["topic"][self.name]
            if not found:  # The broker that was asked has not heard of a new topic yet.
                raise errors.UnknownTopicOrPartitionError
            return found

        found = self.cluster.ask(describe)
        if wrong := [key for key, value in KEEP_EVERYTHING.items() if found[key]["value"] != value]:
            present = ", ".join(f"{key}={found[key]['value']}" for key in wrong)
            raise BrokerError(
                f"The topic {self.name} would lose messages, as it has {present}. Fix it with:\n"
                f"  kafka-configs.sh --bootstrap-server {self.cluster.settings.address} --alter "
                f"--topic {self.name} --add-config "
                + ",".join(f"{key}={KEEP_EVERYTHING[key]}" for key in wrong)
            )

    def start(self) -> int:
        """The offset of the oldest message that is kept."""
        return self._offset(OffsetSpec.EARLIEST)

    def end(self) -> int:
        """The offset after the last message that no open transaction holds back."""
        return self._offset(OffsetSpec.LATEST)

    def append(self, payloads: Sequence[bytes]) -> int:
        """Produce in order, and return the offset after the last once all are acknowledged.

        A window is sent only when the one before it is safe, so an import's commit marker
        never lands without its games.
        """
        self._producer = self._producer or self.cluster.producer()
        end, sent, size = 0, [], 0
        try:
            for count, payload in enumerate(payloads, 1):
                sent.append(self._producer.send(self.name, payload, partition=0))
                size += len(payload)
                if size >= WINDOW_BYTES or count == len(payloads):
                    # flush() returns on failure too: only the futures know.
                    end = [future.get(DELIVERY_SECONDS + 1) for future in sent][-1].offset + 1
                    sent, size = [], 0
        except errors.KafkaError as error:
            self.close()
            failure = self.cluster.explain(error)
            raise type(failure)(
                f"{failure}. The write was not acknowledged, and is safe to repeat"
            ) from None
        return end

    def read(self, start: int, end: int) -> Iterator[list[Any]]:
        """Committed records with offsets from `start` up to `end`, a fetch at a time."""
        if start >= end:
            return
        # The reader is kept for the next call, and a call that overlaps this one makes its own.
        # What it asks for is known to be there, so the broker need not hold its fetches open.
        consumer = self._readers.pop() if self._readers else self.cluster.consumer(self.name, 1)
        try:
            consumer.seek(self.partition, start)
            position, moved = start, time.monotonic()
            while position < end:
                if records := [record for record in self.poll(consumer) if record.offset < end]:
                    yield records
                if (reached := consumer.position(self.partition)) > position:
                    position, moved = reached, time.monotonic()
                elif time.monotonic() - moved > DELIVERY_SECONDS:
                    raise self.cluster.explain(errors.KafkaTimeoutError())
        finally:
            self._readers.append(consumer)

    def poll(self, consumer: Any) -> list[Any]:
        """One fetch, which is empty if nothing comes within a tenth of a second."""
        try:
            return list(consumer.poll(timeout_ms=100).get(self.partition, ()))
        except errors.OffsetOutOfRangeError:
            # Not final: whoever tries again checks the topic first, and says what happened to it.
            raise UnreachableError(f"The topic {self.name} changed while it was read") from None
        except errors.KafkaError as error:
            raise self.cluster.explain(error) from None

    def latest(self) -> Iterator[Any]:
        """Committed records, newest first, reading back in growing steps."""
        start, end, step = self.start(), self.end(), 4
        while end > start:
            first = max(start, end - step)
            yield from reversed([record for fetch in self.read(first, end) for record in fetch])
            end, step = first, min(step * 8, 10_000)

    def close(self) -> None:
        if self._producer:
            try:
                self._producer.close(timeout=0)
            except errors.KafkaTimeoutError:
                # It gave up before stopping its sender, which would go on trying to deliver.
                self._producer._sender.force_close()
        self._producer = None
        while self._readers:
            self._readers.pop().close()

    def _describe(self, admin: Any) -> dict[str, Any] | None:
        described: dict[str, Any] = admin.describe_topics([self.name])[0]
        error = errors.for_code(described["error_code"])
        if error is errors.UnknownTopicOrPartitionError:
            return None
        if error is not errors.NoError:
            raise error(self.name)
        return described

    def _offset(self, spec: Any) -> int:
        found = self.cluster.ask(
            lambda admin: admin.list_partition_offsets({self.partition: spec}, "read_committed")
        )
        return int(found[self.partition].offset)
