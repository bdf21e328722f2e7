import datetime as dt
import json
from dataclasses import replace

import polars as pl
import pytest

import buzzer
from buzzer.events.context import LeadersReported, RosterListed
from tests.services import responses
from tests.services.checks import (
    assert_same_ratings,
    boxes,
    expected_box,
    expected_results,
    facts,
    import_clean,
    results,
    saved,
    season_files,
)
from tests.services.responses import ALDER, CEDAR, TODAY, Game, ago, season_games


def test_parquet_and_csv_read_the_same(league, other, tmp_path):
    games = [*season_games(4), Game(day=ago(7), neutral=True), Game(status="CANCELED", day=ago(8))]
    league.import_files(*season_files(tmp_path, games))
    assert other.import_files(*season_files(tmp_path, games, form="csv")).not_played == 1
    assert sorted(results(league)) == expected_results(games)
    assert (league.games(), boxes(league)) == (other.games(), boxes(other))
    for kind in (LeadersReported, RosterListed):
        assert facts(league, kind) == facts(other, kind) != []


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_schedule_and_its_boxes_may_come_apart_in_either_order(league, tmp_path, order):
    files = season_files(tmp_path, [game := Game(neutral=True)])
    summaries = [league.import_files(files[at]) for at in order]
    assert [game.neutral for game in league.games()] == [True]
    assert boxes(league) == [expected_box(game)]
    assert any("neutral" in text for s in summaries for text in s.warnings) == (order[0] == 1)


def test_an_impossible_box_score_costs_only_itself(league, tmp_path):
    schedule, team_boxes, _ = season_files(tmp_path, [Game()])
    pl.read_parquet(team_boxes).with_columns(free_throws_made=99).write_parquet(team_boxes)
    assert "impossible box" in league.import_files(schedule, team_boxes).warnings[0]
    assert results(league) == [(TODAY, "Alder", "Birch", 75, 65)]


def test_a_bad_row_is_listed_with_its_line_and_changes_nothing(league, tmp_path):
    schedule = season_files(tmp_path, [Game(), Game(day=ago(1), score=(9, 9))], form="csv")[0]
    with pytest.raises(buzzer.InputError, match=r"2026.csv, line 3: Birch at Alder.*tie"):
        league.import_files(schedule)
    assert league.games() == []


def test_the_other_leagues_files_are_refused(league, tmp_path):
    board = saved(tmp_path, "board", responses.scoreboard([Game()], "women"))
    for file in (board, *season_files(tmp_path, [Game()], sport="women")):
        with pytest.raises(buzzer.InputError, match="--league women"):
            league.import_files(file)


def test_the_newest_seasons_name_is_shown_in_any_order_of_import(league, tmp_path):
    league.import_files(*season_files(tmp_path, [Game(ALDER._replace(name="Alder State"))]))
    older = season_files(tmp_path, [Game(day=TODAY.replace(year=2025))], 2025)
    league.import_files(*older)
    assert {game.home for game in league.games()} == {"Alder State"}
    assert league.import_files(*older).events == 0
    assert league.verify().ok


def test_an_older_scoreboard_takes_no_final_back(league, tmp_path):
    import_clean(league, tmp_path, [game := Game()])
    postponed = replace(game, status="POSTPONED", day=ago(5))
    for earlier in (replace(game, status="IN_PROGRESS", score=(9, 2)), postponed):
        import_clean(league, tmp_path, [earlier])
        assert results(league) == [(TODAY, "Alder", "Birch", 75, 65)]


def test_a_saved_summary_overrules_a_scoreboard(league, tmp_path):
    first = saved(tmp_path, "first", responses.scoreboard([game := Game()]))
    second = saved(tmp_path, "second", responses.summary(replace(game, score=(74, 67))))
    league.import_files(first, second)
    assert results(league) == [(TODAY, "Alder", "Birch", 74, 67)]


