"""Rosters: one row for each player, team and season."""

from collections.abc import Sequence
from typing import Any

from buzzer.events.catalog import build
from buzzer.events.context import Player, RosterListed
from buzzer.events.errors import InputError
from buzzer.events.names import name_key
from buzzer.sources.cells import Cells
from buzzer.sources.documents import Document
from buzzer.sources.reading import Problem, Reading, Settings
from buzzer.sources.tables import Table

_YEARS = {
    redshirt + spelling: year
    for year, spellings in {
        "Fr.": ("fr", "freshman", "1"),
        "So.": ("so", "sophomore", "soph", "2"),
        "Jr.": ("jr", "junior", "3"),
        "Sr.": ("sr", "senior", "gr", "grad", "graduate", "4", "5", "5th", "6", "6th"),
    }.items()
    for spelling in spellings
    for redshirt in ("", "r", "rs", "redshirt")
}


def recognises(document: Document) -> bool:
    table = document.table
    return (
        table is not None
        and table.has("season", "team", "player")
        and not table.find("game_id", "date")
    )


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    reading = Reading()
    rosters: dict[tuple[int, str], tuple[dict[str, Any], str, int]] = {}
    for table in (document.table for document in documents if document.table is not None):
        for line, season, team, player in _players(table, reading):
            if (key := (season, name_key(team))) not in rosters:
                rosters[key] = {"season": season, "team": team, "players": {}}, table.name, line
            rosters[key][0]["players"][player.name] = player
    for fields, place, line in rosters.values():
        # In order of name, so that the same roster in another order is no news.
        players = [player for _, player in sorted(fields["players"].items())]
        reading.add(RosterListed, fields | {"players": players}, place, line)
    return reading


def _players(table: Table, reading: Reading) -> list[tuple[int, int, str, Player]]:
    # Real lists have the odd player without a name, or with stray bytes in it.
    named = Cells(table).text("player").str.replace_all(r"\p{Cc}", "").replace("", None)
    if nameless := table.lines.filter(named.is_null()).to_list():
        reading.warnings.append(
            f"{table.name}, line {nameless[0]}: players without a name are left out"
            f" ({len(nameless):,} in all)"
        )
    table = table.where(named.is_not_null())
    cells = Cells(table)
    fields = {
        "name": named.drop_nulls(),
        "year": cells.choice(table.find("year", "class", "yr"), _YEARS, "Fr., So., Jr. or Sr."),
        "height_inches": cells.number("height_inches"),
        "games": cells.whole(table.find("games", "gp", "g")),
        "starts": cells.whole(table.find("starts", "gs")),
    }
    rows = cells.good_rows(
        table.lines, cells.season("season", required=True), cells.name("team"), *fields.values()
    )
    reading.problems += cells.problems
    players = []
    for line, season, team, *values in rows:
        try:
            players.append(
                (line, season, team, build(Player, dict(zip(fields, values, strict=True))))
            )
        except InputError as error:
            reading.problems.append(Problem(table.name, line, str(error)))
    return players
