"""Moves a store's records to their topic. The store is the outbox, and the topic is the cursor."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from aiokafka.producer.message_accumulator import BatchBuilder

from buzzer.events.log import Entry
from buzzer.streams.kafka.feeds import FeedTopic, key_of

BATCH_BYTES = 1_000_000
PLAIN, GZIP = 0, 1


class Publisher:
    def __init__(
        self, producer: Any, topic: FeedTopic, log_id: str, outbox: Callable[[int], Sequence[Entry]]
    ) -> None:
        """`outbox(seq)` gives some of the stored records after `seq`, as (seq, JSON)."""
        self._producer = producer
        self._topic = topic
        self._log_id = log_id
        self._outbox = outbox
        self._sent: int | None = None
        self._stale = True
        self._sending = asyncio.Lock()

    def forget(self) -> None:
        """Another worker may have published since: look at the topic before sending more."""
        self._stale = True

    async def drain(self) -> None:
        """Return once the broker has acknowledged every stored record."""
        async with self._sending:
            if self._stale or self._sent is None:
                self._stale = False
                self._sent = await asyncio.to_thread(self._topic.tail, self._log_id)
            while records := self._outbox(self._sent):
                acknowledged = None
                for batch in _batches(records, key_of(self._log_id)):
                    # One batch is in flight at a time, so a failure cannot leave a gap.
                    if acknowledged:
                        await acknowledged
                    acknowledged = await self._producer.send_batch(
                        batch, self._topic.name, partition=0
                    )
                assert acknowledged
                await acknowledged
                self._sent = records[-1][0]


def _batches(records: Sequence[Entry], key: bytes) -> Iterator[Any]:
    now, start = int(time.time() * 1000), 0
    while start < len(records):
        # A batch always takes its first record, and a huge restatement must fit the topic.
        batch = BatchBuilder(BATCH_BYTES, GZIP if len(records[start][1]) > BATCH_BYTES else PLAIN)
        # The compiled builder inside is three times as fast as the batch's own `append`.
        append, count, no_headers = batch._builder.append, 0, list[Any]()
        for _, line in islice(records, start, None):
            if append(count, now, key, line, no_headers) is None:
                break
            count += 1
        batch._relative_offset = count
        start += count
        yield batch
