"""Rating tables and standings as rows: for any day, and kept current in the store."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from buzzer.engine.arrays import Floats, Ints
from buzzer.engine.standings import standings
from buzzer.events.compiled import kernel
from buzzer.events.history import History
from buzzer.events.layout import first_on
from buzzer.snapshots.ranking import TeamRow
from buzzer.snapshots.store import Store
from buzzer.snapshots.timeline import Timeline

WEEK = 7

# Updating in place, unlike REPLACE, leaves the index alone. SQLite stores NaN as NULL.
_PUT_RATING = (
    "INSERT INTO ratings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE SET"
    " (rating, week_ago, strength, uncertainty, offence, defence, tempo)"
    " = (?3, ?4, ?5, ?6, ?7, ?8, ?9)"
)
_PUT_STANDING = (
    "INSERT INTO standings VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET"
    " (wins, losses, conference, member) = (?2, ?3, ?4, ?5)"
)


def rating_matrix(timeline: Timeline, day: int) -> Floats:
    """By team, the numbers of a `ratings` row."""
    week_ago = timeline.table(day - WEEK).rating  # first, so that one pass forward serves both
    rating, *others = timeline.table(day)
    matrix = np.full((len(timeline.history.teams), len(others) + 2), np.nan)
    for at, column in enumerate([rating, week_ago, *others]):
        if column is not None:
            matrix[:, at] = column
    return matrix


def standings_matrix(history: History, day: int) -> Floats:
    """By team, the numbers of a `standings` row, in the season of the last game up to that day."""
    games = history.games[: first_on(history.games, day + 1)]
    season = int(games["season"][-1]) if len(games) else 0
    if not season:
        return np.zeros((len(history.teams), 4))
    return np.stack(standings(games, season, history), axis=1, dtype=np.float64)


def _standing(history: History, numbers: Sequence[float]) -> tuple[int, int, str | None, bool]:
    wins, losses, conference, member = map(int, numbers)
    return wins, losses, history.words.texts[conference] or None, bool(member)


def rows_on(timeline: Timeline, day: int) -> list[TeamRow]:
    """Every rated team's row after a day's games."""
    history = timeline.history
    matrix = rating_matrix(timeline, day)
    ratings = np.where(np.isnan(matrix), None, matrix).tolist()  # type: ignore[call-overload]
    records = standings_matrix(history, day).tolist()
    return [
        TeamRow._make([name, *rating, *_standing(history, record)])
        for name, rating, record in zip(history.teams.names, ratings, records, strict=True)
        if rating[0] is not None
    ]


@kernel
def _differing(old: Floats, new: Floats) -> Ints:
    """The rows of `new` that are not as in `old`. Rows that `old` lacks count as all NaN."""
    rows, count = np.empty(len(new), np.int64), 0
    for row in range(len(new)):
        for column in range(new.shape[1]):
            was, now = old[row, column] if row < len(old) else np.nan, new[row, column]
            if was != now and (was == was or now == now):
                rows[count], count = row, count + 1
                break
    return rows[:count]


class TableWriter:
    """Writes only the rows that differ from what it last wrote."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._written: dict[str | None, tuple[list[str], Floats]] = {}

    def write_ratings(self, model: str, names: list[str], matrix: Floats) -> None:
        def clear() -> None:
            self.drop_ratings(model)

        rows = [(model, *row) for row in self._changed(model, names, matrix, clear)]
        if unrated := [row[:2] for row in rows if row[2] != row[2]]:
            self._store.write_many("DELETE FROM ratings WHERE model = ? AND team = ?", unrated)
        self._store.write_many(_PUT_RATING, (row for row in rows if row[2] == row[2]))

    def drop_ratings(self, model: str) -> None:
        self._written.pop(model, None)
        self._store.rows("DELETE FROM ratings WHERE model = ?", model)

    def write_standings(self, history: History) -> None:
        def clear() -> None:
            self._store.rows("DELETE FROM standings")

        matrix = standings_matrix(history, history.newest_day)
        changed = self._changed(None, history.teams.names, matrix, clear)
        self._store.write_many(
            _PUT_STANDING, [(name, *_standing(history, numbers)) for name, *numbers in changed]
        )

    def _changed(
        self, key: str | None, names: list[str], matrix: Floats, clear: Callable[[], None]
    ) -> Iterable[tuple[Any, ...]]:
        old_names, old = self._written.get(key, ([], matrix[:0]))
        if not old_names or names[: len(old_names)] != old_names:
            clear()
            old = matrix[:0]
        self._written[key] = names, matrix
        teams = _differing(old, matrix)
        return zip(map(names.__getitem__, teams.tolist()), *matrix[teams].T.tolist(), strict=True)
