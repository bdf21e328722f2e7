"""Simulated tournaments, backtests and live ratings, where facts come into play."""

import random

import numpy as np
import pytest
from pytest import approx

import buzzer
from buzzer.engine.brackets.simulation import simulated_wins
from buzzer.engine.matchups import matchups
from buzzer.engine.paths import Pairings
from buzzer.events.context import CoachNamed
from buzzer.events.days import day_of
from buzzer.events.schedule import TitlePriced
from tests.brackets.trees import full_tree
from tests.core.reports import mirror, table
from tests.golden.leagues import Played, bracket, coached, game, leaders, on, tournament

SEEDS = {"A": 1, "B": 16, "C": 8, "D": 9}


def four_teams(*facts, **parameters):
    """The model, its matchups of the field, and how they depend on the path."""
    games = [
        game("2025-01-01", "A", "B", 18, boxes=({"oreb": 15}, {})),
        game("2025-01-01", "C", "D", 6, boxes=({}, {"fg3a": 30})),
    ]
    played = Played([*games, bracket(2025, **SEEDS), *facts], **parameters)
    history, (home, away) = played.history, np.triu_indices(4, 1)
    teams = np.array([history.teams.require(team) for team in SEEDS])
    pairs = matchups(history, teams[home], teams[away], home > 0, day_of(on("2025-03-20")))
    pairings = Pairings(teams, pairs, home, away)
    return played, played.model.path_dependence(played.fold().state, pairings, history)


def test_a_simulation_plays_four_stages_and_learns_after_each_game():
    played, path = four_teams(learning_rate=0.4)

    def chance(one, other, learned):
        """By the published formulas, from what `explain` shows. A is at home."""
        found = played.explain(one, other, neutral=one != "A")
        a, b = found["rating"].home / 100, found["rating"].away / 100
        a, b = a + learned.get(one, 0), b + learned.get(other, 0)
        p = a * (1 - b) / (a * (1 - b) + b * (1 - a))
        p += found["location"].probability - found["log5"].probability
        rate = {"AB": 0.993, "CD": 0.52, "AC": 0.797, "AD": 0.838}.get(one + other, p)
        gains = {one: 0.4 * (b / (a + b) - 0.5), other: 0.4 * (a / (a + b) - 0.5)}
        p = 0.75 * p + 0.25 * rate
        return {one: p, other: 1 - p}, gains

    (top, top_gains), (bottom, bottom_gains) = chance("A", "B", {}), chance("C", "D", {})
    titles, unlearned = dict.fromkeys(SEEDS, 0), dict.fromkeys(SEEDS, 0)
    for one in top:
        for other in bottom:
            for found, learned in ((titles, top_gains | bottom_gains), (unlearned, {})):
                for champion, p in chance(one, other, learned)[0].items():
                    found[champion] += top[one] * bottom[other] * p

    tree = full_tree(4)
    simulated = simulated_wins(tree, tree.unplayed(), path, 1_000_000, 0)[-1]
    assert simulated == approx(list(titles.values()), abs=0.002)
    assert simulated != approx(list(unlearned.values()), abs=0.01)


def test_health_and_the_market_stay_out_of_simulations():
    facts = [*leaders("A", "aaaaabbcde"), *leaders("B", "z" * 8)]
    facts += [TitlePriced(team=team, price=0.1, known_from="2025-03-19") for team in SEEDS]
    np.testing.assert_equal(vars(four_teams(*facts)[1]), vars(four_teams()[1]))


@pytest.fixture(scope="module")
def full_league(generated):
    """Games, then every kind of fact that ratings read, for the generated league."""
    teams = sorted(generated.strengths[2025])[:8]
    seasons = (2023, 2024, 2025)
    games = [*generated.finals(), *(g for season in seasons for g in tournament(season, teams))]
    facts = [fact for season in seasons for fact in coached(season, teams)]
    seeds = dict(zip(teams, [5, 12] * 4, strict=True))
    facts += [bracket(season, **seeds) for season in seasons]
    facts.append(CoachNamed(season=2025, team=teams[1], coach="coach_a", known_from="2025-02-01"))
    return games, facts


