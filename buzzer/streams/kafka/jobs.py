"""What the workers do with a league's fetches."""

import contextlib
from collections.abc import Callable, Sequence

import msgspec

from buzzer.events.log import Entry
from buzzer.snapshots.store import DamagedStateError, Store
from buzzer.streams.brackets import BracketConsumer
from buzzer.streams.feed import lines_after
from buzzer.streams.kafka.feeds import FeedTopic
from buzzer.streams.kafka.fetches import Fetch
from buzzer.streams.kafka.log import KafkaLog
from buzzer.streams.odds import OddsRecord, odds_after, odds_cursor
from buzzer.streams.processor import Processor

_REHEARSAL = (
    b'{"type":"game_final","date":"2025-01-04","home":"A","away":"B","home_score":2,"away_score":1}'
)


class FeedReplaced(Exception):
    """A feed topic, named here, is not the one that a job was prepared with."""


class Job:
    """One league's work: from a source topic, through a store, to an outlet."""

    name: str
    source: str
    outlet: FeedTopic

    def __init__(self, log: KafkaLog, processor: Processor) -> None:
        self.log = log
        self.processor = processor
        self.store = processor.store
        self._feeds: dict[FeedTopic, str | None] = {}

    def prepare(self) -> None:
        """Create and check the topics, and load the store."""
        self.log.bind(self.store)
        self.log.create()
        self.log.bind(self.store)
        self.outlet.check_retention()
        self._feeds = {topic: topic.id() for topic in {self.log.ratings, self.outlet}}
        try:
            self.processor.current()
        except DamagedStateError:
            self.store.clear_derived()

    def check(self) -> None:
        """Raise unless the topics are still the ones prepared. Safe beside `take`."""
        self.log.check(self.log.identity())
        for topic, prepared in self._feeds.items():
            if topic.id() != prepared:
                raise FeedReplaced(topic.name)

    def resume(self) -> int:
        """The position in the source after which to read."""
        raise NotImplementedError

    def take(self, fetch: Fetch) -> bool:
        """Work a fetch, which may have been seen before, into the store.

        False if it does not follow on from the store, and must be read again from `resume`.
        """
        raise NotImplementedError

    def outbox(self, after: int) -> Sequence[Entry]:
        """Some of the stored records after a seq, as (seq, JSON)."""
        raise NotImplementedError


class RatingJob(Job):
    name = "ratings"

    def __init__(self, log: KafkaLog, processor: Processor, opening: Sequence[bytes]) -> None:
        """`opening` holds the events that say which models a new log tracks."""
        super().__init__(log, processor)
        self.source, self.outlet = log.games.name, log.ratings
        self._opening = opening
        self._opened = False
        self._rehearse()

    def prepare(self) -> None:
        super().prepare()
        self._open_log()

    def resume(self) -> int:
        return self.store.progress().position

    def take(self, fetch: Fetch) -> bool:
        with self.store.transaction():
            if fetch.after > self.resume():
                return False
            self.processor.process(fetch.entries)
        self._open_log()
        return True

    def outbox(self, after: int) -> Sequence[Entry]:
        return list(enumerate(lines_after(self.store, after), after + 1))

    def _rehearse(self) -> None:
        """Rate a game in memory, so that the first real one does not wait for kernels to load."""
        with contextlib.closing(Store(None, self.log.league)) as scratch:
            Processor(scratch).process(list(enumerate([*self._opening, _REHEARSAL], 1)))

    def _open_log(self) -> None:
        """Track the default models if the whole log names none: another client may have made it."""
        self._opened = self._opened or self.store.ever_tracked()
        if not self._opened and self.resume() >= self.log.last():
            self.log.append(self._opening)
            self._opened = True


class _Positioned(msgspec.Struct):
    position: int


_positioned = msgspec.json.Decoder(_Positioned).decode


class BracketJob(Job):
    """Woken by the rating feed, it folds the games topic to the newest record in its own store."""

    name = "brackets"

    def __init__(
        self, log: KafkaLog, processor: Processor, on_record: Callable[[OddsRecord], None]
    ) -> None:
        super().__init__(log, processor)
        self.source, self.outlet = log.ratings.name, log.odds
        self._on_record = on_record
        self._start = self._end = self._newest = 0

    def prepare(self) -> None:
        super().prepare()
        self.log.ratings.tail(self.log.identity())  # Refuses the feed of another log.
        self._start, self._end = self.log.ratings.start(), self.log.ratings.end()

    def resume(self) -> int:
        # The record after a seq is never at a lower offset than that seq. A store that was
        # moved onto Kafka is ahead of the topic until a rating worker has published its feed.
        return max(min(odds_cursor(self.store), self._end), self._start)

    def take(self, fetch: Fetch) -> bool:
        for _, line in fetch.entries:
            with contextlib.suppress(msgspec.DecodeError, UnicodeError, RecursionError):
                self._newest = max(self._newest, _positioned(line).position)
        if fetch.drained:
            # A stranger's message on the feed topic may name a position that the log lacks.
            self._newest = min(self._newest, self.log.end())
            for entries in self.log.read_between(self.store.progress().position, self._newest):
                self.processor.process(entries)
            if record := BracketConsumer(self.processor).run_once():
                self._on_record(record)
        return True

    def outbox(self, after: int) -> Sequence[Entry]:
        return odds_after(self.store, after)
