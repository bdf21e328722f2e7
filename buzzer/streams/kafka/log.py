"""A league's log as a Kafka topic. A position is an offset plus one."""

import time
from collections.abc import Iterator, Sequence

from buzzer.events.errors import BrokerError, StoreError
from buzzer.events.log import Entry, SqliteLog
from buzzer.snapshots.store import Store
from buzzer.streams.kafka.cluster import Cluster
from buzzer.streams.kafka.feeds import FeedTopic
from buzzer.streams.kafka.settings import Settings
from buzzer.streams.kafka.topic import Topic

WHOLE_SECONDS = 1
"""A busy reader asks where the topic starts and ends this often, and which topic it is always."""


class KafkaLog:
    """The games topic, with the two topics that are worked out from it."""

    def __init__(self, settings: Settings, league: str) -> None:
        self.league = league
        self.cluster = Cluster(settings)
        self.games = Topic(self.cluster, settings.topic(league, "games"))
        self.ratings = FeedTopic(self.cluster, settings.topic(league, "ratings"), dense=True)
        self.odds = FeedTopic(self.cluster, settings.topic(league, "odds"), dense=False)
        self._id: str | None = None
        self._found_whole = 0.0

    def append(self, payloads: Sequence[bytes]) -> int:
        return self.games.append(payloads)

    def read(self, after: int) -> Iterator[list[Entry]]:
        return self.read_between(after, self.end())

    def read_between(self, after: int, end: int) -> Iterator[list[Entry]]:
        for records in self.games.read(after, end):
            yield [(record.offset + 1, record.value or b"") for record in records]

    def end(self) -> int:
        """May lie past the last entry, since the marker that ends a transaction has an offset."""
        return self.games.end() if self._id else 0

    def last(self) -> int:
        """The position of the last entry."""
        return next((record.offset + 1 for record in self.games.latest()), 0) if self._id else 0

    def identity(self) -> str:
        return self._id or ""

    def create(self) -> None:
        for topic in (self.ratings, self.odds, self.games):
            topic.create()

    def check(self, followed: str | None = None, position: int = 0) -> None:
        """Refuse a topic that is not a whole log, or not the one that was read up to a position.

        Until this has found the topic, the log is empty.
        """
        found, name = self.games.id(), self.games.name
        if followed and followed != found:
            fate = "was recreated, or is another topic" if found else "does not exist"
            raise self._refusal(
                f"The store follows a Kafka topic, but {name} {fate}. Check --kafka and"
                " BUZZER_KAFKA_PREFIX. To follow the topic as it is now, use a new --store."
            )
        if found and found != self._id:
            self.games.check_retention()
        elif found and time.monotonic() - self._found_whole < WHOLE_SECONDS:
            return
        self._id = found
        if found and (start := self.games.start()):
            raise self._refusal(
                f"The topic {name} was trimmed: its first {start:,} messages are gone, so ratings"
                " can no longer be rebuilt from it."
            )
        if position and (end := self.end()) < position:
            raise self._refusal(
                f"The topic {name} ends at {end:,}, but the store has read it to {position:,}:"
                " the broker lost messages. To follow the topic as it is now, use a new --store."
            )
        if position:
            self._found_whole = time.monotonic()

    def bind(self, store: Store) -> None:
        """Check the topic for a store, which from now on follows it and no other log."""
        followed = store.follows()
        self.check(followed, store.progress().position if followed else 0)
        if not followed:
            with store.transaction():
                if SqliteLog(store).end():
                    raise StoreError(
                        f"{store.path} has a log of its own. Move it onto Kafka with"
                        " `buzzer log move --kafka HOST:PORT`, or use another --store"
                    )
                if self._id:
                    store.follow(self._id)

    def close(self) -> None:
        for part in (self.games, self.ratings, self.odds, self.cluster):
            part.close()

    def _refusal(self, cause: str) -> BrokerError:
        return BrokerError(
            f"{cause}\nTo start again from the games that a store has, run without --kafka:"
            f" `buzzer games --league {self.league} --details --format csv > games.csv`. Then"
            f" delete the topics {self.cluster.settings.topic(self.league, '*')}, and"
            " `buzzer import games.csv --kafka HOST:PORT` into a new --store. Rosters, aliases,"
            " brackets and promotions must then be loaded again."
        )
