"""Each stage by hand: what it adds, when its input counts, and that it says when it is off."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from pytest import approx

from buzzer.engine.explanation import label
from buzzer.engine.models.golden.distance import miles, nearness
from buzzer.engine.models.golden.parameters import FACTORS
from buzzer.engine.models.golden.stages import blended, log5
from buzzer.events.places import CityLocated
from buzzer.events.schedule import GamePriced, GameScheduled, TitlePriced
from tests.golden.leagues import Played, bracket, equals, game, leaders

LEVEL = dict.fromkeys(FACTORS, 0) | {"coaching": 1}
"""Without coaches every team then rates 50, so a stage's effect is its distance from one half."""


def level(*events, **parameters):
    return Played([*equals("A", "B"), *events], **LEVEL | parameters)


def test_log5():
    found = log5(np.array([0.9, 0.5, 0.7, 0.99]), np.array([0.1, 0.5, 0.5, 0.01]))
    assert found == approx([0.81 / 0.82, 0.5, 0.7, 0.99])


def test_with_bare_scores_every_later_stage_is_off_and_says_why():
    found = Played([game("2025-01-01", "A", "B", 10)]).explain("A", "B")
    lacking = {"style": "box", "location": "city", "health": "leaders", "seeds": "bracket"}
    for stage, word in (lacking | {"market": "price"}).items():
        assert (found[stage].active, found[stage].probability) == (False, found["log5"].probability)
        assert word in found[stage].note


@pytest.mark.parametrize(
    ("mine", "theirs", "shift"),
    [
        ({}, {}, 0),
        ({"fga": 72}, {"fga": 52, "tov": 5}, 0.02),
        ({"fga": 72}, {}, 0),
        ({"oreb": 13}, {}, 0.015),  # 13/38 - 10/35 = 0.056
        ({"oreb": 12}, {}, 0),
        ({}, {"tov": 9}, 0.015),  # 9/80 - 6/77 = 0.035
        ({}, {"tov": 8}, 0),
        ({"fg3a": 25}, {}, -0.01),
        ({"fg3a": 24}, {}, 0),
        ({"fg3a": 25}, {"fg3a": 25}, 0),
        ({"fga": 76, "oreb": 14}, {"fga": 48, "fg3a": 24, "tov": 9}, 0.05),  # capped from 0.06
    ],
)
def test_style_is_counted_once_and_capped(mine, theirs, shift):
    events = [game("2025-01-01", "A", "C", 1, boxes=(mine, mine))]
    events.append(game("2025-01-01", "B", "D", 1, boxes=(theirs, theirs)))
    played = Played(events, **LEVEL, prior_games=0.1)
    for pair, sign in (("AB", 1), ("BA", -1)):
        step = played.explain(*pair)["style"]
        assert (step.active, step.probability) == (True, approx(0.5 + sign * shift))


def test_haversine_and_nearness():
    equator, pole, east = np.array([0, 0]), np.array([90, 0]), np.array([60, 180])
    assert miles(equator, pole) == approx(3958.8 * math.pi / 2)
    assert miles(np.array([60, 0]), east) == approx(3958.8 * math.pi / 3)
    distances = np.array([0, 99.9, 100, 299.9, 300, 599.9, 600])
    assert nearness(distances).tolist() == [1, 1, 0.6, 0.6, 0.25, 0.25, 0]


def campuses():
    """On one meridian, where a degree is 69.09 miles."""
    places = {"South": 30, "Near": 31, "Middle": 33, "North": 38}
    return [
        *(CityLocated(city=city, latitude=at, longitude=-90) for city, at in places.items()),
        game("2025-01-02", "A", "B", 1, neutral=False, city="South"),
        game("2025-01-03", "B", "A", 1, neutral=False, city="North"),
    ]


