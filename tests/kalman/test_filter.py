"""The filter against the textbook's formulas, written here with plain matrices."""

import datetime as dt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from buzzer.engine.matchups import matchups
from buzzer.engine.models.kalman.evidence import deserved_margin
from buzzer.engine.models.kalman.filter import OBSERVATION, observe
from buzzer.events.games import GameFinal
from tests.kalman.leagues import fold, history_of

PLAIN = dict.fromkeys(
    ["form", "pace", "mismatch", "practice", "home_step", "home_quality", "home_mismatch"], 0
) | {"drift": 0.5, "spread": 11, "surprise_cap": 150}


def condition(mean, covariance, rows, seen, noise):
    gain = covariance @ rows.T @ np.linalg.inv(rows @ covariance @ rows.T + np.diag(noise))
    return mean + gain @ (seen - rows @ mean), covariance - gain @ rows @ covariance


@given(seed=st.integers(0, 10**6), size=st.integers(3, 40), count=st.integers(1, 100))
def test_observing_in_batches_equals_conditioning_on_everything_at_once(seed, size, count):
    random = np.random.default_rng(seed)
    root = random.normal(size=(size, size))
    mean, covariance = random.normal(0, 8, size), root @ root.T + np.eye(size)
    observations, rows = np.zeros(count, OBSERVATION), np.zeros((count, size))
    for seen, row in zip(observations, rows, strict=True):
        seen["home"], seen["away"] = random.choice(size, 2, replace=False)
        seen["site"], seen["noise"] = random.integers(2), random.uniform(20, 200)
        row[seen["home"]], row[seen["away"]] = 1, -1
        row[0] = seen["site"]  # In place of a side, slot 0 means a team outside the belief.
    margins = random.normal(0, 15, count)
    observations["surprise"] = margins - rows @ mean
    expected = condition(mean, covariance, rows, margins, observations["noise"])

    single = covariance.astype(np.float32)
    observe(mean, single, observations)
    assert mean == pytest.approx(expected[0], abs=1e-3)
    assert single == pytest.approx(expected[1], abs=1e-3)
    assert (single == single.T).all()


def test_a_season_of_scores_gives_the_textbook_ratings_intervals_and_forecast():
    random, teams = np.random.default_rng(3), 8
    mean, covariance = np.append(np.zeros(teams), 3.5), np.diag([121.0] * teams + [1.0])
    finals = []
    for number in range(12):
        covariance += np.diag([3 * 0.5**2 * (number > 0)] * teams + [0])
        rows, margins = np.zeros((teams // 2, teams + 1)), random.choice([-17, -4, 2, 9, 31], 4)
        pairs = random.permutation(teams).reshape(-1, 2)
        for row, (home, away), margin in zip(rows, pairs, margins, strict=True):
            row[[home, away, -1]] = 1, -1, number % 4 > 0
            finals.append(
                GameFinal(
                    date=dt.date(2025, 1, 1) + dt.timedelta(3 * number),
                    home=f"Team {home}",
                    away=f"Team {away}",
                    home_score=int(70 + margin),
                    away_score=70,
                    neutral=not row[-1],
                    home_conference="East",
                    away_conference="East",
                )
            )
        softened = rows @ mean + 150 * np.tanh((margins - rows @ mean) / 150)
        mean, covariance = condition(mean, covariance, rows, softened, [100.0] * 4)

    history = history_of(finals)
    model, folded = fold(history, **PLAIN)
    table = model.table(folded.state, history)
    order = [history.teams.find(f"Team {team}") for team in range(teams)]
    centring = np.eye(teams, teams + 1) - np.append(np.full(teams, 1 / teams), 0)
    assert table.rating[order] == pytest.approx(centring @ mean, abs=1e-3)
    spread = np.sqrt(np.diag(centring @ covariance @ centring.T))
    assert table.uncertainty[order] == pytest.approx(spread, abs=1e-3)

    forecast = model.predict(folded.state, matchups(history, order[0], order[1], False), history)
    margin = mean[0] - mean[1] + mean[-1]
    doubt = covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1] + 2 * 0.5**2
    assert forecast.margin[0] == pytest.approx(margin, abs=1e-3)
    assert forecast.probability[0] == pytest.approx(norm.cdf(margin / (121 + doubt) ** 0.5), 1e-4)


def test_the_deserved_margin_on_a_worked_example():
    box = {"fga": 60, "fg3a": 20, "fta": 20, "oreb": 10, "dreb": 25, "tov": 12}
    shots = {"home": {"fgm": 30, "fg3m": 12, "ftm": 18}, "away": {"fgm": 25, "fg3m": 6, "ftm": 14}}
    fields = {f"{side}_{stat}": n for side in shots for stat, n in (box | shots[side]).items()}
    game = GameFinal(date="2025-01-01", home="A", away="B", home_score=90, away_score=70, **fields)
    history = history_of([game])
    weights = {"three_luck": 0.5, "two_luck": 0.1, "free_throw_luck": 0.25}
    model, _ = fold(history, evidence=1.2, blowout=0.0140625, **weights)
    # 20 / sqrt(1 + 0.5625) = 16. Luck: 6 more threes, 1 two fewer and 4 more free throws.
    expected = 1.2 * (16 - 0.5 * 18 + 0.1 * 2 - 0.25 * 4)
    assert deserved_margin(history.games[0], model._record[0]) == pytest.approx(expected)
