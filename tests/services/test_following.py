import datetime as dt
import json
import threading
from dataclasses import replace

import pytest

import buzzer
from buzzer.events.context import LeadersReported
from tests.services import responses
from tests.services.checks import (
    assert_same_ratings,
    boxes,
    expected_box,
    expected_results,
    facts,
    import_clean,
    kinds,
    results,
)
from tests.services.responses import (
    ALDER,
    BIRCH,
    CEDAR,
    DOGWOOD,
    ELM,
    FIR,
    TODAY,
    Game,
    School,
    ago,
    at,
    season_games,
)

MANY = [School(100 + n, f"School {n}", 2 + n % 3) for n in range(60)]


def days_asked(service):
    return [query["dates"] for query in service.asked("/scoreboard")]


def test_a_live_final_is_a_game_record_with_its_box_and_leaders(service, league, poll):
    service.games = [game := Game(status="SCHEDULED", score=(0, 0))]
    assert poll().records == []
    game.status, game.score = "IN_PROGRESS", (40, 31)
    assert poll().records == []
    assert facts(league, LeadersReported) == []

    game.status, game.score = "FINAL", (75, 65)
    (record,) = poll().records
    assert (record.kind, record.game.home, record.game.home_score) == ("game", "Alder", 75)
    assert boxes(league) == [expected_box(game)]
    leaders = facts(league, LeadersReported)[0]
    assert (leaders.points, leaders.assists) == ("Alder Player 1", "Alder Player 3")


def test_missed_days_give_one_restatement_and_tonights_finals_one_record_each(
    service, league, poll
):
    service.games = season_games(10)
    poll(now=at(ago(9)))
    assert kinds(poll().records) == [("restated", "backfill")] + [("game", None)] * 6
    assert sorted(results(league)) == expected_results(service.games)


def test_a_poll_with_no_news_adds_no_event_and_asks_for_no_summary(service, poll):
    service.games = [*season_games(3), Game(status="SCHEDULED", day=ago(-1), line=3.5)]
    poll()
    service.requests.clear()
    assert poll().events == 0
    assert service.asked("/summary") == []


def test_following_after_a_fetch_restates_nothing_and_the_next_fetch_adds_nothing(
    service, league, poll
):
    service.games = season_games(9)
    service.publish(2026, [game for game in service.games if game.day < TODAY])
    league.fetch(2026)
    assert kinds(poll().records) == [("game", None)] * 3
    assert len(service.asked("/summary")) == 3
    assert min(days_asked(service)) == f"{ago(4):%Y%m%d}"
    assert league.fetch(2026).events == 0


def test_a_first_poll_goes_back_no_further_than_this_seasons_opening(service, league, poll):
    league.add_game("Alder", "Birch", 70, 60, date="2024-03-01")
    poll(now=at(dt.date(2025, 11, 9)))
    assert min(days_asked(service)) == "20251101"


def test_since_reads_earlier_days(service, league, poll):
    service.games = [Game(day=ago(20))]
    assert poll().new == 0
    assert poll(since=ago(20)).new == 1


def test_between_rereads_only_today_and_yesterday_are_asked_for(service, league):
    stop, minutes = threading.Event(), iter([0, 1, 31])
    asked, now = [], [at(hour=20, minute=next(minutes))]

    def after(_):
        asked.append(len(days_asked(service)))
        service.requests.clear()
        if (minute := next(minutes, None)) is None:
            stop.set()
        else:
            now[0] = at(hour=20, minute=minute)

    league.follow(interval=0.001, stop=stop, on_poll=after, clock=lambda: now[0])
    assert asked == [5, 2, 5]


def test_a_full_day_and_the_national_tournament_are_both_read(service, league, poll):
    day = TODAY.replace(month=3)
    service.games = [*season_games(1, MANY, last=day), Game(day=day, ncaa=True, hour=11)]
    assert poll(now=at(day)).new == 31
    assert league.games()[0].stage == "ncaa_tournament"


