"""As the default model: through the interfaces, in brackets, at its limit and on odd input."""

import datetime as dt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

import buzzer
from buzzer.engine.matchups import matchups
from buzzer.engine.models import create_model
from buzzer.engine.models.kalman.parameters import KalmanParameters
from buzzer.engine.paths import Pairings
from buzzer.events.games import GameFinal
from tests.kalman.leagues import fold, history_of


def final(day, home, away, home_score=70, away_score=60, **fields):
    date = dt.date(2024, 11, 1) + dt.timedelta(day)
    scores = {"home_score": home_score, "away_score": away_score}
    return GameFinal(date=date, home=home, away=away, **scores, **fields)


def test_it_is_the_default_and_predicts_scores(played, cli):
    best, *_, worst = cli.json("ratings")
    assert best["uncertainty"] > 0
    assert best["offence"] - best["defence"] == pytest.approx(best["rating"])
    game = cli.json("predict", best["team"], worst["team"], "--neutral")
    assert game["model"] == "kalman"
    assert game["margin"] == pytest.approx(best["rating"] - worst["rating"], rel=0.15)
    assert game["home_score"] - game["away_score"] == pytest.approx(game["margin"])
    assert 120 < game["home_score"] + game["away_score"] < 165
    assert played.predict(best["team"], worst["team"], model="elo").home_score is None


def test_women_have_parameters_of_their_own():
    men, women = (create_model("kalman", league).parameters for league in ("men", "women"))
    assert men == create_model("kalman", "any other").parameters != women


@pytest.mark.parametrize("days_later", [1, 30, 300])
def test_bracket_errors_average_out_to_the_forecast(generated, days_later):
    history = history_of(generated.finals())
    model, folded = fold(history)
    teams, (home, away) = np.arange(len(history.teams)), np.triu_indices(len(history.teams), 1)
    games = matchups(history, home, away, True, history.newest_day + days_later)
    paths = model.path_dependence(folded.state, Pairings(teams, games, home, away), history)

    errors = np.random.default_rng(0).multivariate_normal(0 * teams, paths.covariance, 20_000)
    leads = paths.margin[home, away] + errors[:, home] - errors[:, away]
    chances = norm.cdf(leads / paths.noise[home, away])
    forecast = model.predict(folded.state, games, history).probability
    assert chances.mean(axis=0) == pytest.approx(forecast, abs=0.01)
    # Two games of one team rise and fall together, which fixed chances cannot express.
    assert np.corrcoef(chances[:, home == 10][:, :2].T)[0, 1] > 0.1


def test_a_state_folded_without_lines_can_go_on_with_them(generated):
    history = history_of(generated.finals())
    early = history.games["day"] < history.games["day"][900]
    plain, folded = fold(history, history.games[early])
    with_lines = create_model("kalman", "men", {"use_lines": True})
    one, other = (m.fold(folded.state, history.games[~early], history) for m in (plain, with_lines))
    assert one.forecasts.margin[0] == other.forecasts.margin[0]
    assert one.forecasts.margin[-1] != other.forecasts.margin[-1]
    np.testing.assert_equal(plain.table(other.state, history), plain.table(one.state, history))


def test_a_neutral_site_in_a_teams_own_city_helps_it():
    games = [final(day, "A", "B", city="Aville, KS") for day in range(3)]
    history = history_of([*games, final(9, "B", "A", city="Beeton, MO")])
    model, folded = fold(history, mismatch=0, home_city=1.5)
    game = matchups(history, [history.teams.find("A")] * 3, history.teams.find("B"), True)
    game["city"] = 0, history.words["Aville, KS"], history.words["Beeton, MO"]
    margin = model.predict(folded.state, game, history).margin
    assert margin[1:] - margin[0] == pytest.approx([1.5, -1.5])


def test_too_many_teams_are_refused_clearly_and_other_models_go_on(league):
    named = {"home_conference": "East", "away_conference": "East"}
    league.ingest([final(0, f"Host {n}", f"Guest {n}", **named) for n in range(751)])
    with pytest.raises(buzzer.LimitError, match=r"at most 1,500 regular teams.*1,502"):
        league.ratings("kalman")
    assert len(league.ratings("elo")) == 1502


def test_visitors_do_not_count_towards_the_limit(league):
    league.ingest([final(n // 20, f"Host {n % 20}", f"Guest {n}") for n in range(2000)])
    assert len(league.ratings("kalman", all=True)) == 2020


def at_a_bound(field):
    return st.sampled_from([field.metadata[0].ge, field.default, field.metadata[1].le])


@given(
    rows=st.lists(
        st.tuples(
            st.sampled_from([0, 0, 1, 2, 50, 300, 365, 366, 3000]),
            st.permutations("ABCDE"),
            st.sampled_from([(2, 0), (0, 1), (70, 69), (250, 3), (200, 210)]),
            st.booleans(),
            st.sampled_from([None, "East"]),
            st.sampled_from([None, -60, 0.5]),
        ),
        min_size=1,
        max_size=30,
    ),
    values=st.fixed_dictionaries(
        {
            name: st.booleans() if field.annotation is bool else at_a_bound(field)
            for name, field in KalmanParameters.model_fields.items()
        }
    ),
)
def test_odd_games_and_extreme_parameters_give_finite_results(rows, values):
    history = history_of(
        [
            final(day, *teams[:2], *score, neutral=neutral, home_conference=c, market_margin=line)
            for day, teams, score, neutral, c, line in rows
        ]
    )
    model, folded = fold(history, **values)
    table = model.table(folded.state, history)
    assert np.isfinite([table.rating, table.uncertainty]).all()
    assert np.isfinite(folded.forecasts.margin).all()
    assert ((folded.forecasts.probability > 0) & (folded.forecasts.probability < 1)).all()


def test_one_game_leaves_both_teams_uncertain(league):
    league.add_game("A", "B", 70, 60, date="2025-01-05")
    assert min(row.uncertainty for row in league.ratings("kalman")) > 5
