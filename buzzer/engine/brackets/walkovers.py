"""The events that advance a team without a game, and that take it back."""

import datetime as dt

from buzzer.engine.brackets.draw import Draw
from buzzer.engine.brackets.progress import progress
from buzzer.engine.brackets.tree import OPEN
from buzzer.events.brackets import TeamAdvanced
from buzzer.events.catalog import build
from buzzer.events.days import day_of
from buzzer.events.errors import InputError


def walkover(draw: Draw, name: str, date: dt.date) -> TeamAdvanced:
    """Past the opponent that the team is waiting to play on that date."""
    team, winners = draw.position(name), progress(draw, day_of(date)).winners
    route = draw.tree.route(team)
    ahead = route[winners[route] != team]
    if not len(ahead) or winners[ahead[0]] != OPEN:
        raise InputError(f"on {date}, {draw.names[team]} has no game left in {draw.title}")
    (other,) = set(draw.tree.players(winners)[ahead[0]].tolist()) - {team}
    if other == OPEN:
        raise InputError(f"on {date}, {draw.names[team]}'s next opponent is not known")
    winner, loser = draw.entrants[team], draw.entrants[other]
    teams = {"team": winner.team, "team_id": winner.team_id}
    teams |= {"over": loser.team, "over_id": loser.team_id}
    return build(
        TeamAdvanced, {"season": draw.fact.season, "name": draw.fact.name, "date": date} | teams
    )


def retraction(draw: Draw, name: str) -> TeamAdvanced:
    """Of the team's latest walkover."""
    team = draw.position(name)
    for fact in reversed(draw.history.facts.of(TeamAdvanced)):
        stands = fact.tournament() == draw.fact.tournament() and not fact.retracted
        if stands and draw.history.teams.find(fact.team, fact.team_id) == draw.teams[team]:
            return fact.model_copy(update={"retracted": True})
    raise InputError(f"no one advanced {draw.names[team]} in {draw.title}")
