"""Running the bracket consumer, and reading the odds that it publishes."""

import datetime as dt
import threading
from collections.abc import Callable, Iterator
from itertools import islice

import msgspec

from buzzer.api.feed import POLL_SECONDS, FeedVerbs, Subscription
from buzzer.events.names import NATIONAL, name_key
from buzzer.snapshots.store import Store
from buzzer.streams.odds import OddsRecord as OddsRecord
from buzzer.streams.odds import decode_odds, newest_odds, odds_after, odds_cursor


class OddsPoint(msgspec.Struct, frozen=True):
    seq: int
    date: dt.date | None
    """The newest game's at the time."""
    title: dict[str, float]


class OddsVerbs(FeedVerbs):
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
    ) -> None:
        """Publish odds whenever the rating feed moves, until `stop` is set."""
        stop = stop or threading.Event()
        while not stop.is_set():
            if record := self.update_odds():
                on_record(record)
            else:
                stop.wait(POLL_SECONDS)

    def odds_feed(self, after: int = 0, *, limit: int | None = None) -> list[OddsRecord]:
        """The published records whose `seq` is above `after`."""
        with self._tables() as store:
            return list(islice(_records_after(store, after), limit))

    def latest_odds(self) -> OddsRecord | None:
        with self._tables() as store:
            return newest_odds(store)

    def subscribe_odds(self, after: int | None = 0) -> Subscription[OddsRecord]:
        """Follow the odds from just after a sequence number, or with None from now on."""
        return self._subscribe(
            after, lambda store, seq: [decode_odds(line) for _, line in odds_after(store, seq)]
        )

    def odds_history(
        self, season: int | None = None, model: str | None = None, *, name: str | None = None
    ) -> list[OddsPoint]:
        """Title odds as they were published; by default for the newest bracket among them."""
        points: dict[tuple[int, bool, str], list[OddsPoint]] = {}
        with self._tables() as store:
            model = self._model_name(store, model)
            for record in _records_after(store, 0):
                for odds in record.brackets:
                    key = name_key(odds.name)
                    wanted = season in (None, odds.season) and name_key(name or key) == key
                    if wanted and odds.model == model:
                        title = {team.team: team.title for team in odds.teams}
                        point = OddsPoint(record.seq, record.date, title)
                        points.setdefault((odds.season, key == NATIONAL, key), []).append(point)
        return points[max(points)] if points else []


def _records_after(store: Store, seq: int) -> Iterator[OddsRecord]:
    while lines := odds_after(store, seq):
        seq = lines[-1][0]
        yield from (decode_odds(line) for _, line in lines)
