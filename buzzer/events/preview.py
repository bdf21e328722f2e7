"""Tries games and events on a copy of a history, to learn what is news before writing anything."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from buzzer.events.base import Event, Fact
from buzzer.events.control import TeamLink, TeamSeparated
from buzzer.events.days import date_of
from buzzer.events.errors import InputError, LimitError
from buzzer.events.games import GameEvent, GamesReported
from buzzer.events.history import History
from buzzer.events.layout import VOID, Games, differs
from buzzer.events.matching import CROWDED, REFUSED
from buzzer.events.reports import Reports, from_events, from_table


@dataclass
class Preview:
    news: list[Event]
    """The events, and the rows of tables, that tell the league something."""
    after: History
    new: int = 0
    corrected: int = 0
    unchanged: int = 0
    removed: int = 0
    facts: int = 0
    """New or changed facts and team links."""
    repeated: int = 0
    """Rows that a later row from the same source replaces."""
    boxes_off: int = 0


def preview(history: History, events: Sequence[Event]) -> Preview:
    """Links and facts go first, so that games are judged with the teams that they will have."""
    trial = history.copy()
    found = Preview([], trial)
    for event in events:
        if not isinstance(event, GameEvent | GamesReported) and _is_news(trial, event):
            found.news.append(event)
    found.facts = len(found.news)

    singles = [event for event in events if isinstance(event, GameEvent)]
    tables = [event for event in events if isinstance(event, GamesReported)]
    groups = [*map(from_table, tables), *([from_events(singles)] if singles else [])]
    encoded = [trial.encode(reports) for reports in groups]
    trial.settle()
    games_before, reports_before = trial.games.copy(), history.ledger.reports
    slots = [_file(trial, *group) for group in zip(groups, encoded, strict=True)]
    change = trial.settle()

    reports = trial.ledger.reports
    touched = np.ones(len(reports), np.bool_)
    had = len(reports_before)
    touched[:had] = differs(reports_before, reports[:had])
    touched[:had] |= reports_before["kind"] != reports["kind"][:had]
    if change.moved_games:
        # Saying the same again still matters where it overrules the source's other spelling.
        winners = np.isin(
            reports["order"], trial.games["order"][_changed(games_before, trial.games)]
        )
        touched |= winners
    if change.moved_games and singles:
        # So does voiding a game again after its final came back.
        gone = games_before["day"][_changed(trial.games, games_before)]
        touched |= (reports["kind"] == VOID) & np.isin(reports["day"], gone)
    for table, filed in zip(tables, slots, strict=False):
        if touched[filed].any():
            found.news.append(_rows(table, np.flatnonzero(touched[filed]).tolist()))
    if singles:
        found.news += [e for e, slot in zip(singles, slots[-1], strict=True) if touched[slot]]

    rows = sum(map(len, groups))
    added = change.games_added
    found.new, found.removed = max(added, 0), max(-added, 0)
    found.corrected = max(int(_changed(games_before, trial.games).sum()) - found.new, 0)
    found.repeated = rows - len(np.unique(np.concatenate(slots))) if slots else 0
    found.unchanged = max(rows - found.repeated - found.new - found.corrected - found.removed, 0)
    found.boxes_off = sum(group.boxes_off() for group in groups)
    return found


def _is_news(trial: History, event: Event) -> bool:
    if isinstance(event, Fact):
        return trial.learn(event)
    if not isinstance(event, TeamLink | TeamSeparated):
        raise InputError(f"{event.type} cannot be part of an import")
    edits = trial.teams.edits
    trial.link(event)
    return trial.teams.edits != edits


def _file(trial: History, reports: Reports, rows: Games) -> Games:
    team_of = trial.teams.grouping.team_of
    if len(alone := np.flatnonzero(team_of[rows["home"]] == team_of[rows["away"]])):
        home, away = reports.text("home"), reports.text("away")
        games = [f"{date_of(rows['day'][at])}: {home[at]} and {away[at]}" for at in alone.tolist()]
        raise InputError("a team cannot play itself, and these are names of one team:", games)
    slots = trial.file(rows)
    if len(refused := np.flatnonzero(slots == REFUSED)):
        raise LimitError(f"{CROWDED} ({date_of(rows['day'][refused[0]])})")
    return slots


def _changed(before: Games, after: Games) -> Games:
    """Which games of `after` are not, in every detail, among those `before`."""
    if not len(before):
        return np.ones(len(after), np.bool_)
    keys, wanted = (
        (games["day"].astype(np.int64) << 42)
        + (games["home"].astype(np.int64) << 21)
        + games["away"]
        for games in (before, after)
    )
    order = np.argsort(keys, kind="stable")
    changed = np.ones(len(after), np.bool_)
    for side, step in (("left", 0), ("right", -1)):  # both ends, for a pair that met twice in a day
        at = np.searchsorted(keys[order], wanted, side) + step  # type: ignore[call-overload]
        changed &= differs(before.take(order.take(at, mode="clip")), after)
    return changed


def _rows(table: GamesReported, rows: list[int]) -> GamesReported:
    if len(rows) == len(table.columns["date"]):
        return table
    columns = {name: [values[row] for row in rows] for name, values in table.columns.items()}
    return table.model_copy(update={"columns": columns})
