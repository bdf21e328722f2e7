import csv
import io

import pytest

from buzzer.web.settings import MAX_BODY_BYTES, MAX_EVENTS_A_POST
from tests.web.serving import API, TOKEN, WRITER, final

GAMES = f"{API}/games"


def scores(web):
    return [(g["home"], g["home_score"], g["away_score"], g["neutral"]) for g in web.json(GAMES)]


def test_a_game_is_posted_once_corrected_and_voided(serve):
    web, game = serve(), final("North", "South", neutral=True)
    assert web.post_game(game)["records"][0]["kind"] == "game"
    again = web.post_game(game)
    assert (again["new"], again["unchanged"], again["records"]) == (0, 1, [])

    fix = {"home": "south", "away": "north", "home_score": 70, "away_score": 61}
    assert web.patch(GAMES, json=fix, headers=WRITER).json()["corrected"] == 1
    assert scores(web) == [("North", 61, 70, True)]
    assert web.json(f"{API}/ratings")[0]["team"] == "South"

    web.post_game(game | {"type": "game_corrected", "home_score": 90})
    assert scores(web) == [("North", 90, 60, True)]
    voided = web.delete(GAMES, params={"home": "South", "away": "North"}, headers=WRITER)
    assert (voided.json()["removed"], scores(web)) == (1, [])


def test_an_array_counts_whole_or_not_at_all(serve):
    web, good = serve(), [final("North", "South"), final("East", "West")]
    refused = web.post(GAMES, json=[*good, final("Up", "Down", 60, 60)], headers=WRITER)
    assert refused.status_code == 422
    assert refused.json()["detail"].startswith("event 3:")
    assert scores(web) == []
    assert web.post_game(good)["new"] == 2


def test_a_write_may_start_the_womens_league_but_no_misspelt_one(serve):
    web = serve()
    web.post_game(final("North", "South"), "/api/leagues/women")
    assert web.post("/api/leagues/wmen/games", json={}, headers=WRITER).status_code == 404
    assert web.json("/api/leagues") == ["men", "women"]


@pytest.mark.parametrize(
    ("body", "says"),
    [
        (b"", "not an event"),
        (b"\xff\xfe", "not an event"),
        (b"[" * 100_000, "not an array"),
        (b"[]", "no event"),
        (b'{"type": "game_final", "home": "A"}', "date is missing"),
        (b'{"type": "model_untracked", "model": "elo"}', "send game_final"),
    ],
    ids=range(6),
)
def test_a_bad_body_is_refused_with_its_cause(still, body, says):
    before = still.league.status().position
    response = still.post(GAMES, content=body, headers=WRITER)
    assert (response.status_code, still.league.status().position) == (422, before)
    assert says in response.json()["detail"]


@pytest.mark.parametrize("method", ["POST", "PATCH", "DELETE"])
def test_writes_are_off_without_a_token(serve, store, method):
    web = serve(token=None)
    for headers in ({}, WRITER, {"authorization": "Bearer None"}, {"authorization": "Bearer"}):
        response = web.request(method, GAMES, json=final("North", "South"), headers=headers)
        assert response.status_code == 403
    assert not store.exists()


def test_only_the_whole_token_will_do(still):
    for given in ("", TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}é"):
        headers = {"authorization": given.encode()}
        response = still.post(GAMES, json=final("North", "South"), headers=headers)
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


def test_too_much_in_one_post_is_refused(still):
    large = b" " * (MAX_BODY_BYTES + 1)
    assert still.post(GAMES, content=large, headers=WRITER).status_code == 413
    assert still.post(GAMES, content=iter([large]), headers=WRITER).status_code == 413
    many = [final("North", "South")] * (MAX_EVENTS_A_POST + 1)
    assert still.post(GAMES, json=many, headers=WRITER).status_code == 413


def test_a_name_like_a_formula_stays_text_in_csv(serve):
    web, formula = serve(), "=SUM(1,2)/../x"
    web.post_game(final(formula, "@home"))
    routes = ["ratings", "games", "teams", "teams/@home", "slate?date=2025-03-20"]
    for route in routes:
        text = web.get(f"{API}/{route}{'&' if '?' in route else '?'}format=csv").text
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert f"'{formula}" in cells, route
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    assert web.json(f"{API}/teams/%3DSUM(1,2)%2F..%2Fx")["team"] == formula
