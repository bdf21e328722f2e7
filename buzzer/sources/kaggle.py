"""Kaggle's March Machine Learning Mania: results, spellings, conferences and coaches."""

from collections.abc import Sequence

import polars as pl

from buzzer.events.context import CoachNamed, ConferenceJoined
from buzzer.events.control import TeamAliased
from buzzer.events.names import name_key
from buzzer.events.rules import BOX
from buzzer.sources.documents import Document
from buzzer.sources.kaggle_teams import Folder, kind_of
from buzzer.sources.reading import Reading, Settings
from buzzer.sources.sides import home_and_away
from buzzer.sources.tables import Table

SELECTION_SUNDAY = 132
"""As a DayNum: Kaggle sets each season's DayZero to make it so."""
_BOX = dict(zip(BOX, ("FGM", "FGA", "FGM3", "FGA3", "FTM", "FTA", "OR", "DR", "TO"), strict=True))
_GAME = ["season", "DayNum", "WTeamID", "LTeamID"]


def recognises(document: Document) -> bool:
    return kind_of(document.table) is not None


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    folder, reading = Folder(documents, settings.league, settings.day_first), Reading()
    results = folder.given("Results")
    # Games bring along who their teams are, even from files that were not named.
    tables = folder.tables if results else folder.given
    for table in tables("TeamSpellings"):
        _add_spellings(reading, folder, table)
    for table in tables("TeamConferences"):
        _add_conferences(reading, folder, table)
    for table in folder.given("TeamCoaches"):
        _add_coaches(reading, folder, table)
    if results:
        _add_results(reading, folder, results)
    elif not reading.events:
        reading.warnings.append("these files of Kaggle's hold no games: import its whole folder")
    reading.problems += folder.problems
    return reading


def _add_spellings(reading: Reading, folder: Folder, table: Table) -> None:
    cells = folder.cells(table)
    names = {name_key(name) for name in folder.names.values()}
    for spelling, team in cells.good_rows(cells.name("TeamNameSpelling"), folder.team_ids(cells)):
        if name_key(spelling) not in names:
            names.add(name_key(spelling))
            into = folder.ref(team)
            reading.events.append(TeamAliased(team=spelling, into=into.name, into_id=into.id))


def _add_conferences(reading: Reading, folder: Folder, table: Table) -> None:
    cells = folder.cells(table)
    columns = cells.whole("Season", required=True), folder.team_ids(cells), cells.name("ConfAbbrev")
    for line, season, team, conference in cells.good_rows(table.lines, *columns):
        name, team_id = folder.ref(team)
        fields = {"season": season, "team": name, "team_id": team_id, "conference": conference}
        reading.add(ConferenceJoined, fields, table.name, line)


def _add_coaches(reading: Reading, folder: Folder, table: Table) -> None:
    cells = folder.cells(table)
    starts, teams = folder.dates(cells, "FirstDayNum"), folder.team_ids(cells)
    columns = cells.whole("Season"), teams, starts, cells.name("CoachName")
    for line, season, team, start, coach in cells.good_rows(table.lines, *columns):
        name, team_id = folder.ref(team)
        fields = {"season": season, "team": name, "team_id": team_id, "coach": coach}
        reading.add(CoachNamed, fields | {"known_from": start}, table.name, line)


def _add_results(reading: Reading, folder: Folder, tables: Sequence[Table]) -> None:
    """Detailed files first: a compact file adds only the games that they lack."""
    cities, conference_games = _cities(folder), _listed(folder, "ConferenceTourneyGames")
    taken = _listed(folder, None)
    for table in sorted(tables, key=lambda table: not table.has("WFGM")):
        games = _results(folder, table).join(taken, _GAME, "anti", maintain_order="left")
        taken = pl.concat([taken, games.select(_GAME)])
        games = games.join(cities, _GAME, "left", maintain_order="left")
        games = games.with_columns(stage=_stage(table, conference_games))
        finals = home_and_away(games.drop("line", *_GAME[1:]))
        reading.add_games("kaggle", finals, table.name, games["line"])


def _results(folder: Folder, table: Table) -> pl.DataFrame:
    """With the winner as the first side."""
    cells = folder.cells(table)
    columns = {
        "line": table.lines,
        "date": folder.dates(cells),
        "season": cells.whole("Season"),
        "DayNum": cells.whole("DayNum"),
        "site": cells.choice("WLoc", {"h": "H", "a": "A", "n": "N"}, "H, A or N", required=True),
        "overtimes": cells.whole("NumOT"),
    }
    for side, letter in [("home", "W"), ("away", "L")]:
        columns[f"{letter}TeamID"] = ids = folder.team_ids(cells, f"{letter}TeamID")
        columns[side] = ids.replace_strict(folder.names, default=None, return_dtype=pl.String)
        columns[f"{side}_id"] = "kaggle:" + ids.cast(pl.String)
        columns[f"{side}_score"] = cells.whole(f"{letter}Score", required=True)
        if table.has("WFGM"):
            columns |= {f"{side}_{stat}": cells.whole(letter + end) for stat, end in _BOX.items()}
    cells.refuse(columns["home_score"] < columns["away_score"], "the winner has the lower score")
    return pl.DataFrame(columns).filter(cells.good)


def _stage(table: Table, conference_games: pl.DataFrame) -> pl.Expr:
    """Left unsaid in a season whose conference tournaments are not listed."""
    if table.has("SecondaryTourney"):
        return pl.lit("other_postseason")
    return (
        pl.when(pl.col("DayNum") > SELECTION_SUNDAY)
        .then(pl.lit("ncaa_tournament"))
        .when(pl.struct(_GAME).is_in(conference_games.to_struct().implode()))
        .then(pl.lit("conference_tournament"))
        .when(pl.col("season").is_in(conference_games["season"].unique().implode()))
        .then(pl.lit("regular"))
    )


def _cities(folder: Folder) -> pl.DataFrame:
    names: dict[int, str] = {}
    for cells in map(folder.cells, folder.tables("Cities")):
        columns = cells.whole("CityID", required=True), cells.name("City"), cells.text("State")
        for number, city, state in cells.good_rows(*columns):
            names[number] = f"{city}, {state}" if state else city
    games = _listed(folder, "GameCities", "CityID")
    city_names = pl.col("CityID").replace_strict(names, default=None, return_dtype=pl.String)
    return games.select(*_GAME, city=city_names)


def _listed(folder: Folder, kind: str | None, *more: str) -> pl.DataFrame:
    """The games that one kind of file lists, with any more of its numbers."""
    headers = [*_GAME, *more]
    frames = [pl.DataFrame(schema=dict.fromkeys(headers, pl.Int64))]
    for cells in map(folder.cells, folder.tables(kind) if kind else []):
        frame = pl.DataFrame({header: cells.whole(header, required=True) for header in headers})
        frames.append(frame.filter(cells.good))
    return pl.concat(frames).unique(_GAME, keep="last")