@pytest.mark.parametrize(
    ("city", "shift"), [("Near", 1 - 0.25), ("Middle", 0.6 - 0.25), ("North", 0.25 - 1)]
)
def test_a_neutral_site_helps_the_nearer_campus(city, shift):
    step = level(*campuses()).explain("A", "B", city=city)["location"]
    assert step.probability == approx(0.5 + 0.03 * shift)


def test_one_home_game_elsewhere_does_not_move_a_campus():
    away_from_home = game("2025-02-01", "A", "B", 1, neutral=False, city="North")
    step = level(*campuses(), away_from_home).explain("A", "B", city="Near")["location"]
    assert step.note == "Near is 69 miles from South and 484 from North"


def test_an_unknown_place_is_not_read_as_far_away():
    played = level(*campuses(), game("2025-01-04", "C", "A", 1, neutral=False, city="Lost"))
    for away, city, why in [("C", "Near", "for Lost"), ("B", "Nowhere", "for Nowhere")]:
        step = played.explain("A", away, city=city)["location"]
        assert (step.active, step.probability) == (False, 0.5)
        assert why in step.note


def test_the_schedule_gives_the_venue():
    planned = GameScheduled(date="2025-03-20", home="B", away="A", neutral=True, city="Near")
    assert level(*campuses(), planned).explain("A", "B")["location"].probability == approx(0.5225)


def test_at_home_the_home_edge_replaces_nearness():
    played = level(*campuses(), home_edge=0.1, points_per_logit=10)
    step = played.explain("A", "B", neutral=False, city="South")["location"]
    assert (step.probability, step.margin) == approx((0.6, 10 * math.log(1.5)))


@pytest.mark.parametrize(
    ("led", "health", "words"),
    [
        (["aaaaaaaaaa"], 1, "(healthy)"),
        (["aaaaabbcde"], 1 - 0.55 * 0.75, "critical, points leader Player a likely out"),
        (["aaaaaaaabc"], 1 - 0.25 * 0.55, "(minor concern)"),
        (["aaaaaaabcd"], 1 - 3 / 7 * 0.55, "degraded, points leader Player a questionable"),
        (["aaaaabbbbb"], 1, "(healthy)"),
        (["a" * 10, "aaaabcdefg", "aaaaabcdef"], 1 - 0.25 * 0.6 - 0.2 * 0.75, "assists leader"),
    ],
)
def test_health_falls_when_a_usual_leader_stops_leading(led, health, words):
    step = level(*leaders("A", *led), *leaders("B", "z" * 8)).explain("A", "B")["health"]
    assert step.probability == approx(0.5 + 0.08 * (health - 1))
    assert words in step.note


def test_health_needs_eight_earlier_games_of_this_season_from_both_teams():
    played = level(*leaders("A", "aaabcdef"), *leaders("B", "z" * 8), *equals("C", "D"))
    asked = [("B", "2025-01-08"), ("B", "2025-01-09"), ("C", "2025-01-09"), ("B", "2025-11-09")]
    steps = [played.explain("A", *rest)["health"] for rest in asked]
    assert [(step.active, step.probability < 0.5) for step in steps] == [
        (on, on) for on in (False, True, False, False)
    ]


def test_the_published_seed_example():
    assert blended(np.array([0.72]), np.array([0.649]), 0.25) == approx(0.702, abs=3e-4)
    played = level(bracket(2025, A=5, B=12))
    assert played.explain("A", "B")["seeds"].probability == approx(0.375 + 0.25 * 0.649)
    assert played.explain("B", "A")["seeds"].probability == approx(0.375 + 0.25 * 0.351)
    assert not played.explain("A", "B", "2025-03-16")["seeds"].active


@pytest.mark.parametrize("seeds", [(4, 4), (3, 9)])
def test_unlisted_seed_pairs_stay_as_they_are(seeds):
    step = level(bracket(2025, A=seeds[0], B=seeds[1])).explain("A", "B")["seeds"]
    assert (step.active, step.probability) == (False, 0.5)


