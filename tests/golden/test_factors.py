"""The ten factors and the rating, against arithmetic done by hand."""

import statistics

import numpy as np
import pytest
from pytest import approx

from buzzer.engine.models.golden import tally
from buzzer.engine.models.golden.coaching import pedigree
from buzzer.engine.models.golden.parameters import FACTORS
from buzzer.events.context import CoachNamed
from buzzer.events.errors import InputError, LimitError
from tests.golden.leagues import Played, bracket, coached, equals, game, tournament

EFFICIENCY = "adjusted efficiency margin"
SHARP = {"fgm": 30, "fga": 60, "fg3m": 12, "fg3a": 30, "fta": 25, "oreb": 12, "dreb": 30, "tov": 9}
BLUNT = {"fgm": 20, "fga": 50, "fg3m": 5, "ftm": 9, "fta": 10, "oreb": 10, "dreb": 18, "tov": 15}


def test_the_four_factors_of_one_box_score():
    found = Played([game("2025-01-01", "A", "B", 10, boxes=(SHARP, BLUNT))]).explain("A", "B")
    expected = {
        "own eFG": (36 / 60, 22.5 / 50),
        "minus eFG allowed": (-0.45, -0.6),
        "TOV, forced minus own": (15 / 69.4 - 9 / 80, 9 / 80 - 15 / 69.4),
        "ORB, own minus allowed": (12 / 30 - 10 / 40, -0.15),
        "FTR, own minus allowed": (25 / 60 - 0.2, 0.2 - 25 / 60),
        "share of shots from three": (0.5, 0.4),
    }
    for name, sides in expected.items():
        assert (found[name].home, found[name].away) == approx(sides), name


def test_one_win_gives_a_rating_by_hand():
    """Between two teams a known factor has z = 1. Schedule has -1; coaching and consistency 0."""
    played = Played([game("2025-01-01", "A", "B", 10, boxes=(SHARP, BLUNT))])
    total = 0.32 + 0.05 + 0.05 + 0.07 + 0.06 + 0.05 - 0.10 + 0.10
    assert played.table("rating") == approx(
        {"A": 100 * (total + 3) / 6, "B": 100 * (3 - total) / 6}
    )
    assert played.explain("A", "B")["log5"].probability == approx(0.36 / (0.36 + 0.16))


def test_a_missing_box_score_is_unknown_and_not_a_perfect_defence():
    events = [game("2025-01-01", "A", "B", 9, boxes=(SHARP, BLUNT)), *equals("C", "D")]
    defence = Played(events).explain("C", "A")["minus eFG allowed"]
    assert (defence.home, defence.home_z, defence.away_z) == (None, 0, approx(1))


def test_efficiency_and_tempo_equal_a_dense_least_squares_fit(generated):
    finals = [f for f in generated.finals() if f.date.isoformat() < "2023-07" and f.away_conference]
    played = Played(finals, prior_games=2)
    names = played.history.teams.names
    signs, margins, paces, points = np.zeros((len(finals), len(names))), [], [], []
    for row, f in zip(signs, finals, strict=True):
        row[names.index(f.home)], row[names.index(f.away)] = 1, -1
        shots = f.home_fga + f.away_fga + 0.44 * (f.home_fta + f.away_fta)
        possessions = (shots - f.home_oreb - f.away_oreb + f.home_tov + f.away_tov) / 2
        margins.append(100 * (f.home_score - f.away_score) / possessions - 4.5 * (not f.neutral))
        paces.append(possessions * 40 / (40 + 5 * f.overtimes))
        points.append(50 * (f.home_score + f.away_score) / possessions)

    def fit(design, target):
        return np.linalg.solve(design.T @ design + 2 * np.eye(len(names)), design.T @ target)

    margin = fit(signs, margins)
    tempo, scoring = (np.mean(y) + fit(abs(signs), y - np.mean(y)) for y in (paces, points))
    assert list(played.table("tempo").values()) == approx(tempo, abs=1e-3)
    assert list(played.table("offence").values()) == approx(scoring + margin / 2, abs=1e-3)
    assert list(played.table("defence").values()) == approx(scoring - margin / 2, abs=1e-3)
    opponents = margin[signs[signs[:, 0] != 0][:, 1:].nonzero()[1] + 1]
    found = played.explain(names[0], names[1], "2023-04-01")
    assert found[EFFICIENCY].home == approx(margin[0], abs=1e-3)
    assert found["schedule strength"].home == approx(opponents.mean(), abs=1e-3)


def test_a_new_season_keeps_only_part_of_efficiency():
    """17 points in 68 possessions are 25 per 100, and (25 - 2x)^2 + 3 * 2x^2 is least at x = 5."""
    played = Played([game("2025-01-01", "A", "B", 17)], prior_games=3, carry_over=0.8)
    assert played.explain("A", "B")[EFFICIENCY].home == approx(5)
    opening = played.explain("A", "B", "2025-11-03")
    assert (opening[EFFICIENCY].home, opening["form"].home) == (approx(4), None)


def test_form_halves_in_thirty_days_caps_blowouts_and_favours_conference_tournaments():
    events = [
        game("2025-01-01", "A", "B", 45),
        game("2025-01-31", "A", "B", -4),
        game("2025-03-02", "A", "B", 6, stage="conference_tournament"),
    ]
    found = Played(events).explain("A", "B")
    assert found["form"].home == approx((0.25 * 20 - 0.5 * 4 + 1.5 * 6) / (0.25 + 0.5 + 1.5))
    assert found["consistency"].home == approx(-statistics.pstdev([45, -4, 6]))
    assert Played(events[:2]).explain("A", "B")["consistency"].home is None


