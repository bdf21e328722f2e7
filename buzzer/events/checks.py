"""Checks on live events that need to know the league."""

from collections.abc import Sequence

from buzzer.events.base import Event
from buzzer.events.errors import InputError
from buzzer.events.games import GameEvent, GameResult
from buzzer.events.history import History
from buzzer.events.names import tidy
from buzzer.events.rules import box_misses_final


def check_live(history: History, events: Sequence[Event]) -> tuple[int, list[str]]:
    """Refuse a team against itself under two names. Gives the number of box scores that miss
    their final, and the names of teams that the league has not heard of."""
    boxes_off, unknown = 0, {}
    for event in events:
        if not isinstance(event, GameEvent):
            continue
        teams = []
        for ref in event.teams():
            team = history.teams.find(*ref)
            teams.append(team)
            if team is None and history.teams.find(ref.name) is None:
                unknown[tidy(ref.name)] = True
        if teams[0] is not None and teams[0] == teams[1]:
            raise InputError(
                f"a team cannot play itself: {event.home} and {event.away} are one team"
            )
        if isinstance(event, GameResult):
            boxes_off += box_misses_final(event.numbers())
    return boxes_off, list(unknown)