def five_against_twelve(margins):
    return [
        event
        for season, margin in enumerate(margins, 2026 - len(margins))
        for event in (bracket(season, A=5, B=12), game(f"{season}-03-19", "A", "B", margin))
    ]


def test_seed_rates_are_counted_from_earlier_tournaments_only():
    step = level(*five_against_twelve([-1, -1, 1, -1, 1])).explain("A", "B")["seeds"]
    assert step.probability == approx(0.375 + 0.25 * 0.25)
    assert "1 of 4" in step.note
    assert not level(*five_against_twelve([1, 1, 1, 1])).explain("A", "B")["seeds"].active


def test_the_published_rates_serve_later_seasons_and_only_men():
    events = [*five_against_twelve([1, 1, -1, -1]), bracket(2026, A=5, B=12)]
    men, women = (Played(events, league, **LEVEL) for league in ("men", "women"))
    assert "published" in men.explain("A", "B", "2026-03-20")["seeds"].note
    assert "2 of 4" in women.explain("A", "B", "2026-03-20")["seeds"].note


def priced(price, quoted_on="2025-03-20", date="2025-03-20"):
    return GamePriced(date=date, home="B", away="A", home_win_price=price, quoted_on=quoted_on)


def titles(known_from="2025-03-19"):
    prices = {"A": 0.06, "B": 0.02}
    return [TitlePriced(team=t, price=price, known_from=known_from) for t, price in prices.items()]


@pytest.mark.parametrize(
    ("facts", "line", "market"),
    [
        ([priced(0.2)], None, 0.8),
        ([priced(0.2), priced(0.6, "2025-03-19"), *titles()], -11, 0.8),
        ([priced(0.2, "2025-03-17")], None, 0.8),
        (titles(), -11, NormalDist().cdf(-1)),
        ([GameScheduled(date="2025-03-20", home="B", away="A", market_margin=11)], None, 0.1586553),
        (titles(), None, 0.75),
        ([priced(0.2, "2025-03-16"), *titles()], None, 0.75),
        ([priced(0.2, "2025-03-16")], None, None),
        ([priced(0.2, "2025-03-21")], None, None),
        ([priced(0.2, date="2025-03-21")], None, None),
        (titles("2025-03-21"), None, None),
        (titles("2025-03-16"), None, None),
        (titles()[:1], None, None),
    ],
)
def test_the_market_is_a_fresh_game_price_or_the_line_or_title_prices(facts, line, market):
    step = level(*facts).explain("A", "B", line=line)["market"]
    assert (step.active, step.probability) == (bool(market), approx(0.35 + 0.3 * (market or 0.5)))


def test_all_stages_in_a_row():
    events = [*campuses(), *leaders("A", "aaaaabbcde"), *leaders("B", "z" * 8), priced(0.2)]
    events += [bracket(2025, A=5, B=12), game("2025-02-01", "A", "B", 1, boxes=({"fg3a": 30}, {}))]
    found = level(*events).explain("A", "B", city="Near")
    after = {"log5": 0.5, "style": 0.49, "location": 0.5125, "health": 0.4795}
    after |= {"seeds": 0.521875, "market": 0.6053125}
    assert {name: found[name].probability for name in after} == approx(after)


def test_every_step_is_clipped_before_the_next():
    events = [game("2025-01-01", "A", "B", 10), priced(0.5)]
    found = Played(events, z_range=0.5, efficiency=1).explain("A", "B", neutral=False)
    assert found["location"].probability == 0.99
    assert found["market"].probability == approx(0.7 * 0.99 + 0.15)


def test_labels():
    chances = [0.5, 0.549, 0.55, 0.45, 0.619, 0.62, 0.72, 0.849, 0.85, 0.01]
    assert list(map(label, chances)) == [
        *["toss-up"] * 2,
        *["slight edge"] * 3,
        "clear favourite",
        *["strong favourite"] * 2,
        *["dominant"] * 2,
    ]