@pytest.mark.parametrize(
    ("record", "score"),
    [
        ((25, 5, 2), 7.5),
        ((0, 0, 0), -1),
        ((1, 1, 1), 1.5),
        ((2, 0, 0), 0),
        ((3, 2, 0), 2.5),
        ((7, 3, 3), 5.5),
        ((8, 4, 0), 4),
        ((14, 0, 0), 1),
        ((15, 0, 0), 1.5),
    ],
)
def test_coaching_pedigree(record, score):
    assert pedigree(*np.array(record, float)) == score


def test_a_record_is_counted_from_earlier_tournaments_and_follows_the_coach():
    events = [*tournament(2023), *tournament(2024), *tournament(2025)]
    events += [*coached(2023), *coached(2024), *coached(2025, "BCDH", "acdz")]
    played = Played(events)

    def scores(home, away, date):
        found = played.explain(home, away, date)["coaching"]
        return found.home, found.away

    assert scores("A", "B", "2023-04-10") == (None, None)
    assert scores("A", "B", "2024-04-10") == (1 + 1.5 - 1, -1)
    assert scores("B", "C", "2025-04-10") == (2 + 3, 2)
    assert scores("D", "H", "2025-04-10") == (0, -1)
    assert scores("A", "B", "2025-04-10")[0] is None


def test_a_tournament_that_stops_short_has_no_final_four():
    events = [*tournament(2024)[:5], *coached(2024), *coached(2025)]
    assert Played(events).explain("A", "B")["coaching"].home == -1


def test_a_new_coach_counts_from_the_day_named():
    hired = CoachNamed(season=2025, team="B", coach="coach_a", known_from="2025-02-01")
    played = Played([*tournament(2024), *coached(2024), *coached(2025, "BC", "bd"), hired])
    before, after = (played.explain("B", "C", date) for date in ("2025-01-31", "2025-02-01"))
    assert (before["coaching"].home, after["coaching"].home) == (-1, 1.5)
    assert after["log5"].probability > before["log5"].probability


def test_z_scores_compare_with_the_field_once_it_is_known():
    events = [game("2025-01-01", "A", "B", 18), game("2025-01-01", "C", "D", 6)]
    played = Played([*events, bracket(2025, A=1, C=16)])
    sunday, monday = (played.explain("A", "C", d)["form"] for d in ("2025-03-16", "2025-03-17"))
    assert (sunday.home_z, sunday.away_z) == approx((18 / 180**0.5, 6 / 180**0.5))
    assert (monday.home_z, monday.away_z) == approx((1, -1))


def test_lower_division_teams_are_left_out_of_the_comparison():
    conferences = {"home_conference": "east", "away_conference": "east"}
    events = [game("2025-01-01", "A", "B", 8, **conferences)]
    events.append(game("2025-01-01", "A", "Guest", 20, home_conference="east"))
    form = Played(events).explain("A", "B")["form"]
    assert (form.home_z, form.away_z) == approx((1, -1))


@pytest.mark.parametrize(("seed", "boost"), [(5, 0.5), (9, 0.25), (13, 0), (16, 0)])
def test_close_seeds_weigh_the_intangibles_more(seed, boost):
    found = Played([game("2025-01-01", "A", "B", 5), bracket(2025, A=5, B=seed)]).explain("A", "B")
    total = 1 + 0.3 * boost
    assert found[EFFICIENCY].weight == approx(0.32 / total)
    assert {found[name].weight for name in ("form", "coaching", "consistency")} == {
        found["form"].weight
    }
    assert found["form"].weight == approx(0.1 * (1 + boost) / total)
    assert found["rating"].home == approx(50 + 50 / 3 * (0.32 - 0.1 + 0.1 * (1 + boost)) / total)


@pytest.mark.parametrize("factor", FACTORS)
def test_each_factor_moves_the_ratings(factor, generated):
    finals = generated.finals()[-100:]
    teams = sorted({final.home for final in finals})[:8]
    events = [*finals, *tournament(2024, teams), *coached(2024, teams), *coached(2025, teams)]
    usual, without = (Played(events, **v).table("rating") for v in ({}, {factor: 0}))
    assert np.corrcoef(list(usual.values()), list(without.values()))[0, 1] < 0.9999


def test_ratings_stop_at_0_and_100():
    played = Played([game("2025-01-01", "A", "B", 10)], z_range=0.5, efficiency=1)
    assert played.table("rating") == {"A": 100, "B": 0}
    assert played.explain("A", "B")["log5"].probability == 0.99


def test_some_factor_must_have_weight():
    with pytest.raises(InputError, match="at least one factor"):
        Played([], **dict.fromkeys(FACTORS, 0))


def test_a_season_with_too_many_teams_is_refused():
    games = [game("2025-01-01", f"A{n}", f"B{n}", 1) for n in range(tally.MAX_TEAMS // 2 + 1)]
    assert len(Played(games[1:]).table("rating")) == 5000
    with pytest.raises(LimitError, match="at most 5,000 teams in a season, and 2025 has 5,002"):
        Played(games).fold()