@pytest.mark.parametrize("last_day", ["2023-03-12", "2024-03-20", "2025-01-31"])
def test_later_games_and_facts_change_no_earlier_forecast(full_league, last_day):
    games, facts = full_league
    known = [g for g in games if g.date <= on(last_day)]
    earlier = Played([*known, *(fact for fact in facts if fact.known_on() <= on(last_day))])
    margins = Played([*games, *facts]).fold().forecasts.margin
    assert margins[: len(known)].tolist() == earlier.fold().forecasts.margin.tolist()


def test_facts_and_games_in_any_order_give_the_ratings_of_a_rebuild(full_league, store):
    games, facts = full_league
    live = [*games[-12:], *facts]
    random.Random(3).shuffle(live)
    with buzzer.open(store, track=["golden"]) as league:
        league.ingest(games[:-12])
        for event in live:
            league.send(event)
        ratings = table(league, "golden")
        assert ratings == Played([*games, *facts]).table("rating")
        assert ratings != approx(Played(games).table("rating"), abs=0.1)
        assert mirror(league.feed())["golden"] == {t: np.round(r, 1) for t, r in ratings.items()}
        assert league.verify().differences == []


def test_a_backtest_never_uses_the_published_seed_rates_unasked(league):
    league.ingest([game("2025-03-20", "A", "B", 5), bracket(2025, A=5, B=12)])
    usual, asked = league.replay("golden"), league.replay("golden", seed_rates="published")
    assert usual.forecasts()[0].home_win_probability == 0.5
    assert asked.forecasts()[0].home_win_probability == approx(0.375 + 0.25 * 0.649)


def test_a_frozen_backtest_knows_no_line_or_price_from_after_the_draw(league):
    league.ingest(
        [
            game("2025-03-20", "A", "B", 5, market_margin=11),
            game("2025-03-22", "A", "C", 5),
            TitlePriced(team="A", price=0.3, known_from="2025-03-21"),
            TitlePriced(team="C", price=0.1, known_from="2025-03-21"),
        ]
    )
    frozen, running = (league.replay("golden", frozen=frozen) for frozen in (True, False))
    assert [found.home_win_probability for found in frozen.forecasts()] == [0.5, 0.5]
    assert running.forecasts()[0].home_win_probability == approx(0.35 + 0.3 * 0.841345)


def test_tuning_leaves_the_markets_share_alone(league, generated):
    league.ingest(generated.finals()[::12])
    free = ("z_range", "market_weight")
    fixed = {p.name: p.value for m in league.models() if m.name == "golden" for p in m.parameters}
    fixed = {name: value for name, value in fixed.items() if name not in free}
    chosen = league.tune("golden", parameters=fixed, trials=8, holdout=1).parameters
    assert chosen.keys() - fixed.keys() == {"z_range"}


def test_bracket_odds_are_simulated_and_a_slots_city_favours_the_nearer_team(league):
    hosts = [("A", "B", "Houston, TX"), ("B", "A", "Boston, MA")]
    league.ingest(
        [
            game(f"2025-01-0{n}", *at[:2], 5, neutral=False, city=at[2])
            for n, at in enumerate(hosts, 1)
        ]
    )
    draw = bracket(2025, A=1, B=1)
    final = draw.slots[0].model_copy(update={"city": "San Antonio, TX"})
    league.ingest([draw.model_copy(update={"slots": (final,)})])
    before = league.explain("A", "B", neutral=True, model="golden", date="2025-03-17").steps[0]
    odds = league.bracket_odds(2025, "golden", runs=1_000_000)
    assert odds.method == "simulated"
    titles = {row.team: row.title for row in odds.teams}
    assert titles["A"] == approx(before.probability + 0.03 * 0.6, abs=0.002)
