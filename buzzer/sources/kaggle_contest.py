"""The files of Kaggle's contest itself: the ids to forecast, and the games that are scored."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import polars as pl

from buzzer.events.base import Event
from buzzer.events.brackets import BracketSet
from buzzer.events.errors import InputError
from buzzer.events.history import History
from buzzer.events.names import near_names
from buzzer.sources.brackets import BracketOptions, as_bracket, check_playing, team_in
from buzzer.sources.cells import Cells
from buzzer.sources.documents import open_documents, read_table
from buzzer.sources.fact_rows import decimals
from buzzer.sources.kaggle_draws import kaggle_draws
from buzzer.sources.kaggle_teams import FIRST_WOMENS_ID, PREFIXES, Folder
from buzzer.sources.reading import Settings
from buzzer.sources.recognition import read_files

_ID = r"^(?<season>[0-9]{4})_(?<low>[0-9]{4})_(?<high>[0-9]{4})$"


class Scored(NamedTuple):
    """A game that counts in the contest, between two team ids."""

    season: int
    winner: int
    loser: int
    seed_gap: int
    """The loser's seed less the winner's."""


def sample_in(path: Path) -> Path:
    """The file itself, or the one sample submission in a folder."""
    if not path.is_dir():
        return path
    samples = sorted(path.glob("*SampleSubmission*.csv"))
    if len(samples) != 1:
        names = ", ".join(sample.name for sample in samples) or "none"
        raise InputError(f"name the sample submission to fill in; {path} has {names}")
    return samples[0]


def read_submission(path: Path) -> pl.DataFrame:
    """ID, Pred, and the league, season, low and high that each ID stands for."""
    table = read_table(path)
    if not table.has("ID", "Pred"):
        raise InputError(f"{table.name} is not a submission, which has the columns ID and Pred")
    cells = Cells(table)
    ids, chances = cells.text("ID", required=True), decimals(cells, "Pred", cells.text("Pred"))
    parts = ids.str.extract_groups(_ID).struct.unnest().cast(pl.Int64)
    women = parts["low"] >= FIRST_WOMENS_ID
    valid = (parts["low"] < parts["high"]) & (women == (parts["high"] >= FIRST_WOMENS_ID))
    cells.refuse(
        ~valid.fill_null(False),
        lambda row: f"{ids[row]!r:.40} is not season_lowID_highID for two teams of one league",
    )
    cells.refuse(~ids.is_first_distinct(), lambda row: f"{ids[row]} is listed twice")
    cells.refuse(~chances.is_between(0, 1).fill_null(True), "Pred is not from 0 to 1")
    if problems := cells.problems:
        raise InputError(f"{table.name} has rows that cannot be used:", list(map(str, problems)))
    if not len(table):
        raise InputError(f"{table.name} has no rows")
    league = women.replace_strict({False: "men", True: "women"}, return_dtype=pl.String)
    return parts.with_columns(ID=ids, Pred=chances, league=league)


class Contest:
    """One league's side of the contest, from a folder of Kaggle's files."""

    def __init__(self, folder: Path, league: str) -> None:
        teams = folder / f"{PREFIXES[league]}Teams.csv"
        if not teams.is_file():
            raise InputError(f"{folder} lacks Kaggle's {teams.name}, which says who each id is")
        self._path, self._files = folder, Folder(list(open_documents(teams)), league)

    def knows(self, ids: list[int], history: History) -> bool:
        return all(team_in(history, self._files.ref(team_id)) is not None for team_id in ids)

    def events(self) -> list[Event]:
        """What importing the folder would add."""
        return read_files([self._path], Settings(self._files.league)).events

    def teams(self, ids: list[int], history: History) -> list[int]:
        """The league's number for each id. A team that it has never met is an error."""
        found, unknown = [], []
        for team_id in ids:
            ref = self._files.ref(team_id)
            if (team := team_in(history, ref)) is not None:
                found.append(team)
            else:
                near = near_names(ref.name, history.teams.names)
                unknown.append(
                    f"{team_id} {ref.name}" + (f" (near {', '.join(near)})" if near else "")
                )
        if unknown:
            league = self._files.league
            raise InputError(
                f"the {league} league does not know these teams. If it has one under another name,"
                f" use `buzzer teams alias --league {league} KAGGLES_NAME ITS_NAME`; if it lacks"
                f" their games, `buzzer import {self._path} --league {league}`:",
                unknown,
            )
        return found

    def brackets(self, history: History, forecast: Collection[int]) -> list[BracketSet]:
        """The draws of the league's seasons, as far as the files and the league's teams go.

        In a season that is to be forecast, a seeded team without games is an error.
        """
        brackets = []
        if self._files.tables("NCAATourneySeeds") and self._files.tables("NCAATourneySlots"):
            seasons = set(history.games["season"].tolist())
            for season, draw in kaggle_draws(self._files).items():
                if season in forecast:
                    check_playing(draw[0], season, history)
                with suppress(InputError):
                    if season in seasons:
                        options = BracketOptions(self._files.league)
                        brackets.append(as_bracket(season, draw, [], options, history))
        return brackets

    def scored_games(self) -> list[Scored]:
        """Every tournament game but the play-ins, whose two teams share a line such as W16."""
        files = self._files
        cells = files.cells(files.table("NCAATourneySeeds"))
        columns = cells.whole("Season"), files.team_ids(cells), cells.name("Seed")
        lines = {(season, team): seed[:3] for season, team, seed in cells.good_rows(*columns)}
        cells = files.cells(files.table("NCAATourneyCompactResults"))
        sides = [files.team_ids(cells, header) for header in ("WTeamID", "LTeamID")]
        games, problems = [], []
        for season, winner, loser in cells.good_rows(cells.whole("Season", required=True), *sides):
            won, lost = (lines.get((season, team), "") for team in (winner, loser))
            if not (won[1:].isdecimal() and lost[1:].isdecimal()):
                problems.append(f"{cells.table.name}: {winner} or {loser} has no seed in {season}")
            elif won != lost:
                games.append(Scored(season, winner, loser, int(lost[1:]) - int(won[1:])))
        if problems := [*map(str, files.problems), *problems]:
            raise InputError("Kaggle's files have rows that cannot be used:", problems)
        return games
