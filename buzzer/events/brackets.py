"""Facts about tournaments: who is in the bracket, and who advanced without a game."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from buzzer.events.base import Date, Fact, Frozen, Name, Season, TeamRef, Text
from buzzer.events.days import selection_sunday
from buzzer.events.names import NATIONAL as NATIONAL
from buzzer.events.names import name_key

BETTER_SEED = "better seed"
NATIONAL_FIELD = 64
"""Teams in the first full round of a national tournament."""
MAX_FIELD = 256
"""The simulator keeps a team in one byte."""


class Entrant(Frozen):
    label: Name = Field(description="What slots call this place in the draw, such as `W16a`.")
    team: Name
    team_id: Text | None = None
    seed: Annotated[int, Field(ge=1, le=MAX_FIELD)]
    region: Text | None = None


class Slot(Frozen):
    """One game. Each side is an entrant's label, or the name of the slot whose winner it is."""

    name: Name
    top: Name
    bottom: Name
    city: Text | None = None
    host: Name | None = Field(
        default=None,
        description=f"The label of the entrant that is at home here, or `{BETTER_SEED}`.",
    )


class TournamentFact(Fact):
    announced = True

    season: Season
    name: Name = NATIONAL

    def tournament(self) -> tuple[int, str]:
        return self.season, name_key(self.name)


class BracketSet(TournamentFact):
    """The draw of a single-elimination tournament, replacing any earlier one of that name."""

    type: Literal["bracket_set"] = "bracket_set"
    date: Date | None = Field(
        default=None, description="Only later games settle its slots. By default, Selection Sunday."
    )
    entrants: tuple[Entrant, ...]
    slots: tuple[Slot, ...] = Field(max_length=2 * MAX_FIELD)

    @property
    def takes_effect(self) -> dt.date:
        return self.date or selection_sunday(self.season)

    def key(self) -> str:
        return f"{self.season}/{name_key(self.name)}"

    def known_on(self) -> dt.date:
        """The draw follows that day's games, so their forecasts may not use it."""
        return self.takes_effect + dt.timedelta(days=1)

    def teams(self) -> list[TeamRef]:
        return [TeamRef(entrant.team, entrant.team_id) for entrant in self.entrants]

    @model_validator(mode="after")
    def _one_tree(self) -> Self:
        if not 2 <= len(self.entrants) <= MAX_FIELD:
            raise ValueError(f"a bracket has 2 to {MAX_FIELD} teams, not {len(self.entrants)}")
        if self.takes_effect.year not in (self.season - 1, self.season):
            raise ValueError(f"{self.takes_effect} is not in the {self.season} season")
        names = {e.team_id or name_key(e.team): e.team for e in self.entrants}
        if twice := _repeated(e.team_id or name_key(e.team) for e in self.entrants):
            raise ValueError(f"{names[twice]} is in the bracket twice")
        self.drawn_order()
        return self

    def drawn_order(self) -> tuple[list[Entrant], list[Slot]]:
        """Entrants from top to bottom, and slots after those that feed them.

        Raises ValueError, naming the place, unless the slots form one tree of all the entrants.
        """
        entrants = {entrant.label: entrant for entrant in self.entrants}
        slots = {slot.name: slot for slot in self.slots}
        if twice := _repeated([*(e.label for e in self.entrants), *(s.name for s in self.slots)]):
            raise ValueError(f"{twice} names more than one team or slot")
        sides = [side for slot in self.slots for side in (slot.top, slot.bottom)]
        for slot in self.slots:
            for side in (slot.top, slot.bottom):
                if side not in entrants and side not in slots:
                    raise ValueError(f"slot {slot.name} needs {side}, which is no team or slot")
            if slot.host not in (None, BETTER_SEED, *entrants):
                raise ValueError(f"slot {slot.name} is hosted by {slot.host}, which is no team")
        if twice := _repeated(sides):
            fed = " and ".join(s.name for s in self.slots if twice in (s.top, s.bottom))
            raise ValueError(f"{twice} is used twice, in {fed}")
        for label in sorted(entrants.keys() - set(sides)):
            raise ValueError(f"{entrants[label].team} ({label}) is in no slot")
        finals = [name for name in slots if name not in sides]
        if len(finals) > 1:
            raise ValueError(f"only the final may lead nowhere, but {', '.join(finals[:5])} do")

        # Nothing is used twice, so a walk from the final cannot enter a loop.
        walk = finals[:]
        visited = []
        while walk:
            visited.append(name := walk.pop())
            if name in slots:
                walk += [slots[name].top, slots[name].bottom]
        if loop := [name for name in slots if name not in visited]:
            raise ValueError(f"slots {', '.join(loop[:5])} lead into a loop, never to a final")
        visited.reverse()
        return (
            [entrants[name] for name in visited if name in entrants],
            [slots[name] for name in visited if name in slots],
        )


class TeamAdvanced(TournamentFact):
    """`team` went past `over` without a game. A game between them in the log counts instead."""

    type: Literal["team_advanced"] = "team_advanced"
    date: Date
    team: Name
    over: Name
    team_id: Text | None = None
    over_id: Text | None = None
    retracted: bool = False

    def key(self) -> str:
        pair = sorted(team.id or name_key(team.name) for team in self.teams())
        return "/".join([str(self.season), name_key(self.name), *pair])

    def known_on(self) -> dt.date:
        return self.date

    def teams(self) -> list[TeamRef]:
        return [TeamRef(self.team, self.team_id), TeamRef(self.over, self.over_id)]


def _repeated(values: Iterable[str]) -> str | None:
    return next((value for value, count in Counter(values).items() if count > 1), None)