def test_a_final_counts_at_once_when_its_summary_fails_and_gets_its_box_later(
    service, league, poll
):
    service.games = [game := Game()]
    service.fail(500, "/summary")
    found = poll()
    assert (found.new, found.health.missing_days) == (1, (TODAY,))
    service.faults.clear()
    assert poll(now=at(ago(-9))).health.error is None
    assert boxes(league) == [expected_box(game)]


def test_a_report_without_a_box_does_not_erase_one(service, league, poll):
    service.games = [game := Game()]
    poll()
    board = responses.scoreboard([replace(game, hour=20)])
    for side in board["events"][0]["competitions"][0]["competitors"]:
        side["statistics"] = [{"name": "fieldGoalsAttempted", "displayValue": "0"}]
    service.fail(json.dumps(board).encode(), "/scoreboard")
    service.fail(404, "/summary")
    found = poll()
    assert (found.corrected, found.health.error) == (1, None)
    assert boxes(league) == [expected_box(game)]


def test_a_summary_that_lags_behind_the_final_is_not_used(service, league, poll):
    service.games = [game := Game()]
    halftime = responses.summary(replace(game, score=(40, 30), status="IN_PROGRESS"))
    service.fail(json.dumps(halftime).encode(), "/summary", times=1)
    poll()
    poll()
    assert boxes(league) == [expected_box(game)]


def test_a_corrected_box_score_is_asked_for_until_it_arrives(service, league, poll):
    service.games = [game := Game()]
    poll()
    game.score = (78, 65)
    service.fail(500, "/summary", times=4)
    assert poll().corrected == 1
    poll()
    assert boxes(league) == [expected_box(game)]


def test_one_impossible_final_is_a_warning_and_the_others_count(service, poll):
    service.games = [Game(score=(70, 70)), Game(CEDAR, DOGWOOD)]
    found = poll()
    assert (found.new, found.health.error) == (1, None)
    assert any("Birch at Alder" in text and "tie" in text for text in found.warnings)


def test_a_page_that_lacks_most_planned_games_is_cut_off(service, league, poll):
    service.games = [replace(game, status="SCHEDULED") for game in season_games(1, MANY)]
    poll()
    del service.games[4:]
    assert "cut off: 26 of 30" in poll().health.error
    assert len(league.slate(TODAY)) == 30


def test_the_line_outlives_tip_off_and_follows_a_swap_of_sides(service, league, poll):
    service.games = [game := Game(status="SCHEDULED", neutral=True, line=6.5)]
    poll()
    game.status, game.home, game.away = "IN_PROGRESS", BIRCH, ALDER
    poll()
    game.status = "FINAL"
    poll()
    assert [(game.home, game.market_margin) for game in league.games()] == [("Birch", -6.5)]


def test_health_outlives_a_restart_and_a_rebuild(service, league, poll, store):
    poll(now=at(hour=20))
    service.fail(503)
    poll(), poll()
    league.rebuild()
    with buzzer.open(store) as reopened:
        (health,) = reopened.source_health()
    assert (health.failures, health.last_success, health.stale) == (2, at(hour=20), True)


def test_a_source_that_nothing_polls_goes_stale_until_it_is_dropped(league, poll):
    poll(now=dt.datetime.now(dt.UTC))
    assert league.status().problems == []
    poll(now=dt.datetime.now(dt.UTC) - dt.timedelta(hours=1))
    assert "nothing has polled it" in league.status().problems[0]
    league.unfollow("espn")
    assert league.status().problems == []


def test_an_outage_costs_few_requests(service, poll):
    service.fail(500)
    found = poll(since=ago(60))
    assert len(service.requests) == 3 * 4
    assert len(found.health.missing_days) == 62


def test_a_long_retry_after_holds_off_even_a_restarted_poller(service, poll):
    service.fail((429, {"Retry-After": 600}), times=1)
    assert poll().health.not_before == at(minute=10)
    assert poll(now=at(minute=9)).skipped
    assert len(service.requests) == 1
    assert poll(now=at(minute=10)).health.error is None


