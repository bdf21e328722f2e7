"""The tables that CBBpy saves: game information, and box scores to go with it."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress
from zoneinfo import ZoneInfo

import polars as pl

from buzzer.events.days import EASTERN
from buzzer.events.errors import InputError
from buzzer.events.rules import BOX, SIDES
from buzzer.sources.cells import Cells, as_numbers
from buzzer.sources.documents import Document
from buzzer.sources.reading import Reading, Settings
from buzzer.sources.statuses import CALLED_OFF, FINAL, STATUSES, TO_COME
from buzzer.sources.tables import Table

SOURCE = "cbbpy"
_INFORMATION = ("game_id", "home_team", "home_id", "home_score", "game_day", "is_neutral")
_BOX_SCORES = ("game_id", "team", "player", "player_id", "fgm", "3pm")
_PLAYS = ("game_id", "home_team", "play_desc")
_SCHEDULE = ("game_id", "team_id", "opponent_id", "game_day", "game_result")
_BOX = dict(zip(BOX, ("fgm", "fga", "3pm", "3pa", "ftm", "fta", "oreb", "dreb", "to"), strict=True))


def recognises(document: Document) -> bool:
    kinds = (_INFORMATION, _BOX_SCORES, _PLAYS, _SCHEDULE)
    return any(document.table is not None and document.table.has(*kind) for kind in kinds)


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    reading = Reading()
    tables = [document.table for document in documents if document.table is not None]
    games = [table for table in tables if table.has(*_INFORMATION)]
    if not games:
        raise InputError(
            f"{tables[0].name} is a table of CBBpy's that does not say where its games were"
            " played: give the table of game information too"
        )
    boxes = [_team_boxes(table, reading) for table in tables if table.has(*_BOX_SCORES)]
    for table in games:
        _add_games(reading, Cells(table, settings.day_first), pl.concat(boxes) if boxes else None)
    return reading


def _add_games(reading: Reading, cells: Cells, boxes: pl.DataFrame | None) -> None:
    days = cells.date("game_day", required=True)
    tipoffs = pl.Series(
        [_tipoff(day, time) for day, time in zip(days, cells.text("game_time"), strict=True)],
        dtype=pl.Datetime(time_zone="UTC"),
    )
    overtimes = cells.whole("num_ots")
    columns = {
        "line": cells.table.lines,
        "game_id": cells.id("game_id"),
        "date": tipoffs.dt.convert_time_zone(EASTERN).dt.date().fill_null(days),
        "tipoff": tipoffs,
        "neutral": cells.flag("is_neutral"),
        "overtimes": overtimes.set((overtimes < 0).fill_null(False), None),
        "city": cells.filled("game_loc"),
        "market_margin": -as_numbers(cells.text("home_point_spread")),
        "stage": _stages(cells),
    }
    for side in SIDES:
        ids = cells.id(f"{side}_id")
        columns[side] = cells.name(f"{side}_team")
        # A team outside Division I has a made-up id, such as nd-some-college.
        columns[f"{side}_id"] = "espn:" + ids.str.extract(r"^(\d+)$")
        columns[f"{side}_score"] = cells.whole(f"{side}_score", required=True)
    games, status = pl.DataFrame(columns), _status(cells, columns)
    cells.excuse(status != FINAL)
    reading.not_played += int((status != FINAL).sum())
    reading.withdraw(SOURCE, games.filter(status == CALLED_OFF))
    reading.problems += cells.problems
    games = games.filter(cells.good & (status == FINAL))
    for side in SIDES if boxes is not None else ():
        assert boxes is not None
        its = boxes.rename({"team": side} | {stat: f"{side}_{stat}" for stat in BOX})
        games = games.join(
            its.unique(["game_id", side]), ["game_id", side], "left", maintain_order="left"
        )
    reading.add_games(SOURCE, games.drop("line"), cells.table.name, games["line"])


def _status(cells: Cells, columns: dict[str, pl.Series]) -> pl.Series:
    """Older tables have no status, and 0-0 for a game that was not played."""
    if not cells.table.has("game_status"):
        played = (columns["home_score"] + columns["away_score"]).fill_null(1) > 0
        return played.replace_strict({True: FINAL, False: TO_COME})
    return cells.choice("game_status", STATUSES, "a status such as Final", required=True).fill_null(
        FINAL
    )


def _stages(cells: Cells) -> pl.Series:
    """Conference tournaments are not postseason to ESPN, and November has tournaments too."""
    note, after = cells.text("tournament").fill_null(""), cells.flag("is_postseason")
    stage = (
        pl.when(after & note.str.contains(r"(?i)basketball\schampionship|^ncaa"))
        .then(pl.lit("ncaa_tournament"))
        .when(after)
        .then(pl.lit("other_postseason"))
        .when(
            note.str.contains(r"(?i)tournament|championship|playoffs") & cells.flag("is_conference")
        )
        .then(pl.lit("conference_tournament"))
        .when(note == "")
        .then(pl.lit("regular"))
    )
    return pl.select(stage).to_series()


def _tipoff(day: dt.date | None, time: str | None) -> dt.datetime | None:
    """CBBpy writes days and times as they are on the US Pacific coast."""
    if day and (clock := re.fullmatch(r"(\d\d?:\d\d\s[AP]M)\sP[SD]T", time or "")):
        with suppress(ValueError, OverflowError):
            hour = dt.datetime.strptime(clock[1], "%I:%M %p").time()
            return dt.datetime.combine(day, hour, ZoneInfo("America/Los_Angeles")).astimezone(
                dt.UTC
            )
    return None


def _team_boxes(table: Table, reading: Reading) -> pl.DataFrame:
    """Each team's own row of totals, which has its team rebounds; else the sum of its players."""
    cells = Cells(table)
    rows = pl.DataFrame(
        {
            "game_id": cells.id("game_id"),
            "team": cells.text("team"),
            "player": cells.text("player_id").fill_null(cells.text("player")),
        }
        | {stat: cells.whole(header) for stat, header in _BOX.items()}
    ).filter(cells.good)
    reading.problems += cells.problems
    total = pl.col("player").eq_missing("TOTAL")
    rows = rows.unique(keep="last").filter(total | ~total.any().over("game_id", "team"))
    sums = (pl.when(pl.col(stat).count() > 0).then(pl.col(stat).sum()) for stat in BOX)
    return rows.group_by("game_id", "team").agg(sums)
