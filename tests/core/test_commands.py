import csv
import io
import subprocess
import sys

import pytest

import buzzer
from buzzer.sources.generator import generate_league
from tests.core import oracle
from tests.core.reports import final, table


def test_the_life_of_a_game(cli):
    assert (
        "New team: Alder"
        in cli.run("game", "add", "Alder", "Birch", 75, 65, "--date", "2025-01-05").stderr
    )
    cli("game", "correct", "birch", "ALDER", 70, 66, "--neutral", "--set", "overtimes=1")
    (game,) = cli.json("games")
    fixed = {
        "date": "2025-01-05",
        "home": "Alder",
        "home_score": 66,
        "neutral": True,
        "overtimes": 1,
    }
    assert game.items() >= fixed.items()
    ratings = [
        (row["rank"], row["team"], row["rating"]) for row in cli.json("ratings", "-m", "elo")
    ]
    assert ratings == [(1, "Birch", 1532), (2, "Alder", 1468)]
    forecast = cli.json("predict", "Alder", "Birch", "--model", "elo")
    assert forecast["home_win_probability"] == pytest.approx(1 / (1 + 10 ** (-86 / 400)))
    assert forecast["margin"] == pytest.approx(86 / 28)
    cli("game", "void", "Alder", "Birch")
    assert cli.json("games") == cli.json("ratings", "--all") == []
    assert "equals a rebuild" in cli("verify")


def test_games_with_their_details_import_to_the_same_ratings(cli, league, tmp_path):
    league.ingest(generate_league(10, 1, seed=4).finals())
    league.add_game("Alder", "Birch", 70, 60, date="2025-01-04", tipoff="2025-01-04T19:00-05:00")
    saved = tmp_path / "games.csv"
    saved.write_text(cli("games", "--details", "--format", "csv"))
    with buzzer.open(tmp_path / "copy") as copy:
        copy.import_files(saved)
        assert copy.ratings("kalman", all=True) == league.ratings("kalman", all=True)
        assert copy.ratings("kalman")[0].tempo is not None
        (game,) = copy.game_details(team="Alder")
        assert game["tipoff"].isoformat() == "2025-01-05T00:00:00+00:00"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["game", "add", "A", "B", 70, -3], "away_score is -3"),
        (["game", "add", "A", "B", 70, 60, "--date", "2025-02-30"], "'2025-02-30' is not a date"),
        (["ratings", "--model", "glicko"], "choose from elo, elastic"),
        (["predict", "A", "B"], "has no games yet"),
    ],
)
def test_a_failure_is_a_message_and_an_exit_code(cli, args, message):
    assert message in cli.error(*args)


def test_the_table_gives_record_week_and_margin(played, generated):
    games = [event.model_dump() for event in generated.finals()]
    now = oracle.elo(games)
    week_ago = oracle.elo([game for game in games if (games[-1]["date"] - game["date"]).days >= 7])
    members = generated.strengths[2025]
    best = played.ratings("elo")[0]
    season = [
        g for g in games if str(g["date"]) > "2024-07" and best.team in (g["home"], g["away"])
    ]
    wins = sum((g["home"] == best.team) == (g["home_score"] > g["away_score"]) for g in season)
    assert best.team == max(members, key=now.get)
    assert (best.wins, best.losses) == (wins, len(season) - wins)
    assert best.week_change == pytest.approx(now[best.team] - week_ago[best.team])
    assert best.margin == pytest.approx((now[best.team] - sum(map(now.get, members)) / 24) / 28)
    assert played.ratings("elo", as_of=games[-1]["date"]) == played.ratings("elo")


def test_as_of_includes_that_days_games(played, generated):
    games = [event.model_dump() for event in generated.finals()]
    day = games[500]["date"]
    found = {row.team: row.rating for row in played.ratings("elastic", as_of=day, all=True)}
    assert found == pytest.approx(oracle.elastic([game for game in games if game["date"] <= day]))


def test_a_teams_games_show_each_forecast_and_move(league):
    league.send(final(5, "A", "B", 75, 65, neutral=True), final(5, "C", "A", 75, 65))
    first, second = league.team("a", model="elo").games
    chance = 1 / (1 + 10 ** (118 / 400))
    assert (first.site, first.win_probability, first.move, first.rating) == (
        "neutral",
        0.5,
        32,
        1532,
    )
    assert (second.opponent, second.site, second.points) == ("C", "away", 65)
    assert (second.win_probability, second.move) == pytest.approx((chance, -64 * chance))
    assert second.rating == table(league)["A"]
    assert second.why == "k 64 x (result 0 - expected 0.34)"


def test_a_name_like_a_formula_stays_text_in_csv(league, cli):
    league.send(final(5, "=1+1", "B", 65, 75))
    rows = list(csv.DictReader(io.StringIO(cli("ratings", "--format", "csv"))))
    assert rows[1]["team"] == "'=1+1"
    assert float(rows[1]["margin"]) < 0


def test_the_live_table_is_read_without_the_heavy_libraries(played):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "buzzer",
        "ratings",
        "--store",
        played.directory,
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert played.ratings()[0].team in result.stdout
    assert "click" in imported
    assert not imported & {
        "numba",
        "numpy",
        "polars",
        "pydantic",
        "rich",
        "faust",
        "kafka",
        "httpx",
    }


def test_the_demo_finds_the_true_strengths_and_leaves_the_store_alone(cli, store, tmp_path):
    output = cli("demo")
    agreements = [
        float(line.split()[5].strip(",")) for line in output.splitlines() if "correlation" in line
    ]
    assert agreements
    assert min(agreements) > 0.9
    assert "correction" in output
    assert "Identical" in output
    assert list(tmp_path.iterdir()) == []
    store.mkdir()
    (store / "men.sqlite").touch()
    assert "never writes into an existing store" in cli.error("demo", "--keep", store)
