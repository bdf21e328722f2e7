"""The worked example of docs/models.md, as it stands there."""

import re
from pathlib import Path

import pytest

import buzzer
from buzzer.engine.models import plugins
from tests.core.reports import final, table

PAGE = Path(__file__).parents[2] / "docs" / "models.md"
EXAMPLE = re.search(r"```python\n(# gradient\.py.*?)```", PAGE.read_text(), re.DOTALL)[1]


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setattr(plugins, "_registered", {})

    def write(source=EXAMPLE):
        (tmp_path / "gradient.py").write_text(source)
        monkeypatch.setenv("BUZZER_MODELS", str(tmp_path / "gradient.py"))

    return write


def test_the_example_rates_as_its_formula_says(install, league):
    install()
    league.track("gradient", rate=0.1)
    league.send(final(5, "A", "B", 73, 60), final(6, "B", "C", 60, 70, neutral=True))
    assert table(league, "gradient") == pytest.approx({"A": 1, "B": -1.9, "C": 0.9})


def test_the_example_works_in_every_verb(install, past, cli):
    install()
    past.track("gradient")
    assert past.replay("gradient", 2025).mae < past.compare("elo", seasons=2025).rows[1].mae
    assert past.tune("gradient", search=["rate"]).held_out.games
    assert past.create_snapshot("mine").models[-1] == "gradient"
    past.send(final("2025-04-01", *list(table(past))[:2], 80, 61))
    assert past.verify().ok
    assert cli.json("replay", "-m", "gradient")["mae"] == past.replay("gradient").mae
    assert "BUZZER_MODELS" in cli.error("replay", "-m", "elo", env={"BUZZER_MODELS": ""})


def test_a_rebuild_without_the_model_does_not_rewrite_the_feed(install, league, cli):
    install()
    league.send(final(5, "A", "B", 73, 60))
    league.track("gradient")
    league.untrack("gradient")
    feed = league.feed()
    assert "BUZZER_MODELS" in cli.error("rebuild", env={"BUZZER_MODELS": ""})
    cli("rebuild")
    assert league.feed() == feed


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("margins[i] = expected", "margins[i] = home_score - away_score", "looks ahead"),
        ("margins[i] = expected", "margins[i] = history.games['home_score'][-1]", "looks ahead"),
        ("margins[i] = expected", "margins[i] = expected + i", "two pieces"),
        ("margins[i] = expected", "margins[i] = np.nan", "every margin a number"),
        ("-margins / 6.5", "-(margins + 1) / 6.5", "add up to 1"),
    ],
)
def test_a_model_that_breaks_the_contract_is_not_tracked(install, past, right, wrong, message):
    assert right in EXAMPLE
    install(EXAMPLE.replace(right, wrong))
    with pytest.raises(buzzer.InputError, match=message):
        past.track("gradient")
    assert "gradient" not in past.status().models


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import no_such_module", "cannot load models from .*gradient.py: ModuleNotFoundError"),
        (EXAMPLE.replace('name = "gradient"', 'name = "elo"'), "a `name` of its own"),
        (EXAMPLE.replace("def table", "def tabel"), "must define table"),
    ],
    ids=["import", "name", "method"],
)
def test_a_broken_file_says_why(install, league, source, message):
    install(source)
    with pytest.raises(buzzer.BuzzerError, match=message):
        league.models()


def test_an_installed_package_can_offer_a_model(past, cli, tmp_path):
    (tmp_path / "my_ratings.py").write_text(EXAMPLE)
    (info := tmp_path / "my_ratings-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my-ratings\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[buzzer.models]\ngradient = my_ratings\n")
    assert "keeps the contract" in cli("models", "check", "gradient")
