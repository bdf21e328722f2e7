"""The pages in Chromium."""

import re

from playwright.sync_api import expect

from tests.web.browsing import expect_table, names, ticker_seqs, visit
from tests.web.serving import API, WRITER, final, serve_command

SCRIPT = "</title><script>alert(1)</script><img src=x onerror=alert(2)>\"'&"


def test_a_posted_game_and_its_correction_show_with_no_reload(page, web, played, teams):
    visit(page, web.url)
    expect_table(page, played)
    page.get_by_role("link", name=teams[0], exact=True).focus()

    web.post_game(final(teams[-1], teams[0], 150, 20))
    newest = page.locator("#ticker li").first
    expect(newest).to_contain_text(f"{teams[-1]} 150")
    expect_table(page, played)
    expect(page.locator(":focus")).to_have_text(teams[0])

    played.correct_game(teams[-1], teams[0], 61, 70, date="2025-03-20")
    expect(newest).to_contain_text("Corrected")
    expect(page.locator("#ticker")).not_to_contain_text("150")
    expect_table(page, played)
    assert len(page.loads) == 1


def test_after_a_restart_the_page_catches_up_with_no_gap_or_repeat(page, cli, played, teams):
    start, games = played.newest_seq(), [final(teams[n], teams[-1 - n]) for n in range(6)]
    with serve_command(cli) as web:
        visit(page, web.url)
        web.post_game(games[:2])
        expect(page.locator("#ticker li[data-seq]")).to_have_count(2)
    expect(page.locator("#connection")).to_have_text("Reconnecting")
    played.send(*games[2:5])
    with serve_command(cli, port=web.base_url.port) as web:
        expect(page.locator("#connection")).to_have_text("Live")
        web.post_game(games[5])
        expect(page.locator("#ticker li[data-seq]")).to_have_count(6)
    assert ticker_seqs(page) == list(range(start + 6, start, -1))
    expect_table(page, played)
    assert len(page.loads) == 1


def test_an_empty_store_says_what_to_run_and_fills_by_itself(page, serve, league, generated):
    visit(page, serve().url)
    expect(page.locator("main")).to_contain_text("buzzer fetch")
    league.ingest([generated.games])
    expect_table(page, league)


def test_the_rankings_work_by_keyboard_and_every_view_has_an_address(page, still):
    league = still.league
    visit(page, still.url)
    page.get_by_label("Model").select_option("elo")
    expect_table(page, league, "elo")
    page.get_by_label("As of").fill("2024-01-15")
    rows = league.ratings("elo", as_of="2024-01-15")
    expect(names(page)).to_have_text([row.team for row in rows])

    page.get_by_label("Conference").select_option(rows[0].conference)
    rows = [row for row in rows if row.conference == rows[0].conference]
    expect(names(page)).to_have_count(len(rows))
    page.get_by_role("link", name="Team", exact=True).press("Enter")
    expect(names(page)).to_have_text(sorted(row.team for row in rows))
    page.keyboard.press("Enter")
    expect(names(page)).to_have_text(sorted((row.team for row in rows), reverse=True))
    page.get_by_label("Search").press_sequentially("STATE")
    expected = sorted((row.team for row in rows if "State" in row.team), reverse=True)
    assert expected
    expect(names(page)).to_have_text(expected)
    assert len(page.loads) == 1

    visit(page, page.url)
    expect(names(page)).to_have_text(expected)
    names(page).first.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text(expected[0])
    expect(page.get_by_label("Season")).to_have_value("2024")
    expect(page.get_by_label("Model")).to_have_value("elo")


def test_a_team_page_and_the_slate_follow_a_game_from_plan_to_final(page, web, played, teams):
    pair = {"date": "2025-03-20", "home": teams[0], "away": teams[1]}
    played.send({"type": "game_scheduled"} | pair)
    chance = f"{played.predict(*teams[:2], date=pair['date']).home_win_probability:.0%}"
    games = len(played.team(teams[0]).games)
    visit(page, f"{web.url}/men/team?name={teams[0]}")
    expect(page.locator("#upcoming tbody tr")).to_contain_text([chance])
    expect(page.locator("#history circle")).to_have_count(games)
    expect(page.locator("#history polygon")).to_have_count(1)

    page.get_by_role("link", name="Slate").click()
    expect(page.locator(".fixture")).to_contain_text([re.compile(f"To come.*{chance}", re.S)])
    page.locator("summary").click()
    web.post_game(final(*teams[:2]))
    expect(page.locator(".fixture")).to_contain_text([re.compile(f"Final.*{chance}.*80", re.S)])
    expect(page.get_by_text("Home edge")).to_be_visible()

    page.go_back()
    expect(page.locator("#played tbody tr")).to_have_count(games + 1)
    expect(page.locator("#upcoming")).to_have_count(0)


def test_the_matchup_page_forecasts_any_pair_and_explains_a_typo(page, still):
    first, _, third = (row.team for row in still.league.ratings()[:3])
    visit(page, f"{still.url}/men/matchup")
    page.get_by_label("Away").fill(third)
    page.get_by_label("Neutral").check()
    chance = still.league.predict(first, third, neutral=True).home_win_probability
    expect(page.locator(".verdict strong")).to_have_text([f"{chance:.1%}", f"{1 - chance:.1%}"])
    page.get_by_role("link", name="Swap sides").click()
    expect(page.get_by_label("Home")).to_have_value(third)

    page.get_by_label("Away").fill(first[:-1] + "q")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text(first)


def test_the_lab_replays_a_moved_parameter_beside_the_live_model(page, still):
    league = still.league
    visit(page, f"{still.url}/men/lab?model=elo")
    page.get_by_role("slider", name="k", exact=True).fill("7")
    live, replay = league.replay("elo"), league.replay("elo", k=7)
    cells = page.locator("#log_loss td")
    expect(cells).to_contain_text([f"{live.log_loss:.4f}", f"{replay.log_loss:.4f}"])
    expect(page.locator("#top tbody th")).to_have_text([row.team for row in replay.table()[:25]])
    assert page.url.endswith("?model=elo&set.k=7")

    page.get_by_label("Model").select_option("elastic")
    expect(cells).to_contain_text([f"{league.replay('elastic').log_loss:.4f}"] * 2)
    assert page.url.endswith("?model=elastic")


def test_a_name_like_a_script_stays_text_on_every_page(page, web, played, teams):
    visit(page, web.url)
    conferences = {"home_conference": SCRIPT, "away_conference": SCRIPT}
    web.post_game(final(SCRIPT, teams[0], 200, 20, city=SCRIPT, **conferences))
    page.get_by_role("link", name=SCRIPT).click()
    expect(page.locator("h1")).to_have_text(SCRIPT)
    for link in ("Forecast a matchup", "Slate", "Lab", "Rankings"):
        page.get_by_role("link", name=link).click()
        expect(page.locator("#connection")).to_have_text("Live")
        assert link == "Lab" or SCRIPT in page.locator("main").inner_text()
        expect(page.locator("main img, main script")).to_have_count(0)
    web.delete(f"{API}/games", params={"home": SCRIPT, "away": teams[0]}, headers=WRITER)
    expect(page.locator("#ticker li").first).to_contain_text("Voided")


def test_every_page_fits_a_phone_and_follows_dark_mode(page, still):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    team = still.league.ratings()[0].team
    pages = ["rankings", f"team?name={team}", "slate", "matchup", "lab", "nothing"]
    for path in ["/api", *(f"/men/{name}" for name in pages)]:
        page.goto(still.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        ground = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert max(map(int, re.findall(r"\d+", ground))) < 60
