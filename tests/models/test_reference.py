"""Elo and ELASTIC against published figures and an independent implementation's."""

import csv
import math

import pytest

import buzzer
from buzzer.events.control import ModelTracked
from tests.core import oracle
from tests.core.reports import final, table


@pytest.fixture(scope="module")
def men(real_data, tmp_path_factory):
    with buzzer.open(tmp_path_factory.mktemp("men"), track=["elo", "elastic"]) as league:
        league.import_files(real_data / "history" / "men.csv")
        yield league


def top(league, model, count, **options):
    return [(row.team, round(row.rating, 1)) for row in league.ratings(model, **options)[:count]]


def test_the_final_tables(men):
    assert top(men, "elo", 3) == [("Florida", 2496.3), ("Houston", 2466.3), ("Duke", 2383.5)]
    assert top(men, "elastic", 3) == [("Florida", 2316.2), ("Duke", 2305.6), ("Auburn", 2291.5)]
    assert len(men.ratings("elo")) == 364


@pytest.mark.parametrize(
    ("model", "log_loss", "accuracy"), [("elo", 0.5734, 0.704), ("elastic", 0.5425, 0.718)]
)
def test_the_scores_of_2023_to_2025(men, model, log_loss, accuracy):
    result = men.replay(model, seasons=range(2023, 2026))
    assert (result.games, round(result.log_loss, 4)) == (17_205, log_loss)
    assert round(result.accuracy, 3) == accuracy


def test_elastic_on_selection_sunday_2024(men):
    rows = top(men, "elastic", 18, as_of="2024-03-17")
    teams = [team for team, _ in rows]
    assert rows[0] == ("Connecticut", 2266.9)
    assert teams[1:5] == ["Houston", "Purdue", "Auburn", "Iowa St"]
    assert (teams[10], teams[17]) == ("Gonzaga", "Kentucky")

    def opener(team, opponent):
        forecast = men.predict(team, opponent, neutral=True, model="elastic", date="2024-03-18")
        return forecast.home_win_probability

    for game in [
        ("St Mary's CA", "Grand Canyon"),
        ("Wisconsin", "James Madison"),
        ("Texas Tech", "NC State"),
    ]:
        assert opener(*game) == pytest.approx(0.6, abs=0.05)
    assert min(opener("New Mexico", "Clemson"), opener("Nevada", "Dayton")) > 0.5


def test_every_real_rating_equals_the_plain_formulas(men, real_data):
    def typed(name, text):
        if name == "neutral":
            return text == "true"
        return int(text) if text.isdigit() else text or None

    with (real_data / "history" / "men.csv").open(encoding="utf-8") as file:
        games = [{k: typed(k, text) for k, text in row.items()} for row in csv.DictReader(file)]
    assert table(men, "elo") == pytest.approx(oracle.elo(games))
    assert table(men, "elastic") == pytest.approx(oracle.elastic(games))


def test_elastics_worked_example_turns_60_points_into_68_1(league):
    shrinks = {"three_shrink": 0.3, "free_throw_shrink": 0.75, "league_3p": 0.35}
    league.send(ModelTracked(model="elastic", model_version=1, parameters=shrinks))
    cold = {"away_fg3m": 3, "away_fg3a": 20, "away_ftm": 15, "away_fta": 30}
    league.send(final(5, "A", "B", 70, 60, neutral=True, **cold))
    result = (1 / (1 + math.exp(-(70 - 68.1) / 5.2)) + 1 - 1 / (1 + math.exp(10 / 5.2))) / 2
    assert table(league, "elastic")["A"] == pytest.approx(1500 + 206.5 * (result - 0.5))


def test_a_home_edge_of_150_makes_an_even_game_70_3_percent(league):
    league.send(final(5, "A", "B", 70, 60, neutral=True), final(5, "C", "D", 70, 60, neutral=True))
    assert round(league.predict("A", "C", model="elo").home_win_probability, 3) == 0.703
