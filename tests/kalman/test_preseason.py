"""Rosters and coaches set a season's priors, and only from what was known by then."""

import datetime as dt

import numpy as np
import pytest

from buzzer.engine.matchups import matchups
from buzzer.engine.models.kalman.players import earlier_listings, listings
from buzzer.events.context import CoachNamed, Player, RosterListed
from buzzer.events.days import day_of
from tests.kalman.leagues import fold, history_of

STARTERS, BENCH = range(5), range(5, 10)
OPENING = day_of(dt.date(2025, 11, 3))


def players(team, numbers=range(10)):
    return [
        Player(name=f"{team} Player {n}", year="So.", games=30, starts=30 * (n in STARTERS))
        for n in numbers
    ]


def rosters(teams, next_season, **fields):
    """Everyone returns for 2026, but for the teams in `next_season`."""
    return [RosterListed(season=2025, team=team, players=players(team)) for team in teams] + [
        RosterListed(season=2026, team=team, players=next_season.get(team, players(team)), **fields)
        for team in teams
    ]


@pytest.fixture(scope="module")
def teams(generated):
    """From the weakest to the strongest."""
    return sorted(generated.strengths[2025], key=generated.strengths[2025].get)


@pytest.fixture(scope="module")
def opener(generated):
    def margin(facts, home, away):
        history = history_of(generated.finals(), facts)
        model, folded = fold(history)
        game = matchups(history, *map(history.teams.find, (home, away)), True, OPENING)
        return model.predict(folded.state, game, history).margin[0]

    return margin


def test_losing_starters_costs_more_than_losing_the_bench(teams, opener):
    team, other = teams[12], teams[11]
    whole, no_bench, no_starters = (
        opener(rosters(teams, {team: players(team, kept) + players("New", lost)}), team, other)
        for kept, lost in [(range(10), []), (STARTERS, BENCH), (BENCH, STARTERS)]
    )
    assert no_bench == pytest.approx(whole, abs=1)
    assert no_starters < whole - 4


def test_a_transfer_is_worth_more_from_a_better_team(teams, opener):
    def with_two_from(source):
        moves = {
            teams[12]: players(teams[12], range(2, 10)) + players(source, [0, 1]),
            source: players(source, range(2, 10)),
        }
        return opener(rosters(teams, moves), teams[12], teams[11])

    assert with_two_from(teams[-1]) > with_two_from(teams[0]) + 2


def test_a_seasons_own_totals_are_never_read(generated, teams):
    def margins(starters):
        facts = [
            RosterListed(
                season=season,
                team=team,
                players=[
                    player.model_copy(update={"games": 9, "starts": 0})
                    if season == 2025 and number not in starters
                    else player
                    for number, player in enumerate(players(team, range(at % 4, 10)))
                ],
            )
            for season in (2024, 2025)
            for at, team in enumerate(teams, season)
        ]
        return fold(history_of(generated.finals(), facts))[1].forecasts.margin

    assert (margins(STARTERS) == margins(BENCH)).all()
    assert (margins(STARTERS) != fold(history_of(generated.finals()))[1].forecasts.margin).any()


def test_a_roster_counts_only_once_it_is_known(teams, opener):
    pair, gutted = teams[11:13], {teams[11]: players("New")}
    assert opener(rosters(teams, gutted, known_from="2025-11-04"), *pair) == opener([], *pair)
    assert opener(rosters(teams, gutted, known_from="2025-11-03"), *pair) < opener([], *pair) - 4


def test_teams_without_a_full_roster_keep_the_plain_prior(teams, opener):
    others = rosters(teams[2:], {teams[5]: players("New")})
    partial = rosters(teams[:1], {teams[0]: players(teams[0], [9])})
    assert opener(others + partial, *teams[:2]) == pytest.approx(opener([], *teams[:2]))


def test_a_team_listed_by_two_sources_counts_once_by_the_fuller_list(teams, opener):
    facts = rosters(teams, {})
    names_only = [Player(name=player.name) for player in players("Other")]
    again = RosterListed(season=2026, team=teams[11], team_id="espn:1", players=names_only)
    assert opener([*facts, again], *teams[11:13]) == opener(facts, *teams[11:13])


def test_a_new_coach_costs_a_little(teams, opener):
    def with_coach(coach):
        named = [(2025, "coach_a"), (2026, coach)]
        facts = [CoachNamed(season=season, team=teams[11], coach=name) for season, name in named]
        return opener(facts, *teams[11:13])

    assert with_coach("Coach_A") == opener([], *teams[11:13])
    assert 0.3 < with_coach("coach_a") - with_coach("coach_b") < 3


@pytest.mark.parametrize(
    ("now", "old_team_keeps_the_name", "linked"),
    [
        ({"name": "PLAYER ÓNE Jr."}, False, True),
        ({}, True, False),
        ({"height_inches": 70}, False, False),
        ({"year": "Fr."}, False, False),
    ],
)
def test_a_transfer_is_told_from_a_namesake(generated, now, old_team_keeps_the_name, linked):
    then = Player(name="Player One", year="So.", height_inches=80, games=30, starts=30)
    facts = [
        RosterListed(season=2025, team="Old", players=[then]),
        RosterListed(season=2026, team="Old", players=[then] * old_team_keeps_the_name),
        RosterListed(season=2026, team="New", players=[then.model_copy(update=now)]),
    ]
    history = history_of(generated.finals()[:1], facts)
    table = listings(history, 2026, OPENING)
    at_new = table["team"] == history.teams.find("New")
    assert (earlier_listings(table)[at_new] >= 0).tolist() == [linked]


def test_a_roster_that_arrives_late_restates_the_live_table(generated, league, teams):
    finals = generated.finals()
    opening = next(at for at, game in enumerate(finals) if game.date > dt.date(2024, 7, 1))
    league.ingest(finals[: opening + 1])
    league.send(finals[opening + 1])
    facts = [
        fact.model_copy(update={"season": fact.season - 1})
        for fact in rosters(teams, {teams[5]: players("New")})
    ]
    before = {row.team: row.rating for row in league.ratings(all=True)}
    league.ingest(facts)
    league.send(finals[opening + 2])

    history = history_of(finals[: opening + 3], facts)
    model, folded = fold(history)
    rating = model.table(folded.state, history).rating
    after = {row.team: row.rating for row in league.ratings(all=True)}
    assert after == {team: rating[history.teams.find(team)] for team in after}
    assert after[teams[5]] < before[teams[5]] - 2
    assert np.isfinite(rating).all()
