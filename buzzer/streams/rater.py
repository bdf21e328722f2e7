"""What each event does to the ratings, and which feed record it gives."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from buzzer.events.base import Event, Fact, TeamRef
from buzzer.events.catalog import envelope, parse
from buzzer.events.control import (
    BatchCommitted,
    MessageRejected,
    ModelTracked,
    ModelUntracked,
    TeamLink,
    TeamSeparated,
)
from buzzer.events.decoder import Finals, split
from buzzer.events.errors import InputError
from buzzer.events.games import GameEvent, GamesReported
from buzzer.events.history import Change, spellings
from buzzer.events.layout import FINAL, Games, first_on, joined
from buzzer.events.log import Entry
from buzzer.events.matching import CROWDED, REFUSED
from buzzer.events.reports import Reports, from_events, from_table
from buzzer.events.rules import SIDES
from buzzer.streams.announcer import Announcer, feed_games
from buzzer.streams.feed import FeedGame
from buzzer.streams.inbox import Inbox
from buzzer.streams.state import LeagueState


class Rater:
    """Each event's effect depends only on the events before it, never on where a fetch ends."""

    def __init__(self, state: LeagueState) -> None:
        self._state = state
        self._history = state.history
        self._inbox = Inbox(state.store)
        self._announcer = Announcer(state.store, state.history.teams.names, state.progress.seq)
        self._moved = False
        self._positions: list[int] = []
        self._rows: list[Games] = []
        """Finals that wait to be rated together, and their positions."""

    def rate(self, entries: Sequence[Entry]) -> None:
        """Apply entries and save the outcome. The caller holds the transaction."""
        end = entries[-1][0]
        self._state.mark(end, writing=True)
        for item in split(entries):
            if isinstance(item, Finals):
                self._finals(*item)
                continue
            self._rate_waiting()
            try:
                self._message(item, end)
            except InputError as error:
                self._inbox.reject(item[0], str(error), item[1])
        self._rate_waiting()
        self._inbox.flush()
        self._announcer.flush()
        self._state.save(end, self._announcer.seq, tables=self._moved)
        self._state.mark(end, writing=False)
        self._moved = False

    def _message(self, entry: Entry, end: int) -> None:
        position, payload = entry
        header = envelope(payload)
        event = None if header.batch else parse(payload)
        if header.id and not self._inbox.admit([header.id]):
            return
        match event:
            case None:
                self._inbox.stage(str(header.batch), entry)
            case GameEvent():
                self._reports([position], self._history.encode(from_events([event])))
            case BatchCommitted():
                self._commit(position, event)
            case ModelTracked() | ModelUntracked():
                if self._state.track(event, position):
                    self._state.mark(end, writing=True)
                    self._publish(position, "models", always=len(self._history.games) > 0)
            case MessageRejected():
                self._inbox.reject(position, event.cause, event.excerpt)
            case _:
                self._take(position, event)
                cause = "import" if isinstance(event, GamesReported) else "teams"
                self._restate(position, event.type if isinstance(event, Fact) else cause)

    def _take(self, position: int, event: Event) -> None:
        """Take in an event that may be part of a batch, without settling."""
        match event:
            case GamesReported():
                self._file(position, self._history.encode(from_table(event)))
            case TeamLink() | TeamSeparated():
                self._history.link(event)
            case Fact():
                self._history.learn(event)
            case MessageRejected():
                self._inbox.reject(position, event.cause, event.excerpt)
            case _:
                raise InputError(f"{event.type} cannot be part of a batch")

    def _commit(self, position: int, commit: BatchCommitted) -> None:
        staged = self._inbox.unstage(commit.commits)
        if len(staged) != commit.events:
            raise InputError(
                f"the batch should have {commit.events} events but has {len(staged)}: none counts"
            )
        for games, group in groupby(self._parsed(staged), lambda e: isinstance(e[1], GameEvent)):
            if games:
                entries, events = zip(*group, strict=True)
                self._file(entries[0][0], self._history.encode(from_events(events)))
                continue
            for (at, payload), event in group:
                try:
                    self._take(at, event)
                except InputError as error:
                    self._inbox.reject(at, str(error), payload)
        self._restate(position, commit.cause)

    def _parsed(self, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Event]]:
        for entry in entries:
            try:
                yield entry, parse(entry[1])
            except InputError as error:
                self._inbox.reject(entry[0], str(error), entry[1])

    def _finals(self, positions: Sequence[int], reports: Reports) -> None:
        if any(ids := reports.text("id")) and len(fresh := self._inbox.admit(ids)) < len(ids):
            positions, reports = [positions[at] for at in fresh], reports.take(fresh)
        cuts = set(self._around_new_ids(reports))
        for start, stop in pairwise(sorted({0, len(reports), *cuts})):
            if start in cuts:
                self._rate_waiting()
            part = reports.take(range(start, stop)) if cuts else reports
            self._positions += positions[start:stop]
            self._rows.append(self._history.encode(part))
            if stop in cuts:
                self._rate_waiting()

    def _rate_waiting(self) -> None:
        positions, rows, self._positions, self._rows = self._positions, self._rows, [], []
        if rows:
            self._reports(positions, joined(rows))

    def _around_new_ids(self, reports: Reports) -> Iterator[int]:
        """A new pairing of a name and an id may regroup teams, so its report is taken alone."""
        for side in SIDES:
            if any(reports.text(f"{side}_id")):
                labels = spellings(reports, side)
                firsts = dict(zip(reversed(labels), reversed(range(len(labels))), strict=True))
                for label, at in firsts.items():
                    if isinstance(label, tuple) and not self._history.teams.knows(TeamRef(*label)):
                        yield from (at, at + 1)

    def _reports(self, positions: Sequence[int], rows: Games) -> None:
        """Reports that are each an event of their own."""
        history, timelines = self._history, self._state.timelines
        self._restate(positions[0], "teams")
        dense = not all(timeline.model.pairwise for timeline in timelines.values())
        at = 0
        while at < len(rows):
            filed, new, orders = history.file_plain(rows[at:], repeats_only=dense)
            if len(new):
                self._plain_games([positions[at + i] for i in new.tolist()], orders)
            at += filed
            if at < len(rows):
                self._one_report(positions[at], rows[at : at + 1])
                at += 1

    def _plain_games(self, positions: Sequence[int], orders: Games) -> None:
        """Games that each come last for both teams. For pairwise models, folding them as they
        arrived is the same as folding them in order, and shows each one's own effect."""
        history, timelines = self._history, self._state.timelines
        newest = history.newest_day
        before = {name: timeline.state_before(newest + 1) for name, timeline in timelines.items()}
        self._state.settle()
        recent = history.games[first_on(history.games, newest) :]
        by_arrival = np.argsort(recent["order"])
        games = recent.take(by_arrival[np.searchsorted(recent["order"][by_arrival], orders)])
        after = {
            name: timeline.fold_on(before[name], games) for name, timeline in timelines.items()
        }
        self._announcer.announce_games(positions, games, after, history.teams.names)
        self._moved = True

    def _one_report(self, position: int, row: Games) -> None:
        history, newest = self._history, self._history.newest_day
        game = row.copy()
        for side in SIDES:
            game[side] = history.teams.grouping.team_of[row[side]]
        (shown,) = feed_games(game, history.teams.names)
        if shown.home == shown.away:
            self._inbox.reject(position, f"a team cannot play itself ({shown.home})", "")
            return
        self._file(position, row)
        change = self._state.settle()
        if change:
            self._publish(position, _cause(change, row, newest), always=True, game=shown)

    def _file(self, position: int, rows: Games) -> None:
        if (self._history.file(rows) == REFUSED).any():
            self._inbox.reject(position, CROWDED, "")

    def _restate(self, position: int, cause: str) -> None:
        if change := self._state.settle():
            announced = any(fact.announced for fact in change.facts)
            self._publish(position, cause, always=change.moved_games or announced)

    def _publish(
        self, position: int, cause: str | None, *, always: bool, game: FeedGame | None = None
    ) -> None:
        self._moved = True
        changes = self._announcer.changes(self._state.ratings(), self._history.teams.names)
        if changes or always:
            self._announcer.announce(position, changes, game, cause)


def _cause(change: Change, row: Games, newest_day: int) -> str | None:
    """Why one report restates the table, or None if it is simply the next game."""
    if change.games_added > 0:
        return None if change.day >= newest_day else "late_game"
    return "void" if change.games_added < 0 and row["kind"][0] != FINAL else "correction"
