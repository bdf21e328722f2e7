from dataclasses import replace

import pytest

from tests.services.responses import (
    ALDER,
    BIRCH,
    CEDAR,
    DOGWOOD,
    ELM,
    GUEST,
    TODAY,
    Game,
    ago,
    at,
    season_games,
)


@pytest.fixture
def tonight(service, league):
    games = [
        Game(ALDER, BIRCH, hour=21, status="SCHEDULED", line=4.5),
        Game(CEDAR, DOGWOOD, hour=12, status="SCHEDULED", neutral=True),
    ]
    service.games = [*season_games(5, last=ago(1)), *games]
    service.publish(2026, service.games)
    league.fetch(2026)
    return games


def pairs(games):
    return [(game.home, game.away) for game in games]


def test_the_slate_is_in_tip_off_order_and_agrees_with_predict(league, poll, tonight):
    poll()
    early, late = league.slate(TODAY, "elo")
    assert (early.tipoff, late.market_margin) == (at(hour=12), 4.5)
    for game in (early, late):
        forecast = league.predict(game.home, game.away, neutral=game.neutral, model="elo")
        assert game.home_win_probability == forecast.home_win_probability
        assert game.margin == forecast.margin


def test_a_final_keeps_its_pre_game_forecast(league, poll, tonight):
    before = league.slate(TODAY)
    tonight[1].status = "FINAL"
    poll()
    after = league.slate(TODAY)
    assert [(game.status, game.home_score) for game in after] == [
        ("final", 75),
        ("scheduled", None),
    ]
    assert [game.margin for game in after] == pytest.approx([game.margin for game in before])


def test_a_game_that_moves_or_vanishes_leaves_its_day(service, league, poll, tonight):
    tonight[0].day = ago(-1)
    service.games.remove(tonight[1])
    poll()
    assert league.slate(TODAY) == []
    assert pairs(league.slate(ago(-1))) == [("Alder", "Birch")]
    league.fetch(2026)
    assert league.slate(TODAY) == []


def test_a_game_played_early_is_no_longer_to_come(league, poll, tonight):
    tonight[0].day, tonight[0].status = ago(1), "FINAL"
    poll(now=at(ago(1)))
    assert pairs(league.slate(TODAY)) == [("Cedar", "Dogwood")]


def test_a_teams_games_to_come_include_opponents_that_never_played(service, league, tonight):
    later = replace(tonight[0], id=1, day=ago(-30), away=GUEST)
    service.publish(2026, [*service.games, later, replace(later, id=2, home=ELM, day=ago(-9))])
    league.fetch(2026)
    for model in league.models():
        games = league.slate(TODAY, model.name, team="alder")
        assert pairs(games) == [("Alder", "Birch"), ("Alder", "Guest College")]
        assert all(0 < game.home_win_probability < 1 for game in games)


def test_the_command_shows_eastern_times(cli, tonight):
    assert "21:00      Birch    at  Alder" in cli("slate", "--date", TODAY)
    assert [row["home"] for row in cli.json("slate", "--date", TODAY)] == ["Cedar", "Alder"]
