"""Team identity: which of the names and ids in a log are one team.

A label is a name, with the source's id if it gave one. Labels are never forgotten or renumbered.
Teams are groups of labels, worked out from the set of labels and links and not from their order.
"""

from collections.abc import Sequence
from copy import copy
from itertools import chain

import msgspec
import numpy as np
from numpy.typing import NDArray

from buzzer.events.base import TeamRef
from buzzer.events.errors import NotFoundError
from buzzer.events.names import name_key, near_names, tidy

Links = dict[int, tuple[int, bool]]
"""From a label to the label that it stands for, and whether that is a merge or an alias."""
Titles = dict[str, tuple[int, str]]
"""From an id to the newest season in which its source named it, and that name."""


def _qualified(label: TeamRef) -> str:
    return f"{label.name} ({label.id})"


def _ranks(keys: Sequence[tuple[str, str]]) -> NDArray[np.int64]:
    """Each team's place in alphabetical order: the tie-break of the fold order."""
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))


class _Groups:
    """Union-find over names and ids, which knows the ids that each group holds."""

    def __init__(self) -> None:
        self._parent: dict[str, str] = {}
        self._ids: dict[str, dict[str, str]] = {}

    def root(self, node: str) -> str:
        while (parent := self._parent.get(node)) is not None:
            self._parent[node] = self._parent.get(parent, parent)
            node = parent
        return node

    def node(self, label: TeamRef) -> str:
        if label.id is None:
            return name_key(label.name)
        node = f"\0{label.id}"
        self._ids.setdefault(node, {label.id.partition(":")[0]: label.id})
        return node

    def join(self, one: str, other: str, *, force: bool = False) -> None:
        one, other = self.root(one), self.root(other)
        mine, theirs = self._ids.get(one, {}), self._ids.get(other, {})
        if one != other and (force or not mine.keys() & theirs.keys()):
            self._parent[one] = other
            self._ids[other] = mine | theirs


class Grouping:
    """The teams that some labels and links make. Teams are numbered by their first label."""

    def __init__(self, labels: Sequence[TeamRef], links: Links, titles: Titles) -> None:
        groups = _Groups()
        nodes = [groups.node(label) for label in labels]
        ordered = sorted(links.items(), key=lambda link: nodes[link[0]])
        for label, (into, merged) in ordered:
            if not merged:
                groups.join(nodes[label], nodes[into])
        # Where two ids share a name, the lower keeps it: sources number established schools first.
        with_ids = [label for label in labels if label.id]
        for ref in sorted(with_ids, key=lambda ref: (len(ref.id or ""), ref.id, ref.name)):
            groups.join(name_key(ref.name), groups.node(ref))
            groups.join(name_key(_qualified(ref)), groups.node(ref))
        for label, (into, merged) in ordered:
            if merged:
                groups.join(nodes[label], nodes[into], force=True)

        members: dict[str, list[int]] = {}
        for label, node in enumerate(nodes):
            members.setdefault(groups.root(node), []).append(label)
        self._groups = groups
        self._numbers = {root: team for team, root in enumerate(members)}
        self.team_of: NDArray[np.int32] = np.array(
            [self._numbers[groups.root(node)] for node in nodes], np.int32
        )
        self.labels = [[labels[label] for label in group] for group in members.values()]
        self.refs: list[TeamRef] = []
        """For each team, a label that names it without doubt."""
        self.names: list[str] = []
        self.sort_keys: list[tuple[str, str]] = []
        given_up = {nodes[label] for label in links}
        for root, group in members.items():
            own = [
                labels[label]
                for label in group
                if nodes[label] not in given_up and name_key(labels[label].name) not in given_up
            ] or [labels[label] for label in group]
            own = [TeamRef(titles[r.id][1], r.id) if r.id in titles else r for r in own]
            holds_name = groups.root(name_key(own[0].name)) == root
            self.refs.append(own[0])
            self.names.append(own[0].name if holds_name else _qualified(own[0]))
            self.sort_keys.append(min((name_key(ref.name), ref.id or "") for ref in own))
        self.ranks = _ranks(self.sort_keys)

    def with_strangers(self, labels: Sequence[TeamRef]) -> "Grouping":
        """The grouping after labels that have no id and whose names match nothing. Each is a
        team of its own, so the rest need not be worked out again while a live game waits."""
        more, keys = copy(self), [name_key(label.name) for label in labels]
        teams = range(len(self.names), len(self.names) + len(labels))
        more._numbers = self._numbers | dict(zip(keys, teams, strict=True))
        more.team_of = np.append(self.team_of, np.array(teams, np.int32))
        more.labels = self.labels + [[label] for label in labels]
        more.refs = [*self.refs, *labels]
        more.names = self.names + [label.name for label in labels]
        more.sort_keys = self.sort_keys + [(key, "") for key in keys]
        more.ranks = _ranks(more.sort_keys)
        return more

    def find(self, name: str, team_id: str | None = None) -> int | None:
        node = f"\0{team_id}" if team_id else name_key(name)
        return self._numbers.get(self._groups.root(node))

    def extends(self, earlier: "Grouping") -> bool:
        """Whether every earlier team kept its number, its name and its place in the order."""
        count = len(earlier.names)
        return (
            self.names[:count] == earlier.names
            and np.array_equal(self.team_of[: len(earlier.team_of)], earlier.team_of)
            and [key[0] for key in self.sort_keys[:count]] == [key[0] for key in earlier.sort_keys]
        )


