"""`predict --explain`, for every model."""

import pytest
from pytest import approx

from buzzer.engine.models import MODELS
from tests.golden.leagues import game


@pytest.mark.parametrize("neutral", [False, True])
@pytest.mark.parametrize("model", MODELS)
def test_an_explanation_ends_at_the_forecast(played, model, neutral):
    teams = [row.team for row in played.ratings()[:2]]
    forecast = played.predict(*teams, neutral=neutral, model=model)
    found = played.explain(*teams, neutral=neutral, model=model)
    last = found.steps[-1]
    assert (last.probability, last.margin) == approx(
        (forecast.home_win_probability, forecast.margin)
    )
    assert all(
        getattr(found, name) == getattr(forecast, name) for name in forecast.__struct_fields__
    )
    ratings = {row.team: row.rating for row in played.ratings(model)}
    shown = next(factor for factor in found.factors if factor.name == "rating")
    assert [shown.home, shown.away] == approx([ratings[team] for team in teams])


def test_elo_is_explained_as_a_gap_and_a_home_edge(league):
    league.send(game("2025-01-01", "A", "B", 5))
    found = league.explain("A", "B", model="elo")
    assert [(factor.home, factor.away) for factor in found.factors] == [(1532, 1468)]
    assert [step.probability for step in found.steps] == approx(
        [1 / (1 + 10 ** (-lead / 400)) for lead in (64, 214)]
    )
    assert found.label == "strong favourite"


def test_the_command_shows_each_factor_and_stage(played, cli):
    ask = ["predict", *(row.team for row in played.ratings()[:2]), "--model", "golden", "--explain"]
    found, text = cli.json(*ask), cli(*ask)
    assert sum(factor["weight"] or 0 for factor in found["factors"]) == approx(1)
    assert {step["name"]: step["active"] for step in found["steps"]} == {
        "log5": True,
        "style": True,
        "location": True,
        "health": False,
        "seeds": False,
        "market": False,
    }
    assert all(row["name"] in text for row in found["factors"] + found["steps"])
    assert "off: needs game leaders" in text
