import datetime as dt

import pytest

import buzzer
from tests.core import oracle
from tests.core.reports import BOX, final, scores, table


def test_a_repeated_final_counts_once(league):
    game = final(5, "A", "B", 75, 65)
    league.send(game)
    assert league.send(game, game).records == []
    assert table(league) == pytest.approx(oracle.elo([game]))


def test_the_latest_report_of_a_source_wins(league):
    for home, away in [(75, 65), (74, 67), (75, 65)]:
        league.send(final(5, "A", "B", home, away))
    assert scores(league) == [(5, "A", "B", 75, 65)]
    assert [record.cause for record in league.feed()] == [None, "correction", "correction"]


def test_a_redelivered_event_is_not_a_new_report(league):
    first = final(5, "A", "B", 75, 65, id="one")
    league.send(first, final(5, "A", "B", 74, 67, id="two"), first)
    league.send(first)
    assert scores(league) == [(5, "A", "B", 74, 67)]


def test_one_source_may_report_the_same_score_on_consecutive_days(league):
    league.send(final(5, "A", "B", 75, 65), final(6, "A", "B", 75, 65))
    assert len(league.games()) == 2


def test_sources_agree_on_a_game_by_pair_and_day(league):
    league.send(
        final(5, "A", "B", 75, 65, source="espn"), final(5, "B", "A", 9, 7, source="kaggle")
    )
    assert scores(league) == [(5, "A", "B", 75, 65)]


@pytest.mark.parametrize("order", [1, -1])
def test_sources_a_day_apart_are_matched_one_to_one_by_score(league, order):
    right = [final(5, "A", "B", 75, 65, source="espn"), final(6, "A", "B", 70, 60, source="espn")]
    late = [
        final(6, "A", "B", 75, 65, source="kaggle"),
        final(7, "B", "A", 60, 70, source="kaggle"),
    ]
    league.send(*(right + late)[::order])
    assert scores(league) == [(5, "A", "B", 75, 65), (6, "A", "B", 70, 60)]


def test_one_report_cannot_absorb_two_games(league):
    league.send(*(final(day, "A", "B", 75, 65, source="espn") for day in (5, 7)))
    league.send(final(6, "A", "B", 75, 65, source="kaggle"))
    assert [game[0] for game in scores(league)] == [5, 7]


def test_another_score_a_day_apart_is_another_game(league):
    league.send(final(5, "A", "B", 75, 65, source="espn"), final(6, "A", "B", 75, 66))
    assert len(league.games()) == 2


def test_a_game_id_follows_its_game_to_another_day_and_opponent(league):
    league.send(final(5, "A", "B", 75, 65, game_id="1"), final(9, "A", "C", 75, 65, game_id="1"))
    assert scores(league) == [(9, "A", "C", 75, 65)]
    assert table(league).keys() == {"A", "C"}


def test_two_game_ids_on_one_day_are_two_games(league):
    league.send(final(5, "A", "B", 75, 65, game_id="1"), final(5, "A", "B", 60, 61, game_id="2"))
    league.send(final(5, "A", "B", 60, 61, source="kaggle"))
    assert len(league.games()) == 2


def test_a_persons_correction_survives_rereading(league):
    wrong = final(5, "A", "B", 75, 65, source="espn", neutral=True)
    league.send(wrong)
    league.correct_game("B", "A", 75, 65, host="B")
    assert league.send(wrong, wrong | {"home_score": 76}).records == []
    assert scores(league) == [(5, "B", "A", 75, 65)]
    assert not league.games()[0].neutral


def test_correcting_a_game_that_sources_date_differently_does_not_split_it(league):
    league.add_game("A", "B", 75, 65, date="2025-01-05")
    league.send(final(6, "A", "B", 75, 65, source="kaggle"))
    league.correct_game("A", "B", 74, 67)
    assert scores(league) == [(5, "A", "B", 74, 67)]


def test_a_game_can_be_moved_to_its_true_day_with_its_box(league):
    league.send(final(5, "A", "B", 75, 65, source="espn", **BOX))
    league.correct_game("A", "B", move_to="2025-01-06")
    league.send(final(5, "A", "B", 75, 65, source="espn"))
    assert scores(league) == [(6, "A", "B", 75, 65)]
    assert table(league, "elastic") == pytest.approx(
        oracle.elastic([final(6, "A", "B", 75, 65, **BOX)])
    )


def test_a_void_outlasts_its_source_until_the_game_is_added_again(league):
    game, other = final(5, "A", "B", 75, 65), final(6, "A", "C", 50, 60)
    league.send(game, other)
    assert league.void_game("B", "A").removed == 1
    league.send(game)
    assert table(league) == pytest.approx(oracle.elo([other]))
    for _ in range(2):
        league.add_game("A", "B", 75, 65, date="2025-01-05")
        assert table(league) == pytest.approx(oracle.elo([game, other]))
        league.void_game("A", "B")
        assert len(league.games()) == 1


@pytest.mark.parametrize("source", ["espn", "manual"])
def test_a_report_without_a_box_does_not_erase_one(league, source):
    league.send(final(5, "A", "B", 75, 65, source="espn", neutral=True, **BOX))
    league.send(final(5, "B", "A", 66, 75, source=source, neutral=True))
    expected = oracle.elastic([final(5, "A", "B", 75, 66, neutral=True, **BOX)])
    assert table(league, "elastic") == pytest.approx(expected)


@pytest.mark.parametrize("source", ["espn", "manual"])
def test_swapping_the_sides_of_a_neutral_game_changes_nothing(league, source):
    league.send(final(5, "A", "B", 75, 65, source="espn", neutral=True, market_margin=3.5))
    swapped = final(5, "B", "A", 65, 75, source=source, neutral=True, market_margin=-3.5)
    assert league.send(swapped).records == []


