"""Faults that sources are known to have, each met through the poller."""

import json
from dataclasses import replace

import pytest

from buzzer.events.brackets import TeamAdvanced
from tests.services import responses
from tests.services.checks import (
    assert_same_ratings,
    boxes,
    expected_box,
    facts,
    import_clean,
    kinds,
    results,
)
from tests.services.responses import (
    ALDER,
    BIRCH,
    CEDAR,
    GUEST,
    SCHOOLS,
    TODAY,
    Game,
    ago,
    at,
    season_games,
)


def table(league, model="elo", **options):
    return {row.team: row.rating for row in league.ratings(model, **options)}


@pytest.mark.parametrize("again", [{}, {"id": 5}, {"status": "IN_PROGRESS"}])
def test_a_game_that_one_response_repeats_counts_once(service, league, poll, again):
    service.games = [game := Game(), replace(game, **again)]
    assert poll().new == 1
    assert results(league) == [(TODAY, "Alder", "Birch", 75, 65)]
    assert poll().events == 0


@pytest.mark.parametrize("old_one_stays", [True, False])
def test_a_game_listed_again_under_a_new_id_counts_once(service, league, poll, old_one_stays):
    service.games = [game := Game()]
    poll()
    service.games = [replace(game, id=5, hour=12), *[game] * old_one_stays]
    assert poll().events == 0
    service.games.append(Game(score=(60, 70), hour=22))
    assert poll().new == 1


def test_a_final_that_changes_and_changes_back_ends_where_it_began(service, league, poll):
    service.games = [game := Game()]
    poll()
    first = table(league, "elastic")
    game.score = (74, 67)
    assert kinds(poll().records) == [("restated", "correction")]
    assert table(league, "elastic") != first
    game.score = (75, 65)
    poll()
    assert table(league, "elastic") == first
    assert boxes(league) == [expected_box(game)]


def test_a_correction_may_flip_the_winner(service, league, poll):
    service.games = [game := Game(day=ago(2))]
    poll()
    assert league.ratings("elo")[0].team == "Alder"
    game.score = (65, 75)
    assert poll().corrected == 1
    assert league.ratings("elo")[0].team == "Birch"
    assert boxes(league) == [expected_box(game)]


@pytest.mark.parametrize(
    ("status", "score"),
    [("CANCELED", (0, 0)), ("POSTPONED", (31, 28)), ("FORFEIT", (2, 0)), ("UNCONTESTED", (0, 1))],
)
def test_a_game_that_was_not_played_moves_no_rating(service, league, poll, status, score):
    service.games = [Game(status=status, score=score)]
    found = poll()
    assert (found.health.error, found.records) == (None, [])
    assert league.games() == league.slate(TODAY) == []


def test_an_uncontested_tournament_game_advances_a_team(service, league, poll):
    day = TODAY.replace(month=3)
    service.games = [Game(status="UNCONTESTED", score=(0, 1), day=day, ncaa=True)]
    poll(now=at(day))
    assert [(f.season, f.team, f.over) for f in facts(league, TeamAdvanced)] == [
        (2026, "Birch", "Alder")
    ]
    assert league.games() == []


def test_a_final_that_turns_out_not_to_have_been_played_stops_counting(service, league, poll):
    service.games = [game := Game()]
    poll()
    game.status = "CANCELED"
    assert kinds(poll().records) == [("restated", "void")]
    assert league.games() == []
    game.status = "FINAL"
    assert poll().new == 1


def test_a_persons_fix_of_a_site_survives_later_polls(service, league, poll):
    service.games = [game := Game(neutral=True)]
    poll()
    league.correct_game("Alder", "Birch", host="Alder")
    poll()
    game.hour = 20
    assert poll().events
    assert [game.neutral for game in league.games()] == [False]


def test_a_renamed_school_keeps_its_rating_by_id_and_is_new_by_name_alone(service, league, poll):
    service.games = [Game(day=ago(1))]
    poll()
    won_once = table(league)["Alder"]
    service.games.append(Game(ALDER._replace(name="Alder State"), CEDAR))
    assert [team.name for team in poll().new_teams] == ["Cedar"]
    assert table(league).keys() == {"Alder State", "Birch", "Cedar"}
    assert table(league)["Alder State"] > won_once
    assert league.team("Alder").team == "Alder State"
    assert poll().events == 0

    (new,) = league.add_game("Birch St", "Cedar", 60, 50, date=ago(-1)).new_teams
    assert (new.name, "Birch" in new.near) == ("Birch St", True)


