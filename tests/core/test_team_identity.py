import itertools

import pytest

import buzzer
from tests.core import oracle
from tests.core.reports import final, mirror, processed, scores, stored_table, table, tracking


def test_names_match_whatever_their_case_spacing_and_unicode_form(league):
    spellings = [
        "San Jos\u00e9 St",
        " SAN  JOSE\u0301 ST",
        "san\u00a0jos\u00e9st",
        "\uff33an Jos\u00e9 St",
    ]
    league.send(*(final(day, name, "B", 70, 60) for day, name in enumerate(spellings, 1)))
    assert table(league).keys() == {"San Jos\u00e9 St", "B"}


def test_a_near_name_is_a_new_team_and_is_reported(league):
    league.send(final(1, "Missouri St", "B", 70, 60))
    (new,) = league.send(final(2, "Missouri S&T", "B", 70, 60)).new_teams
    assert (new.name, new.near) == ("Missouri S&T", ["Missouri St"])
    assert len(table(league)) == 3


def test_a_mistyped_team_gets_a_suggestion(league):
    league.send(final(1, "Gonzaga", "B", 70, 60))
    with pytest.raises(buzzer.NotFoundError, match="Did you mean Gonzaga"):
        league.predict("Gonzga", "B")


def test_a_renamed_school_keeps_its_rating_through_its_id(league):
    games = [final(1, "Old", "B", 70, 60, home_id="7"), final(2, "New", "B", 70, 60, home_id="7")]
    league.send(*games)
    assert table(league) == pytest.approx(oracle.elo([games[0], games[1] | {"home": "Old"}]))
    assert league.predict("New", "B").home == "Old"


def test_two_ids_with_one_name_are_two_teams_in_any_order():
    games = [
        final(1, "Holy Cross", "B", 70, 60, source="espn", home_id="2500"),
        final(2, "Holy Cross", "B", 50, 60, source="espn", home_id="107"),
        final(3, "Holy Cross", "C", 80, 60),
    ]
    expected = oracle.elo([games[0] | {"home": "Holy Cross (espn:2500)"}, *games[1:]])
    for order in itertools.permutations(games):
        assert stored_table(processed([*tracking("elo"), *order])) == pytest.approx(expected)


def test_a_team_that_shares_its_name_can_be_corrected(league):
    league.send(final(1, "Holy Cross", "Holy Cross", 70, 60, home_id="espn:9", away_id="espn:10"))
    league.correct_game("Holy Cross (espn:10)", "Holy Cross", 71, 70)
    assert scores(league) == [(1, "Holy Cross", "Holy Cross (espn:10)", 70, 71)]


def test_a_merge_restates_history_and_can_be_undone(league):
    games = [final(1, "UConn", "B", 70, 60), final(2, "Connecticut", "C", 70, 60)]
    league.send(*games, final(1, "Connecticut", "B", 70, 60, source="espn"))
    apart = table(league)
    (record,) = league.merge_teams("UConn", "Connecticut").records
    assert record.cause == "teams"
    assert table(league) == pytest.approx(
        oracle.elo([games[0] | {"home": "Connecticut"}, games[1]])
    )
    assert mirror(league.feed())["elo"].keys() == {"Connecticut", "B", "C"}
    league.separate_team("uconn")
    assert table(league) == apart
    assert league.verify().ok


def test_after_a_merge_the_latest_of_a_sources_spellings_wins(league):
    league.send(
        *(final(1, name, "B", score, 60) for name, score in [("X", 70), ("Y", 71), ("X", 70)])
    )
    league.merge_teams("X", "Y")
    assert scores(league) == [(1, "Y", "B", 70, 60)]


def test_an_alias_takes_later_games_and_moves_nothing(league):
    league.send(final(1, "Connecticut", "B", 70, 60))
    assert league.alias_team("UConn", "Connecticut").records == []
    league.send(final(2, "uconn", "B", 70, 60))
    assert [(team.team, team.games, team.aliases) for team in league.teams("conn")] == [
        ("Connecticut", 2, ["UConn"])
    ]
    with pytest.raises(buzzer.InputError, match="cannot play itself"):
        league.send(final(3, "UConn", "Connecticut", 70, 60))


def test_teams_that_played_each_other_cannot_be_merged(league):
    league.send(final(1, "A", "B", 70, 60))
    with pytest.raises(buzzer.InputError, match="played each other on 2025-01-01"):
        league.merge_teams("A", "B")


def test_the_table_holds_this_seasons_top_division(league):
    both = {"home_conference": "x", "away_conference": "y"}
    league.send(
        final("2024-01-05", "A", "Left", 70, 60, **both),
        final("2024-01-06", "A", "Joined", 70, 60, home_conference="x"),
        final("2024-01-07", "A", "Quiet", 70, 60, **both),
        final(5, "A", "Joined", 70, 60, **both),
        final(6, "A", "Guest", 70, 60, home_conference="x"),
        final(7, "Quiet", "Guest", 70, 60),
    )
    rows = {row.team: (row.conference, row.wins, row.losses) for row in league.ratings("elo")}
    assert rows == {"A": ("x", 2, 0), "Joined": ("y", 0, 1), "Quiet": ("y", 1, 0)}
    assert {row.team for row in league.ratings("elo", as_of="2024-06-30")} == {"A", "Left", "Quiet"}
    assert len(league.ratings("elo", all=True)) == 5


def test_without_conferences_the_table_holds_whoever_played_this_season(league):
    league.send(final("2024-06-30", "A", "C", 70, 60), final("2024-07-01", "A", "B", 70, 60))
    assert [row.team for row in league.ratings("elo")] == ["A", "B"]


def test_a_season_of_bare_finals_keeps_last_seasons_top_division(league):
    league.send(
        final("2024-01-05", "A", "B", 70, 60, home_conference="x", away_conference="x"),
        final(5, "A", "B", 70, 60),
        final(6, "A", "Guest", 90, 40),
    )
    assert {row.team for row in league.ratings("elo")} == {"A", "B"}
    assert league.replay("elo", 2025).games == 1


def test_last_seasons_members_stay_in_the_table_for_the_opening_weeks(played, generated):
    members = sorted(generated.strengths[2025])
    played.send(final("2025-11-03", members[0], members[1], 70, 60))
    played.send(final("2025-11-23", members[0], "Guest", 70, 60))
    records = {row.team: row.wins + row.losses for row in played.ratings()}
    assert records == dict.fromkeys(members, 0) | {members[0]: 2, members[1]: 1}
    played.send(final("2025-11-24", members[0], members[2], 70, 60))
    assert {row.team for row in played.ratings()} == set(members[:3])
