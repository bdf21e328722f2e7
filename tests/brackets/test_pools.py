"""Pool advice and entry scores, through the league and the command line."""

import pytest

import buzzer
from tests.brackets.fields import final, national

RUNS = 20_000


@pytest.fixture
def field(rated, teams, write):
    rated.load_bracket(write("b.csv", "region,seed,team", national(teams, 68)))


def test_an_entry_scores_its_right_picks_so_far(rated, four):
    a, b, c, d = four
    entry = [("Semifinals", b), ("final", d)]
    rated.send(final(d, a), final(c, b))

    for bonus, first, last in [
        ("none", 3, 5),
        ("add", 7, 9),
        ("multiply", 12, 20),
        ("upset", 6, 6),
    ]:
        score = rated.score_entry(entry, model="elo", points=[3, 5], seed_bonus=bonus)
        chance = rated.predict(d, c, neutral=True, model="elo").home_win_probability
        assert (score.points, score.most_points) == (first, first + last)
        assert score.expected_points == pytest.approx(first + chance * last)
    assert [(r.right, r.wrong, r.open) for r in score.rounds] == [(1, 1, 0), (0, 0, 1)]
    assert rated.score_entry(entry, winners=[c]).most_points == 1


def test_a_pick_of_a_play_in_team_counts_for_whichever_wins(rated, teams, write):
    a, b, c = teams[:3]
    rated.load_bracket(write("b.csv", "seed,team", [(1, a), (2, b), (2, c)]))
    rated.send(final(c, b), final(c, a, 22))
    assert rated.score_entry([("Final", b)], points=[5]).points == 5
    assert rated.score_entry([("Final", b)], points=[1, 5]).points == 0


def test_an_entry_with_a_gap_or_two_winners_of_one_game_is_refused(rated, four):
    a, b, _, d = four
    with pytest.raises(buzzer.InputError, match="R1-2"):
        rated.score_entry([("Final", a)])
    with pytest.raises(buzzer.InputError, match=f"{d} cannot win slot R1-1"):
        rated.score_entry([("Final", a), ("Semifinals", b), ("Semifinals", d)])


@pytest.mark.parametrize("method", ["exact", "simulated"])
def test_advice_keeps_locked_picks_and_ranks_its_entries(rated, field, teams, method):
    locks = [f"{teams[30]}:Final Four", teams[65]]
    advice = rated.bracket_pool(size=50, locks=locks, runs=RUNS, method=method)

    for entry in (advice.best, advice.most_points, advice.favourites):
        assert len(entry.picks) == 63
        assert [pick.team for pick in entry.picks].count(teams[30]) >= 4
        assert entry.expected_points <= advice.most_points.expected_points
        assert entry.win_chance <= advice.best.win_chance + 3 * entry.standard_error
    if method == "exact":
        score = rated.score_entry(advice.best)
        assert score.expected_points == pytest.approx(advice.best.expected_points)
        assert score.most_points == 192


def test_the_best_entry_avoids_the_champion_that_everyone_picks(rated, field, write):
    favourite = rated.bracket_odds().teams[0].team
    header = "team,Round of 32,Sweet 16,Elite 8,Final Four,Championship,Champion"
    public = write("public.csv", header, [(favourite, *["99%"] * 6)])

    advice = rated.bracket_pool(size=200, public=public, runs=RUNS)

    assert advice.most_points.champion == favourite != advice.best.champion
    assert advice.best.win_chance > 1.5 * advice.most_points.win_chance


def test_pick_rates_that_cannot_be_shares_of_a_round_are_refused(rated, four):
    with pytest.raises(buzzer.InputError, match=r"for title sum to 2\.00, but 1 can"):
        rated.bracket_pool(public={team: {"title": 0.5} for team in four})


@pytest.mark.parametrize(
    "options", [{"size": 1}, {"size": 10**6}, {"points": [1]}, {"points": [1, -2]}, {"runs": 5}]
)
def test_impossible_pools_are_refused(rated, four, options):
    with pytest.raises(buzzer.InputError):
        rated.bracket_pool(**options)


def test_the_commands_read_what_they_write(rated, teams, write, cli, tmp_path):
    cli(
        "bracket", "load", write("b.csv", "region,seed,team", national(teams, 68)), "--season", 2025
    )
    rows = cli.json("bracket", "odds", "--season", 2025, "--model", "elo")
    assert set(rows[0]) == {"team", "seed", "region", "reach", "title"}
    assert rows[0]["title"] == rated.bracket_odds(model="elo").teams[0].title

    (tmp_path / "public.csv").write_text(cli("bracket", "odds", "-m", "elo", "--format", "csv"))
    pool = [
        "bracket",
        "pool",
        "--public",
        "public.csv",
        "--runs",
        RUNS,
        "--lock",
        f"{teams[9]}:title",
    ]
    (tmp_path / "entry.csv").write_text(cli(*pool, "--format", "csv"))
    assert f"at most 192. Its champion is {teams[9]}" in cli("bracket", "score", "entry.csv")

    rated.send(final(teams[60], teams[64]))
    tree = cli("bracket", "show").splitlines()[2:]
    assert len(tree) == 68 + 67
    assert tree[3].endswith(f"R0-East-16: {teams[60]} won 70-60")
    assert "there is 2025 ncaa" in cli.error("bracket", "odds", "--season", 2024)
