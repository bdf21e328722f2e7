"""Whether a table's game ids mean what the same ids meant in earlier tables."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import polars as pl

from buzzer.events.history import History
from buzzer.events.names import name_key
from buzzer.events.reports import game_ref
from buzzer.events.rules import SIDES

_SCORES = [f"{side}_score" for side in SIDES]


class GameIds:
    """People number each week's file from 1, and such an id must not replace last week's game."""

    def __init__(self, source: str, history: Callable[[], History]) -> None:
        self._source, self._read_history = source, history
        self._tables: list[pl.DataFrame] = []

    def first_taken(self, games: pl.DataFrame) -> int | None:
        """The first row whose id is another game's. If there is none, the ids are taken now.

        It is another game if the score differs, and so do two of the day and the teams.
        """
        ids = games["game_id"].to_list()
        refs = pl.Series([id_ and game_ref(self._source, id_) for id_ in ids], dtype=pl.Int64)
        mine = _clues(games.with_columns(ref=refs, day=pl.col("date").cast(pl.Int32)))
        earlier = pl.concat([self._reported, *self._tables]).unique("ref", keep="last")
        both = mine.with_row_index().join(earlier, "ref", maintain_order="left")
        for row in both.filter(pl.col("score") != pl.col("score_right")).iter_rows(named=True):
            now, then = ({self._team(row[side + end]) for side in SIDES} for end in ("", "_right"))
            if len(now - then) + (row["day"] != row["day_right"]) > 1:
                return int(row["index"])
        self._tables.append(mine)
        return None

    @cached_property
    def _history(self) -> History:
        return self._read_history()

    @cached_property
    def _reported(self) -> pl.DataFrame:
        teams, reports = self._history.teams, self._history.ledger.reports
        reports = reports[reports["ref"] != 0]
        names = np.array(teams.names, object)[teams.grouping.team_of]
        columns = [pl.Series(field, reports[field]) for field in ("ref", "day", *_SCORES)]
        columns += [pl.Series(side, names[reports[side]].tolist(), pl.String) for side in SIDES]
        return _clues(pl.DataFrame(columns))

    def _team(self, name: str) -> int | str:
        team = self._history.teams.find(name)
        return name_key(name) if team is None else team


def _clues(games: pl.DataFrame) -> pl.DataFrame:
    scores = pl.col(_SCORES).cast(pl.Int64)
    score = pl.struct(low=pl.min_horizontal(scores), high=pl.max_horizontal(scores))
    return games.select("ref", "day", *SIDES, score=score)
