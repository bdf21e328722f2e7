"""One feed to many subscribers, as server-sent events.

A subscriber is only a cursor. It takes records from a short shared buffer or, when it is further
behind, from the store. So memory does not grow with a slow subscriber, and nobody waits for one.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

import msgspec

from buzzer.api import BuzzerError, League
from buzzer.web.lanes import Lane

POLL_SECONDS = 0.01
BUFFER_BYTES = 1_000_000
RECORDS_A_CHUNK = 32
"""One chunk is all that a stalled subscriber can hold."""
KEEP_ALIVE = b": keep-alive\n"
"""With no blank line after it, because some clients take that for an empty event."""

log = logging.getLogger(__name__)


def event_text(record: Any) -> bytes:
    return b"id: %d\ndata: %b\n\n" % (record.seq, msgspec.json.encode(record))


@dataclass(frozen=True, eq=False)
class Frame:
    record: Any
    text: bytes


Filter = Callable[[Frame], bytes]
"""What one subscriber is sent of a record: perhaps nothing."""


class Feed(NamedTuple):
    read: Callable[[League, int, int], Sequence[Any]]
    """The records after a number, up to a limit."""
    newest: Callable[[League], int]


class Broadcast:
    def __init__(
        self,
        feed: Feed,
        live: Lane,
        backlog: Lane,
        revision: Callable[[], Hashable],
        keep_alive_seconds: float,
    ) -> None:
        """Subscribers that are behind read through `backlog`, so they never delay `live`."""
        self.feed = feed
        self.subscribers = 0
        self.records_sent = 0
        self._live, self._backlog = live, backlog
        self._revision, self._keep_alive = revision, keep_alive_seconds
        self._buffer: deque[Frame] = deque()
        self._bytes = 0
        self._floor: int | None = None
        """The buffer holds every record above this number that the pump has read."""
        self._news = asyncio.Event()
        self._nudged = asyncio.Event()
        self._pump: asyncio.Task[None] | None = None
        self._closed = False

    def nudge(self) -> None:
        """Look for new records now."""
        self._nudged.set()

    def close(self) -> None:
        """End every stream."""
        self._closed = True
        self._wake()

    @contextmanager
    def subscription(self) -> Iterator[None]:
        """Counts a subscriber, and keeps the buffer filling while there is one."""
        if self._pump is None or self._pump.done():
            self._floor = None
            self._pump = asyncio.create_task(self._run())
        self.subscribers += 1
        try:
            yield
        finally:
            self.subscribers -= 1

    async def stream(self, after: int, shown: Filter, placed: bool) -> AsyncGenerator[bytes, None]:
        """Inside `subscription`. A client that is not `placed` has no id to resume from, so it is
        given one if no record comes first."""
        yield KEEP_ALIVE
        last_sent = time.monotonic()
        while not self._closed:
            news = self._news
            frames = await self._frames_after(after)
            texts = [text for text in map(shown, frames) if text]
            if texts or time.monotonic() - last_sent > self._keep_alive / 2:
                self.records_sent += len(texts)
                yield b"".join(texts) or KEEP_ALIVE + (b"" if placed else b"id: %d\n\n" % after)
                last_sent, placed = time.monotonic(), True
            if frames:
                after = frames[-1].record.seq
            else:
                await news.wait()

    async def _frames_after(self, seq: int) -> list[Frame]:
        if self._floor is None:
            return []
        if seq < self._floor:
            return await self._read(self._backlog, seq)
        newer = [*takewhile(lambda frame: frame.record.seq > seq, reversed(self._buffer))]
        return newer[::-1][:RECORDS_A_CHUNK]

    async def _read(self, lane: Lane, seq: int) -> list[Frame]:
        records = await lane.run(lambda league: self.feed.read(league, seq, RECORDS_A_CHUNK))
        return [Frame(record, event_text(record)) for record in records]

    async def _run(self) -> None:
        """While anyone listens, move new records from the store to the buffer."""
        self._buffer.clear()
        self._bytes, seen, woken = 0, None, time.monotonic()
        while self.subscribers and not self._closed:
            self._nudged.clear()
            try:
                if (revision := self._revision()) != seen:
                    await self._fill()
                    seen = revision
            except BuzzerError as error:
                log.error("cannot read the feed: %s", error)
                await asyncio.sleep(1)
            if time.monotonic() - woken > self._keep_alive / 2:
                woken = time.monotonic()
                self._wake()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._nudged.wait(), POLL_SECONDS)

    async def _fill(self) -> None:
        if self._floor is None:
            self._floor = await self._live.run(self.feed.newest)
            self._wake()
        head = self._buffer[-1].record.seq if self._buffer else self._floor
        while frames := await self._read(self._live, head):
            head = frames[-1].record.seq
            self._buffer += frames
            self._bytes += sum(len(frame.text) for frame in frames)
            while self._bytes > BUFFER_BYTES and len(self._buffer) > 1:
                oldest = self._buffer.popleft()
                self._floor, self._bytes = oldest.record.seq, self._bytes - len(oldest.text)
            self._wake()

    def _wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
