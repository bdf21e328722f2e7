"""What a reader is told, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from buzzer.events.base import Event
from buzzer.events.catalog import build
from buzzer.events.errors import InputError
from buzzer.events.games import GamesReported, GameVoided
from buzzer.events.history import History
from buzzer.events.reports import ScreenedGames, screen

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Settings:
    """What the user said about the files."""

    league: str = "men"
    columns: Mapping[str, str] = field(default_factory=dict)
    """From a field of a game to the header that holds it."""
    day_first: bool | None = None
    """How to read 01/02/2025. None leaves it to the file's other dates."""
    history: Callable[[], History] = History
    """Gives a copy of what the league knows already."""


class Problem(NamedTuple):
    """Why a row was left out."""

    place: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        line = "" if self.line is None else f", line {self.line}"
        return f"{self.place}{line}: {self.cause}"


@dataclass
class Reading:
    """Everything usable in some input, and what was wrong with the rest."""

    events: list[Event] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    not_played: int = 0
    """Games that are listed without a final score."""
    withdrawn: list[GameVoided] = field(default_factory=list)
    """Games that are called off. Each voids the same source's final, if one counts."""
    log: list[bytes] = field(default_factory=list)
    """The lines of an exported log, which go back as they are."""

    def __iadd__(self, other: Reading) -> Self:
        self.events += other.events
        self.problems += other.problems
        self.warnings += other.warnings
        self.not_played += other.not_played
        self.withdrawn += other.withdrawn
        self.log += other.log
        return self

    def add(
        self, kind: type[Event], fields: Mapping[str, Any], place: str, line: int | None
    ) -> None:
        """Add an event, or the problem that keeps it from being one."""
        try:
            self.events.append(build(kind, fields))
        except InputError as error:
            self.problems.append(Problem(place, line, str(error)))

    def withdraw(self, source: str, games: pl.DataFrame) -> None:
        """Note games that are called off. One that is badly named was never a final either."""
        naming = [c for c in ("date", "home", "away", "home_id", "away_id") if c in games.columns]
        for fields in games.select(naming).iter_rows(named=True):
            with suppress(InputError):
                self.withdrawn.append(build(GameVoided, fields | {"source": source}))

    def add_games(
        self, source: str, games: pl.DataFrame, place: str, lines: Sequence[int] | pl.Series
    ) -> None:
        """Add finals whose columns are named like a final's fields. Bad rows become problems."""
        if games.is_empty():
            return
        columns = {column.name: _values(column) for column in games}
        # Validation would only copy the lists: `screen` is what checks a table.
        reports, causes = screen(GamesReported.model_construct(source=source, columns=columns))
        self.problems += [Problem(place, lines[row], cause) for row, cause in causes.items()]
        if len(reports):
            self.events.append(ScreenedGames.of(source, reports))


def _values(column: pl.Series) -> list[Any]:
    """Names and dates repeat, so rows share one object for each: less to make, hash and keep."""
    if column.dtype.is_numeric() or column.null_count() == len(column):
        return column.to_list()
    distinct = column.unique()
    places = column.replace_strict(distinct, range(len(distinct)))
    values: list[Any] = np.array(distinct.to_list(), object)[places.to_numpy()].tolist()
    return values
