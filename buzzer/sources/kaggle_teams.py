"""One league's share of Kaggle's files, and the teams and seasons that all of them refer to."""

import datetime as dt
from collections.abc import Sequence
from functools import cached_property

import polars as pl

from buzzer.events.base import TeamRef
from buzzer.events.errors import InputError
from buzzer.sources.cells import Cells
from buzzer.sources.documents import Document, read_table
from buzzer.sources.reading import Problem
from buzzer.sources.tables import Table

KINDS = {
    "Results": ("Season", "DayNum", "WTeamID", "WScore"),
    "GameCities": ("Season", "DayNum", "WTeamID", "CityID"),
    "ConferenceTourneyGames": ("Season", "DayNum", "WTeamID", "ConfAbbrev"),
    "TeamCoaches": ("Season", "TeamID", "CoachName"),
    "TeamConferences": ("Season", "TeamID", "ConfAbbrev"),
    "TeamSpellings": ("TeamNameSpelling", "TeamID"),
    "Teams": ("TeamID", "TeamName"),
    "Seasons": ("Season", "DayZero"),
    "Cities": ("CityID", "City"),
    "Conferences": ("ConfAbbrev", "Description"),
    "SecondaryTourneyTeams": ("Season", "SecondaryTourney", "TeamID"),
    "NCAATourneySeeds": ("Season", "Seed", "TeamID"),
    "NCAATourneySlots": ("Season", "Slot", "StrongSeed", "WeakSeed"),
    "NCAATourneySeedRoundSlots": ("Seed", "GameRound", "GameSlot"),
    "SampleSubmission": ("ID", "Pred"),
}
"""Each kind of file by the headers that tell it from the others, whatever it has been renamed."""
PREFIXES = {"men": "M", "women": "W"}
FIRST_WOMENS_ID = 3000
LAST_DAY = 366


def kind_of(table: Table | None) -> str | None:
    return next(
        (k for k, headers in KINDS.items() if table is not None and table.has(*headers)), None
    )


def league_of(document: Document) -> str | None:
    """By its team ids. None for a file that names no team."""
    table = document.table
    if table is None or not (header := table.find("TeamID", "WTeamID")):
        return None
    ids = Cells(table).whole(header).drop_nulls()
    if ids.is_empty():
        return None
    return "women" if 2 * (ids >= FIRST_WOMENS_ID).sum() > len(ids) else "men"


class Folder:
    """A file that is needed and was not given is looked for beside those that were."""

    def __init__(
        self, documents: Sequence[Document], league: str, day_first: bool | None = None
    ) -> None:
        leagues = [league_of(document) for document in documents]
        present = set(filter(None, leagues))
        if league not in PREFIXES:
            if len(present) > 1:
                raise InputError(
                    "these are Kaggle's files for both men and women: use --league men or"
                    " --league women, or give only the files that start with M or with W"
                )
            league = min(present, default="men")
        elif present and league not in present:
            (other,) = present
            raise InputError(f"these are Kaggle's files for {other}: add --league {other}")
        self.league, self.prefix = league, PREFIXES[league]
        self.documents = [
            document
            for document, its in zip(documents, leagues, strict=True)
            if its in (None, league)
        ]
        self._day_first = bool(day_first)
        self._opened: list[Cells] = []

    @property
    def problems(self) -> list[Problem]:
        """Of every table opened so far."""
        return [problem for cells in self._opened for problem in cells.problems]

    def given(self, kind: str) -> list[Table]:
        return [d.table for d in self.documents if d.table is not None and kind_of(d.table) == kind]

    def tables(self, kind: str) -> list[Table]:
        if given := self.given(kind):
            return given
        folders = dict.fromkeys(document.path.parent for document in self.documents)
        paths = [folder / f"{start}{kind}.csv" for folder in folders for start in (self.prefix, "")]
        return next(([read_table(path)] for path in paths if path.is_file()), [])

    def table(self, kind: str) -> Table:
        return self._needed(kind)[0]

    def cells(self, table: Table) -> Cells:
        """The table's cells, whose problems count among the folder's."""
        self._opened.append(Cells(table, self._day_first))
        return self._opened[-1]

    @cached_property
    def names(self) -> dict[int, str]:
        names: dict[int, str] = {}
        for cells in map(self.cells, self._needed("Teams")):
            ids, words = cells.whole("TeamID", required=True), cells.name("TeamName")
            names.update(cells.good_rows(ids, words))
        return names

    @cached_property
    def day_zero(self) -> dict[int, dt.date]:
        days: dict[int, dt.date] = {}
        for cells in map(self.cells, self._needed("Seasons")):
            seasons, dates = (
                cells.whole("Season", required=True),
                cells.date("DayZero", required=True),
            )
            days.update(cells.good_rows(seasons, dates))
        return days

    def ref(self, team_id: int) -> TeamRef:
        if team_id not in self.names:
            raise InputError(self._unknown(team_id))
        return TeamRef(self.names[team_id], f"kaggle:{team_id}")

    def team_ids(self, cells: Cells, header: str = "TeamID") -> pl.Series:
        """A column of ids. One that the file of teams lacks is a problem of its row."""
        ids = cells.whole(header, required=True)
        cells.refuse(~ids.is_in(list(self.names)), lambda row: self._unknown(ids[row]))
        return ids

    def dates(self, cells: Cells, header: str = "DayNum") -> pl.Series:
        """The dates that a column of day numbers stands for."""
        seasons, days = cells.whole("Season", required=True), cells.whole(header, required=True)
        zero = seasons.replace_strict(self.day_zero, default=None, return_dtype=pl.Date)
        cells.refuse(
            zero.is_null() & seasons.is_not_null(),
            lambda row: f"season {seasons[row]} is not in {self.prefix}Seasons.csv",
        )
        cells.refuse(
            ~days.is_between(0, LAST_DAY),
            lambda row: f"{header} is {days[row]}: not a day of a season",
        )
        return (zero.cast(pl.Int64) + days.clip(0, LAST_DAY)).cast(pl.Date)

    def _needed(self, kind: str) -> list[Table]:
        if tables := self.tables(kind):
            return tables
        raise InputError(
            f"{self.documents[0].name} needs Kaggle's {self.prefix}{kind}.csv:"
            " put it in the same folder, or name it too"
        )

    def _unknown(self, team_id: int) -> str:
        return f"team {team_id} is not in {self.prefix}Teams.csv"
