import datetime as dt
from dataclasses import replace

import polars as pl
import pytest

import buzzer
from buzzer.events.context import ConferenceJoined, LeadersReported, RosterListed
from buzzer.events.days import season_of
from tests.services import responses
from tests.services.checks import (
    boxes,
    expected_box,
    expected_results,
    facts,
    kinds,
    results,
)
from tests.services.responses import ALDER, GUEST, Game, ago, season_games


@pytest.fixture
def games(service):
    games = [Game(ALDER, GUEST, day=ago(6)), *season_games(5), Game(status="POSTPONED", day=ago(9))]
    service.publish(2026, games)
    return games


def test_a_season_comes_with_boxes_conferences_leaders_and_rosters(league, games):
    summary = league.fetch(2026)
    assert (summary.new, summary.not_played, len(summary.new_teams)) == (16, 1, 7)
    assert kinds(summary.records) == [("restated", "import")]
    assert sorted(results(league)) == expected_results(games)
    assert boxes(league)[0] == expected_box(games[0])
    assert {fact.team: fact.conference for fact in facts(league, ConferenceJoined)} == {
        school.name: "acc" if school.conference == 2 else "big_ten" for school in responses.SCHOOLS
    }
    assert len(leaders := facts(league, LeadersReported)) == 32
    assert (leaders[0].team, leaders[0].rebounds) == ("Alder", "Alder Player 2")
    roster = next(fact for fact in facts(league, RosterListed) if fact.team == "Alder")
    assert [(p.games, p.starts) for p in roster.players] == [(6, 6), (6, 0), (6, 0), (0, 0)]


def test_a_rerun_downloads_nothing_and_adds_no_event(service, league, games):
    league.fetch(2026)
    service.sent.clear()
    summary = league.fetch(2026)
    assert (summary.events, summary.unchanged, service.sent) == (0, 16, [])


def test_a_republished_season_turns_into_corrections(service, league, games):
    league.fetch(2026)
    games[1].score, games[2].status = games[1].score[::-1], "CANCELED"
    games[3].day = ago(12)
    service.publish(2026, games)
    assert kinds(league.fetch(2026).records) == [("restated", "import")]
    assert sorted(results(league)) == expected_results(games)


def test_a_damaged_cache_is_downloaded_again(service, league, games, store):
    league.fetch(2026)
    (cached,) = store.rglob("team_box_2026.parquet")
    cached.write_bytes(cached.read_bytes()[:100])
    service.sent.clear()
    assert league.fetch(2026).events == 0
    assert service.sent == ["team_box_2026.parquet"]


@pytest.mark.parametrize("fault", [403, 500, "truncated", "garbled", b"<html></html>"])
def test_a_failed_download_imports_nothing_and_shows_in_status(service, league, games, fault):
    service.fail(fault, "/objects/player_box")
    with pytest.raises(buzzer.SourceError, match=r"player_box_2026.*Nothing was imported"):
        league.fetch(2026)
    assert league.status().games == 0
    assert "sportsdataverse is stale" in league.status().problems[0]
    service.faults.clear()
    assert league.fetch(2026).new == 16
    assert league.status().problems == []


@pytest.mark.parametrize("column", ["status_type_name", "neutral_site", "home_score", "date"])
def test_changed_columns_are_an_error(service, league, games, tmp_path, column):
    name = "mbb_schedule_2026.parquet"
    pl.read_parquet(service.files[name]).rename({column: "other"}).write_parquet(tmp_path / name)
    service.files[name] = (tmp_path / name).read_bytes()
    with pytest.raises(buzzer.SourceError, match="format has changed"):
        league.fetch(2026)


def test_only_a_season_that_has_not_begun_may_be_missing(service, league, games):
    with pytest.raises(buzzer.NotFoundError, match="no 2025 season"):
        league.fetch("2025-2026")
    assert league.status().games == 0
    coming = season_of(dt.date.today()) + 1
    assert league.fetch([2026, coming]).warnings == [
        f"mbb_schedule_{coming}.parquet is not published"
    ]


def test_missing_box_scores_and_bad_rows_cost_only_themselves(service, league, games):
    service.publish(2026, [*games, replace(games[0], id=1, day=ago(20), score=(60, 60))])
    del service.files["team_box_2026.parquet"]
    summary = league.fetch(2026)
    assert (summary.new, summary.warnings) == (16, ["team_box_2026.parquet is not published"])
    assert ["tie" in problem for problem in summary.skipped] == [True]


def test_files_without_rows_are_a_season_that_has_not_begun(service, league, games, tmp_path):
    for name, file in service.files.items():
        pl.read_parquet(file).clear().write_parquet(tmp_path / name)
        service.files[name] = (tmp_path / name).read_bytes()
    assert league.fetch(2026).events == 0


def test_the_command_fetches_either_league(service, cli):
    service.publish(2026, season_games(2), "women")
    assert "6 new" in cli("fetch", "--seasons", "2026", "--league", "women")
    release = "/sportsdataverse/espn_womens_college_basketball"
    assert [path for path, *_ in service.requests if path.startswith(release)] == [
        f"{release}_schedules/wbb_schedule_2026.parquet",
        f"{release}_team_boxscores/team_box_2026.parquet",
        f"{release}_player_boxscores/player_box_2026.parquet",
    ]
