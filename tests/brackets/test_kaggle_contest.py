"""Kaggle's draws, submissions and scores, on a small contest of invented teams."""

import itertools

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import buzzer
from tests.brackets.fields import final

FIRST_ID = {"men": 1101, "women": 3101}
SEEDS = ["W01", "W02", "W03", "W04a", "W04b"]
SLOTS = ["R2W1,R1W1,R1W2", "R1W1,W01,W04", "R1W2,W02,W03", "W04,W04a,W04b"]
RESULTS = {2024: [(3, 4), (0, 3), (1, 2), (0, 1)], 2025: [(4, 3), (0, 4), (2, 1), (2, 0)]}


@pytest.fixture
def contest(store, season, teams, write, tmp_path):
    """The women's ids run through the same teams backwards."""
    pairs = []
    for name, start in FIRST_ID.items():
        with buzzer.open(store, name, track=["elo"]) as league:
            league.ingest([season.games])
        prefix, names = name[0].upper(), teams[:6] if name == "men" else teams[5::-1]
        write(f"{prefix}Teams.csv", "TeamID,TeamName", enumerate(names, start))
        seeds = [(year, seed, start + n) for year in RESULTS for n, seed in enumerate(SEEDS)]
        write(f"{prefix}NCAATourneySeeds.csv", "Season,Seed,TeamID", seeds)
        slots = itertools.product(RESULTS, SLOTS)
        write(f"{prefix}NCAATourneySlots.csv", "Season,Slot,StrongSeed,WeakSeed", slots)
        games = [(y, 136, start + w, 70, start + x, 60) for y in RESULTS for w, x in RESULTS[y]]
        header = "Season,DayNum,WTeamID,WScore,LTeamID,LScore"
        write(f"{prefix}NCAATourneyCompactResults.csv", header, games)
        pairs += itertools.combinations(range(start, start + 6), 2)
    write("SampleSubmission.csv", "ID,Pred", [(f"2025_{a}_{b}", 0.5) for a, b in pairs[::-1]])
    return tmp_path


def beats(league, a, b):
    return league.predict(a, b, neutral=True).home_win_probability


def test_kaggles_slots_load_in_any_order(league, contest, teams):
    (loaded,) = league.load_bracket(*contest.glob("M[NT]*s.csv"))
    slots = league.bracket_odds().slots
    assert (loaded.season, loaded.teams) == (2025, 5)
    assert [slot.slot for slot in slots] == ["W04", "R1W1", "R1W2", "R2W1"]
    assert (slots[0].top, slots[0].bottom) == (teams[3], teams[4])


def test_importing_kaggles_seeds_adds_the_brackets_that_the_league_lacks(league, contest):
    league.load_bracket(contest, season=2025, date="2025-03-15")
    league.import_files(contest / "MNCAATourneySeeds.csv")
    assert [str(bracket.date) for bracket in league.brackets()] == ["2024-03-17", "2025-03-15"]


def test_a_submission_has_the_samples_ids_and_is_frozen_at_its_cutoff(league, contest, teams, cli):
    expected = beats(league, teams[0], teams[1])
    league.send(final(teams[1], teams[0], 17))

    cli("kaggle", "submission", contest, "-o", "mine.csv")

    written = [line.split(",") for line in (contest / "mine.csv").read_text().splitlines()]
    sample = [line.split(",") for line in (contest / "SampleSubmission.csv").read_text().split()]
    assert [row[0] for row in written] == [row[0] for row in sample]
    assert float(dict(written)["2025_1101_1102"]) == pytest.approx(expected, abs=1e-6)
    assert float(dict(written)["2025_3105_3106"]) == pytest.approx(1 - expected, abs=1e-6)
    later = league.kaggle_submission(contest, cutoff="2025-03-17")["2025_1101_1102"]
    assert later == pytest.approx(beats(league, teams[0], teams[1]))
    assert later < expected


def test_the_score_leaves_out_play_ins_and_fits_seeds_on_earlier_years(league, contest, teams):
    own = [(1 - beats(league, teams[w], teams[x])) ** 2 for w, x in RESULTS[2025][1:]]
    slope = minimize_scalar(
        lambda s: np.log1p(np.exp(-s * np.array([3, 1, 1]))).sum() + s * s / 2
    ).x
    seeds = (1 / (1 + np.exp(slope * np.array([3, -1, -2])))) ** 2

    men, women, both = league.kaggle_score(contest)

    assert (men.season, men.games, both.games) == (2025, 3, 6)
    assert men.brier == pytest.approx(np.mean(own))
    assert men.seeds_brier == pytest.approx(seeds.mean(), abs=1e-5)
    assert both.brier == pytest.approx((men.brier + women.brier) / 2)
    assert (
        league.kaggle_score(contest, submission=contest / "SampleSubmission.csv")[2].brier == 0.25
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("2025_1102_1101", "line 2: '2025_1102_1101' is not season_lowID_highID"),
        ("2025_1101_3101", "two teams of one league"),
        ("2025_1101_1999", "team 1999 is not in MTeams.csv"),
        ("2026_1101_1102", "no games of 2026"),
    ],
)
def test_an_id_that_cannot_be_forecast_is_named(league, contest, write, name, message):
    with pytest.raises(buzzer.InputError, match=message):
        league.kaggle_submission(write("sample.csv", "ID,Pred", [(name, 0.5)]))


def test_a_seeded_team_is_not_forecast_from_its_old_names_rating(league, contest, teams, write):
    write("MTeams.csv", "TeamID,TeamName", enumerate(["Old Name", *teams[1:6]], 1101))
    league.add_game("Old Name", teams[1], 70, 60, date="2024-01-10")
    with pytest.raises(buzzer.InputError, match=r"(?s)no games that season.*Old Name"):
        league.kaggle_submission(contest)

    league.merge_teams("Old Name", teams[0])
    chance = league.kaggle_submission(contest)["2025_1101_1102"]
    assert chance == pytest.approx(beats(league, teams[0], teams[1]))
