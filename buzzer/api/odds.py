"""Running the bracket consumer, and reading the odds that it publishes."""

import datetime as dt
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import msgspec

from buzzer.api.feed import POLL_SECONDS, FeedVerbs, Subscription
from buzzer.api.workers import OnNote, WorkerVerbs
from buzzer.engine.models import model_class
from buzzer.events.names import NATIONAL, name_key
from buzzer.snapshots.store import Store
from buzzer.streams.odds import OddsRecord as OddsRecord
from buzzer.streams.odds import commit_odds, decode_odds, newest_odds, odds_after, odds_cursor


class OddsPoint(msgspec.Struct, frozen=True):
    seq: int
    date: dt.date | None
    """The newest game's at the time."""
    title: dict[str, float]


class OddsVerbs(FeedVerbs, WorkerVerbs):
    def update_odds(self) -> OddsRecord | None:
        """One step of the bracket consumer. None if there was nothing new to publish."""
        with self._lock:
            with self._tables() as store:
                if store.progress().seq <= odds_cursor(store):
                    return None
            from buzzer.streams.brackets import BracketConsumer

            self._load(store)
            return BracketConsumer(self._processor(store)).run_once()

    def run_bracket_worker(
        self,
        stop: threading.Event | None = None,
        on_record: Callable[[OddsRecord], None] = lambda _: None,
        *,
        also: Sequence[str] = (),
        on_note: OnNote | None = None,
    ) -> None:
        """Publish odds whenever the rating feed moves, for this league and those in `also`,
        until `stop` is set."""
        stop = stop or threading.Event()
        with self._twins(also) as leagues:
            if self.kafka:
                from buzzer.streams.kafka.jobs import BracketJob

                jobs = [BracketJob(*league._on_kafka(), on_record) for league in leagues]
                return self._work(jobs, stop, on_note)
            while not stop.wait(POLL_SECONDS):
                for league in leagues:
                    if record := league.update_odds():
                        on_record(record)

    @contextmanager
    def _published_odds(self) -> Iterator[Store]:
        """The store; on Kafka with a copy of what the bracket workers have published."""
        with self._lock:
            self._catch_up(store := self._open())
            if self._topics and store.follows():
                for seq, line in self._topics.odds.unseen(self._topics.identity()):
                    if seq > odds_cursor(store):
                        commit_odds(store, seq, decode_odds(line))
            with store.transaction(write=False):
                yield store

    def odds_feed(self, after: int = 0, *, limit: int | None = None) -> list[OddsRecord]:
        """The published records whose `seq` is above `after`."""
        with self._published_odds() as store:
            return list(islice(_records_after(store, after), limit))

    def latest_odds(self) -> OddsRecord | None:
        with self._published_odds() as store:
            return newest_odds(store)

    def subscribe_odds(self, after: int | None = 0) -> Subscription[OddsRecord]:
        """Follow the odds from just after a sequence number, or with None from now on."""
        if self.kafka:
            return self._subscribe_to_topic(after, lambda log: log.odds, decode_odds)
        return self._subscribe(
            after, lambda store, seq: [decode_odds(line) for _, line in odds_after(store, seq)]
        )

    def odds_history(
        self, season: int | None = None, model: str | None = None, *, name: str | None = None
    ) -> list[OddsPoint]:
        """Title odds as they were published; by default for the newest bracket among them."""
        points: dict[tuple[int, bool, str], list[OddsPoint]] = {}
        with self._published_odds() as store:
            model = self._model_name(store, model)
            for record in _records_after(store, 0):
                for odds in record.brackets:
                    key = name_key(odds.name)
                    wanted = season in (None, odds.season) and name_key(name or key) == key
                    if wanted and odds.model == model:
                        title = {team.team: team.title for team in odds.teams}
                        point = OddsPoint(record.seq, record.date, title)
                        points.setdefault((odds.season, key == NATIONAL, key), []).append(point)
        if not points:
            model_class(model)  # A misspelt model is an error, not a history without odds.
        return points[max(points)] if points else []


def _records_after(store: Store, seq: int) -> Iterator[OddsRecord]:
    while lines := odds_after(store, seq):
        seq = lines[-1][0]
        yield from (decode_odds(line) for _, line in lines)
