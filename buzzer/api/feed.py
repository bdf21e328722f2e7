"""Reading and following the feed of rating changes."""

import threading
from collections.abc import AsyncIterator, Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Generic, Protocol, Self, TypeVar

from buzzer.api.core import LeagueCore
from buzzer.events.errors import InputError
from buzzer.snapshots.store import Store
from buzzer.streams.feed import FeedRecord, decode_record, lines_after, records_after

if TYPE_CHECKING:
    from buzzer.streams.kafka.feeds import FeedTopic
    from buzzer.streams.kafka.log import KafkaLog

POLL_SECONDS = 0.002


class Numbered(Protocol):
    @property
    def seq(self) -> int: ...


Record = TypeVar("Record", bound=Numbered)


class Subscription(Generic[Record]):
    """Records in order, for ever: iterate with `for` or `async for`. `close` ends it, from any
    thread. `seq` is the last record handed out, to resume from."""

    def __init__(
        self, poll: Callable[[int], list[Record]], after: int, release: Callable[[], None]
    ) -> None:
        """`poll` gives the records after a number, and does not wait for them."""
        self.seq = after
        self._poll, self._release = poll, release
        self._ready: Iterator[Record] = iter(())
        self._closed = threading.Event()
        self._lock = threading.RLock()

    def next_ready(self) -> Record | None:
        """The next record if there is one now."""
        with self._lock:
            if self._closed.is_set():
                return None
            if (record := next(self._ready, None)) is None:
                self._ready = iter(self._poll(self.seq))
                record = next(self._ready, None)
            if record is not None:
                self.seq = record.seq
            return record

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Record:
        while (record := self.next_ready()) is None:
            if self._closed.wait(POLL_SECONDS):
                raise StopIteration
        return record

    def __aiter__(self) -> AsyncIterator[Record]:
        return self

    async def __anext__(self) -> Record:
        import asyncio

        await asyncio.sleep(0)  # a long backlog must not starve other tasks
        while (record := self.next_ready()) is None:
            if self._closed.is_set():
                raise StopAsyncIteration
            await asyncio.sleep(POLL_SECONDS)
        return record

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class FeedVerbs(LeagueCore):
    def feed(self, after: int = 0, *, limit: int | None = None) -> list[FeedRecord]:
        """The records so far whose `seq` is above `after`."""
        with self._tables() as store:
            return list(islice(records_after(store, after), limit))

    def subscribe(self, after: int | None = 0) -> Subscription[FeedRecord]:
        """Follow the feed from just after a sequence number, or with None from now on."""
        if self.kafka:
            return self._subscribe_to_topic(after, lambda log: log.ratings, decode_record)
        return self._subscribe(after, lambda s, seq: list(map(decode_record, lines_after(s, seq))))

    def _subscribe_to_topic(
        self,
        after: int | None,
        topic: "Callable[[KafkaLog], FeedTopic]",
        decode: Callable[[bytes], Record],
    ) -> Subscription[Record]:
        """What the workers publish. It needs no store, and waits out an outage of the broker."""
        from buzzer.streams.kafka.subscriber import Subscriber

        if after is not None and after < 0:
            raise InputError(f"the feed cannot resume after {after}")
        log = self._connect()
        reader = Subscriber(log, topic(log), after)
        return Subscription(lambda _: list(map(decode, reader.poll())), reader.after, reader.close)

    def _subscribe(
        self, after: int | None, read: Callable[[Store, int], list[Record]]
    ) -> Subscription[Record]:
        """On a connection of its own, so that it never waits for this object's writes."""
        with self._tables() as store:
            newest = store.progress().seq
        if after is not None and not 0 <= after <= newest:
            raise InputError(f"the feed ends at {newest}, so it cannot resume after {after}")
        reader = LeagueCore(self.directory, self.name, kafka="")
        start = newest if after is None else after
        return Subscription(lambda seq: read(reader._open(), seq), start, reader.close)
