"""On generated leagues, whose true strengths are known."""

import numpy as np
import pytest

from buzzer.engine.matchups import matchups
from buzzer.sources.generator import generate_league
from tests.kalman.leagues import bare, fold, history_of, table


@pytest.fixture(scope="module")
def world():
    league = generate_league(300, 3, guests=300, seed=11)
    history = history_of(league.finals())
    truth = league.strengths[2025]
    return history, [history.teams.find(name) for name in truth], np.array([*truth.values()])


@pytest.mark.parametrize("strip", [np.copy, bare])
def test_it_recovers_true_strengths_and_its_intervals_cover_them(world, strip):
    history, teams, truth = world
    found = table(history, strip(history.games))
    error = found.rating[teams] - truth
    assert np.sqrt(np.mean(error**2)) < 2.1 < truth.std() / 3
    assert np.polyfit(found.rating[teams], truth, 1)[0] == pytest.approx(1, abs=0.06)
    assert np.mean(abs(error) < 1.645 * found.uncertainty[teams]) == pytest.approx(0.9, abs=0.05)


@pytest.mark.parametrize("strip", [np.copy, bare])
@pytest.mark.parametrize("first_season", [2023, 2025])
def test_lower_division_visitors_do_not_distort_the_table(world, strip, first_season):
    history, teams, truth = world
    games = history.games[history.games["season"] >= first_season]
    top = games["conference"].all(axis=1)
    with_guests, without = (table(history, strip(g)).rating for g in (games, games[top]))
    assert np.std(with_guests[teams] - truth) < np.std(without[teams] - truth) + 0.1
    assert with_guests[teams].mean() == pytest.approx(0, abs=0.2)
    # Visitors are truly -28. One bare score each moves them only part of the way from average.
    assert -32 < np.delete(with_guests, teams).mean() < -2 * truth.std()


def test_uncertainty_falls_through_a_season_and_rises_over_the_summer(world):
    history, teams, _ = world
    games = history.games
    opening = games["day"][games["season"] == 2025][0]
    closing, early, late = (
        table(history, games[games["day"] < day]).uncertainty[teams].mean()
        for day in (opening, opening + 10, opening + 200)
    )
    assert early > 1.4 * closing
    assert late == pytest.approx(closing, rel=0.1)


def test_offence_defence_and_tempo_follow_the_box_scores(world):
    history, teams, _ = world
    games = history.games[(history.games["season"] == 2025) & history.games["conference"].all(1)]
    found, sides = table(history), np.append(games["home"], games["away"])

    def per_game(home, away):
        return np.bincount(sides, np.append(home, away))[teams] / np.bincount(sides)[teams]

    fga, fta, oreb, tov = (games["box"][:, :, stat].mean(axis=1) for stat in (1, 5, 6, 8))
    trips = fga - oreb + tov + 0.475 * fta
    for column, counted in [
        (found.offence, per_game(games["home_score"], games["away_score"])),
        (found.defence, per_game(games["away_score"], games["home_score"])),
        (found.tempo, per_game(trips, trips)),
    ]:
        assert np.corrcoef(column[teams], counted)[0, 1] > 0.85
        assert column[teams].mean() == pytest.approx(counted.mean(), abs=1.5)
    assert (found.offence - found.defence)[teams] == pytest.approx(found.rating[teams])
    assert np.isnan(np.delete(found.tempo, teams)).all()


def test_without_boxes_there_is_no_tempo_but_there_are_scores(world):
    history, teams, _ = world
    model, folded = fold(history, bare(history.games))
    assert np.isnan(model.table(folded.state, history).tempo).all()
    totals = model.predict_totals(folded.state, matchups(history, teams, teams[::-1], 1), history)
    usual = np.mean(history.games["home_score"] + history.games["away_score"])
    assert totals.mean() == pytest.approx(usual, abs=2)


def test_lines_help_only_when_asked_for_and_only_after_their_day(world):
    history, teams, truth = world
    games, changed = history.games, history.games.copy()
    day = games["day"][-2000]
    changed["market_margin"][games["day"] >= day] += 3
    assert (table(history, changed).rating == table(history).rating).all()

    one, other = (fold(history, g, use_lines=True)[1].forecasts.margin for g in (games, changed))
    assert (one == other)[games["day"] <= day].all()
    assert (one != other)[games["day"] > day].all()
    errors = [np.std(table(history, use_lines=on).rating[teams] - truth) for on in (True, False)]
    assert errors[0] < 0.7 * errors[1]


def test_a_line_with_the_wrong_sign_does_little_harm(world):
    history, teams, _ = world
    games = history.games.copy()
    at = len(games) - 100 + np.argmax(games["market_margin"][-100:])
    games["market_margin"][at] *= -1
    clean, wrong = (table(history, g, use_lines=True).rating for g in (history.games, games))
    assert history.games["market_margin"][at] > 20
    assert abs(clean - wrong)[teams].max() < 0.5