def test_stopping_cuts_a_wait_short_and_is_no_failure(service, league):
    service.fail((429, {"Retry-After": 30}))
    stop = threading.Event()
    poller = threading.Thread(target=league.follow, kwargs={"stop": stop})
    poller.start()
    while poller.is_alive() and not service.requests:
        stop.wait(0.01)
    stop.set()
    poller.join(20)
    assert not poller.is_alive()
    assert (len(service.requests), league.source_health()) == (1, [])


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("men", {"sources": ["espm"]}, "choose from espn"),
        ("men", {"interval": 0}, "interval"),
        ("men", {"since": "1999-01-01"}, "not within"),
        ("men", {"espn_url": "127.0.0.1"}, "espn_url"),
        ("men", {"sport": "women"}, "cannot hold"),
        ("mine", {}, "--sport"),
        ("women", {"sources": ["cbbd"]}, "men's games only"),
        ("women", {"sources": ["polymarket"]}, "BUZZER_POLYMARKET_SERIES"),
    ],
)
def test_bad_settings_are_refused_before_any_request(service, store, name, options, cause):
    with buzzer.open(store, name) as league, pytest.raises(buzzer.InputError, match=cause):
        league.follow(once=True, **options)
    assert service.requests == []


def test_the_womens_league_asks_for_womens_games(service, store):
    with buzzer.open(store, "women") as league:
        league.follow(once=True)
    assert {path for path, *_ in service.requests} == {"/espn/womens-college-basketball/scoreboard"}


def test_a_night_of_faults_and_a_killed_poller_ends_like_a_clean_import(
    service, league, cli, other, tmp_path
):
    today = dt.datetime.now(responses.EASTERN).date()
    finals = season_games(3, MANY[:20], last=today)
    tonight = [game for game in finals if game.day == today]
    called_off = Game(ELM, FIR, (2, 0), today, status="FORFEIT")
    service.games = [*finals, called_off]
    for game in tonight:
        game.status = "SCHEDULED"

    def start():
        return cli.start("follow", "--interval", 0.01, "--timeout", 0.3, "--format", "json")

    def wait_for(poller, condition):
        for _ in range(500):
            if condition(found := json.loads(poller.stdout.readline())):
                return found
        raise AssertionError("the poller never got there")

    faults = [403, (429, {"Retry-After": 0}), 500, "hang", "truncated", "garbled"]
    poller = start()
    try:
        wait_for(poller, lambda found: found["new"] == 20)
        for number, game in enumerate(tonight):
            fault, where = faults[number % 6], "/summary" if number > 5 else "/scoreboard"
            service.fail(fault, where, times=4)
            right, game.status = game.score, "FINAL"
            if number == 2:
                game.score = right[::-1]
            wait_for(poller, lambda found: found["health"]["error"])
            if number == 6:
                poller.kill()
                poller.communicate()
                assert league.status().sources[0].last_attempt
                poller = start()
            while any(times for *_, times in service.faults) and where == "/scoreboard":
                wait_for(poller, lambda found: True)
            wait_for(poller, lambda found: not found["health"]["error"])
            service.faults.clear()
            game.score = right
        service.requests.clear()
        while len(service.requests) < 6:
            wait_for(poller, lambda found: not found["health"]["error"])
        poller.terminate()
        assert "Traceback" not in poller.communicate()[1]
        assert poller.returncode == 0
    finally:
        poller.kill()

    import_clean(other, tmp_path, service.games)
    assert sorted(results(league)) == expected_results(finals)
    assert boxes(league) == boxes(other)
    assert_same_ratings(league, other)
    assert league.status().problems == []
    assert league.verify().ok


def test_the_command_fails_once_and_status_says_why(service, cli):
    service.fail(403)
    assert "403 Forbidden" in cli.error("follow", "--once")
    status = cli("status")
    assert "stale" in status
    assert "403 Forbidden" in status
