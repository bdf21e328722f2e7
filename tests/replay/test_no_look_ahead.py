"""For every model, a game's result or box changes no forecast of that day or before, except
those teams' own later game that day."""

import datetime as dt

import pytest

import buzzer
from buzzer.engine.models import MODELS
from buzzer.events.rules import BOX

pytestmark = pytest.mark.parametrize("name", MODELS)


def reversed_result(game):
    return {"home_score": game.away_score, "away_score": game.home_score}


def other_box(game):
    return {
        f"away_{stat}": n for stat, n in zip(BOX, (20, 70, 0, 30, 2, 25, 20, 9, 30), strict=True)
    }


def forecasts(name, finals, folder, **options):
    with buzzer.open(folder, track=["elo"]) as league:
        league.ingest(finals)
        rows = league.replay(name, **options).forecasts()
    return {(r.date, r.home, r.away): (r.home_win_probability, r.margin) for r in rows}


@pytest.mark.parametrize("change", [reversed_result, other_box])
@pytest.mark.parametrize("after", ["2023-07-01", "2025-01-15"], ids=["opening day", "January"])
def test_a_game_changes_no_forecast_that_came_before_it(name, change, after, finals, tmp_path):
    members = [e for e in finals if e.home_conference and e.away_conference and str(e.date) > after]
    day = members[0].date
    tonight = [event for event in members if event.date == day]
    idle = next(e for e in members if all(e.away not in (t.home, t.away) for t in tonight))

    # The game is the day's first, and its host plays again that evening.
    noon = dt.datetime.combine(day, dt.time(17), dt.UTC)
    game = tonight[0].model_copy(update={"tipoff": noon})
    visitor = {"away": idle.away, "away_conference": idle.away_conference, "neutral": False}
    again = tonight[0].model_copy(update=visitor)
    others = [*(event for event in finals if event is not tonight[0]), again]
    before = forecasts(name, [*others, game], tmp_path / "before")
    changed = forecasts(name, [*others, game.model_copy(update=change(game))], tmp_path / "after")

    moved = {key for key in before if before[key] != changed[key]}
    assert {key for key in moved if key[0] <= day} <= {(day, again.home, again.away)}
    assert sum(key[0] == day for key in before) > 2
    if change is reversed_result or name not in ("elo", "massey"):
        assert moved, "the change should reach later forecasts"


def test_frozen_forecasts_ignore_the_postseason_and_later_seasons(name, finals, tmp_path):
    later = [e for e in finals if e.date > dt.date(2024, 3, 17)]
    upset = finals[: -len(later)] + [e.model_copy(update=reversed_result(e)) for e in later]
    one, other = (
        forecasts(name, games, tmp_path / str(at), seasons=2024, frozen=True)
        for at, games in enumerate((finals, upset))
    )
    assert one == other and len(one) == 24


def test_it_passes_the_check_that_plug_ins_get(name, past):
    assert past.check_model(name) == []
