"""Rosters, and the tables that CBBpy saves."""

import csv
import json

import pytest

from buzzer import InputError
from tests.files.samples import CBBPY_BOXES, CBBPY_GAMES, ROSTERS, games


def logged(league, kind):
    return [event for event in map(json.loads, league.export_log()) if event["type"] == kind]


def test_a_roster_gathers_a_teams_rows_in_any_order(league, write):
    assert league.import_files(write(ROSTERS)).facts == 2
    alder, birch = logged(league, "roster_listed")
    assert alder["players"] == [
        {"name": "Player 1", "year": "Fr.", "height_inches": 75, "games": 30, "starts": 12},
        {"name": "Player 3", "year": "Jr.", "height_inches": 80, "games": 31, "starts": 31},
    ]
    assert birch["players"] == [{"name": "Player 2", "games": 0, "starts": 0}]
    header, *rows = ROSTERS.splitlines()
    assert league.import_files(write("\n".join([header, *rows[::-1]]))).events == 0


def test_a_bad_player_is_named_by_line(league, write):
    with pytest.raises(InputError, match="line 4: height_inches is 800"):
        league.import_files(write(ROSTERS.replace(",80,", ",800,")))


def test_cbbpy_games_fall_on_their_eastern_day_with_ids_and_boxes(league, write):
    summary = league.import_files(write(CBBPY_BOXES, "box.csv"), write(CBBPY_GAMES))
    assert games(league) == [
        ("2025-01-05", "Alder Owls", "Birch State Elks", 75, 65, False),
        ("2025-01-08", "Alder Owls", "Dogwood Foxes", 90, 40, False),
        ("2025-03-20", "Birch State Elks", "Alder Owls", 70, 72, True),
    ]
    assert (summary.not_played, summary.warnings) == (1, [])
    assert [team.ids for team in league.teams()] == [["espn:41"], ["espn:21"], []]
    details = [(game.stage, game.overtimes, game.market_margin) for game in league.games()]
    assert details == [("regular", 0, 4.5), ("regular", None, None), ("ncaa_tournament", 1, None)]
    (table,) = logged(league, "games_reported")
    # The home side has a row of totals, with team rebounds. The other side's players are summed.
    assert (table["columns"]["home_oreb"][0], table["columns"]["away_oreb"][0]) == (9, 5)


def test_cbbpy_boxes_alone_ask_for_the_games(league, write):
    with pytest.raises(InputError, match="table of game information"):
        league.import_files(write(CBBPY_BOXES))


def test_nameless_players_and_stray_bytes_do_not_spoil_a_roster(league, write):
    summary = league.import_files(write(ROSTERS.replace("Player 1", "").replace("r 3", "r\x7f 3")))
    assert "line 2: players without a name" in summary.warnings[0]
    assert [p["name"] for p in logged(league, "roster_listed")[-1]["players"]] == ["Player 3"]


@pytest.mark.parametrize("name", ["men_rosters.csv", "women_rosters.csv"])
def test_real_rosters_give_a_fact_for_each_team_and_season(league, real_data, name):
    path = real_data / "history" / name
    with path.open(encoding="utf-8", newline="") as file:
        listed = {(row["season"], row["team"]) for row in csv.DictReader(file)}
    assert league.import_files(path, dry_run=True).facts == len(listed)
