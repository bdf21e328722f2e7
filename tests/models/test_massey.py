"""Massey against a dense least squares fit, and against its reference figures."""

from statistics import NormalDist

import numpy as np
import pytest

import buzzer
from buzzer.events.games import GamesReported
from tests.core.reports import final, table


def fitted(games, prior=None, ridge=0.0):
    """Ratings centred on the top division, and the home edge, from the design matrix."""
    teams = sorted({team for game in games for team in (game.home, game.away)})
    column = {team: at for at, team in enumerate([*teams, "edge"])}
    design = np.zeros((len(games), len(column)))
    for row, game in zip(design, games, strict=True):
        row[[column[game.home], column[game.away], -1]] = 1, -1, not game.neutral
    margins = np.clip([game.home_score - game.away_score for game in games], -38, 38)
    root = np.sqrt([0.99 ** (games[-1].date - game.date).days for game in games])
    design, margins = design * root[:, None], margins * root
    if prior:
        design = np.vstack([design, np.eye(len(column)) * ridge**0.5])
        margins = np.append(margins, [prior[name] * ridge**0.5 for name in column])
    *ratings, edge = np.linalg.lstsq(design.T @ design, design.T @ margins)[0]
    members = {game.home for game in games if game.home_conference}
    members |= {game.away for game in games if game.away_conference}
    centre = np.mean([ratings[column[team]] for team in members])
    return {team: ratings[column[team]] - centre for team in teams}, edge


def test_a_first_season_is_weighted_least_squares(played):
    games = played.games(season=2023)
    ratings, edge = fitted(games)
    rows = played.ratings("massey", as_of="2023-06-01", all=True)
    assert {row.team: row.rating for row in rows} == pytest.approx(ratings, abs=0.05)
    assert sum(row.rating for row in played.ratings("massey")) == pytest.approx(0, abs=1e-9)

    home, away = rows[3].team, rows[9].team
    usual = np.mean([game.home_score - game.away_score for game in games if not game.neutral])
    margin = (1 - 0.084) * (ratings[home] - ratings[away] + edge) + 0.084 * usual
    forecast = played.predict(home, away, model="massey", date="2023-06-01")
    assert forecast.margin == pytest.approx(margin, abs=0.01)
    assert forecast.home_win_probability == pytest.approx(NormalDist(0, 11).cdf(forecast.margin))


def test_early_in_a_season_a_ridge_pulls_toward_the_last_one(played):
    ratings, edge = fitted(played.games(season=2023))
    season = played.games(season=2024)
    games = [game for game in season if game.date <= season[40].date]
    ridge = 3 * 0.97 ** (games[-1].date - games[0].date).days
    expected = fitted(games, ratings | {"edge": edge}, ridge)[0]
    rows = played.ratings("massey", as_of=games[-1].date)
    assert len(rows) > 20
    assert [row.rating for row in rows] == pytest.approx([expected[r.team] for r in rows], abs=0.02)


def test_a_schedule_in_pieces_is_rated_piece_by_piece(league):
    league.send(final(5, "A", "B", 150, 60, neutral=True), final(5, "C", "D", 70, 60, neutral=True))
    assert table(league, "massey") == pytest.approx({"A": 19, "B": -19, "C": 5, "D": -5}, abs=0.02)


def test_past_the_limit_on_teams_it_loses_its_table_and_the_stream_goes_on(store):
    count = 2501
    columns = {side: [f"{side} {n}" for n in range(count)] for side in ("home", "away")}
    columns |= {"date": ["2025-01-05"] * count, "home_score": [70] * count}
    with buzzer.open(store, track=["elo", "massey"]) as league:
        league.ingest([GamesReported(source="csv", columns=columns | {"away_score": [60] * count})])
        assert len(league.ratings("elo")) == 2 * count
        for verb in (league.ratings, league.replay):
            with pytest.raises(buzzer.LimitError, match="5,000 teams in one season"):
                verb("massey")


@pytest.fixture(scope="module")
def men(real_data, tmp_path_factory):
    with buzzer.open(tmp_path_factory.mktemp("men"), track=["massey"]) as league:
        league.import_files(real_data / "history" / "men.csv")
        yield league


def test_the_reference_postseasons(men):
    result = men.replay("massey", range(2015, 2026), frozen=True)
    assert (result.games, result.mae) == (1281, pytest.approx(8.89, abs=0.025))
    ncaa = result.by("stage")[0]
    assert (ncaa.games, ncaa.mae) == (669, pytest.approx(9.10, abs=0.025))


def test_a_real_season_without_a_ridge_is_the_dense_fit(men):
    expected = fitted(men.games(season=2025))[0]
    rows = men.replay("massey", 2025, ridge=0).table()
    assert [row.rating for row in rows] == pytest.approx([expected[r.team] for r in rows], abs=0.01)
