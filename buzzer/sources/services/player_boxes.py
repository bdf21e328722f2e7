"""sportsdataverse's player box scores, as each game's leaders and each season's rosters."""

import polars as pl

from buzzer.events.base import Event
from buzzer.events.catalog import build
from buzzer.events.context import LeadersReported, RosterListed
from buzzer.events.errors import InputError
from buzzer.sources.cells import Cells
from buzzer.sources.reading import Problem, Reading, Settings
from buzzer.sources.services.espn_terms import LEADERS
from buzzer.sources.tables import Table


def read_player_boxes(table: Table, settings: Settings) -> Reading:
    cells = Cells(table, settings.day_first)
    columns = {
        "game": cells.whole("game_id", required=True),
        "date": cells.date("game_date", required=True),
        "team_id": cells.whole("team_id", required=True),
        "team": cells.text("team_location", required=True),
        "id": cells.whole("athlete_id"),
        "name": cells.text("athlete_display_name"),
        "starter": cells.flag("starter").fill_null(False),
        "rested": cells.flag("did_not_play").fill_null(False),
        "line": table.lines,
    } | {stat: cells.whole(stat) for stat in LEADERS}
    date = pl.col("date")
    players = (
        pl.DataFrame(columns)
        .filter(cells.good, pl.col("id").is_not_null(), pl.col("name").is_not_null())
        .unique(["game", "team_id", "id"], keep="last")
        .sort("date", "game", "name", "id")
        .with_columns(
            team_id=pl.format("espn:{}", "team_id"),
            id=pl.format("espn:{}", "id"),
            season=date.dt.year() + (date.dt.month() >= 7),
        )
    )
    reading = Reading(problems=cells.problems)
    kinds: dict[type[Event], pl.DataFrame] = {
        RosterListed: _rosters(players),
        LeadersReported: _leaders(players),
    }
    for kind, rows in kinds.items():
        for row in rows.iter_rows(named=True):
            line = row.pop("line")
            try:
                reading.events.append(build(kind, row))
            except InputError as error:
                reading.problems.append(Problem(table.name, line, str(error)))
    return reading


def _rosters(players: pl.DataFrame) -> pl.DataFrame:
    played = ~pl.col("rested") & pl.col("points").is_not_null()
    totals = players.group_by("season", "team_id", "id", maintain_order=True).agg(
        pl.last("name", "team", "line", "date"),
        games=played.sum(),
        starts=(played & pl.col("starter")).sum(),
    )
    return (
        totals.sort("season", "team_id", "name", "id")
        .group_by("season", "team_id", maintain_order=True)
        .agg(
            pl.col("team", "line").get(pl.col("date").arg_max()),
            players=pl.struct("name", "id", "games", "starts"),
        )
    )


def _leaders(players: pl.DataFrame) -> pl.DataFrame:
    """A tie goes to the first name. A team that plays twice in a day keeps one game's leaders."""
    best = {
        stat: pl.col("name").filter(pl.col(stat) == pl.col(stat).max(), pl.col(stat) > 0).first()
        for stat in LEADERS
    }
    return (
        players.group_by("date", "game", "team_id", maintain_order=True)
        .agg(pl.first("team", "line"), **best)
        .filter(pl.col("points").is_not_null())
        .unique(["date", "team_id"], keep="last", maintain_order=True)
        .drop("game")
    )
