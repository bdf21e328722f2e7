"""Listing, tracking, promoting and rolling back."""

import pytest

import buzzer
from buzzer.engine.models import MODELS
from tests.core.reports import final, mirror, table
from tests.replay import by_hand


def live_k(league):
    return next(each.value for each in league.models("elo")[0].parameters if each.name == "k")


def test_every_number_is_listed_with_its_bounds(league):
    found = {info.name: info for info in league.models()}
    assert found.keys() >= MODELS.keys()
    assert (found["elo"].tracked, found["massey"].tracked) == (True, False)
    for each in (each for name in MODELS for each in found[name].parameters):
        assert each.description
        assert each.kind in ("bool", "text") or each.low <= each.value <= each.high
    assert not league.path.exists()


def test_a_promotion_is_one_event_and_one_feed_record(past, store):
    with buzzer.open(store) as reader:
        elastic, before = table(reader, "elastic"), reader.replay("elo").log_loss
        (record,) = past.promote("elo", k=40, home_edge="75").records
        assert (record.kind, record.cause) == ("restated", "models")
        assert {change.model for change in record.changes} == {"elo"}
        assert table(reader) == pytest.approx(by_hand.elo(past.games(), lambda _: (40, 75))[1])
        assert table(reader, "elastic") == elastic
        assert reader.replay("elo").log_loss != before
    assert past.promote("elo", k=40).events == 0
    past.send(final("2025-04-01", *list(elastic)[:2], 80, 61))
    assert mirror(past.feed())["elo"] == {team: round(r, 1) for team, r in table(past).items()}
    assert past.verify().ok


def test_rolling_back_undoes_one_promotion_at_a_time(past):
    original = table(past)
    for k in (40, 20, 10):
        past.promote("elo", k=k)
    for expected in (20, 40, 64):
        assert len(past.roll_back("elo").records) == 1
        assert live_k(past) == expected
    assert table(past) == original
    with pytest.raises(buzzer.InputError, match="no promotion left"):
        past.roll_back("elo")
    past.roll_back("elo", to=past.model_history("elo")[3].position)
    assert live_k(past) == 10
    with pytest.raises(buzzer.NotFoundError, match="choose from 1, "):
        past.roll_back("elo", to=2)


def test_tracking_and_untracking(past):
    massey = table(past, "massey")
    (record,) = past.untrack("massey").records
    assert {change.after for change in record.changes} == {None}
    assert table(past, "massey") == massey
    with pytest.raises(buzzer.NotFoundError, match="tracked models are elastic, elo"):
        past.untrack("massey")
    past.track("Massey")
    assert mirror(past.feed())["massey"].keys() == massey.keys()
    assert past.track("massey").events == 0


def test_models_can_be_chosen_before_the_first_game(league):
    with pytest.raises(buzzer.InputError, match="runs from 0 to 400"):
        league.promote("elo", k=1000)
    with pytest.raises(buzzer.InputError, match="give the parameters"):
        league.promote("elo")
    assert not league.path.exists()
    league.untrack("elastic")
    league.promote("elo", k=10)
    league.send(final(5, "A", "B", 70, 60, neutral=True))
    assert table(league) == {"A": 1505, "B": 1495}
    assert "elastic" not in league.status().models


def test_the_commands(past, cli):
    assert "Feed record 2" in cli("models", "promote", "elo", "--set", "k=40")
    k = next(each for each in cli.json("models")[0]["parameters"] if each["name"] == "k")
    assert (k["value"], k["default"], k["low"], k["high"]) == (40, 64, 0, 400)
    cli("models", "roll-back", "elo")
    cli("models", "untrack", "massey")
    changes = [line.split()[-1] for line in cli("models", "history").splitlines()[-3:]]
    assert changes == ["k=40", "k=64", "untracked"]
    assert "massey (not tracked)" in cli("models", "list", "massey")