def test_membership_of_the_top_division_is_by_season(service, league):
    last_year = TODAY.replace(year=2025)
    before = [*season_games(8, last=last_year), Game(ALDER, GUEST, day=last_year.replace(day=2))]
    service.publish(2025, before)
    service.publish(2026, season_games(8, [*SCHOOLS[:5], GUEST._replace(conference=7)]))
    league.fetch("2025-2026")
    names = {school.name for school in SCHOOLS}
    assert table(league, as_of=last_year).keys() == names
    assert table(league).keys() == names - {"Fir"} | {"Guest College"}


def test_a_republished_season_does_not_admit_a_school_that_joined_later(service, league):
    service.publish(2026, [*season_games(8), Game(ALDER, GUEST._replace(conference=7), day=ago(9))])
    league.fetch(2026)
    assert "Guest College" not in table(league)
    assert league.games()[0].away_conference is None


def test_a_lower_division_opponent_is_unranked_and_not_taken_for_average(
    service, league, poll, other, tmp_path
):
    rout = Game(ALDER, GUEST, (100, 60))
    service.games = [*season_games(3, last=ago(1)), rout]
    poll()
    model = league.default_model()
    assert "Guest College" not in table(league, model)

    member = replace(rout, away=GUEST._replace(conference=2))
    import_clean(other, tmp_path, [*service.games[:-1], member])

    def gain(one):
        return table(one, model)["Alder"] - table(one, model, as_of=ago(1))["Alder"]

    assert abs(gain(league)) < gain(other) / 2


def test_an_evening_game_falls_on_its_eastern_day(service, league, poll):
    service.games = [game := Game(hour=22)]
    assert game.start.date() == ago(-1)
    poll(now=at(ago(-1), 0, 30))
    assert league.games()[0].date == TODAY


def test_days_that_are_missing_and_then_arrive_equal_play_in_order(
    service, league, poll, other, tmp_path
):
    service.games = season_games(12)
    poll(now=at(ago(11)))
    for back in (8, 7):
        service.fail(500, f"dates={ago(back):%Y%m%d}")
    assert poll().health.missing_days == (ago(8), ago(7))
    service.faults.clear()
    found = poll()
    assert (found.new, kinds(found.records)) == (6, [("restated", "backfill")])
    assert (found.health.missing_days, found.health.error) == ((), None)
    import_clean(other, tmp_path, service.games)
    assert_same_ratings(league, other)


def test_a_box_score_that_misses_the_final_warns_and_the_score_counts(service, league, poll):
    service.games = [Game(ALDER, BIRCH, (75, 65), box_for=(72, 65))]
    assert any("not add up" in warning for warning in poll().warnings)
    assert results(league) == [(TODAY, "Alder", "Birch", 75, 65)]


def renamed(old, new):
    return json.dumps(responses.scoreboard([Game()])).replace(f'"{old}"', f'"{new}"').encode()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (403, "403 Forbidden"),
        (b"{}", "format has changed"),
        (b"<html>Blocked</html>", "not JSON"),
        (renamed("events", "games"), "`events`"),
        (renamed("competitors", "teams"), "`competitors`"),
        (renamed("neutralSite", "neutral"), "`neutralSite`"),
        (renamed("score", "points"), "the score of Alder"),
        (renamed("status", "state"), "needs a status"),
        (renamed("STATUS_FINAL", "FINISHED"), "unknown status"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_changed_keys_or_a_403_are_an_error_and_stale_never_no_games(
    service, league, poll, fault, cause
):
    service.fail(fault)
    assert cause in poll().health.error
    status = league.status()
    assert [(health.source, health.stale) for health in status.sources] == [("espn", True)]
    assert "stale" in status.problems[0]
    assert cause in status.problems[0]
    assert TODAY in status.sources[0].missing_days
    assert status.games == 0
