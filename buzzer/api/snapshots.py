"""Snapshots: the season starts that the store keeps by itself, and those that people name."""

from __future__ import annotations

import datetime as dt
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from buzzer.api.dates import DateLike, as_date
from buzzer.api.published import PublishedVerbs
from buzzer.engine.models import DEFAULT_MODEL
from buzzer.events.days import AFTER_ALL, date_of, day_of, season_of
from buzzer.events.errors import InputError, LimitError, NotFoundError, StoreError
from buzzer.snapshots.ranking import Rating, ranked

if TYPE_CHECKING:
    from buzzer.engine.models.base import Model
    from buzzer.events.history import History
    from buzzer.snapshots.named import Exported, Header, Taken
    from buzzer.snapshots.replay import Archive
    from buzzer.snapshots.store import Store
    from buzzer.snapshots.timeline import Timeline

MAX_SNAPSHOT_BYTES = 64_000_000


class Snapshot(msgspec.Struct, frozen=True):
    name: str
    kind: str
    """`season`: kept by the store. `known`: its date as that was known when it was made.
    `published`: what the feed had published. Or `damaged`."""
    date: dt.date | None
    """The last day whose games it includes."""
    models: list[str]
    seq: int | None = None
    games: int | None = None


class SnapshotVerbs(PublishedVerbs):
    def snapshots(self) -> list[Snapshot]:
        """The start of each season, then the named ones."""
        from buzzer.snapshots.named import Drawer

        with self._tables() as store:
            found, drawer = list(_season_starts(store).values()), Drawer(store)
            for name in drawer.names():
                try:
                    found.append(_described(name, drawer.header(name)))
                except StoreError:
                    found.append(Snapshot(name, "damaged", None, []))
        return found

    def create_snapshot(
        self,
        name: str,
        *,
        as_of: DateLike | None = None,
        published: int | None = None,
        models: Sequence[str] = (),
    ) -> Snapshot:
        """Save the tracked models, or those named, as they are now; or after the day `as_of` as
        that is known now; or as they were at the feed record `published`."""
        from buzzer.snapshots.named import take

        self._check_name(name)
        names = [each.lower() for each in models]
        day = AFTER_ALL if as_of is None else day_of(as_date(as_of))
        if published is None:
            with self._state() as state:
                self._require_games(state)
                names = names or list(state.timelines) or [DEFAULT_MODEL]
                live = [self._timeline(state, each) for each in names]
                taken = take(self.name, state.history, live, day, state.progress.seq, False)
        else:
            seq, history, tracked = self._moment(published)
            names = names or list(tracked) or [DEFAULT_MODEL]
            chosen = [tracked[self._one_of(n, list(tracked), f"feed record {seq}")] for n in names]
            taken = take(self.name, history, _timelines(chosen, history), day, seq, True)
        return self._keep(name, taken)

    def snapshot_ratings(
        self, name: str, model: str | None = None, *, now: bool = False, all: bool = False
    ) -> list[Rating]:
        """The table that a snapshot saved; with `now`, its date and parameters on the games as
        they are known now."""
        from buzzer.snapshots.named import Drawer
        from buzzer.snapshots.tables import rows_on
        from buzzer.snapshots.timeline import Timeline

        with self._tables() as store:
            if self._find(store, name).kind != "season" and not now:
                tables = Drawer(store).tables(name)
                return ranked(tables[self._one_of(model, list(tables), name)], everyone=all)
        archive, saved, day = self._resume(name, model)
        return ranked(rows_on(Timeline(saved, archive.past.history), day - 1), everyone=all)

    def export_snapshot(self, name: str, path: str | os.PathLike[str]) -> None:
        """Write its parameters and tables as JSON."""
        from buzzer.snapshots.named import Drawer, Exported, take

        with self._tables() as store:
            found, drawer = self._find(store, name), Drawer(store)
            saved = None if found.kind == "season" else (drawer.header(name), drawer.tables(name))
        if saved is None:
            assert found.date
            seq, history, tracked = self._moment(None)
            timelines = _timelines(tracked.values(), history)
            taken = take(self.name, history, timelines, day_of(found.date), seq, False)
            name, saved = name.replace("season-", "before-"), (taken.header, taken.tables)
        Path(path).write_bytes(
            msgspec.json.encode(Exported("buzzer-snapshot-1", name, *saved).sealed())
        )

    def restore_snapshot(self, path: str | os.PathLike[str], name: str | None = None) -> Snapshot:
        """Take back an exported snapshot, if this league's log gives the very same tables.
        Live ratings do not change."""
        from buzzer.snapshots.named import take
        from buzzer.streams.audit import TOLERANCE
        from buzzer.streams.state import tracked_model

        file = _read_export(Path(path))
        header, name = file.header, name or file.name
        if header.league != self.name:
            raise InputError(f"{path} is of the {header.league!r:.70} league, not {self.name}")
        self._check_name(name)
        models = [tracked_model(key, r.version, r.parameters) for key, r in header.models.items()]
        now = self._moment(None)
        # Its own feed record serves if the games were corrected since, and the present if this
        # is another log of the same games.
        for seq in (header.seq, None) if 1 <= header.seq <= now.seq else (None,):
            then, day = self._moment(seq), day_of(header.date)
            if len(then.history.games) and then.history.games["day"][0] <= day:
                published = header.published and seq is not None
                timelines = _timelines(models, then.history)
                taken = take(self.name, then.history, timelines, day, then.seq, published)
                if taken.agrees_with(file.tables, TOLERANCE):
                    return self._keep(name, taken)
        raise InputError(f"{path} was made from other games than this league's: it is not restored")

    def delete_snapshot(self, name: str) -> None:
        from buzzer.snapshots.named import Drawer

        with self._lock:
            drawer = Drawer(self._open())
            if name not in (names := drawer.names()):
                raise NotFoundError(
                    f"no snapshot was named {name!r:.70}; choose from {', '.join(names) or 'none'}"
                )
            drawer.delete(name)

    def _resume(self, name: str, model: str | None) -> tuple[Archive, Model[Any], int]:
        """The league now, a snapshot's model, and the first day after the snapshot. Its state is
        used only if it is sound and still true; otherwise a replay works it out again."""
        from buzzer.engine.backtest import Checkpoint
        from buzzer.snapshots.named import Drawer
        from buzzer.streams.state import tracked_model

        with self._state() as state:
            archive, drawer = self._archive_of(state), Drawer(state.store)
            found = self._find(state.store, name)
            assert found.date
            chosen, day = self._one_of(model, found.models, name), day_of(found.date) + 1
            if found.kind == "season":
                return archive, archive.live(chosen), day
            recipe, past = drawer.header(name).models[chosen], archive.past
            saved = tracked_model(chosen, recipe.version, recipe.parameters)
            if not past.holds(saved, day) and (kept := drawer.state(name, saved, past.history)):
                past.keep(saved, Checkpoint(day, kept))
        return archive, saved, day

    def _find(self, store: Store, name: str) -> Snapshot:
        from buzzer.snapshots.named import Drawer

        if name in (names := Drawer(store).names()):
            return _described(name, Drawer(store).header(name))
        if name in (seasons := _season_starts(store)):
            return seasons[name]
        known = ", ".join([*names, *seasons]) or "none"
        raise NotFoundError(f"no snapshot is called {name!r:.70}; choose from {known}")

    def _check_name(self, name: str) -> None:
        from buzzer.snapshots.named import Drawer

        if not re.fullmatch(r"(?!season-\d+$)\w[\w .-]{0,63}", name):
            raise InputError(
                f"{name!r:.80} cannot name a snapshot: use up to 64 letters, digits, spaces,"
                " dots, - or _, and not season-YEAR"
            )
        with self._lock:
            if name in Drawer(self._open()).names():
                raise InputError(f"there is already a snapshot called {name}: delete it first")

    def _keep(self, name: str, taken: Taken) -> Snapshot:
        from buzzer.snapshots.named import Drawer

        with self._lock, self._open().transaction():
            self._check_name(name)
            Drawer(self._open()).put(name, taken)
        return _described(name, taken.header)