def test_games_of_one_day_fold_by_tipoff_where_it_is_known(league):
    late = final(5, "A", "B", 75, 65, tipoff="2025-01-05T20:00:00-05:00")
    early = final(5, "A", "C", 60, 70, tipoff="2025-01-05T17:00:00Z")
    assert [record.kind for record in league.send(late, early).records] == ["game", "game"]
    assert table(league) == pytest.approx(oracle.elo([early | {"date": "2025-01-04"}, late]))


def test_a_late_game_gives_the_ratings_of_in_order_play(league, generated):
    games = [event.model_dump() for event in generated.finals()]
    late = games[100]
    league.ingest(generated.finals()[:100] + generated.finals()[101:])
    assert league.send(late).records[0].cause == "late_game"
    assert table(league) == pytest.approx(oracle.elo(games))
    assert table(league, "elastic") == pytest.approx(oracle.elastic(games))
    assert league.verify().ok


def test_ingesting_again_adds_no_event_and_a_change_adds_only_itself(played, generated):
    count, position = len(generated.finals()), played.status().position
    again = played.ingest([generated.games])
    assert (again.new, again.unchanged, again.corrected, again.events) == (0, count, 0, 0)
    assert played.status().position == position

    home = list(generated.games.columns["home_score"])
    home[5] += 100
    columns = generated.games.columns | {"home_score": home}
    changed = played.ingest([generated.games.model_copy(update={"columns": columns})])
    assert (changed.new, changed.unchanged, changed.corrected) == (0, count - 1, 1)
    assert len(list(played.export_log())[-2]) < 1000


def test_a_flood_of_reports_of_one_game_is_refused(league):
    with pytest.raises(buzzer.InputError, match="more than 32 different reports"):
        league.send(*(final(5, "A", "B", 75, 65, game_id=str(n)) for n in range(40)))
    assert league.games() == []


@pytest.mark.parametrize("corrected_first", [True, False])
def test_a_corrected_score_matches_another_sources_report_a_day_off(league, corrected_first):
    day_off = final(6, "B", "A", 67, 74, source="kaggle")
    league.send(final(5, "A", "B", 75, 65, source="csv"), *([] if corrected_first else [day_off]))
    league.correct_game("A", "B", 74, 67, date="2025-01-05")
    league.send(day_off)
    assert scores(league) == [(5, "A", "B", 74, 67)]
    league.void_game("A", "B")
    assert scores(league) == []


def test_a_corrected_game_counts_once_after_its_source_moves_it_a_day(league):
    league.send(final(5, "A", "B", 75, 65, source="espn", game_id="1"))
    league.correct_game("A", "B", 74, 67)
    league.send(final(6, "A", "B", 74, 67, source="espn", game_id="1"))
    assert scores(league) == [(5, "A", "B", 74, 67)]


@pytest.mark.parametrize("second", ["csv", "manual"])
def test_a_correction_does_not_swallow_the_next_days_rematch(league, second):
    league.send(final(5, "A", "B", 75, 65, source="csv"), final(6, "A", "B", 74, 67, source=second))
    league.correct_game("A", "B", 74, 67, date="2025-01-05")
    assert scores(league) == [(5, "A", "B", 74, 67), (6, "A", "B", 74, 67)]


def test_a_game_moved_by_a_correction_and_then_a_void_is_not_lost(league):
    wrong, right = final(5, "A", "B", 75, 65), final(6, "A", "B", 75, 65, type="game_corrected")
    void = {"type": "game_voided", "date": "2025-01-05", "home": "A", "away": "B"}
    league.send(wrong, right, void)
    assert scores(league) == [(6, "A", "B", 75, 65)]


def test_a_late_night_time_in_utc_names_its_eastern_game_day(league):
    league.add_game("A", "B", 75, 65, date=dt.datetime(2025, 1, 6, 3, 30, tzinfo=dt.UTC))
    assert scores(league) == [(5, "A", "B", 75, 65)]


def test_a_conference_reaches_no_game_or_forecast_before_it_was_known(league):
    league.send(final(5, "A", "B", 75, 65), final(6, "A", "C", 80, 60), final(9, "A", "B", 70, 60))
    before = league.ratings("kalman", as_of="2025-01-06", all=True)
    fact = {"type": "conference_joined", "season": 2025, "team": "A", "conference": "x"}
    league.send(fact | {"known_from": "2025-01-09"})
    assert [game.home_conference for game in league.games()] == [None, None, "x"]
    after = league.ratings("kalman", as_of="2025-01-06", all=True)
    assert [row.rating for row in after] == [row.rating for row in before]


def test_correcting_half_of_a_double_header_needs_its_id(league):
    games = [final(5, "A", "B", 75, 65, game_id="1"), final(5, "A", "B", 60, 61, game_id="2")]
    league.send(*games)
    with pytest.raises(buzzer.InputError, match="met twice on 2025-01-05"):
        league.correct_game("A", "B", 60, 62, date="2025-01-05")
    league.send(games[1] | {"type": "game_corrected", "source": "producer", "away_score": 62})
    assert sorted(scores(league)) == [(5, "A", "B", 60, 62), (5, "A", "B", 75, 65)]


def test_one_of_two_copies_of_a_game_can_be_voided(league):
    league.send(final(5, "A", "B", 75, 65, game_id="1"), final(5, "B", "A", 65, 75, game_id="2"))
    league.void_game("A", "B", date="2025-01-05")
    assert len(league.games()) == 1
