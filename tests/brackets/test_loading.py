"""Bracket files of every shape, and what is wrong with bad ones."""

import pytest

import buzzer
from tests.brackets.fields import PLAY_INS, national, titles

HEADER = "region,seed,team"


@pytest.mark.parametrize("size", PLAY_INS)
def test_each_round_of_a_national_field_sums_to_its_places(rated, teams, write, size):
    (loaded,) = rated.load_bracket(write("b.csv", HEADER, national(teams, size)), season=2025)
    odds = rated.bracket_odds(2025, "elastic")

    assert (loaded.teams, loaded.games_left, str(loaded.date)) == (size, size - 1, "2025-03-16")
    sums = [sum(team.reach[name] for team in odds.teams) for name in odds.rounds]
    assert sums == pytest.approx([64, 32, 16, 8, 4, 2])
    assert sum(titles(odds).values()) == pytest.approx(1)
    assert sum(team.reach["Round of 64"] < 1 for team in odds.teams) == 2 * (size - 64)


def test_seeds_meet_in_the_usual_order_and_the_first_two_regions_share_a_semifinal(
    rated, teams, write
):
    rated.load_bracket(write("b.csv", HEADER, national(teams, 64)))
    odds = rated.bracket_odds(model="elo")
    line = {team.team: (team.region, team.seed) for team in odds.teams}
    lines = {slot.slot: {line[team] for team in slot.chances} for slot in odds.slots}

    assert lines["R1-East-5"] == {("East", 5), ("East", 12)}
    assert {seed for _, seed in lines["R2-West-3"]} == {3, 14, 6, 11}
    assert {seed for _, seed in lines["R3-South-1"]} == {1, 16, 8, 9, 4, 13, 5, 12}
    assert {region for region, _ in lines["R5-1"]} == {"East", "West"}


@pytest.mark.parametrize(
    ("byes", "openers"),
    [
        ([""] * 6, {"Quarterfinals": [(4, 5), (3, 6)]}),
        (
            [2] * 4 + [1] * 6 + [0] * 4,
            {"Round 1": [(12, 13), (11, 14)], "Round 2": [(8, 9), (7, 10)]},
        ),
        ([3, 3, 2, 2, 1, 1, 0, 0, 0, 0], {"Round 1": [(8, 9), (7, 10)]}),
    ],
)
def test_a_conference_tournament_has_byes(rated, teams, write, byes, openers):
    rows = [(seed, teams[seed - 1], count) for seed, count in enumerate(byes, 1)]
    rated.load_bracket(write("c.csv", "seed,team,byes", rows), name="Big", date="2025-03-15")
    found = {}
    for slot in rated.bracket_odds(name="big", model="elo").slots:
        if slot.top and slot.bottom:
            pair = teams.index(slot.top) + 1, teams.index(slot.bottom) + 1
            found.setdefault(slot.round, []).append(pair)
    assert found == openers


def test_any_tree_can_be_given_as_slots(rated, teams, write):
    a, b, c = teams[:3]
    field = write("field.csv", "seed,team", [(1, a), (1, b), (7, c)])
    slots = write("slots.csv", "slot,top,bottom,host", [("F", "s", c, c), ("S", a.upper(), b, "")])
    rated.load_bracket(field, slots)

    first = rated.predict(a, b, neutral=True, model="elo").home_win_probability
    home = [rated.predict(c, other, model="elo").home_win_probability for other in (a, b)]
    expected = first * home[0] + (1 - first) * home[1]
    assert titles(rated.bracket_odds(model="elo"))[c] == pytest.approx(expected)


def test_sites_give_a_host_or_the_better_seed_its_home_edge(rated, four, write, tmp_path):
    sites = [("R1-1", '"Dayton, OH"', four[3]), ("r1-2", "", "Better Seed")]
    rated.load_bracket(tmp_path / "four.csv", write("sites.csv", "slot,city,host", sites))
    one, two, last = rated.bracket_odds(model="elo").slots

    assert (one.city, one.host, last.host) == ("Dayton, OH", four[3], None)
    for slot, home, away in [(one, four[3], four[0]), (two, four[1], four[2])]:
        expected = rated.predict(home, away, model="elo").home_win_probability
        assert slot.chances[home] == pytest.approx(expected)


def test_the_womens_top_four_seeds_host_two_rounds(store, season, teams, write):
    path = write("b.csv", HEADER, national(teams, 68))
    with buzzer.open(store, "women", track=["elo"]) as league:
        league.ingest([season.games])
        league.load_bracket(path)
        slots = {slot.slot: slot for slot in league.bracket_odds().slots}
        for name, neutral in [("R1-West-4", False), ("R1-West-5", True)]:
            slot = slots[name]
            forecast = league.predict(slot.top, slot.bottom, neutral=neutral)
            assert slot.chances[slot.top] == pytest.approx(forecast.home_win_probability)
        hosted = {slot.round for slot in slots.values() if slot.host}
        assert hosted == {"Round of 64", "Round of 32"}
        assert slots["R2-West-4"].host == slots["R1-West-5"].host == slots["R1-West-4"].top

        league.load_bracket(path, home_courts=False)
        assert not any(slot.host for slot in league.bracket_odds().slots)