def _timelines(models: Iterable[Model[Any]], history: History) -> list[Timeline]:
    from buzzer.snapshots.timeline import Timeline

    return [Timeline(model, history) for model in models]


def _season_starts(store: Store) -> dict[str, Snapshot]:
    found = {}
    for day, models in store.rows("SELECT day, group_concat(model) FROM snapshots GROUP BY day"):
        name = f"season-{season_of(date_of(day))}"
        found[name] = Snapshot(name, "season", date_of(day - 1), sorted(models.split(",")))
    return found


def _described(name: str, header: Header) -> Snapshot:
    kind = "published" if header.published else "known"
    return Snapshot(name, kind, header.date, list(header.models), header.seq, header.games)


def _read_export(path: Path) -> Exported:
    from buzzer.snapshots.named import Exported

    try:
        with path.open("rb") as opened:
            content = opened.read(MAX_SNAPSHOT_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_SNAPSHOT_BYTES:
        raise LimitError(f"{path} is larger than the limit of {MAX_SNAPSHOT_BYTES // 10**6} MB")
    try:
        file = msgspec.json.decode(content.decode("utf-8-sig"), type=Exported)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise InputError(f"{path} is damaged, or is not a snapshot: {error!s:.200}") from None
    if file.sealed().sha256 != file.sha256 or not file.tables:
        raise InputError(f"{path} is damaged: its contents do not match its checksum")
    return file
