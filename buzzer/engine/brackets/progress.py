"""Which slots the log has settled. Nothing is stored, so a correction unsettles by itself."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from buzzer.engine.brackets.draw import Draw
from buzzer.engine.brackets.results import BracketSummary
from buzzer.engine.brackets.tree import OPEN, Integers
from buzzer.events.brackets import TeamAdvanced
from buzzer.events.days import day_of
from buzzer.events.layout import first_on

Pair = frozenset[int]


class Result(NamedTuple):
    winner: int
    day: int | None
    """None for a walkover that is known only from the next round's game."""
    scores: dict[int, int]
    """By team. Empty for a walkover."""


@dataclass(frozen=True)
class Progress:
    draw: Draw
    results: dict[int, Result]
    """By slot."""

    @property
    def winners(self) -> Integers:
        winners = self.draw.tree.unplayed()
        winners[list(self.results)] = [result.winner for result in self.results.values()]
        return winners

    def summary(self) -> BracketSummary:
        fact, tree, champion = self.draw.fact, self.draw.tree, self.winners[-1]
        return BracketSummary(
            fact.season,
            fact.name,
            fact.takes_effect,
            tree.teams,
            tree.slots - len(self.results),
            None if champion == OPEN else self.draw.names[champion],
        )


def progress(draw: Draw, last_day: int) -> Progress:
    """A slot goes to the winner of its two teams' first game since both got there.

    A team that is seen playing in the next round, against a team that has reached it, went past
    its opponent without a game, so no one has to report that.
    """
    meetings, teams = _meetings(draw, last_day), draw.tree.teams
    results: dict[int, Result] = {}
    start = day_of(draw.fact.takes_effect)

    def player(node: int) -> int | None:
        if node < teams:
            return node
        return results[node - teams].winner if node - teams in results else None

    def arrival(node: int) -> int:
        day = results[node - teams].day if node - teams in results else None
        return start if day is None else day

    def first_result(one: int, other: int) -> Result | None:
        a, b = player(one), player(other)
        if a is None or b is None:
            return None
        found, since = meetings.get(frozenset((a, b)), []), max(arrival(one), arrival(other))
        return next((r for r in found if not r.scores or (r.day or 0) >= since), None)

    sides = draw.tree.sides.tolist()
    for slot, (top, bottom) in enumerate(sides):
        for node, other in ((top, bottom), (bottom, top)):
            if player(node) is None and None not in map(player, sides[node - teams]):
                onward = [side for side in sides[node - teams] if first_result(side, other)]
                if len(onward) == 1 and (team := player(onward[0])) is not None:
                    results[node - teams] = Result(team, None, {})
        if result := first_result(top, bottom):
            results[slot] = result
    return Progress(draw, results)


def _meetings(draw: Draw, last_day: int) -> dict[Pair, list[Result]]:
    """Each pair's games since the bracket took effect, in order, and then any walkover."""
    fact, history = draw.fact, draw.history
    position = {int(team): place for place, team in enumerate(draw.teams)}
    games = history.games
    games = games[first_on(games, day_of(fact.takes_effect) + 1) : first_on(games, last_day + 1)]
    in_field = np.isin(games["home"], draw.teams) & np.isin(games["away"], draw.teams)
    games = games[in_field & (games["season"] == fact.season)]
    meetings: dict[Pair, list[Result]] = {}
    columns = (games[name].tolist() for name in ("day", "home", "away", "home_score", "away_score"))
    for day, home, away, home_score, away_score in zip(*columns, strict=True):
        scores = {position[home]: home_score, position[away]: away_score}
        winner = position[home if home_score > away_score else away]
        meetings.setdefault(frozenset(scores), []).append(Result(winner, day, scores))
    for walkover in history.facts.of(TeamAdvanced):
        day = day_of(walkover.date)
        if (
            walkover.tournament() == fact.tournament()
            and not walkover.retracted
            and day <= last_day
        ):
            found = (history.teams.find(*team) for team in walkover.teams())
            pair = [position[team] for team in found if team in position]
            if len(pair) == 2:
                meetings.setdefault(frozenset(pair), []).append(Result(pair[0], day, {}))
    return meetings
