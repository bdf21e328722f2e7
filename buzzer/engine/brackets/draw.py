"""A bracket fact laid out for arithmetic, with the league's teams in its places."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from buzzer.engine.brackets.results import TITLE
from buzzer.engine.brackets.tree import OPEN, Integers, Tree
from buzzer.engine.paths import Pairings
from buzzer.events.brackets import BETTER_SEED, NATIONAL, NATIONAL_FIELD, BracketSet, Slot
from buzzer.events.errors import InputError, NotFoundError
from buzzer.events.history import History
from buzzer.events.layout import CONFERENCE_TOURNAMENT, NCAA_TOURNAMENT, blank_games
from buzzer.events.names import name_key, near_names

NATIONAL_ROUNDS = (
    "Round of 64",
    "Round of 32",
    "Sweet 16",
    "Elite Eight",
    "Final Four",
    "Championship",
)
LAST_ROUNDS = ("Quarterfinals", "Semifinals", "Final")
OPENING_ROUND = "Opening round"


class Draw:
    """A team here is its position in the field, top to bottom. `teams` gives the league's."""

    def __init__(self, fact: BracketSet, history: History) -> None:
        self.fact, self.history = fact, history
        self.entrants, slots = fact.drawn_order()
        by_round = np.argsort(self._tree(slots).round, kind="stable")
        self.slots = [slots[slot] for slot in by_round]
        self.tree = self._tree(self.slots)
        self.teams = np.array([history.teams.find(*ref) for ref in self._refs()], np.int64)
        self.names = [history.teams.names[team] for team in self.teams]
        self.seeds = np.array([entrant.seed for entrant in self.entrants])
        self.rounds = _round_names(self.tree)

    @classmethod
    def of(cls, fact: BracketSet, history: History) -> "Draw":
        key = cls, fact.key()
        if key not in history.cache:
            history.cache[key] = cls(fact, history)
        draw: Draw = history.cache[key]
        return draw

    def _refs(self) -> list[tuple[str, str | None]]:
        return [(entrant.team, entrant.team_id) for entrant in self.entrants]

    def _tree(self, slots: list[Slot]) -> Tree:
        names = [*(entrant.label for entrant in self.entrants), *(slot.name for slot in slots)]
        node = {name: number for number, name in enumerate(names)}
        return Tree.of([(node[slot.top], node[slot.bottom]) for slot in slots])

    @property
    def title(self) -> str:
        return f"the {self.fact.season} {self.fact.name} bracket"

    def round_of(self, slot: int) -> str:
        return self.rounds[int(self.tree.round[slot])]

    def region_of(self, slot: int) -> str | None:
        first, _, end = self.tree.span[slot]
        regions = {entrant.region for entrant in self.entrants[first:end]}
        return regions.pop() if len(regions) == 1 else None

    @cached_property
    def hosts(self) -> Integers:
        """By slot, the team that is named as its host, or OPEN."""
        position = {entrant.label: team for team, entrant in enumerate(self.entrants)}
        return np.array([position.get(slot.host or "", OPEN) for slot in self.slots])

    def pairings(self, day: int) -> Pairings:
        """Every game that could be played, dated `day`. A host is at home only in its own games."""
        a, b = np.triu_indices(self.tree.teams, 1)
        slot = self.tree.meeting[a, b]
        better = np.where(self.seeds[a] < self.seeds[b], a, b)
        by_seed = np.array([game.host == BETTER_SEED for game in self.slots])[slot]
        host = np.where(by_seed & (self.seeds[a] != self.seeds[b]), better, self.hosts[slot])
        home, away = np.where(host == b, b, a), np.where(host == b, a, b)
        games = blank_games(len(slot))
        games["home"], games["away"] = self.teams[home], self.teams[away]
        games["neutral"] = host != home
        games["day"], games["season"] = day, self.fact.season
        national = name_key(self.fact.name) == NATIONAL
        games["stage"] = NCAA_TOURNAMENT if national else CONFERENCE_TOURNAMENT
        games["city"] = self.history.words.numbers([game.city for game in self.slots])[slot]
        return Pairings(self.teams, games, home, away)

    def position(self, name: str) -> int:
        """The entrant with this name or alias."""
        team = self.history.teams.find(name)
        if team in self.teams:
            return int(np.argmax(self.teams == team))
        near = near_names(name, self.names)
        hint = f" Did you mean {' or '.join(near)}?" if near else ""
        raise NotFoundError(f"{name!r:.80} is not in {self.title}.{hint}")

    def round_called(self, name: str) -> int:
        """The index of a round. The title comes after the last."""
        keys = [round_key(known) for known in (*self.rounds, TITLE)]
        if round_key(name) not in keys:
            known = ", ".join([*self.rounds, TITLE])
            raise NotFoundError(f"{self.title} has no round {name!r:.60}; choose from {known}")
        return keys.index(round_key(name))

    def slots_through(self, team: int, slot_name: str) -> Integers | None:
        """The team's games up to and including the slot, or None if no slot has that name."""
        named = [
            s for s, slot in enumerate(self.slots) if name_key(slot.name) == name_key(slot_name)
        ]
        if not named:
            return None
        route = self.tree.route(team)
        if named[0] not in route:
            raise InputError(f"{self.names[team]} cannot play in slot {slot_name}")
        return route[route <= named[0]]

    def slots_before(self, team: int, round_index: int) -> Integers:
        """The games that the team must win to reach a round."""
        route = self.tree.route(team)
        return route[self.tree.round[route] < round_index]

    def send(self, winners: Integers, team: int, slots: Iterable[int]) -> None:
        """Make the team the winner of these slots, unless another team already is."""
        for slot in slots:
            if winners[slot] not in (OPEN, team):
                raise InputError(
                    f"{self.names[team]} cannot win slot {self.slots[slot].name} "
                    f"({self.round_of(slot)}): {self.names[winners[slot]]} wins it"
                )
            winners[slot] = team

    def supposing(self, winners: Integers, picks: Iterable[str]) -> Integers:
        """The winners after picks such as `Duke` (wins its next game), `Duke:Final Four` (gets
        there), `Duke:title` and `Duke:R2W1` (wins that slot)."""
        winners = winners.copy()
        for pick in [picks] if isinstance(picks, str) else picks:
            name, colon, goal = pick.rpartition(":")
            if colon and self.history.teams.find(pick) is None:
                team = self.position(name)
                slots = self.slots_through(team, goal)
                if slots is None:
                    slots = self.slots_before(team, self.round_called(goal))
            else:
                team = self.position(pick)
                route = self.tree.route(team)
                slots = route[winners[route] != team][:1]
            self.send(winners, team, slots)
        return winners


def round_key(name: str) -> str:
    """A round's name as people type it: `Elite 8`, `final_four`, `Champion`."""
    key = name_key(name).replace("_", "").replace("-", "").removesuffix("s")
    for word, same in (("sixteen", "16"), ("eight", "8"), ("four", "4")):
        key = key.replace(word, same)
    return {"champion": TITLE, "championship": "final"}.get(key, key)


def _round_names(tree: Tree) -> list[str]:
    places = (tree.round >= tree.rounds - len(NATIONAL_ROUNDS)).sum() + 1
    if places == NATIONAL_FIELD and tree.rounds <= len(NATIONAL_ROUNDS) + 1:
        return [OPENING_ROUND, *NATIONAL_ROUNDS][-tree.rounds :]
    early = [f"Round {index + 1}" for index in range(tree.rounds - len(LAST_ROUNDS))]
    return [*early, *LAST_ROUNDS][-tree.rounds :]
