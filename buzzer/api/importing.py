"""Getting events into the log."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

import msgspec

from buzzer.api.core import LeagueCore
from buzzer.api.dates import today
from buzzer.api.newcomers import (
    NEAR_NAMES_FOR,
    NewTeam,
    Unmatched,
    new_teams,
    newcomers,
    unmatched,
)
from buzzer.events.days import date_of
from buzzer.events.errors import InputError
from buzzer.events.log import SqliteLog
from buzzer.events.names import near_names
from buzzer.snapshots.store import Store
from buzzer.streams.feed import FeedRecord

if TYPE_CHECKING:
    from buzzer.events.base import Event
    from buzzer.events.history import History
    from buzzer.events.misdated import Misdated
    from buzzer.streams.state import LeagueState


class Outcome(msgspec.Struct, frozen=True):
    """What a write did, or in a dry run would do. The first four count games."""

    new: int = 0
    unchanged: int = 0
    corrected: int = 0
    removed: int = 0
    facts: int = 0
    """New or changed context: conferences, rosters, aliases and the like."""
    events: int = 0
    """Added to the log."""
    new_teams: list[NewTeam] = []
    warnings: list[str] = []
    records: list[FeedRecord] = []
    """What the feed said of it."""
    unmatched: list[Unmatched] = []


class ImportVerbs(LeagueCore):
    def send(self, *events: Event | Mapping[str, Any] | str | bytes) -> Outcome:
        """Add live events, each with a feed record of its own. They may be objects, mappings or
        JSON. If one is bad, none is added."""
        from buzzer.events.base import Event
        from buzzer.events.catalog import parse

        def as_event(event: Event | Mapping[str, Any] | str | bytes) -> Event:
            if isinstance(event, Event):
                return event
            if isinstance(event, str):
                return parse(event.encode(errors="surrogatepass"))
            return parse(event if isinstance(event, bytes) else msgspec.json.encode(event))

        parsed = [as_event(event) for event in events]
        with self._writing() as state:
            return self._send(state, parsed)

    def ingest(
        self,
        events: Sequence[Event],
        *,
        live: bool = False,
        dry_run: bool = False,
        cause: str = "import",
    ) -> Outcome:
        """Add whatever is news among tables of games, game events, facts and team links.

        They count together, with one feed record; or with `live`, one by one. Cities that are new
        to the league are geocoded on the way, a new team whose games prove it to be a known one
        gets an alias, and a game that two sources are proven to date differently counts once.
        """
        from buzzer.events.batches import batch_payloads
        from buzzer.events.catalog import stamped
        from buzzer.events.doubles import proven_aliases
        from buzzer.events.preview import preview
        from buzzer.sources.places import cities_in, locate_new

        self.on_progress("Checking", 0, None)
        with self._state() if dry_run else self._writing() as state:
            found = preview(state.history, events)
            joined = (
                [] if live else proven_aliases(found.after, newcomers(state.history, found.after))
            )
            if joined:
                found = preview(state.history, [*events, *joined])
            suspects = [] if live else _newly_misdated(state.history, found.after)
            if voids := [suspect.void for suspect in suspects if suspect.certain]:
                found = preview(state.history, [*events, *joined, *voids])
            teams = new_teams(state.history, found.after)
            doubles = [] if live else unmatched(found.after, newcomers(state.history, found.after))
            warnings = list(map(_misdated_warning, suspects))
            payloads, records = [], []
            if found.news and not dry_run:
                found.news += locate_new(found.after, cities_in(found.after, found.news))
                payloads = (
                    list(map(stamped, found.news)) if live else batch_payloads(found.news, cause)
                )
                records = list(self._append(payloads).records)
            warnings += _box_warning(found.boxes_off) + _price_warnings(found.after, found.news)
            warnings += [
                f"{alias.team} was taken as {alias.into}, since they have the same games;"
                f" `buzzer teams separate --league {self.name} {shlex.quote(alias.team)}`"
                " undoes that"
                for alias in joined
            ]
            if found.repeated:
                warnings.append(f"{found.repeated:,} rows repeat a game; the last of each counts")
            counts = found.new, found.unchanged, found.corrected, found.removed, found.facts
            return Outcome(*counts, len(payloads), teams, warnings, records, doubles)

    def import_log(self, lines: Iterable[bytes], *, dry_run: bool = False) -> Outcome:
        """Take back what `export_log` wrote, event for event. The lines are already checked."""
        from buzzer.events.catalog import envelope
        from buzzer.streams.inbox import Inbox

        lines = list(lines)
        with self._state() if dry_run else self._writing() as state:
            before = state.history.copy()
            if state.progress.position:
                ids, own = [envelope(line).id for line in lines], self._log(state.store).identity()
                fresh = Inbox(state.store).unseen(ids)
                lines = [lines[at] for at in fresh if not (ids[at] or "").startswith(f"{own}/")]
            if lines and not dry_run:
                self._append(lines, whole_log=envelope(lines[0]).type == "model_tracked")
            after = self._tried(state, lines) if lines and dry_run else state.history
            added = len(after.games) - len(before.games)
            return Outcome(
                new=max(added, 0),
                removed=max(-added, 0),
                events=len(lines),
                new_teams=new_teams(before, after),
            )

    def _tried(self, state: LeagueState, lines: Sequence[bytes]) -> History:
        """The history that these lines would give, from a copy of the log in memory."""
        from buzzer.streams.processor import Processor

        with closing(Store(None, self.name)) as scratch:
            log, processor = SqliteLog(scratch), Processor(scratch)
            for entries in self._log(state.store).read(0):
                log.append([payload for _, payload in entries])
            log.append(lines)
            processor.catch_up(log)
            return processor.current().history

    def _send(self, state: LeagueState, events: Sequence[Event]) -> Outcome:
        """Inside `_writing`. Unlike `ingest` this copies nothing, so its cost does not grow with
        the league."""
        from buzzer.events.catalog import stamped
        from buzzer.events.checks import check_live

        history = state.history
        boxes_off, unknown = check_live(history, events)
        known = history.teams.names
        written = self._append(list(map(stamped, events)))
        records, rejects = list(written.records), written.rejects
        if rejects and not self._topics:
            raise InputError(rejects[0])  # which undoes the whole write; a topic cannot
        refusals = [f"an event was rejected, and does not count: {cause}" for cause in rejects]
        causes = [record.cause for record in records if record.game]
        games = sum(
            event.type in ("game_final", "game_corrected", "game_voided") for event in events
        )
        return Outcome(
            new=causes.count(None) + causes.count("late_game"),
            unchanged=max(games - len(causes) - len(rejects), 0),
            corrected=causes.count("correction"),
            removed=causes.count("void"),
            events=len(events),
            new_teams=[NewTeam(name, near_names(name, known)) for name in unknown],
            warnings=refusals + _box_warning(boxes_off) + _date_warnings(records),
            records=records,
        )


def _newly_misdated(before: History, after: History) -> list[Misdated]:
    from buzzer.events.misdated import misdated

    suspects = misdated(after)
    known = set(misdated(before) if suspects else ())
    return [suspect for suspect in suspects if suspect not in known]


def _misdated_warning(suspect: Misdated) -> str:
    void, kept = suspect.void, date_of(suspect.kept_day)
    first, second = sorted((void.date, kept))
    advice = "If that is one game, `buzzer game void` the wrong day's"
    if suspect.certain:
        advice = f"It counts once, on {kept}; if they were two games, `buzzer game add` the other"
    return (
        f"two sources give {void.home} and {void.away} the same score, on {first} and on {second}."
        f" {advice}"
    )


def _box_warning(count: int) -> list[str]:
    if not count:
        return []
    boxes = "a box score does" if count == 1 else f"{count:,} box scores do"
    return [f"{boxes} not add up to the final; the final score counts"]


def _date_warnings(records: Sequence[FeedRecord]) -> list[str]:
    """A mistyped year would become this season, and make every real game a late one."""
    dates = [record.game.date for record in records if record.game and not record.cause]
    if not dates or (max(dates) - today()).days <= 1:
        return []
    return [f"a final is dated {max(dates)}, in the future; if that is a mistake, void it"]


def _price_warnings(history: History, events: Sequence[Event]) -> list[str]:
    """A price under another spelling of a team's name would never be used."""
    from buzzer.events.schedule import GamePriced, TitlePriced

    priced = {ref for e in events if isinstance(e, GamePriced | TitlePriced) for ref in e.teams()}
    playing = set(history.playing_teams()) if priced else set()
    known = [history.teams.names[team] for team in playing]
    warnings: list[str] = []
    for ref in sorted(priced, key=lambda ref: ref.name):
        if history.teams.find(*ref) not in playing:
            near = near_names(ref.name, known) if len(warnings) < NEAR_NAMES_FOR else []
            hint = f"; if it is {' or '.join(near)}, use `buzzer teams merge`" if near else ""
            warnings.append(f"{ref.name} has a price but no games{hint}")
    return warnings
