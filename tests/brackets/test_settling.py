"""Which games settle a bracket, and the questions asked of one."""

import pytest

import buzzer
from tests.brackets.fields import final, national, titles


def winners(league, **options):
    return [slot.winner for slot in league.bracket_odds(model="elo", **options).slots]


def beats(league, a, b, model="elo"):
    return league.predict(a, b, neutral=True, model=model).home_win_probability


def test_title_odds_follow_from_the_models_forecasts(rated, four):
    a, b, c, d = four
    other = beats(rated, b, c)
    expected = beats(rated, a, d) * (other * beats(rated, a, b) + (1 - other) * beats(rated, a, c))
    odds = rated.bracket_odds(model="elo")
    assert titles(odds)[a] == pytest.approx(expected)
    assert (odds.method, odds.runs, odds.standard_error) == ("exact", None, 0)


def test_only_games_after_the_brackets_date_and_in_its_season_settle_it(rated, four):
    a, b, c, d = four
    rated.send(final(d, a, 16), final(c, b, 10, month=11))
    assert winners(rated) == [None, None, None]

    rated.send(final(d, a, 17))
    assert winners(rated) == [d, None, None]
    assert titles(rated.bracket_odds(model="elo"))[a] == 0


def test_a_meeting_before_both_teams_reach_a_slot_does_not_settle_it(rated, four):
    a, b, c, d = four
    rated.send(final(a, b, 17), final(a, d, 20), final(b, c, 20))
    assert winners(rated) == [a, b, None]

    rated.send(final(b, a, 22), final(a, b, 29))
    assert winners(rated) == [a, b, b]


def test_a_correction_or_void_unsettles_a_slot_and_those_after_it(rated, four):
    a, b, c, d = four
    rated.send(final(a, d), final(b, c), final(a, b, 22))
    assert rated.brackets()[0].champion == a

    rated.correct_game(a, d, 60, 70, date="2025-03-20")
    assert winners(rated) == [d, b, None]
    rated.void_game(a, b, date="2025-03-22")
    rated.void_game(a, d, date="2025-03-20")
    assert winners(rated) == [None, b, None]


def test_as_of_hides_later_results_and_ratings(rated, four):
    a, b, c, d = four
    before = rated.bracket_odds(model="elastic").teams
    rated.send(final(d, a), final(b, c, 21))

    assert rated.bracket_odds(model="elastic", as_of="2025-03-19").teams == before
    assert winners(rated, as_of="2025-03-20") == [d, None, None]
    with pytest.raises(buzzer.InputError, match="was not known on 2025-03-15"):
        rated.bracket_odds(as_of="2025-03-15")


def test_a_walkover_advances_a_team_moves_no_rating_and_can_be_undone(rated, four):
    d = four[3]
    (record,) = rated.advance_team(d, date="2025-03-20").records
    assert record.changes == []
    assert rated.bracket_odds().slots[0].settled_by == "walkover"
    assert winners(rated) == [d, None, None]
    assert winners(rated, as_of="2025-03-19") == [None, None, None]
    with pytest.raises(buzzer.InputError, match="next opponent is not known"):
        rated.advance_team(d, date="2025-03-21")

    rated.advance_team(d, undo=True)
    assert winners(rated) == [None, None, None]


def test_a_team_that_plays_in_the_next_round_has_advanced(rated, four):
    _, b, c, d = four
    rated.send(final(b, c), final(d, b, 22))
    assert winners(rated) == [d, b, d]


def test_a_bracket_follows_an_alias_and_a_merge(rated, four):
    rated.send(final("The Fourth", four[0]))
    assert winners(rated)[0] is None
    rated.merge_teams("The Fourth", four[3])
    assert winners(rated)[0] == four[3]


def test_what_ifs_settle_slots_without_touching_the_log(rated, four):
    a, b, c, d = four
    assert winners(rated, winners=[d.lower()]) == [d, None, None]
    assert winners(rated, winners=[f"{c}:final", f"{a}:R1-1"]) == [a, c, None]
    assert winners(rated, winners=[f"{d}:title"]) == [d, None, d]
    supposed = rated.bracket_odds(model="elo", winners=[d, b])
    assert titles(supposed)[d] == pytest.approx(beats(rated, d, b))
    assert winners(rated) == [None, None, None]
    for picks, message in [
        ([a, d], f"{d} cannot win slot R1-1"),
        ([f"{a}:Sweet 16"], "has no round 'Sweet 16'"),
        ([f"{a}:R1-2"], "cannot play in slot R1-2"),
        ([a + "x"], f"Did you mean {a}"),
    ]:
        with pytest.raises(buzzer.InputError, match=message):
            rated.bracket_odds(winners=picks)


def test_upsets_and_swings_match_forecasts_and_what_ifs(rated, four):
    a, b, c, d = four
    upsets = {upset.underdog: upset.chance for upset in rated.bracket_upsets(model="elo")}
    assert upsets == pytest.approx({d: beats(rated, d, a), c: beats(rated, c, b)})

    now, swings = titles(rated.bracket_odds(model="elo")), rated.bracket_swings(model="elo")
    assert swings[0].swing >= swings[1].swing
    for swing in swings:
        moved = 0
        for team, other in [(swing.top, swing.bottom), (swing.bottom, swing.top)]:
            then = titles(rated.bracket_odds(model="elo", winners=[team]))
            moved += beats(rated, team, other) * sum(abs(then[t] - now[t]) for t in four) / 2
        assert swing.swing == pytest.approx(moved)


def test_simulated_elo_moves_ratings_as_real_games_would(rated, four):
    a, b, c, d = four
    rated.track("elo", k=400)
    rating = {row.team: row.rating for row in rated.ratings("elo")}

    def expected(one, other):
        return 1 / (1 + 10 ** ((other - one) / 400))

    def after(winner, loser):
        chance = expected(rating[winner], rating[loser])
        return chance, rating[winner] + 400 * (1 - chance)

    through, new = after(d, a)
    title = through * sum(p * expected(new, other) for p, other in (after(b, c), after(c, b)))
    odds = rated.bracket_odds(model="elo", method="simulated", runs=1_000_000)
    assert titles(odds)[d] == pytest.approx(title, abs=4 * odds.standard_error)


@pytest.mark.parametrize("model", ["elo", "elastic", "massey", "kalman", "golden"])
def test_every_models_simulated_openers_agree_with_its_forecasts(rated, teams, write, model):
    rated.load_bracket(write("b.csv", "region,seed,team", national(teams, 64)), home_courts=True)
    exact = rated.bracket_odds(model=model, method="exact")
    simulated = rated.bracket_odds(model=model, method="simulated")

    assert simulated == rated.bracket_odds(model=model, method="simulated")
    assert 0 < simulated.standard_error <= (0.25 / 100_000) ** 0.5
    for one, other in zip(exact.slots[:32], simulated.slots[:32], strict=True):
        assert other.chances[one.top] == pytest.approx(one.chances[one.top], abs=0.007)
