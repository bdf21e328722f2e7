"""Finds one school under two names by its games, not by its spelling.

A game is doubled when a team has the same score, on the same day or a day apart, against each of
the two names.
"""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from buzzer.events.control import TeamAliased
from buzzer.events.history import History

PROOF = 5
"""Doubled games, with different scores and from different sources, that leave no doubt."""


class Double(NamedTuple):
    one: int
    other: int
    games: int
    certain: bool


class Schedules:
    """Every game from each side's point of view."""

    def __init__(self, history: History) -> None:
        games = history.games
        self._games = games
        self._labels = history.teams.grouping.labels

        def both(home: str, away: str) -> NDArray[np.int64]:
            return np.concatenate([games[home], games[away]]).astype(np.int64)

        self._team, self._opponent = both("home", "away"), both("away", "home")
        self._score = both("home_score", "away_score") << 9 | both("away_score", "home_score")
        self._day, self._source = both("day", "day"), both("source", "source")

    def doubles(self) -> list[Double]:
        """Most doubled games first."""
        order, gaps = self._by_score
        close = np.flatnonzero(gaps <= 1)
        first, second = order[close], order[close + 1]
        across = self._source[first] != self._source[second]
        # Within one source, the same score on the next day is just a coincidence.
        kept = (self._opponent[first] != self._opponent[second]) & (across | (gaps[close] == 0))
        pairs = np.sort([self._opponent[first], self._opponent[second]], axis=0).T[kept]
        scores: dict[tuple[int, int], list[int | None]] = {}
        for (one, other), score, proves in zip(
            pairs.tolist(), self._score[first][kept].tolist(), across[kept].tolist(), strict=True
        ):
            scores.setdefault((one, other), []).append(score if proves else None)
        found = [
            Double(one, other, len(seen), len(set(seen) - {None}) >= PROOF)
            for (one, other), seen in scores.items()
            if self.may_be_one(one, other, doubled=len(seen))
        ]
        return sorted(found, key=lambda double: -double.games)

    def games_of(self, team: int) -> int:
        return len(self._rows(team))

    def stand_ins(self, team: int, among: Iterable[int]) -> list[int]:
        """Teams that leave its conference just as it appears, or appear there just as it leaves:
        what a change of name between seasons looks like."""
        first, last = self._ends[team]
        return [
            other
            for other in among
            for early, late in [(self._ends[other][1], first), (last, self._ends[other][0])]
            if early[0] + 1 == late[0] and early[1] == late[1] != 0
        ]

    def may_be_one(self, one: int, other: int, doubled: int = 0) -> bool:
        """No if a source tells them apart by id, if they met, or if they often played different
        games on the same day. Sources disagree on a few games, so some of that is allowed."""
        mine, theirs = self._rows(one), self._rows(other)
        if self._issuers(one) & self._issuers(other) or other in self._opponent[mine]:
            return False
        return len(np.intersect1d(self._day[mine], self._day[theirs])) <= 2 * doubled

    def _issuers(self, team: int) -> set[str]:
        return {ref.id.partition(":")[0] for ref in self._labels[team] if ref.id}

    def _rows(self, team: int) -> NDArray[np.intp]:
        order, teams = self._by_team
        return order[np.searchsorted(teams, team) : np.searchsorted(teams, team + 1)]

    @cached_property
    def _by_score(self) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """Rows by team, score and day; and the days from each to the next, vast if those differ."""
        keys = ((self._team << 18 | self._score) << 20) + self._day
        order = np.argsort(keys)
        return order, np.diff(keys[order])

    @cached_property
    def _ends(self) -> dict[int, list[list[int]]]:
        """By team, the season and conference of its first game and of its last."""
        order, teams = self._by_team
        playing, starts, counts = np.unique(teams, return_index=True, return_counts=True)
        side, game = np.divmod(order, len(self._games))
        marks = np.stack([self._games["season"][game], self._games["conference"][game, side]], 1)
        ends = marks[np.stack([starts, starts + counts - 1], 1)]
        return dict(zip(playing.tolist(), ends.tolist(), strict=True))

    @cached_property
    def _by_team(self) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        order = np.argsort((self._team << 20) + self._day)
        return order, self._team[order]


def ordered(history: History, double: Double, new: Collection[int] = ()) -> tuple[int, int]:
    """The team that gives up its name, and the one that keeps it.

    Kaggle's name stays, as it does through its spellings, whichever came first. Else the older.
    """

    def claim(team: int) -> tuple[bool, bool, int]:
        ids = [ref.id or "" for ref in history.teams.grouping.labels[team]]
        return any(id_.startswith("kaggle:") for id_ in ids), team not in new, -team

    gives, keeps = sorted((double.one, double.other), key=claim)
    return gives, keeps


def proven_aliases(history: History, new: Collection[int]) -> list[TeamAliased]:
    """Only for teams that are new, so that two which a person has separated stay apart."""
    refs, aliases = history.teams.grouping.refs, []
    for double in Schedules(history).doubles() if new and len(history.sources.texts) > 2 else ():
        if double.certain and (double.one in new or double.other in new):
            gives, keeps = (refs[team] for team in ordered(history, double, new))
            aliases.append(
                TeamAliased(team=gives.name, team_id=gives.id, into=keeps.name, into_id=keeps.id)
            )
    return aliases
