"""The ratings and odds topics: at least once, with repeats that readers drop by `seq`.

A publisher sends its store's records in order, starting after one that is already in the topic.
So whatever crashes, the first appearances of the records are in order and leave none out.
"""

import contextlib
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from buzzer.events.errors import BrokerError, UnreachableError
from buzzer.events.log import Entry
from buzzer.streams.kafka.cluster import Cluster
from buzzer.streams.kafka.topic import Topic

KEY_PREFIX = b"log:"
CHECK_SECONDS = 2


class _Numbered(msgspec.Struct):
    seq: int


_numbered = msgspec.json.Decoder(_Numbered).decode


def key_of(log_id: str) -> bytes:
    """Every record's key names the games topic that it was worked out from."""
    return KEY_PREFIX + log_id.encode()


class FeedTopic(Topic):
    def __init__(self, cluster: Cluster, name: str, *, dense: bool) -> None:
        """In a `dense` feed seq counts from 1, so a record's offset is at least its seq less 1."""
        super().__init__(cluster, name)
        self.dense = dense
        self._seen: tuple[str | None, int] = None, 0

    def numbered(self, records: Sequence[Any], log_id: str) -> list[Entry]:
        """Our records among these, as (seq, JSON). Anyone else's messages are passed over."""
        key, found = key_of(log_id), []
        for record in records:
            if record.key == key:
                with contextlib.suppress(msgspec.DecodeError, TypeError, RecursionError):
                    found.append((_numbered(record.value).seq, record.value))
            elif record.key and record.key.startswith(KEY_PREFIX):
                raise BrokerError(
                    f"The games topic was recreated, and {self.name} mixes the feeds of two "
                    "logs. If it holds the old one, delete it: a worker publishes the new feed "
                    "from seq 1. Subscribers must start again from 0"
                )
        return found

    def tail(self, log_id: str) -> int:
        """A seq up to which every record is in the topic; 0 if there is none."""
        for record in self.latest():
            for seq, _ in self.numbered([record], log_id):
                # Too low an offset means that the topic was recreated under a publisher.
                return 0 if self.dense and record.offset < seq - 1 else seq
        return 0

    def unseen(self, log_id: str) -> Iterator[Entry]:
        """The records, repeats included, that have arrived since this was last read to its end."""
        if topic_id := self.id():
            start = self._seen[1] if self._seen[0] == topic_id else self.start()
            for records in self.read(start, end := self.end()):
                yield from self.numbered(records, log_id)
            self._seen = topic_id, end

    def follow(self, after: int, log_id: str, stop: threading.Event) -> Iterator[list[Entry]]:
        """Each record after a seq, once, as it arrives. Waits out an outage of the broker."""
        while not stop.is_set():
            try:
                for fresh in self._follow(after, log_id, stop):
                    after = fresh[-1][0]
                    yield fresh
            except UnreachableError:
                stop.wait(1)

    def _follow(self, after: int, log_id: str, stop: threading.Event) -> Iterator[list[Entry]]:
        """Ends if the topic is absent or is replaced, to be called again."""
        if (topic_id := self.id()) is None:
            stop.wait(0.2)
            return
        start, checked = self.start(), time.monotonic()
        with contextlib.closing(self.cluster.consumer(self.name, wait_ms=100)) as consumer:
            skip = min(after, self.end()) if self.dense else 0
            consumer.seek(self.partition, max(start, skip))
            while not stop.is_set():
                records, fresh = self.poll(consumer), []
                for seq, line in self.numbered(records, log_id):
                    if seq == after + 1 or (seq > after and not self.dense):
                        after = seq
                        fresh.append((seq, line))
                    elif seq > after and start > 0:
                        raise BrokerError(
                            f"The topic {self.name} was trimmed and lacks record {after + 1}. "
                            f"Resume after {seq - 1}, or delete the topic and a worker will "
                            "publish the feed from the start"
                        )
                if fresh:
                    yield fresh
                if not records and time.monotonic() - checked > CHECK_SECONDS:
                    if self.id() != topic_id:
                        return
                    checked = time.monotonic()
