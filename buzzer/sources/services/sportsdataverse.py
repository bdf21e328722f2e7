"""sportsdataverse's copies of ESPN's data: schedules, team box scores and player box scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import polars as pl

from buzzer.events.base import Event
from buzzer.events.catalog import build
from buzzer.events.context import ConferenceJoined
from buzzer.events.days import eastern, season_of
from buzzer.events.errors import InputError, SourceError
from buzzer.events.games import BOXES_ALONE
from buzzer.sources.cells import Cells
from buzzer.sources.documents import Document, open_documents
from buzzer.sources.reading import Problem, Reading, Settings
from buzzer.sources.services import espn_terms
from buzzer.sources.services.conferences import BY_ESPN_ID, conference_called
from buzzer.sources.services.listing import Listing, Side, Status, city_of, distinct
from buzzer.sources.services.player_boxes import read_player_boxes
from buzzer.sources.services.results import read_listings
from buzzer.sources.services.saved import for_league
from buzzer.sources.tables import Table

SOURCE = "sportsdataverse"
_MARKS = {
    "schedule": ("home_id", "away_id", "status_type_name"),
    "player boxes": ("game_id", "team_id", "athlete_display_name"),
    "team boxes": ("game_id", "team_id", "team_home_away"),
}
_BOX_COLUMNS = {
    "fgm": "field_goals_made",
    "fga": "field_goals_attempted",
    "fg3m": "three_point_field_goals_made",
    "fg3a": "three_point_field_goals_attempted",
    "ftm": "free_throws_made",
    "fta": "free_throws_attempted",
    "oreb": "offensive_rebounds",
    "dreb": "defensive_rebounds",
    "tov": "turnovers",
}
MEMBER_SHARE = 0.25
"""A team listed for less than this share of a usual member's games is a guest. Old seasons are
republished, and may then give a school the conference that it joined later."""


def _kind(document: Document) -> str | None:
    if (table := document.table) is None:
        return None
    return next((kind for kind, marks in _MARKS.items() if table.has(*marks)), None)


def recognises(document: Document) -> bool:
    return _kind(document) is not None


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    reading = Reading()
    tables: dict[str | None, list[Table]] = {kind: [] for kind in _MARKS}
    for document in for_league(documents, _sport, settings.league, reading):
        assert document.table is not None
        tables[_kind(document)].append(document.table)

    games = distinct(game for table in tables["schedule"] for game in _schedule(table, reading))
    reading.events += _memberships(games)
    scheduled, alone = {game.id: game for game in games}, []
    for table in tables["team boxes"]:
        for boxed in _team_boxes(table, settings, reading):
            if boxed.id not in scheduled:
                alone.append(boxed)
                continue
            boxes = {side.id: side.box for side in boxed.sides}
            for side in scheduled[boxed.id].sides:
                side.box = boxes.get(side.id, {})

    history = settings.history()
    reading += read_listings(SOURCE, games, history)
    # A schedule that covers their season has the last word on which games there were.
    covered = {season_of(game.date) for game in games}
    if left_out := sum(season_of(game.date) in covered for game in alone):
        reading.warnings.append(f"box scores of games that the schedule lacks: {left_out:,}")
    alone = [game for game in alone if season_of(game.date) not in covered]
    if siteless := sum(history.report(SOURCE, game.id) is None for game in alone):
        reading.warnings.append(
            f"team box scores do not say which games were neutral: {siteless:,} count as home"
            " games until that season's schedule is imported or fetched"
        )
    reading += read_listings(BOXES_ALONE, alone, history)
    for table in tables["player boxes"]:
        reading += read_player_boxes(table, settings)
    return reading


def read_season(files: Sequence[Path], settings: Settings) -> Reading:
    """A downloaded schedule and its box scores."""
    try:
        documents = [document for file in files for document in open_documents(file)]
        for document in documents:
            if not recognises(document):
                raise InputError(f"{document.name} lacks the columns that say what it holds")
        reading = read(documents, settings)
        if len(reading.problems) > len(documents[0].table or ()) / 2:
            raise InputError(f"most rows cannot be used, such as {reading.problems[0]}")
    except InputError as error:
        raise SourceError(f"sportsdataverse's format has changed: {error}") from None
    return reading


def _sport(document: Document) -> str | None:
    assert document.table is not None
    uid = document.table.find("uid", "home_uid", "team_uid")
    return espn_terms.sport_in(str(document.table.frame[uid].head(5).to_list())) if uid else None


def _schedule(table: Table, reading: Reading) -> Iterator[Listing]:
    cells = Cells(table)
    columns = {
        "id": cells.whole(table.find("game_id", "id") or "game_id", required=True),
        "start": cells.text(table.find("start_date", "date") or "date", required=True),
        "status": cells.text("status_type_name", required=True),
        "state": cells.filled("status_type_state"),
        "neutral": cells.flag("neutral_site", required=True),
        "timed": cells.flag("time_valid").fill_null(True),
        "season_type": cells.whole("season_type"),
        "tournament": cells.whole("tournament_id"),
        "kind": cells.filled("type_abbreviation"),
        "in_conference": cells.flag("conference_competition"),
        "periods": cells.whole("status_period"),
        "regulation": cells.whole("format_regulation_periods"),
        "town": cells.filled("venue_address_city"),
        "region": cells.filled("venue_address_state"),
        "line": table.lines,
    }
    conferences = _conferences(cells)
    for side in ("home", "away"):
        full_name = cells.filled(f"{side}_display_name")
        columns |= {
            f"{side}_id": cells.whole(f"{side}_id", required=True),
            f"{side}_name": cells.filled(f"{side}_location").fill_null(full_name).fill_null(""),
            f"{side}_full_name": full_name,
            f"{side}_conference": cells.whole(f"{side}_conference_id"),
            f"{side}_score": cells.whole(f"{side}_score"),
            f"{side}_winner": cells.flag(f"{side}_winner"),
        }
    reading.problems += cells.problems
    decided = (pl.col("home_id") > 0) & (pl.col("away_id") > 0)
    counts = pl.col("season_type").ne_missing(espn_terms.PRESEASON)
    for row in pl.DataFrame(columns).filter(cells.good, decided, counts).iter_rows(named=True):
        try:
            start = espn_terms.start_of(row["start"])
            status = espn_terms.status_of(row["status"], row["state"])
        except InputError as error:
            reading.problems.append(Problem(table.name, row["line"], str(error)))
            continue
        date = eastern(start).date()
        home, away = (
            Side(
                *(row[f"{side}_name"], f"espn:{row[f'{side}_id']}"),
                conference=conferences.get(row[f"{side}_conference"]),
                score=row[f"{side}_score"],
                full_name=row[f"{side}_full_name"],
                winner=row[f"{side}_winner"],
            )
            for side in ("home", "away")
        )
        yield Listing(
            *(str(row["id"]), date, status, home, away, row["neutral"], table.name, row["line"]),
            tipoff=start if row["timed"] else None,
            stage=espn_terms.espn_stage(
                date, row["season_type"], row["tournament"], row["kind"], row["in_conference"]
            ),
            overtimes=espn_terms.overtimes_in(row["periods"], row["regulation"]),
            city=city_of(row["town"], row["region"]),
        )


def _conferences(cells: Cells) -> dict[int, str]:
    """A conference that we do not know is in the top division if its own games are listed."""
    listed = pl.DataFrame(
        {"id": cells.whole("groups_id"), "name": cells.filled("groups_short_name")}
    ).filter(cells.flag("groups_is_conference").fill_null(False))
    pairs = listed.drop_nulls().unique().sort("id", "name").rows()
    return {number: conference_called(name) for number, name in pairs} | BY_ESPN_ID


def _memberships(games: list[Listing]) -> Iterator[Event]:
    """Who is in the top division each season. Takes the conference from those who are not."""
    sides: dict[tuple[int, str], list[Side]] = {}
    for game in games:
        for side in game.sides:
            sides.setdefault((season_of(game.date), side.id), []).append(side)
    named = {key: found for key, found in sides.items() if any(s.conference for s in found)}
    usual = {
        season: median(len(found) for key, found in named.items() if key[0] == season)
        for season in {season for season, _ in named}
    }
    for (season, team), found in named.items():
        conference: str | None = None
        if len(found) >= MEMBER_SHARE * usual[season]:
            conference = Counter(s.conference for s in found if s.conference).most_common(1)[0][0]
            fields = {"season": season, "team": found[-1].name, "team_id": team}
            yield build(ConferenceJoined, fields | {"conference": conference})
        for side in found:
            side.conference = conference


def _team_boxes(table: Table, settings: Settings, reading: Reading) -> Iterator[Listing]:
    """Each game that has a row for both teams. Its site is unknown."""
    cells = Cells(table, settings.day_first)
    columns = {
        "id": cells.whole("game_id", required=True),
        "date": cells.date("game_date", required=True),
        "side": cells.text("team_home_away", required=True).str.to_lowercase(),
        "team": cells.whole("team_id", required=True),
        "name": cells.filled("team_location").fill_null(""),
        "score": cells.whole("team_score"),
        "line": table.lines,
    }
    boxes = {stat: cells.whole(header) for stat, header in _BOX_COLUMNS.items()}
    reading.problems += cells.problems
    seen: dict[int, dict[str, Side]] = {}
    for game, date, side, team, name, score, line, *box in (
        pl.DataFrame(columns | boxes).filter(cells.good).iter_rows()
    ):
        sides = seen.setdefault(game, {})
        sides[side] = Side(
            name, f"espn:{team}", None, score, box=dict(zip(boxes, box, strict=True))
        )
        if "home" in sides and "away" in sides:
            home, away = sides["home"], sides["away"]
            status = Status.FINAL if home.score and away.score else Status.CALLED_OFF
            yield Listing(str(game), date, status, home, away, False, table.name, line)