@pytest.mark.parametrize(
    ("odds", "margin"),
    [
        ({"spread": -4.5}, 4.5),
        ({"spread": 4.5, "awayTeamOdds": {"favorite": True}}, -4.5),
        ({"spread": -4.5, "homeTeamOdds": {"favorite": True, "team": {"id": "12"}}}, -4.5),
        ({"spread": "OFF"}, None),
        ({"details": "EVEN"}, None),
    ],
)
def test_a_line_goes_to_the_favourite_by_id(league, tmp_path, odds, margin):
    board = responses.scoreboard([Game(status="SCHEDULED", neutral=True)])
    board["events"][0]["competitions"][0]["odds"] = [odds]
    league.import_files(saved(tmp_path, "board", board))
    assert [game.market_margin for game in league.slate(TODAY)] == [margin]


def test_undecided_teams_are_no_teams(league, tmp_path):
    undecided = Game(ALDER, CEDAR._replace(id=-2, name="TBD"), status="SCHEDULED")
    import_clean(league, tmp_path, [undecided])
    assert league.slate(TODAY) == league.teams() == []


def test_cbbd_and_espn_files_are_one_set_of_games(league, other, tmp_path):
    games = season_games(3)
    games[0].line = 2.5
    parts = ("games", "boxes", "lines", "teams")
    files = [saved(tmp_path, p, getattr(responses, f"cbbd_{p}")(games)) for p in parts]
    with pytest.raises(buzzer.InputError, match="needs the matching /games"):
        league.import_files(files[1])
    assert league.import_files(*files).new == 9
    assert import_clean(league, tmp_path, games).new == 0
    import_clean(other, tmp_path, games)
    assert boxes(league) == boxes(other)
    assert [game.market_margin for game in league.games() if game.market_margin] == [2.5]


def test_the_real_womens_season_is_the_same_after_mid_season_copies(real_data, tmp_path):
    folder = real_data / "sportsdataverse"
    final = sorted(folder.glob("*2026.parquet"))
    with (
        buzzer.open(tmp_path / "a", "women") as alone,
        buzzer.open(tmp_path / "b", "women") as late,
    ):
        summary = alone.import_files(*final)
        assert (summary.new, summary.not_played, len(alone.games())) == (6029, 25, 6029)
        assert alone.import_files(*final).events == 0

        games = pl.DataFrame(
            [(g.date, g.stage) for g in alone.games()], ["date", "stage"], orient="row"
        )
        listed = pl.read_parquet(folder / "wbb_schedule_2026.parquet")
        played = listed.filter(pl.col("status_type_name") == "STATUS_FINAL")
        assert games["date"].to_list() == played["game_date"].sort().to_list()
        stages = dict(games["stage"].value_counts().rows())
        assert (stages["ncaa_tournament"], stages["conference_tournament"]) == (67, 296)
        assert len(alone.ratings()) == 363

        assert late.import_files(folder / "midseason").new == 4468
        assert len(late.slate("2026-02-28")) > 100
        late.import_files(*final)
        assert (late.games(), boxes(late)) == (alone.games(), boxes(alone))
        assert_same_ratings(late, alone)


def test_real_espn_and_cbbd_responses(real_data, league):
    espn = real_data / "espn"
    events = json.loads((espn / "scoreboard_tournament_under_way.json").read_text())["events"]
    finals = sum(event["status"]["type"]["name"] == "STATUS_FINAL" for event in events)
    assert league.import_files(espn, real_data / "cbbd").new == finals + 2 + 36
    longest = league.games()[0]
    assert (longest.date, longest.overtimes) == (dt.date(2009, 3, 12), 6)
    assert (longest.stage, longest.away_conference) == ("conference_tournament", "big_east")
    (duke_kansas,) = league.games(since="2024-11-26", until="2024-11-26")
    assert (duke_kansas.neutral, duke_kansas.city) == (True, "Las Vegas, NV")
    assert boxes(league)[37][1] == [28, 57, 8, 17, 11, 12, 10, 21, 16]
    assert league.slate("2026-03-21")[0].market_margin == 12.5
    assert league.import_files(espn, real_data / "cbbd").events == 0
