"""What the workers do with a league's fetches."""

from collections.abc import Callable, Sequence

from buzzer.events.errors import UnreachableError
from buzzer.events.log import Entry
from buzzer.snapshots.pieces import DamagedStateError
from buzzer.streams.feed import lines_after
from buzzer.streams.kafka.feeds import FeedTopic
from buzzer.streams.kafka.fetches import Fetch
from buzzer.streams.kafka.log import KafkaLog
from buzzer.streams.processor import Processor


class Job:
    """One league's work: from a source topic, through a store, to an outlet."""

    name: str
    source: str
    outlet: FeedTopic

    def __init__(self, log: KafkaLog, processor: Processor) -> None:
        self.log = log
        self.processor = processor
        self.store = processor.store
        self._ids: list[str | None] = []

    def prepare(self) -> None:
        """Create and check the topics, and load the store."""
        self.log.bind(self.store)
        self.log.create()
        self.log.bind(self.store)
        self.outlet.check_retention()
        self._ids = self._feed_ids()
        try:
            self.processor.current()
        except DamagedStateError:
            self.store.clear_derived()

    def check(self) -> None:
        """Raise unless the topics are still the ones prepared. Safe beside `take`."""
        self.log.check(self.log.identity())
        if self._feed_ids() != self._ids:
            raise UnreachableError(f"A feed topic of the {self.log.league} league was deleted")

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

    def _feed_ids(self) -> list[str | None]:
        return [self.outlet.id()]


class RatingJob(Job):
    name = "ratings"

    def __init__(
        self, log: KafkaLog, processor: Processor, opening: Callable[[], list[bytes]]
    ) -> None:
        """`opening` gives the events that say which models a new log tracks."""
        super().__init__(log, processor)
        self.source, self.outlet = log.games.name, log.ratings
        self._opening = opening
        self._opened = False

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

    def _open_log(self) -> None:
        """Track the default models if the whole log names none: another client may have made it."""
        self._opened = self._opened or self.store.ever_tracked()
        if not self._opened and self.resume() >= self.log.last():
            self.log.append(self._opening())
            self._opened = True
