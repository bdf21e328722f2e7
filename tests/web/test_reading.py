import csv
import datetime as dt
import io
from statistics import fmean

import msgspec
import pytest

from tests.web.serving import API, final


def plain(result):
    return msgspec.json.decode(msgspec.json.encode(result))


def test_every_reading_route_gives_what_python_gives(still):
    league = still.league
    one, other = (row.team for row in league.ratings()[:2])
    day, pair = league.games(last=1)[0].date, {"home": one, "away": other}
    expected = [
        ("ratings", {}, league.ratings()),
        ("ratings", {"model": "elo", "all": True}, league.ratings("elo", all=True)),
        ("ratings", {"model": "massey"}, league.ratings("massey")),
        ("ratings", {"as_of": "2024-01-15"}, league.ratings(as_of="2024-01-15")),
        ("teams", {"search": one[:4]}, league.teams(one[:4])),
        (f"teams/{one.upper()}", {"season": 2024}, league.team(one, season=2024)),
        ("games", {}, league.games(season=2025)),
        ("games", {"team": one, "last": 40}, league.games(team=one, last=40)),
        ("predict", pair | {"neutral": True}, league.predict(one, other, neutral=True)),
        ("explain", pair, league.explain(one, other)),
        ("slate", {"date": str(day)}, league.slate(day)),
        ("models", {}, league.models()),
    ]
    for route, query, result in expected:
        assert result
        assert still.json(f"{API}/{route}", **query) == plain(result), route


def test_csv_holds_the_same_numbers_as_json(still):
    response = still.get(f"{API}/ratings?format=csv")
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    rows = [(r["team"], float(r["rating"])) for r in csv.DictReader(io.StringIO(response.text))]
    assert rows == [(row["team"], row["rating"]) for row in still.json(f"{API}/ratings")]


def test_a_replay_scores_other_parameters_and_leaves_the_table_alone(still):
    before = still.json(f"{API}/ratings", model="elo")
    found = still.json(f"{API}/replay", model="elo", seasons="2024-2025", set="k=5", top=3)
    expected = still.league.replay("elo", [2024, 2025], k=5)
    assert (found["log_loss"], found["table"]) == (expected.log_loss, plain(expected.table()[:3]))
    assert sum(decile["games"] for decile in found["calibration"]) == found["games"]
    assert still.json(f"{API}/ratings", model="elo") == before


def test_trends_are_the_tables_of_their_dates_and_the_mean_of_the_opponents(still):
    league, found = still.league, still.json(f"{API}/trends", as_of="2024-02-14")
    assert {dt.date.fromisoformat(date).weekday() for date in found["dates"][:-1]} == {6}
    trend = found["teams"][0]
    for date, rating in zip(found["dates"], trend["ratings"], strict=True):
        table = {row.team: row.rating for row in league.ratings(as_of=date, all=True)}
        assert rating == pytest.approx(table[trend["team"]])
    margins = {row.team: row.margin for row in league.ratings(as_of="2024-02-14", all=True)}
    games = league.games(team=trend["team"], season=2024, until="2024-02-14")
    opponents = [game.away if game.home == trend["team"] else game.home for game in games]
    assert trend["schedule_strength"] == pytest.approx(fmean(map(margins.get, opponents)))


def test_each_explanation_on_a_slate_ends_at_its_forecast(still):
    for model in ("kalman", "golden"):
        games = still.league.explain_slate(still.league.game_days()[-1], model)
        assert games
        for game, steps in games:
            assert steps[-1].probability == pytest.approx(game.home_win_probability)


@pytest.mark.parametrize(
    ("path", "status", "says"),
    [
        ("/api/leagues/nobody/ratings", 404, "choose from men"),
        (f"{API}/ratings?model=oracle", 404, "choose from elo"),
        (f"{API}/odds/history?model=oracle", 404, "choose from elo"),
        (f"{API}/ratings?as_of=2025", 422, "as_of: '2025' is not a date"),
        (f"{API}/ratings?format=xml", 422, "format"),
        (f"{API}/teams/Nowhere", 404, "Nowhere"),
        (f"{API}/predict?home=A", 422, "away"),
        (f"{API}/replay?model=elo&set=k", 422, "NAME=VALUE"),
        (f"{API}/replay?model=elo&set=k=-1", 422, "k is"),
        (f"{API}/replay?model=elo&seasons=1990", 404, "2023"),
        (f"{API}/nothing", 404, "Not Found"),
    ],
)
def test_a_bad_request_is_told_why(still, path, status, says):
    response = still.get(path)
    assert response.status_code == status
    assert says in response.json()["detail"]


def test_a_write_by_another_process_shows_in_the_very_next_answer(web, played, teams):
    first = web.get(f"{API}/ratings")
    same = {"if-none-match": first.headers["etag"]}
    assert web.get(f"{API}/ratings", headers=same).status_code == 304
    assert web.json(f"{API}/trends") == plain(played.trends())

    played.send(final(teams[-1], teams[0], date="2025-01-02"))
    second = web.get(f"{API}/ratings", headers=same)
    assert second.json() == plain(played.ratings()) != first.json()
    assert int(second.headers["buzzer-seq"]) == int(first.headers["buzzer-seq"]) + 1
    last_week = web.json(f"{API}/trends")
    table = {row.team: row.rating for row in played.ratings(as_of=last_week["dates"][-2])}
    assert {t["team"]: t["ratings"][-2] for t in last_week["teams"]} == pytest.approx(table)


def test_reading_an_empty_store_creates_nothing(serve, store):
    web = serve()
    assert web.json(f"{API}/ratings") == web.json(f"{API}/games") == []
    assert web.json("/healthz")["ok"]
    for page in ("rankings", "slate", "matchup", "bracket", "lab"):
        assert "buzzer fetch" in web.get(f"/men/{page}").text
    assert not store.exists()