class _LabelNumbers(dict[object, int]):
    """Numbers labels as they are met, keyed by their spelling: a name, or a name and id."""

    def __init__(self, teams: "Teams") -> None:
        self._teams = teams

    def __missing__(self, spelling: str | tuple[str, str]) -> int:
        label = TeamRef(spelling) if isinstance(spelling, str) else TeamRef(*spelling)
        self[spelling] = number = self._teams.label(label)
        return number


class Teams:
    """The league's labels and links."""

    def __init__(self, saved: bytes = b"[[], {}, {}]") -> None:
        self._labels, self._links, self._titles = msgspec.json.decode(
            saved, type=tuple[list[TeamRef], Links, Titles]
        )
        self._numbers = {(name_key(ref.name), ref.id): n for n, ref in enumerate(self._labels)}
        self._spellings = _LabelNumbers(self)
        self._grouping: Grouping | None = None
        self.edits = 0

    def dump(self) -> bytes:
        return msgspec.json.encode((self._labels, self._links, self._titles))

    def copy(self) -> "Teams":
        twin = Teams(self.dump())
        twin._grouping = self._grouping
        return twin

    @property
    def grouping(self) -> Grouping:
        if self._grouping is None:
            self._grouping = Grouping(self._labels, self._links, self._titles)
        elif strangers := self._labels[len(self._grouping.team_of) :]:
            self._grouping = self._grouping.with_strangers(strangers)
        return self._grouping

    @property
    def names(self) -> list[str]:
        return self.grouping.names

    def __len__(self) -> int:
        return len(self.names)

    def knows(self, ref: TeamRef) -> bool:
        return (name_key(ref.name), ref.id) in self._numbers

    def label(self, ref: TeamRef) -> int:
        """The label's number, given now if it is new."""
        number = self._numbers.setdefault((name_key(ref.name), ref.id), len(self._labels))
        if number == len(self._labels):
            self._labels.append(TeamRef(tidy(ref.name), ref.id))
            self.edits += 1
            if ref.id or (self._grouping and self._grouping.find(ref.name) is not None):
                self._grouping = None
        return number

    def label_pairs(self, home: Sequence[object], away: Sequence[object]) -> NDArray[np.int32]:
        """Labels for both sides of many games, numbered as they would be game by game."""
        spellings = chain.from_iterable(zip(home, away, strict=True))
        numbers = map(self._spellings.__getitem__, spellings)
        return np.fromiter(numbers, np.int32, 2 * len(home)).reshape(-1, 2)

    def link(self, team: TeamRef, into: TeamRef, *, merged: bool) -> None:
        target, label = self.label(into), self.label(team)
        if not merged and self._links.get(label, (target, False))[1]:
            return  # A person's merge outlives any file of spellings that is read again.
        if label != target and self._links.get(label) != (target, merged):
            if self._links.get(target, (None,))[0] == label:
                del self._links[target]
            self._links[label] = (target, merged)
            self._edited()

    def title(self, team_id: str, name: str, season: int) -> None:
        old, new = self._titles.get(team_id, (0, "")), (season, tidy(name))
        if season >= old[0] and new != old:
            self._titles[team_id] = new
            self._edited()

    def unlink(self, team: TeamRef) -> None:
        if self.knows(team) and self.label(team) in self._links:
            del self._links[self.label(team)]
            self._edited()

    def linked(self) -> list[TeamRef]:
        """The labels that an alias or merge gave to another team."""
        return [self._labels[label] for label in self._links]

    def find(self, name: str, team_id: str | None = None) -> int | None:
        """The team with this id, or without one this name; None if there is none."""
        return self.grouping.find(name, team_id)

    def require(self, name: str) -> int:
        """The team with this name, or an error that suggests near ones."""
        team = self.find(name)
        if team is not None:
            return team
        teams = {ref.name: t for t, refs in enumerate(self.grouping.labels) for ref in refs}
        near = dict.fromkeys(self.names[teams[other]] for other in near_names(name, teams))
        hint = f"Did you mean {' or '.join(near)}?" if near else "`buzzer teams` lists them."
        raise NotFoundError(f"no team is called {name!r:.80}. {hint}")

    def _edited(self) -> None:
        self._grouping = None
        self.edits += 1
