import datetime as dt
import json

import pytest

import buzzer
from buzzer.events.schedule import GamePriced, TitlePriced
from buzzer.sources.services import cbbd
from tests.services.checks import boxes, expected_box, facts
from tests.services.responses import (
    CEDAR,
    DOGWOOD,
    ELM,
    FIR,
    GUEST,
    TODAY,
    Game,
    ago,
    at,
    market,
    moneyline,
    season_games,
)

SERIES, TITLE = "10470", "2026-ncaa-tournament-winner"


def test_cbbd_gives_finals_with_boxes_and_lines(service, league, poll):
    service.games = [game := Game(line=-3.5, hour=23)]
    assert poll("cbbd").new == 1
    (found,) = league.games()
    assert (found.date, found.market_margin, found.home_conference) == (TODAY, -3.5, "acc")
    assert boxes(league) == [expected_box(game)]


def test_two_sources_that_spell_schools_differently_count_each_game_once(service, league, poll):
    service.games = [*season_games(3), Game(day=ago(-1), status="SCHEDULED")]
    poll("espn")
    assert poll("cbbd").new == 0
    assert (len(league.games()), len(league.ratings()), len(league.slate(ago(-1)))) == (9, 6, 1)


def test_cbbds_games_wait_until_its_teams_are_known(service, league, poll):
    service.games = [Game()]
    poll("espn")
    service.fail(500, "/cbbd/teams")
    assert poll("cbbd").health.error
    assert len(league.games()) == 1


def test_a_full_page_is_continued(service, league, poll, monkeypatch):
    monkeypatch.setattr(cbbd, "PAGE", 8)
    service.games, service.cbbd_page = season_games(10), 8
    assert poll("cbbd", since=ago(9)).new == 30
    assert sorted(boxes(league)) == sorted(map(expected_box, service.games))


def test_a_page_that_cannot_be_continued_is_an_error(service, poll, monkeypatch):
    monkeypatch.setattr(cbbd, "PAGE", 2)
    service.games, service.cbbd_page = [Game(), Game(CEDAR, DOGWOOD), Game(ELM, FIR)], 2
    assert "cut off" in poll("cbbd").health.error


def test_a_spent_quota_is_not_tried_again(service, poll):
    service.fail(429)
    assert "quota" in poll("cbbd").health.error
    assert poll("cbbd", now=at(ago(-1), 12)).skipped
    assert len(service.requests) == 1


def test_a_month_of_polls_fits_the_free_tier(service, poll):
    service.games = [Game()]
    for hour in range(24):
        poll("cbbd", now=at(hour=hour))
    assert 6 <= len(service.requests) <= 1000 / 31


def test_the_key_is_needed_and_never_shown(service, league, poll, monkeypatch):
    error = poll("cbbd", cbbd_key="wrong-secret").health.error
    assert "401" in error
    assert "secret" not in error
    monkeypatch.delenv("BUZZER_CBBD_KEY")
    with pytest.raises(buzzer.InputError, match="BUZZER_CBBD_KEY"):
        league.check_sources(["cbbd"])


@pytest.fixture
def planned(service, poll):
    service.games = [
        Game(status="SCHEDULED"),
        Game(CEDAR, DOGWOOD, status="SCHEDULED", hour=12),
        Game(ELM, FIR, status="SCHEDULED"),
    ]
    poll(now=at(hour=9))
    return service.games


def test_only_open_pre_game_moneylines_of_known_teams_are_prices(service, league, poll, planned):
    evening, noon, settled = planned
    service.markets[SERIES] = [
        moneyline(evening, 0.1, 0.9, sportsMarketType="spreads"),
        moneyline(noon, 0.2, 0.8),
        moneyline(settled, 0, 1),
        moneyline(settled, 0.4, 0.6, closed=True),
        moneyline(Game(away=GUEST), 0.5, 0.5),
        moneyline(evening, 0.26, 0.78),
    ]
    found = poll("polymarket", now=at(hour=13))
    assert [game.market_probability for game in league.slate(TODAY)] == [
        None,
        pytest.approx(0.75),
        None,
    ]
    assert len(facts(league, GamePriced)) == 1
    assert any("Guest College Owls" in warning for warning in found.warnings)
    assert league._history().teams.find("Guest College Owls") is None


@pytest.mark.parametrize(("hour", "days_later"), [(9, 0), (15, 1)])
def test_a_title_price_is_known_only_after_the_games_that_it_may_reflect(
    service, league, poll, planned, hour, days_later
):
    service.markets[TITLE] = [
        market(["No", "Yes"], [0.8, 0.2], groupItemTitle="Alder"),
        market(["Yes", "No"], [0, 1], groupItemTitle="Birch"),
    ]
    poll("polymarket", now=at(hour=hour))
    assert [(fact.team, fact.price, fact.known_from) for fact in facts(league, TitlePriced)] == [
        ("Alder", 0.2, TODAY + dt.timedelta(days_later))
    ]


@pytest.mark.parametrize("key", ["outcomes", "outcomePrices", "sportsMarketType", "gameStartTime"])
def test_a_markets_changed_keys_are_an_error(service, poll, planned, key):
    service.markets[SERIES] = [changed := moneyline(planned[0], 0.4, 0.6)]
    changed["other"] = changed.pop(key)
    assert poll("polymarket", now=at(hour=9)).health.stale


def test_a_cursor_that_never_moves_is_an_error(service, poll):
    service.fail(json.dumps({"events": [{"markets": []}], "next_cursor": "2"}).encode())
    assert "do not come to an end" in poll("polymarket").health.error
