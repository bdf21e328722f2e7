"""The tournaments of 2011-2025."""

import pytest

import buzzer

CHAMPIONS = {
    "men": "Connecticut, Kentucky, Louisville, Connecticut, Duke, Villanova, North Carolina,"
    " Villanova, Virginia, Baylor, Kansas, Connecticut, Connecticut, Florida",
    "women": "Texas A&M, Baylor, Connecticut, Connecticut, Connecticut, Connecticut,"
    " South Carolina, Notre Dame, Baylor, Stanford, South Carolina, LSU, South Carolina,"
    " Connecticut",
}


@pytest.fixture(scope="module")
def leagues(real_data, tmp_path_factory):
    store = tmp_path_factory.mktemp("real")
    with (
        buzzer.open(store, "men", track=["elastic"]) as men,
        buzzer.open(store, "women", track=["elastic"]) as women,
    ):
        for league in (men, women):
            league.import_files(real_data / "history" / f"{league.name}.csv")
            league.load_bracket(real_data / "kaggle")
        yield {"men": men, "women": women}


@pytest.mark.parametrize("name", CHAMPIONS)
def test_every_tournament_ends_with_its_champion_at_one(leagues, name):
    seasons = [season for season in range(2011, 2026) if season != 2020]
    for season, champion in zip(seasons, CHAMPIONS[name].split(", "), strict=True):
        odds = leagues[name].bracket_odds(season)
        assert [(team.team, team.title) for team in odds.teams if team.title] == [(champion, 1)]
        walkovers = [slot.winner for slot in odds.slots if slot.settled_by != "game"]
        assert walkovers == (["Oregon"] if (name, season) == ("men", 2021) else [])


def test_the_published_elastic_odds_of_2024(leagues):
    odds = leagues["men"].bracket_odds(2024, "elastic", as_of="2024-03-17")
    reach = {team.team: team.reach for team in odds.teams}

    assert [(team.team, round(100 * team.title, 2)) for team in odds.teams[:5]] == [
        ("Connecticut", 17.04),
        ("Houston", 14.16),
        ("Purdue", 11.78),
        ("Auburn", 5.78),
        ("Iowa St", 5.75),
    ]
    for team, percent in [("Connecticut", 36.65), ("Arizona", 21.84), ("North Carolina", 21.49)]:
        assert round(100 * reach[team]["Final Four"], 2) == percent
    for team in ("St Mary's CA", "Wisconsin", "Texas Tech"):
        assert reach[team]["Round of 32"] == pytest.approx(0.6, abs=0.05)
    assert min(reach[team]["Round of 32"] for team in ("New Mexico", "Nevada")) > 0.5


def test_the_real_sample_is_filled_in_and_scores_as_the_backtest_does(leagues, real_data, tmp_path):
    folder, league = real_data / "kaggle", leagues["men"]
    chances = league.kaggle_submission(folder)
    (tmp_path / "mine.csv").write_text(
        "ID,Pred\n" + "".join(f"{k},{p}\n" for k, p in chances.items())
    )

    scores = league.kaggle_score(folder, seasons=2025)

    assert len(chances) == 131_407
    assert [score.games for score in scores] == [63, 63, 126]
    submitted = league.kaggle_score(folder, submission=tmp_path / "mine.csv")
    assert [s.brier for s in submitted] == pytest.approx([s.brier for s in scores])
