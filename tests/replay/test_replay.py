import csv
import datetime as dt
import math
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import buzzer
from buzzer.engine.models import MODELS
from buzzer.engine.models.base import Forecasts
from buzzer.engine.models.elo import Elo
from buzzer.engine.models.ladder import above_half
from buzzer.engine.scoring import score
from tests.core.reports import final, table
from tests.replay import by_hand
from tests.replay.by_hand import scores_of


def test_it_folds_earlier_seasons_and_scores_the_named_ones(past):
    forecasts, _ = by_hand.elo(past.games(), lambda _: (40, 75))
    for seasons, years in [(None, (2023, 2024, 2025)), (2024, [2024]), ("2023,2025", (2023, 2025))]:
        expected = by_hand.scores([row for row in forecasts if row[0].season in years])
        assert scores_of(past.replay("elo", seasons, k=40, home_edge=75)) == pytest.approx(expected)


def test_without_conferences_every_game_is_scored(league):
    league.send(final(5, "A", "B", 70, 60, neutral=True), final(6, "C", "D", 60, 70, neutral=True))
    result = league.replay("elo")
    assert (result.games, result.accuracy, result.log_loss) == (2, 0.5, pytest.approx(math.log(2)))


def test_breakdowns(past):
    forecasts, result = by_hand.elo(past.games())[0], past.replay("elo")
    for what, key in [
        ("season", lambda game: game.season),
        ("month", lambda game: game.date.strftime("%b")),
        ("stage", lambda game: game.stage),
    ]:
        groups = result.by(what)
        assert {group.group for group in groups} == {key(row[0]) for row in forecasts}
        for group in groups:
            expected = by_hand.scores([row for row in forecasts if key(row[0]) == group.group])
            assert scores_of(group) == pytest.approx(expected)
    assert [group.group for group in result.by("month")][:3] == ["Nov", "Dec", "Jan"]
    assert sum(decile.games for decile in result.calibration()) == len(forecasts)
    for decile in result.calibration():
        rows = [row for row in forecasts if decile.low <= row[1] < decile.high]
        assert decile.forecast == pytest.approx(np.mean([row[1] for row in rows]))
        assert decile.observed == np.mean([g.home_score > g.away_score for g, _, _ in rows])


@pytest.mark.parametrize("name", MODELS)
def test_with_the_live_parameters_it_gives_the_live_table(past, name):
    past.track(name)
    past.send(final("2025-04-01", *list(table(past))[:2], 80, 61))
    live = table(past, name)
    for seasons in (None, 2023, 2025):
        rows = past.replay(name, seasons).table(all=True)
        assert {row.team: row.rating for row in rows} == pytest.approx(live, rel=0, abs=1e-9)
        assert [row.live_rating for row in rows] == [row.rating for row in rows]


def test_other_parameters_leave_the_live_league_alone(past):
    live, status = past.ratings("elo"), past.status()
    rows = past.replay("elo", 2024, k=10).table()
    expected = by_hand.elo(past.games(), lambda _: (10, 150))[1]
    assert [row.rating for row in rows] == pytest.approx([expected[row.team] for row in rows])
    assert {(r.team, r.live_rank, r.live_rating) for r in rows} == {
        (row.team, row.rank, row.rating) for row in live
    }
    assert (past.ratings("elo"), past.status()) == (live, status)


@pytest.mark.parametrize("since", ["2020-01-01", "2023-02-01", "2024-01-10", "2025-01-10"])
def test_parameters_can_change_from_a_date_on(past, since):
    turn = dt.date.fromisoformat(since)
    forecasts, last = by_hand.elo(past.games(), lambda day: (20, 50) if day >= turn else (64, 150))
    result = past.replay("elo", 2024, since=since, k=20, home_edge=50)
    expected = by_hand.scores([row for row in forecasts if row[0].season == 2024])
    assert scores_of(result) == pytest.approx(expected)
    assert {row.team: row.rating for row in result.table(all=True)} == pytest.approx(last)


def test_frozen_scores_each_postseason_from_selection_sunday(past):
    games, expected = past.games(), []
    for sunday in (dt.date(2024, 3, 17), dt.date(2025, 3, 16)):
        ratings = by_hand.elo([game for game in games if game.date <= sunday])[1]
        for game in games:
            if game.date > sunday and game.season == sunday.year:
                lead = ratings[game.home] - ratings[game.away]
                expected.append((game, 1 / (1 + 10 ** (-lead / 400)), lead / 28))
    result = past.replay("elo", "2023-2025", frozen=True)
    assert scores_of(result) == pytest.approx(by_hand.scores(expected))
    assert (result.games, result.seasons) == (48, [2024, 2025])


def test_it_sees_new_games_and_an_old_result_stays_as_it_was(past):
    old, teams = past.replay("elo", 2025, k=30), list(table(past))[:2]
    live = table(past)
    past.send(final("2025-04-01", *teams, 80, 61))
    assert past.replay("elo", 2025, k=30).games == old.games + 1
    assert {row.team: row.live_rating for row in old.table(all=True)} == live


def test_the_league_takes_games_while_a_replay_runs(past, monkeypatch):
    fold, outcomes = Elo.replay, []

    def meanwhile(*args):
        game = final("2025-04-01", "A", "B", 80, 61)
        writer = threading.Thread(target=lambda: outcomes.append(past.send(game)), daemon=True)
        writer.start()
        writer.join(60)
        assert outcomes
        return fold(*args)

    monkeypatch.setattr(Elo, "replay", meanwhile)
    past.replay("elo", k=30)
    assert outcomes[0].new == 1


