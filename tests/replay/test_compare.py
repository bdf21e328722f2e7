import csv
import math
from statistics import NormalDist

import numpy as np
import pytest
from scipy import stats

import buzzer
from buzzer.engine.scoring import paired
from tests.core.reports import final, table
from tests.replay import by_hand
from tests.replay.by_hand import scores_of


def scored(league, season):
    games = league.games(season=season)
    return [game for game in games if game.home_conference and game.away_conference]


def from_margins(games, margins):
    return [(g, NormalDist(0, 11).cdf(m), m) for g, m in zip(games, margins, strict=True)]


def written(path, *rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def test_models_and_baselines_on_the_same_games(past):
    rows = past.compare("elo", "elo:k=20", ("massey", {"cap": 20}), seasons=2025).rows
    assert [row.name for row in rows] == ["elo", "elo:k=20", "massey:cap=20", "home", "line"]
    assert scores_of(rows[1]) == pytest.approx(scores_of(past.replay("elo", 2025, k=20)))
    assert scores_of(rows[2]) == pytest.approx(scores_of(past.replay("massey", 2025, cap=20)))
    games = scored(past, 2025)
    line = from_margins(games, [game.market_margin for game in games])
    assert scores_of(rows[4]) == pytest.approx(by_hand.scores(line))
    assert rows[4].mae_difference.mean == pytest.approx(rows[4].mae - rows[0].mae)

    hosted, home = [g for g in scored(past, None) if not g.neutral], []
    for game in games:
        seen = [g.home_score - g.away_score for g in hosted if g.date < game.date]
        chance = (sum(margin > 0 for margin in seen) + 1) / (len(seen) + 2)
        home.append((game, 0.5, 0) if game.neutral else (game, chance, np.mean(seen)))
    assert scores_of(rows[3]) == pytest.approx(by_hand.scores(home))


def test_the_line_is_compared_only_where_it_is_known(past):
    past.send(final("2025-04-01", *list(table(past))[:2], 80, 61))
    count = len(scored(past, 2025))
    rows = past.compare("elo", seasons=2025).rows
    assert [(row.sample, row.name, row.games) for row in rows] == [
        *(("all", name, count + 1) for name in ("elo", "home")),
        *(("with a line", name, count) for name in ("elo", "home", "line")),
    ]
    assert {row.sample for row in past.compare("elo", against="line").rows} == {"with a line"}


def test_an_interval_is_the_paired_t_interval_over_days():
    by_day = np.random.default_rng(1).normal(0.1, 1, (30, 4))
    expected = stats.ttest_1samp(by_day.mean(axis=1), 0).confidence_interval()
    found = paired(by_day.ravel(), np.repeat(np.arange(30), 4))
    assert found == pytest.approx((by_day.mean(), *expected))
    assert paired(by_day[0], np.zeros(4, int))[1:] == (None, None)


def test_outside_forecasts_match_by_day_and_teams_in_either_order(past, tmp_path):
    games = scored(past, 2025)[:60]
    rows = [
        (g.date, g.away.upper(), g.home, -at, 1) if at % 2 else (g.date, g.home, g.away, at, 1)
        for at, g in enumerate(games)
    ]
    rows[-1] = (*rows[-1][:4], "NA")
    stray = (games[0].date, "Nowhere", games[0].away, 1, 1)
    header = ("Date", "Home", "Away", "rising", "flat")
    file = written(tmp_path / "peers.csv", header, *rows, rows[0], stray)
    result = past.compare("elo", forecasts=file, against="peers:rising")
    assert {(row.games, row.against) for row in result.rows} == {(59, "peers:rising")}
    expected = by_hand.scores(from_margins(games[:59], range(59)))
    assert scores_of(result.rows[1]) == pytest.approx(expected)
    assert "1 of 62 rows match no scored game" in result.notes[0] and "Nowhere" in result.notes[1]
    assert past.compare("elo", forecasts=file, columns=["rising"]).rows[0].games == 60


@pytest.mark.parametrize(
    ("header", "values", "message"),
    [
        (["tip"], [["lots"], [1]], "line 2: tip is 'lots': not a number"),
        (["tip"], [[900]], "line 2: tip is not a possible margin"),
        (["tip"], [[1], [2]], "lines 2 and 3 give different forecasts"),
        (["home_win_probability", "margin"], [[65, 3]], "not between 0 and 1"),
        (["season", "note"], [[2025, "upset"]], "no column of home margins"),
    ],
)
def test_a_bad_file_says_where(past, tmp_path, header, values, message):
    game = scored(past, 2025)[0]
    rows = [(game.date, game.home, game.away, *each) for each in values]
    file = written(tmp_path / "bad.csv", ["date", "home", "away", *header], *rows)
    with pytest.raises(buzzer.InputError, match=message):
        past.compare("elo", forecasts=file)


def test_mistakes_list_the_choices(past):
    with pytest.raises(buzzer.InputError, match="such as elo or elo:k=40"):
        past.compare("elo:k")
    with pytest.raises(buzzer.InputError, match="choose from elo, home, line"):
        past.compare("elo", against="massey")


def test_the_command_reads_the_file_that_a_replay_wrote(past, cli):
    cli("replay", "-m", "elo", "--seasons", 2025, "--forecasts", "mine.csv")
    model, file, *_ = cli.json("compare", "elo", "--forecasts", "mine.csv")
    assert (file["name"], file["log_loss"]) == ("mine:margin", model["log_loss"])
    assert math.isclose(file["mae_difference"]["high"], 0)
    assert "Differences are from elastic" in cli("compare")
