"""Polling outside services for tonight's games."""

from __future__ import annotations

import datetime as dt
import operator
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import reduce
from typing import TYPE_CHECKING, Any

import msgspec

from buzzer.api.dates import DateLike, as_date
from buzzer.api.importing import ImportVerbs, Outcome
from buzzer.events.days import date_of, eastern
from buzzer.events.errors import BuzzerError, InputError, LimitError, SourceError, StoreError
from buzzer.snapshots.health import SourceHealth, attempted, forget_health, save_health

if TYPE_CHECKING:
    from buzzer.sources.reading import Reading
    from buzzer.sources.services.source import Errand, Source

Clock = Callable[[], dt.datetime]

MOST_DAYS = 800
"""That `since` may reach back."""
LONGEST_INTERVAL = 86_400
GRACE = dt.timedelta(minutes=15)
"""A source is overdue this long after it has missed two polls."""


class Poll(Outcome, frozen=True, kw_only=True):
    """What one poll of one source brought."""

    source: str
    health: SourceHealth
    skipped: bool = False
    """The source was left alone, until `health.not_before`."""


def _now() -> dt.datetime:
    return dt.datetime.now(dt.UTC).replace(microsecond=0)


class FollowVerbs(ImportVerbs):
    def follow(
        self,
        sources: Sequence[str] = ("espn",),
        *,
        interval: float = 60,
        since: DateLike | None = None,
        once: bool = False,
        stop: threading.Event | None = None,
        on_poll: Callable[[Poll], None] | None = None,
        clock: Clock = _now,
        **settings: Any,
    ) -> list[Poll]:
        """Poll every `interval` seconds until `stop` is set, and give the last round's polls.

        A source that fails does not raise: the failure is in its health, and its days are read
        later. `since` also reads from that day on. `settings` are those of ServiceSettings.
        """
        from buzzer.sources.services.rounds import REREAD_EVERY

        if not 0 < interval <= LONGEST_INTERVAL:
            raise InputError(f"the interval must be above 0 and at most {LONGEST_INTERVAL:,} s")
        first = None if since is None else as_date(since)
        if first and not 0 <= (eastern(clock()).date() - first).days <= MOST_DAYS:
            raise LimitError(
                f"{first} is not within the last {MOST_DAYS} days; `buzzer fetch` gets older games"
            )
        stop = stop or threading.Event()
        reread_at: dict[str, dt.datetime] = {}
        polls: list[Poll] = []
        with self._sources(sources, settings, stop) as services:
            while not stop.is_set():
                polls = []
                for source in services:
                    now = clock()
                    reread = bool(source.rest) or reread_at.get(source.name, now) <= now
                    poll = self._poll(source, now, first, reread, interval, stop)
                    if reread and not poll.skipped:
                        reread_at[source.name] = now + REREAD_EVERY
                    polls.append(poll)
                    if on_poll and not stop.is_set():
                        on_poll(poll)
                first = None
                if once:
                    break
                stop.wait(interval)
        return polls

    def check_sources(self, sources: Sequence[str] = ("espn",), **settings: Any) -> None:
        """Raise the InputError that `follow` would, without sending a request."""
        with self._sources(sources, settings, threading.Event()):
            pass

    def unfollow(self, source: str) -> None:
        """Forget a source's health and missed days, so that it no longer counts as stale."""
        with self._lock:
            if source not in (known := [health.source for health in self.source_health()]):
                raise InputError(f"{source!r:.40} is not among the sources: {', '.join(known)}")
            forget_health(self._open(), source)

    @contextmanager
    def _sources(
        self, names: Sequence[str], given: dict[str, Any], stop: threading.Event
    ) -> Iterator[list[Source]]:
        from buzzer.sources.services.rounds import SOURCES
        from buzzer.sources.services.settings import ServiceSettings

        names = [name.lower() for name in ([names] if isinstance(names, str) else names)]
        if not names or not set(names) <= SOURCES.keys():
            raise InputError(f"cannot follow {names!r:.80}: choose from {', '.join(SOURCES)}")
        settings = ServiceSettings.of(self.name, given)
        with ExitStack() as stack:
            sources = []
            for name in sorted(set(names), key=list(SOURCES).index):
                sources.append(SOURCES[name](settings, stop))
                stack.callback(sources[-1].client.close)
            yield sources

    def _poll(
        self,
        source: Source,
        now: dt.datetime,
        since: dt.date | None,
        reread: bool,
        interval: float,
        stop: threading.Event,
    ) -> Poll:
        """The games are stored before the health is, so a crash between them only rereads."""
        from buzzer.events.history import History
        from buzzer.sources.services import rounds
        from buzzer.sources.services.source import Errand

        health, today = self._health(source.name), eastern(now).date()
        resting = health.not_before and now < health.not_before
        if resting and (health.error or not since):
            return Poll(source=source.name, health=health, skipped=True)
        missing = {*health.missing_days, *(rounds.span(since, today) if since else ())}
        errand = Errand(sorted(missing), now, History(), self.on_progress)
        through = health.read_through
        outcomes: list[Outcome] = []
        warnings: list[str] = []
        try:
            errand.history = self._history()
            through = through or _first_unread(errand, warnings)
            errand.days = rounds.days_to_read(today, through, missing, reread=reread)
            through = today  # only now is each earlier day sure to be read or noted as missed
            reading = source.poll(errand)
            warnings += [*reading.warnings, *(f"left out: {game}" for game in reading.problems)]
            outcomes += self._deliver(reading, today)
        except StoreError:
            raise
        except BuzzerError as error:
            errand.errors.append(
                error if isinstance(error, SourceError) else SourceError(f"{error}")
            )
            errand.missed.update(errand.days)
        if not stop.is_set():  # a poll that was cut short says nothing of the service
            health = _after(health, source, errand, interval)
            health = msgspec.structs.replace(health, read_through=through)
            self._save_health(health)
        parts = map(msgspec.structs.astuple, [Outcome(warnings=warnings), *outcomes])
        totals = [reduce(operator.add, field) for field in zip(*parts, strict=True)]
        return Poll(*totals, source=source.name, health=health)

    def _deliver(self, reading: Reading, today: dt.date) -> Iterator[Outcome]:
        """Tonight's finals each get a feed record. Earlier days' share one, unless there is only
        one change, which a record can then name."""
        from buzzer.sources.services.rounds import DAY, sort_events

        with self._tables() as store:
            newest = store.progress().newest_day
        yesterday = today - DAY
        tonight = yesterday if newest is None else min(max(yesterday, date_of(newest)), today)
        facts, earlier, latest = sort_events(reading.events, tonight)
        if earlier:
            trial = self.ingest(earlier, dry_run=True)
            if trial.new + trial.corrected + trial.removed > 1:
                yield self.ingest(facts + earlier, cause="backfill")
                facts = earlier = []
        if facts:
            yield self.ingest(facts, cause="context")
        if earlier or latest:
            yield self.ingest(earlier + latest, live=True)

    def _health(self, source: str) -> SourceHealth:
        return next((h for h in self.source_health() if h.source == source), SourceHealth(source))

    def _save_health(self, health: SourceHealth) -> None:
        with self._lock:
            save_health(self._open(create=True), health)


def _first_unread(errand: Errand, warnings: list[str]) -> dt.date:
    """A first poll goes on from the league's newest game, within this season."""
    from buzzer.sources.services.rounds import season_opening

    today = eastern(errand.now).date()
    if not len(errand.history.games):
        warnings.append("the league is empty, so it starts from here; `buzzer fetch` gets history")
        return today
    return min(max(date_of(errand.history.newest_day), season_opening(today)), today)


def _after(health: SourceHealth, source: Source, errand: Errand, interval: float) -> SourceHealth:
    errors, now = errand.errors, errand.now
    more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
    rest = max(error.retry_after for error in errors) if errors else source.rest
    if errors and source.rest:  # each try spends quota, so tries draw apart until they are polls
        rest = max(rest, min(source.rest, 60 * (2 ** min(health.failures, 10) - 1)))
    return msgspec.structs.replace(
        attempted(health, now, f"{errors[0]}{more}" if errors else None),
        missing_days=tuple(sorted(errand.missed)) if source.by_day else (),
        not_before=now + dt.timedelta(seconds=rest) if rest else None,
        due_by=now + dt.timedelta(seconds=2 * max(interval, source.rest)) + GRACE,
    )
