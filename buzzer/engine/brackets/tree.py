"""A single-elimination tree on integer arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from buzzer.engine.arrays import Floats

Integers = NDArray[np.int64]

OPEN = -1
"""The winner of a slot that is not settled."""


@dataclass(frozen=True)
class Tree:
    """Teams are nodes 0 to n - 1, top to bottom, and the winner of slot s is node n + s.

    A slot comes after the slots that feed it, so the last one is the final. The teams that can
    reach it are consecutive: `span[s]` is (first, first of the bottom side, one past the last).
    """

    sides: Integers
    span: Integers
    round: Integers
    """Counted from 0, so that the semifinals are always the round before the final."""
    meeting: Integers
    """[a, b]: the one slot in which the two teams can meet. The diagonal means nothing."""

    @classmethod
    def of(cls, sides: Sequence[tuple[int, int]]) -> "Tree":
        """The tree whose slots are fed by these (top, bottom) nodes."""
        teams = len(sides) + 1
        reach = [(team, team + 1) for team in range(teams)]
        span = []
        meeting = np.zeros((teams, teams), np.int64)
        for slot, (top, bottom) in enumerate(sides):
            (first, middle), (also_middle, end) = reach[top], reach[bottom]
            assert middle == also_middle, "teams must be numbered from top to bottom"
            reach.append((first, end))
            span.append((first, middle, end))
            meeting[first:middle, middle:end] = meeting[middle:end, first:middle] = slot
        depth = np.zeros(2 * teams - 1, np.int64)
        for slot in reversed(range(teams - 1)):
            depth[list(sides[slot])] = depth[teams + slot] + 1
        rounds = depth[teams:].max() - depth[teams:]
        return cls(np.array(sides, np.int64), np.array(span, np.int64), rounds, meeting)

    @property
    def teams(self) -> int:
        return len(self.sides) + 1

    @property
    def slots(self) -> int:
        return len(self.sides)

    @property
    def rounds(self) -> int:
        return int(self.round[-1]) + 1

    @property
    def has_byes(self) -> bool:
        """Whether some teams sit out the first round."""
        return bool(2 * (self.round == 0).sum() < self.teams)

    def unplayed(self) -> Integers:
        """The winners of a tournament that has not begun."""
        return np.full(self.slots, OPEN, np.int64)

    def on_route(self) -> NDArray[np.bool_]:
        """[slot, team]: whether the slot is on the team's way to the title."""
        team = np.arange(self.teams)
        return (self.span[:, :1] <= team) & (team < self.span[:, 2:])

    def route(self, team: int) -> Integers:
        """The slots that a team must win to take the title, in order."""
        return np.flatnonzero((self.span[:, 0] <= team) & (team < self.span[:, 2]))

    def players(self, winners: Integers) -> Integers:
        """[slot, side]: the team that has reached it, or OPEN."""
        return np.concatenate([np.arange(self.teams), winners])[self.sides]

    def reach(self, wins: Floats) -> Floats:
        """[team, round]: the chance of being alive as the round starts, then that of the title.

        `wins[slot, team]` is the chance of winning a slot. A bye counts as reaching a round.
        """
        reach = np.ones((self.teams, self.rounds + 1))
        slot, team = np.nonzero(self.on_route())
        reach[team, self.round[slot] + 1] = wins[slot, team]
        return reach
