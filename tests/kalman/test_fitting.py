"""`tune` by least squares."""

import pytest

import buzzer
from buzzer.sources.generator import HOME_EDGE, generate_league


@pytest.fixture
def wide(store):
    with buzzer.open(store, track=["elo"]) as league:
        league.ingest([generate_league(96, 3, seed=2).games])
        yield league


def test_it_finds_the_generators_home_edge(wide):
    wide.track("elo", k=30, home_edge=250)
    found = wide.tune("elo", search=["home_edge"], method="least-squares", line_share=0.5)
    assert found.parameters["home_edge"] / 28 == pytest.approx(HOME_EDGE, abs=0.6)
    assert found.held_out.difference.high < 0


def test_lines_are_the_target_only_when_asked_for(store):
    games = generate_league(48, 2, seed=2).games
    lines = [line + 4 for line in games.columns["market_margin"]]
    with buzzer.open(store, track=["elo"]) as league:
        league.ingest(
            [games.model_copy(update={"columns": games.columns | {"market_margin": lines}})]
        )
        options = {"search": ["home_edge"], "method": "least-squares", "holdout": 0}
        plain, swayed = (
            league.tune("elo", line_share=share, **options).parameters["home_edge"] / 28
            for share in (0, 1)
        )
    assert plain == pytest.approx(HOME_EDGE, abs=1)
    assert swayed > plain + 2


def test_it_is_the_default_for_kalman_and_mends_bad_parameters(played, cli):
    played.track("kalman", carry=0, tradition=0, conference=0, spread=20)
    found = cli.json("tune", "--holdout", 0)
    assert found["method"] == "least-squares"
    assert found["parameters"]["spread"] == pytest.approx(10, abs=2)
    assert found["in_sample"]["score"] < found["in_sample"]["live_score"] - 0.03
    assert "returning" not in found["parameters"]
    assert any("no effect" in text and "returning" in text for text in found["warnings"])
    replayed = played.replay(seasons=found["in_sample"]["seasons"], **found["parameters"])
    assert replayed.log_loss == found["in_sample"]["score"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "guess"}, "choose search or least-squares"),
        ({"line_share": 2}, "from 0 to 1"),
        ({"line_share": 0.5, "method": "search"}, "needs --method least-squares"),
        ({"method": "least-squares", "trials": 50}, "no --trials"),
        ({"method": "least-squares", "search": ["use_lines"]}, "cannot search"),
    ],
)
def test_bad_options_are_named(played, options, message):
    with pytest.raises(buzzer.InputError, match=message):
        played.tune("kalman", **options)
