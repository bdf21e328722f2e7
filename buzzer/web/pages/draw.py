"""A bracket's odds arranged for drawing: trees of games, each with its two likeliest teams."""

import json
from collections import Counter
from typing import NamedTuple

from buzzer.api.results import BracketOdds, SlotOdds
from buzzer.web.pages.wording import percent

Pick = tuple[str, str]
"""A what-if: a team, and the slot that it wins."""


class Side(NamedTuple):
    team: str
    seed: int
    certain: bool
    """Whether the team is here for sure, or only the likeliest to be."""
    chance: float
    """Of winning this game, counting the chance of getting to it."""
    score: int | None
    chances: str
    """JSON: that chance in words, for every team that may come this way."""
    picks: list[str] | None
    """The what-ifs after a click, or None if the game is over."""


class Node(NamedTuple):
    slot: SlotOdds
    sides: list[Side]
    feeders: list["Node | None"]


class Draw(NamedTuple):
    play_ins: list[Node]
    regions: list[Node]
    last_rounds: Node
    """The whole tree, if the bracket has no regions."""


def parse_pick(text: str) -> Pick:
    team, _, slot = text.rpartition(":")
    return team, slot


def arrange(odds: BracketOdds, picks: list[Pick]) -> Draw:
    slots = {slot.slot: slot for slot in odds.slots}
    seeds = {team.team: team.seed for team in odds.teams}
    final = odds.slots[-1]
    mixed = [slot for slot in odds.slots if slot.region is None]
    roots = [slots[name] for slot in mixed for name in slot.feeders if name and slots[name].region]
    sizes = Counter(slot.round_index for slot in odds.slots)
    play_ins = [s for s in odds.slots if roots and s.round_index == 0 and sizes[0] < sizes[1]]
    apart = {slot.slot for slot in (*roots, *play_ins)}

    def after_click(team: str, slot: SlotOdds) -> list[str]:
        """Whoever a what-if put through this game stops here; anyone else now wins it."""
        kept = [
            (other, name)
            for other, name in picks
            if other != slot.winner or slots[name].round_index < slot.round_index
        ]
        return [":".join(pick) for pick in kept + [(team, slot.slot)] * (team != slot.winner)]

    def side(slot: SlotOdds, known: str | None, feeder: str | None, score: int | None) -> Side:
        arriving = [known] if known else list(slots[feeder or ""].chances)
        chances = {team: slot.chances.get(team, 0.0) for team in arriving}
        team = arriving[0]
        return Side(
            *(team, seeds[team], bool(known), chances[team], score),
            json.dumps({name: percent(chance) for name, chance in chances.items()}),
            None if slot.settled_by in ("game", "walkover") else after_click(team, slot),
        )

    def node(slot: SlotOdds) -> Node:
        sides = [
            side(slot, slot.top, slot.feeders[0], slot.top_score),
            side(slot, slot.bottom, slot.feeders[1], slot.bottom_score),
        ]
        feeders = [node(slots[f]) if f and f not in apart else None for f in slot.feeders]
        return Node(slot, sides, feeders if any(feeders) else [])

    return Draw(list(map(node, play_ins)), list(map(node, roots)), node(final))
