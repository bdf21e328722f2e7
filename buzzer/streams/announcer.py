"""Turns moves in the rating tables into feed records."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, count, pairwise, repeat
from typing import Any

import numpy as np

from buzzer.engine.arrays import Floats, Ints, padded
from buzzer.events.compiled import kernel
from buzzer.events.layout import UNKNOWN, Games
from buzzer.snapshots.store import Store
from buzzer.streams.feed import RECORDS_PER_ROW, FeedGame, FeedRecord, RatingChange, store_records

HELD_CHANGES = 100_000
"""Records go to the store once they hold this many changes, to bound memory."""


def rounded(ratings: Floats) -> Floats:
    return np.round(ratings, 1) + 0.0  # no negative zero


def _values(numbers: Floats) -> list[Any]:
    """Floats, with None for NaN."""
    values: list[Any] = numbers.tolist()
    for at in np.flatnonzero(np.isnan(numbers)).tolist():
        values[at] = None
    return values


def feed_games(games: Games, names: Sequence[str]) -> list[FeedGame]:
    scores = [games[f"{side}_score"].tolist() for side in ("home", "away")]
    if (games["home_score"] == UNKNOWN).any():
        scores = [[None if score == UNKNOWN else score for score in side] for side in scores]
    return list(
        map(
            FeedGame,
            games["day"].astype("datetime64[D]").tolist(),
            map(names.__getitem__, games["home"].tolist()),
            map(names.__getitem__, games["away"].tolist()),
            *scores,
            (games["neutral"] == 1).tolist(),
        )
    )


@kernel
def _step_through(published: Floats, teams: Ints, after: Floats) -> Floats:
    """Publish each rating in turn, and give what each one replaced."""
    before = np.empty_like(after)
    for i, team in enumerate(teams):
        before[i], published[team] = published[team], after[i]
    return before


class Announcer:
    """Knows what subscribers were last told, so that each `before` is the previous `after`."""

    def __init__(self, store: Store, names: list[str], seq: int) -> None:
        self._store = store
        self._names = names
        self._published: dict[str, Floats] = {}
        self._records: list[FeedRecord] = []
        self._held = 0
        self.seq = seq
        numbers = {name: team for team, name in enumerate(names)}
        for model, name, rating in store.rows("SELECT model, team, rating FROM ratings"):
            if model not in self._published:
                self._published[model] = np.full(len(names), np.nan)
            if name in numbers:
                self._published[model][numbers[name]] = rating
        self._published = {model: rounded(table) for model, table in self._published.items()}

    def changes(self, tables: Mapping[str, Floats], names: list[str]) -> list[RatingChange]:
        """Publish whole tables. A team is known to subscribers by its name."""
        everyone, moved_to = names, np.arange(len(self._names))
        if names[: len(self._names)] != self._names:
            numbers = {name: n for n, name in enumerate(dict.fromkeys(names + self._names))}
            everyone, moved_to = list(numbers), np.array([numbers[name] for name in self._names])
        found: list[RatingChange] = []
        published = {model: rounded(table) for model, table in tables.items()}
        for model in sorted(published.keys() | self._published.keys()):
            before = np.full(len(everyone), np.nan)
            old = self._published.get(model, before[:0])
            before[moved_to[: len(old)]] = old
            after = padded(published.get(model, before[:0]), len(everyone), np.nan)
            teams = np.flatnonzero((before != after) & ~(np.isnan(before) & np.isnan(after)))
            named = map(everyone.__getitem__, teams.tolist())
            found += map(
                RatingChange, repeat(model), named, _values(before[teams]), _values(after[teams])
            )
        self._names, self._published = names, published
        return found

    def announce(
        self,
        position: int,
        changes: list[RatingChange],
        game: FeedGame | None = None,
        cause: str | None = None,
    ) -> None:
        """One record: a restatement if it has a cause, else a game."""
        self.seq += 1
        league = self._store.league
        kind: Any = "restated" if cause else "game"
        self._records.append(FeedRecord(self.seq, league, kind, position, changes, game, cause))
        self._held += len(changes)
        if self._held > HELD_CHANGES:
            self.flush()

    def announce_games(
        self, positions: Sequence[int], games: Games, after: Mapping[str, Floats], names: list[str]
    ) -> None:
        """One record for each game, from pairwise models' ratings of its two sides after it."""
        self._names = names
        models = sorted(after)
        teams = np.stack([games["home"], games["away"]], axis=1)
        old, new = np.empty((2, len(games), len(models), 2))
        for at, model in enumerate(models):
            published = padded(self._published.get(model, np.empty(0)), len(names), np.nan)
            new[:, at] = ratings = rounded(after[model])
            old[:, at] = _step_through(published, teams.ravel(), ratings.ravel()).reshape(-1, 2)
            self._published[model] = published
        # A row of the store at a time, so that its objects stay in the processor's cache.
        for start in range(0, len(games), RECORDS_PER_ROW):
            row = slice(start, start + RECORDS_PER_ROW)
            changes = self._changes_by_game(models, teams[row], old[row], new[row])
            self._records += map(
                FeedRecord,
                count(self.seq + 1),
                repeat(self._store.league),
                repeat("game"),
                positions[row],
                changes,
                feed_games(games[row], names),
            )
            self.seq += len(changes)
            if len(self._records) >= RECORDS_PER_ROW:
                self.flush()

    def _changes_by_game(
        self, models: list[str], teams: Ints, old: Floats, new: Floats
    ) -> list[list[RatingChange]]:
        """`old` and `new` are by game, model and side."""
        moved = old != new
        in_game, in_model, side = np.nonzero(moved)
        changes = list(
            map(
                RatingChange,
                map(models.__getitem__, in_model.tolist()),
                map(self._names.__getitem__, teams[in_game, side].tolist()),
                _values(old[moved]),
                new[moved].tolist(),
            )
        )
        bounds = pairwise(accumulate(moved.sum(axis=(1, 2)).tolist(), initial=0))
        return [changes[start:stop] for start, stop in bounds]

    def flush(self) -> None:
        store_records(self._store, self._records)
        self._records, self._held = [], 0
