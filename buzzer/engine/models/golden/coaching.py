"""The coaching factor, from each coach's record in the log's earlier tournaments."""

import numpy as np
from numpy.typing import ArrayLike

from buzzer.engine.arrays import Floats, Ints
from buzzer.engine.models.golden.lookups import Dated, indexed, team_number
from buzzer.engine.models.golden.seeds import DAY, LOSER, SEASON, WINNER
from buzzer.events.context import CoachNamed
from buzzer.events.days import BEFORE_ALL, LAST_DATE, day_of
from buzzer.events.history import History
from buzzer.events.names import name_key
from buzzer.events.teams import Grouping

_SEASONS = LAST_DATE.year + 2


def pedigree(appearances: Floats, final_fours: Floats, titles: Floats) -> Floats:
    return np.asarray(
        np.digitize(final_fours, [1, 2, 4])
        + np.minimum(1.5 * titles, 3)
        + 0.5 * np.digitize(appearances, [3, 8, 15])
        - (appearances <= 1)
    )


def finish(games: Ints) -> tuple[list[int], list[int]]:
    """One tournament's Final Four and champion, or nobody if its games stop short of a final.

    Counting back from the final holds for any size of field, and after a walkover.
    """
    final, earlier = games[-1], games[:-1]
    finalists = final[[WINNER, LOSER]].tolist()
    wins = [earlier[earlier[:, WINNER] == team] for team in finalists]
    if not all(map(len, wins)):
        return [], []
    semifinals = np.array([won[-1] for won in wins])
    since = games[games[:, DAY] >= semifinals[:, DAY].min()]
    if set(since[:, WINNER]) - set(since[:, LOSER]) != {final[WINNER]}:
        return [], []
    return finalists + semifinals[:, LOSER].tolist(), finalists[:1]


class Coaches:
    def __init__(self, facts: list[CoachNamed], teams: Grouping) -> None:
        numbers: dict[str, int] = {}
        self._named = Dated(
            [team_number(teams, f.team, f.team_id) * _SEASONS + f.season for f in facts],
            [day_of(fact.known_on()) for fact in facts],
            [numbers.setdefault(name_key(fact.coach), len(numbers)) for fact in facts],
        )
        self.names = list(numbers)
        self._last: tuple[bytes, Floats] | None = None

    def of(self, teams: ArrayLike, season: int, day: ArrayLike) -> Ints:
        """Each team's coach as an index into `names`, or -1."""
        subjects = np.asarray(teams, np.int64) * _SEASONS + season
        return np.nan_to_num(self._named.latest(subjects, BEFORE_ALL, day), nan=-1).astype(np.intp)

    def scores(self, tournaments: Ints) -> Floats:
        """By coach, and then NaN for no coach."""
        key, last = tournaments.tobytes(), self._last
        if last is None or last[0] != key:
            records = np.zeros((3, len(self.names) + 1))
            for season in np.unique(tournaments[:, SEASON]).tolist():
                games = tournaments[tournaments[:, SEASON] == season]
                field: list[int] = np.unique(games[:, [WINNER, LOSER]]).tolist()
                for count, teams in zip(records, (field, *finish(games)), strict=True):
                    count[self.of(teams, season, games[0, DAY])] += 1
            records[:, -1] = np.nan
            last = self._last = key, pedigree(*records)
        return last[1]


coaches = indexed(CoachNamed)(Coaches)


def coaching_scores(history: History, tournaments: Ints, season: int, day: int) -> Floats:
    """By team. NaN without a coach, or without an earlier tournament."""
    known, teams = coaches(history), len(history.teams)
    earlier = tournaments[: np.searchsorted(tournaments[:, SEASON], season)]
    if not known.names or not len(earlier):
        return np.full(teams, np.nan)
    return known.scores(earlier)[known.of(np.arange(teams), season, day)]
