"""The rating processor: the same for the embedded log and for Kafka."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from operator import itemgetter

from buzzer.events.log import Entry, Log
from buzzer.snapshots.store import Store
from buzzer.streams.rater import Rater
from buzzer.streams.state import LeagueState


class Processor:
    """Any number of processors, in any processes, may share a store: each takes the write lock,
    takes in what the others saved, and applies only the entries beyond the stored position."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._forget()

    def _forget(self) -> None:
        self._state = LeagueState(self.store)
        self._rater: Rater | None = None
        self._rollbacks = self.store.rollbacks

    def current(self) -> LeagueState:
        """The state as the store has it now."""
        with self.store.transaction(write=False):
            stored, held = self.store.progress(), self._state.progress
            rebuilt = held.position and stored.generation != held.generation
            if (
                rebuilt
                or stored.position < held.position
                or self._rollbacks != self.store.rollbacks
            ):
                self._forget()
            if stored.position > self._state.progress.position:
                self._rater = None
                try:
                    self._state.load(stored)
                except BaseException:
                    self._forget()
                    raise
        return self._state

    def process(self, entries: Sequence[Entry]) -> None:
        """Apply a fetch. State, position and feed commit together, so a crash at any moment
        leaves the store either before the whole fetch or after it."""
        with self.store.transaction():
            state = self.current()
            entries = entries[bisect_right(entries, state.progress.position, key=itemgetter(0)) :]
            if entries:
                try:
                    self._rater = self._rater or Rater(state)
                    self._rater.rate(entries)
                except BaseException:
                    self._forget()
                    raise

    def catch_up(self, log: Log, on_fetch: Callable[[int], None] | None = None) -> None:
        """Process the log to its present end, calling `on_fetch` with each position reached."""
        for entries in log.read(self.store.progress().position):
            self.process(entries)
            if on_fetch:
                on_fetch(entries[-1][0])
