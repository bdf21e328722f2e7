"""Odds over HTTP, and the bracket page in Chromium."""

import csv
import re
from urllib.parse import quote

import msgspec
import pytest
from playwright.sync_api import expect

import buzzer
from buzzer.sources.generator import generate_league
from buzzer.web.settings import MAX_SIMULATED_RUNS
from tests.web.browsing import visit
from tests.web.serving import API, eventually, final

REGIONS = ("East", "West", "South", "Midwest")
PLAY_IN_SEEDS = {68: (16,), 76: (16, 15, 12)}


@pytest.fixture(scope="module")
def large():
    return generate_league(84, 1, seed=3)


def load_field(league, folder, size):
    places = [(region, seed) for seed in range(1, 17) for region in REGIONS]
    places += [(region, seed) for seed in PLAY_IN_SEEDS[size] for region in REGIONS]
    with (folder / "field.csv").open("w", newline="") as file:
        rows = ([*place, row.team] for place, row in zip(places, league.ratings(), strict=False))
        csv.writer(file).writerows([("region", "seed", "team"), *rows])
    league.load_bracket(folder / "field.csv", season=2025)


@pytest.fixture
def field(league, large, tmp_path):
    league.ingest([large.games])
    load_field(league, tmp_path, 68)
    return league


def first_game(league):
    """One of the first round whose teams are both known, the better seed first."""
    return next(s for s in league.bracket_odds().slots if s.round_index and s.top and s.bottom)


def upset(game):
    return final(game.bottom, game.top, 77, 66, neutral=True)


def elo_titles(record):
    (odds,) = (odds for odds in record["brackets"] if odds["model"] == "elo")
    return {team["team"]: team["title"] for team in odds["teams"]}


def box(page, slot):
    return page.locator(f'[id="slot-{quote(slot.slot)}"]')


def test_odds_and_what_ifs_are_those_of_python(field, serve):
    web, game = serve(), first_game(field)
    expected = field.bracket_odds(model="elo", winners=[game.bottom])
    found = web.json(f"{API}/odds", model="elo", win=game.bottom)
    assert found["teams"] == msgspec.to_builtins(expected.teams)
    assert len(web.get(f"{API}/odds?format=csv").text.splitlines()) == 69
    assert web.get(f"{API}/odds", params={"runs": MAX_SIMULATED_RUNS + 1}).status_code == 413
    assert web.get(f"{API}/odds", params={"win": [game.top, game.bottom]}).status_code == 422


def test_the_server_runs_the_consumer_and_its_odds_stream_resumes_and_filters(field, serve):
    web, game, feed = serve(), first_game(field), f"{API}/odds/feed"
    with (
        web.events(feed, after=0) as everything,
        web.events(feed, after=0, model="elo", min_move=0.0002) as moves,
    ):
        start = next(everything)
        assert start["seq"] == field.newest_seq()
        before = elo_titles(start)
        assert elo_titles(next(moves)) == before
        seq = web.post_game(upset(game))["records"][0]["seq"]
        record = next(everything)
        assert record["seq"] == seq
        moved = {t: p for t, p in elo_titles(record).items() if abs(p - before[t]) >= 0.0002}
        assert 0 < len(moved) < 68
        assert elo_titles(next(moves)) == moved

    resumed = {"last-event-id": str(start["seq"])}
    with web.events(feed, resumed, team=game.top, model="elo") as records:
        (odds,) = next(records)["brackets"]
    assert [(team["team"], team["title"]) for team in odds["teams"]] == [(game.top, 0)]
    history = web.json(f"{API}/odds/history")
    assert [point["title"][game.top] > 0 for point in history] == [True, False]


def test_health_fails_while_the_consumer_does_and_then_recovers(serve, monkeypatch):
    def fail(_):
        raise buzzer.StoreError("the disk is full")

    monkeypatch.setattr("buzzer.web.workers.RETRY_SECONDS", 0.01)
    with monkeypatch.context() as broken:
        broken.setattr(buzzer.League, "update_odds", fail)
        web = serve()
        assert "consumer is failing: the disk is full" in eventually(web.problems)
    eventually(lambda: not web.problems())


def test_a_posted_game_changes_the_bracket_with_no_reload(page, field, serve):
    web, game = serve(), first_game(field)
    visit(page, f"{web.url}/men/bracket")
    expect(box(page, game).locator(".odds").first).to_have_text(re.compile("%"))
    web.post_game(upset(game))
    expect(box(page, game).locator(".odds")).to_have_text(["66", "77"])
    expect(box(page, game).locator(".won .name")).to_have_text(game.bottom)
    expect(page.locator("#rounds tbody th a")).to_have_text(
        [team.team for team in field.bracket_odds().teams]
    )
    expect(page.locator("#history polyline")).to_have_count(6)
    assert len(page.loads) == 1


def test_pointing_lights_a_path_and_a_click_is_a_what_if(page, field, serve):
    web, game = serve(), first_game(field)
    visit(page, f"{web.url}/men/bracket?model=elo")
    favourite, underdog = box(page, game).locator(".side").all()
    underdog.hover()
    expect(page.locator(".side.lit")).to_have_count(6)
    last = page.locator(".last > * > .branch > .game .lit")
    expect(last).to_have_attribute("data-guest", game.bottom)

    underdog.click()
    expect(page.locator("#what-ifs")).to_contain_text(game.bottom)
    best = field.bracket_odds(model="elo", winners=[game.bottom]).teams[0]
    expect(page.locator(".favourites > div").first).to_contain_text(f"{best.title:.1%}")
    shared = page.url

    favourite.press("Enter")
    expect(page.locator("#what-ifs b")).to_have_text([game.top])
    page.keyboard.press("Enter")
    expect(page.locator(".what-if")).to_have_count(0)
    assert len(page.loads) == 1

    visit(page, shared)
    expect(box(page, game).locator(".won .name")).to_have_text(game.bottom)
    web.post_game(final(game.top, game.bottom, neutral=True))
    expect(page.locator("#what-ifs")).to_contain_text("can no longer be applied")


@pytest.mark.parametrize("size", [68, 76])
def test_every_game_is_drawn_in_a_place_of_its_own(page, league, large, serve, tmp_path, size):
    league.ingest([large.games])
    visit(page, f"{serve().url}/men/bracket")
    expect(page.locator("main")).to_contain_text("buzzer bracket load")
    load_field(league, tmp_path, size)
    expect(page.locator(".game")).to_have_count(size - 1)
    for width in (1920, 1400, 1180, 800, 360):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        boxes = page.locator(".game").evaluate_all("l => l.map(g => g.getBoundingClientRect())")
        for at, one in enumerate(boxes):
            for other in boxes[:at]:
                across = one["left"] < other["right"] and other["left"] < one["right"]
                down = one["top"] < other["bottom"] and other["top"] < one["bottom"]
                assert not (across and down), width
