"""What an import says about teams: which are new, and which may be another's second name."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

import msgspec

from buzzer.events.names import near_names

if TYPE_CHECKING:
    from buzzer.events.history import History

NEAR_NAMES_FOR = 200
"""Looking for near names is slow, so a flood of new teams gets them only for this many."""


class NewTeam(msgspec.Struct, frozen=True):
    name: str
    near: list[str]
    """Teams known before that it may be another name for."""


class Unmatched(msgspec.Struct, frozen=True):
    """Two teams that seem to be one. `merge_teams(team, into)` mends it."""

    team: str
    into: str
    games: int
    """Games that count twice: the same opponent, day and score under each name."""


def newcomers(before: History, after: History) -> list[int]:
    """Teams that now have games, and had none under any of their names."""
    old = {after.teams.find(*before.teams.grouping.refs[team]) for team in before.playing_teams()}
    return [team for team in after.playing_teams() if team not in old]


def new_teams(before: History, after: History) -> list[NewTeam]:
    from rapidfuzz import fuzz

    from buzzer.events.doubles import Schedules

    names, new = after.teams.names, newcomers(before, after)
    known = (
        {names[team]: team for team in set(after.playing_teams()).difference(new)} if new else {}
    )
    if not known:
        return [NewTeam(names[team], []) for team in new]
    schedules, near = Schedules(after), {}
    # A top-division school under a second name matters most, and has the most games.
    looked_up = sorted(new, key=schedules.games_of, reverse=True)[:NEAR_NAMES_FOR]
    likeness = {
        (team, other): fuzz.ratio(names[team], names[other])
        for team in looked_up
        for other in schedules.stand_ins(team, known.values())
    }
    heirs: dict[int, int] = {}
    for team, other in sorted(likeness, key=likeness.__getitem__, reverse=True):
        heirs.setdefault(other, team)
    for team in looked_up:
        replaced = [names[other] for other, heir in heirs.items() if heir == team]
        likely = dict.fromkeys([*replaced, *near_names(names[team], known)])
        near[team] = [name for name in likely if schedules.may_be_one(team, known[name])][:3]
    return [NewTeam(names[team], near.pop(team, [])) for team in dict.fromkeys([*near, *new])]


def unmatched(history: History, new: Collection[int] = ()) -> list[Unmatched]:
    from buzzer.events.doubles import Schedules, ordered

    names, found = history.teams.names, []
    for double in Schedules(history).doubles():
        gives, keeps = ordered(history, double, new)
        found.append(Unmatched(names[gives], names[keeps], double.games))
    return found