def test_a_file_as_people_type_it_gives_the_same_bracket(rated, teams, write, tmp_path):
    rows = national(teams, 68)
    rated.load_bracket(write("b.csv", HEADER, rows))
    clean, seq = rated.bracket_odds(model="elo").teams, rated.status().seq
    typed = [
        f" {t.upper()} ;{s}{'*' * (n > 63)};{r.lower() if n > 3 else r}"
        for n, (r, s, t) in enumerate(rows)
    ]
    (tmp_path / "t.csv").write_text(
        "\r\n".join(["My bracket", "", "Team;Seed;Region", *typed]), "utf-16"
    )

    rated.load_bracket(tmp_path / "t.csv")

    assert rated.bracket_odds(model="elo").teams == clean
    assert rated.status().seq == seq


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:-1], "no team is seeded 16 in Midwest"),
        (lambda rows: rows[:20] + rows[21:], "no team is seeded 6 in East"),
        (lambda rows: [*rows[:-1], ("Midwest", 16, rows[0][2])], "lines 2 and 65: {0} is in the"),
        (lambda rows: [*rows[:-1], ("Midwest", 16, rows[-1][2] + "x")], "Did you mean {63}"),
        (lambda rows: [*rows[:-1], ("Midwest", 61, rows[-1][2])], "{63} is seeded 61 in Midwest"),
        (lambda rows: [*rows[:-1], ("Midwets", 16, rows[-1][2])], "Midwets has 1"),
        (lambda rows: [*rows[:-1], ("Midwest", "top", rows[-1][2])], "line 65: seed is 'top'"),
        (lambda rows: [*rows, ("East", 1, "A"), ("East", 1, "B")], "seed 1 in East has {0}, A, B"),
        (lambda rows: rows * 5, "320 teams; a bracket has 2 to 256"),
    ],
)
def test_a_bad_field_is_named_and_changes_nothing(rated, teams, write, change, message):
    with pytest.raises(buzzer.InputError) as error:
        rated.load_bracket(write("b.csv", HEADER, change(national(teams, 64))))
    assert message.format(*teams) in str(error.value)
    assert rated.brackets() == []


@pytest.mark.parametrize(
    ("slots", "message"),
    [
        ("A 0 1; B 2 3; F A C", "slot F needs C, which is no team or slot"),
        ("A 0 1; B 2 3", "only the final may lead nowhere, but A, B do"),
        ("A 0 1; B 2 0; F A B", "{0} is used twice, in A and B"),
        ("A 0 1; F A 2", "{3} ({3}) is in no slot"),
        ("A 0 B; B 1 A; F 2 3", "slots A, B lead into a loop"),
        ("A 0 1; A 2 3; F A A", "A names more than one team or slot"),
    ],
)
def test_slots_that_form_no_tree_are_named(rated, teams, write, slots, message):
    rows = [[teams[int(w)] if w.isdigit() else w for w in row.split()] for row in slots.split(";")]
    field = write("field.csv", "seed,team", enumerate(teams[:4], 1))
    with pytest.raises(buzzer.InputError) as error:
        rated.load_bracket(field, write("slots.csv", "slot,top,bottom", rows))
    assert message.format(*teams) in str(error.value)


def test_a_conference_bracket_needs_its_date(rated, four, tmp_path):
    with pytest.raises(buzzer.InputError, match="--date"):
        rated.load_bracket(tmp_path / "four.csv", name="big")


def test_a_schools_old_name_is_refused_until_it_is_merged(rated, teams, write):
    old = f"{teams[0]}s"
    rated.add_game(old, teams[1], 70, 60, date="2024-01-10")
    field = write("b.csv", "seed,team", enumerate([old, *teams[1:4]], 1))

    with pytest.raises(
        buzzer.InputError, match=rf"(?s)no games that season.*{old} \(now {teams[0]}"
    ):
        rated.load_bracket(field, season=2025)
    assert rated.brackets() == []

    rated.merge_teams(old, teams[0])
    rated.load_bracket(field, season=2025)
    assert set(titles(rated.bracket_odds(model="elo"))) == set(teams[:4])


def test_a_field_may_be_loaded_before_its_teams_have_played_that_season(rated, teams, write):
    rated.add_game(teams[0], teams[1], 70, 60, date="2025-11-04")
    (loaded,) = rated.load_bracket(write("b.csv", "seed,team", enumerate(teams[:4], 1)))
    assert (loaded.season, loaded.games_left) == (2026, 3)
