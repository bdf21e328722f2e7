"""The pages are not in the OpenAPI description, so they get a fuzzer of their own."""

import random

import pytest

from tests.web.serving import API, WRITER, final

DATES = [
    "",
    "0001-01-01",
    "1900-01-01",
    "2024-11-20",
    "2025-03-20",
    "2025-08-01",
    "9999-12-31",
    "x",
]
TEXTS = ["", " ", "\0", "é" * 400, "-", "%", ":", "../..", "1e999", "nan", "2025", "-1", "true"]
PAGES = {
    "rankings": ["model", "as_of", "conference", "q", "sort"],
    "team": ["name", "model", "season"],
    "slate": ["date", "model"],
    "matchup": ["home", "away", "neutral", "date", "city", "model"],
    "bracket": ["bracket", "model", "as_of", "win"],
    "lab": ["model", "seasons", "set.k", "set.home_edge", "set.model"],
}


def visit_at_random(web, teams, visits):
    likely = {"model": ["elo", "ELASTIC", "kalman"], "as_of": DATES, "date": DATES}
    likely |= dict.fromkeys(("name", "home", "away", "q"), teams)
    likely |= {"sort": ["-move", "conference", "tempo", "-team"], "set.k": ["0", "400"]}
    likely |= {"win": [f"{team}:R{n}W1" for team in teams for n in (1, 2)]}
    chance = random.Random(0)
    for page, names in list(PAGES.items()) * visits:
        query = {
            name: chance.choice(likely.get(name, TEXTS) if chance.random() < 0.8 else TEXTS)
            for name in names
            if chance.random() < 0.4 or name == "name"
        }
        response = web.get(f"/men/{page}", params=query)
        assert response.status_code in (200, 404, 422), (page, query)
        assert response.headers["content-type"].startswith("text/html")


def test_no_address_breaks_a_page(web, played, teams, tmp_path):
    field = "".join(f"Only,{seed},{team}\n" for seed, team in enumerate(teams[:11], 1))
    (tmp_path / "field.csv").write_text(f"region,seed,team\n{field}")
    played.load_bracket(tmp_path / "field.csv", season=2025)
    assert web.get("/men/bracket").text.count('class="game"') == 10
    visit_at_random(web, teams[:11], 30)


@pytest.mark.parametrize("conference", [None, "Only"])
def test_a_league_of_one_game_has_every_page(serve, conference):
    web = serve()
    web.post_game(final("North", "South", home_conference=conference))
    for page in ("rankings", "team?name=South", "slate", "matchup", "bracket"):
        assert web.get(f"/men/{page}").status_code == 200, page
    visit_at_random(web, ["North", "South"], 10)
    web.delete(f"{API}/games?home=North&away=South", headers=WRITER)
    assert "No games yet" in web.get("/").text
