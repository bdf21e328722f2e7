"""One game as a row of a numpy array. The ledger, the store and every model share this layout."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buzzer.events.rules import BOX

UNKNOWN = -1
"""A missing stage, overtime count or box score number."""
NO_TIPOFF = np.iinfo(np.int32).max
HOME, AWAY = 0, 1
FGM, FGA, FG3M, FG3A, FTM, FTA, OREB, DREB, TOV = range(len(BOX))
REGULAR, CONFERENCE_TOURNAMENT, NCAA_TOURNAMENT, OTHER_POSTSEASON = range(4)
FINAL, CORRECTION, VOID = range(3)

GAME = np.dtype(
    [
        ("day", "<i4"),  # since 1970-01-01
        ("home", "<i4"),  # a team's index; in a report, the index of the label that names it
        ("away", "<i4"),
        ("home_score", "<i2"),
        ("away_score", "<i2"),
        ("season", "<i2"),
        ("neutral", "<i2"),  # 1 or 0
        ("stage", "<i2"),
        ("overtimes", "<i2"),
        ("market_margin", "<f8"),  # NaN without a line
        ("tipoff", "<i4"),  # minutes since 1970 in UTC, or NO_TIPOFF
        ("city", "<i4"),  # an index into the league's words; 0 for none
        ("conference", "<i4", (2,)),  # likewise, by side
        ("box", "<i2", (2, len(BOX))),  # by side, then FGM ... TOV
        # The rest says where a row came from, and is no part of the game itself.
        ("source", "<i4"),
        ("ref", "<i8"),  # a hash of the source's game id; 0 for none
        ("order", "<i8"),  # of arrival
        ("kind", "<i8"),  # FINAL, CORRECTION or VOID
    ]
)
_GAME_BYTES = GAME.fields["source"][1]  # type: ignore[index]

Games = NDArray[Any]
"""A one-dimensional array of GAME."""


def blank_games(count: int) -> Games:
    """Rows with every optional field missing."""
    games = np.zeros(count, GAME)
    games["stage"] = games["overtimes"] = games["box"] = UNKNOWN
    games["market_margin"] = np.nan
    games["tipoff"] = NO_TIPOFF
    return games


def first_on(games: Games, day: int) -> int:
    """The index of the first game on or after a day, among games in fold order."""
    return bisect_left(games["day"], day)


def differs(one: Games, other: Games) -> NDArray[np.bool_]:
    """Row by row, whether two equally long arrays hold different games."""
    left, right = (
        np.ascontiguousarray(games).view(np.uint32).reshape(-1, GAME.itemsize // 4)
        for games in (one, other)
    )
    width = _GAME_BYTES // 4
    return np.asarray((left[:, :width] != right[:, :width]).any(axis=1))


def joined(parts: Sequence[Games]) -> Games:
    """As bytes, because numpy copies such rows field by field."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(GAME)


def with_room(games: Games, used: int, needed: int) -> Games:
    """The same buffer if it holds `needed` rows, else a larger one with the `used` rows."""
    if needed <= len(games):
        return games
    larger = np.zeros(needed + needed // 2, GAME)
    larger[:used].view(np.uint8)[:] = games[:used].view(np.uint8)
    return larger