def test_a_sweep_equals_its_replays(past):
    sweep = past.sweep("elastic", range(2024, 2026), k_min=np.arange(20, 50, 10), scale=[4, 8])
    sets = [{"k_min": k_min, "scale": scale} for k_min in (20, 30, 40) for scale in (4, 8)]
    replays = [past.replay("elastic", "2024-2025", **values) for values in sets]
    assert [trial.parameters for trial in sweep] == sets
    assert list(map(scores_of, sweep)) == list(map(scores_of, replays))
    assert sweep.best("mae").mae == min(each.mae for each in replays)
    assert sweep.best("accuracy").accuracy == max(each.accuracy for each in replays)
    assert sweep[-2:] == list(sweep)[4:]


def test_an_interrupted_sweep_stops_every_thread(past, monkeypatch):
    fold, calls = Elo.replay, []
    monkeypatch.setattr(Elo, "replay", lambda *args: calls.append(1) or fold(*args))

    def interrupt(work, done, total):
        if done > 5:
            raise KeyboardInterrupt

    past.on_progress = interrupt
    with pytest.raises(KeyboardInterrupt):
        past.sweep("elo", k=range(300), home_edge=range(300))
    assert len(calls) < 45_000


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"model": "glicko"}, "choose from elo, elastic, massey"),
        ({"kay": 3}, "no parameter 'kay'; choose from home_edge, .*k"),
        ({"k": -1}, "k runs from 0 to 400"),
        ({"k": "nan"}, "k runs from 0 to 400"),
        ({"k": "many"}, "k is 'many'"),
        ({"seasons": 2019}, "no games in 2019; choose from 2023-2025"),
        ({"seasons": range(2025, 10**12)}, "no games in 2026-.*choose from 2023-2025"),
        ({"seasons": "2025-2023"}, "does not name seasons; choose from 2023-2025"),
        ({"seasons": "2024-25"}, "named by the year it ends in"),
        ({"seasons": []}, "does not name seasons"),
        ({"seasons": 2023, "frozen": True}, "in 2023 after Selection Sunday"),
        ({"since": "March"}, "not a date"),
        ({"snapshot": "nope"}, "choose from season-2024, season-2025"),
    ],
)
def test_a_mistake_lists_the_choices(past, asked, message):
    for verb in (past.replay, past.sweep):
        with pytest.raises(buzzer.InputError, match=message):
            verb(**{"model": "elo"} | asked)


def test_a_grid_past_the_limit_is_refused_before_any_work(past):
    with pytest.raises(buzzer.LimitError, match="100,000"):
        past.sweep("elo", k=range(10**12))
    with pytest.raises(buzzer.InputError, match="at least one value"):
        past.sweep("elo", k=[])


def test_an_empty_league_says_so(league):
    assert league.seasons() == []
    with pytest.raises(buzzer.InputError, match="no games yet"):
        league.replay("elo")


@given(st.floats(-1000, 1000))
def test_the_sigmoid_is_accurate_and_exactly_odd(logit):
    assert above_half(logit) == pytest.approx(math.tanh(logit / 2) / 2, rel=0, abs=1e-15)
    assert above_half(-logit) == -above_half(logit)
    assert 0 < 0.5 + above_half(logit) < 1


@pytest.mark.parametrize("count", [1, 1024, 1025, 40_000])
def test_scores_hold_across_blocks_and_for_certain_forecasts(count):
    random = np.random.default_rng(count)
    chance = random.choice([0, 1, 1e-14, 0.3, 0.8], count)
    actual = np.append(random.integers(-3, 4, count - 1), 5).astype(np.int16)
    given_to_winner = np.where(actual > 0, chance, 1 - chance)[actual != 0]
    found = score(Forecasts(chance, np.zeros(count)), actual)
    assert found.log_loss == pytest.approx(-np.log(np.maximum(given_to_winner, 1e-15)).mean())
    assert found.mae == pytest.approx(np.abs(actual[actual != 0]).mean())


def test_the_command(past, cli, tmp_path):
    asked = ("replay", "--model", "elo", "--set", "k=40", "--seasons", "2024-2025")
    forecasts = by_hand.elo(past.games(), lambda _: (40, 150))[0]
    forecasts = [row for row in forecasts if row[0].season > 2023]
    found = cli.json(
        *asked, "--forecasts", "out.csv", "--by", "season", "--calibration", "--top", 3
    )
    expected = by_hand.scores(forecasts)
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert (len(found["by_season"]), len(found["table"])) == (2, 3)

    with (tmp_path / "out.csv").open() as file:
        header, *rows = csv.reader(file)
    assert header == ["date", "home", "away", "home_win_probability", "margin"]
    assert [row[:3] for row in rows] == [[str(g.date), g.home, g.away] for g, _, _ in forecasts]
    assert np.array([row[3:] for row in rows], float) == pytest.approx(
        np.array([row[1:] for row in forecasts])
    )
    text = cli(*asked, "--table", "--by", "stage", "--calibration")
    assert f"{expected['log_loss']:.4f}" in text and "Live #" in text and "ncaa_tournament" in text
    assert "NAME=VALUE" in cli.error("replay", "--set", "k")
    swept = cli.json("sweep", "-m", "elo", "--grid", "k=0.1:0.3:0.1", "--set", "home_edge=9")
    assert [row["parameters"] for row in swept] == [
        {"home_edge": 9, "k": k} for k in (0.1, 0.2, 0.3)
    ]
