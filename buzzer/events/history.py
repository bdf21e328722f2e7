"""What a log amounts to: its teams, the games that count in fold order, and its facts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from buzzer.events.base import Fact, TeamRef
from buzzer.events.context import ConferenceJoined, TeamNamed
from buzzer.events.control import TeamLink, TeamSeparated, TeamsMerged
from buzzer.events.days import AFTER_ALL, BEFORE_ALL, date_of, day_of
from buzzer.events.facts import Facts
from buzzer.events.games import PRODUCER, SOURCE_ORDER, issued
from buzzer.events.layout import GAME, Games, differs, first_on, with_room
from buzzer.events.ledger import Ledger
from buzzer.events.matching import REACH
from buzzer.events.names import tidy
from buzzer.events.reports import Reports, game_ref
from buzzer.events.rules import SIDES
from buzzer.events.teams import Teams

Saved = tuple[str, str, bytes]
"""A kind, a key and a value: one piece of a history as the store keeps it."""


class Words(dict[str | None, int]):
    """Numbers cities, conferences or sources as they are met. 0 is none."""

    def __init__(self, texts: Sequence[str] = ("",)) -> None:
        super().__init__({text: number for number, text in enumerate(texts)} | {None: 0})
        self.texts = list(texts)

    def __missing__(self, text: str) -> int:
        if (plain := tidy(text)) != text:
            return self[plain]
        self[text] = len(self.texts)
        self.texts.append(text)
        return self[text]

    def numbers(self, texts: Sequence[str | None]) -> NDArray[np.int32]:
        return np.fromiter(map(self.__getitem__, texts), np.int32, len(texts))


class Declared(NamedTuple):
    """One season's conferences, by team."""

    conference: NDArray[np.int32]
    """A word; 0 for none."""
    since: NDArray[np.int32]
    """The first day whose games may carry it, since models read it from them."""


class Filed(NamedTuple):
    rows: int
    new: NDArray[np.intp]
    """The indices of the new games among those rows."""
    orders: NDArray[np.int64]
    """The `order` that each new game goes by. If a later row repeated it, that is the repeat's."""


@dataclass
class Change:
    """What differs since a history last settled."""

    day: int = AFTER_ALL
    """The earliest day whose games differ."""
    games_added: int = 0
    """Net of those removed."""
    regrouped: bool = False
    """Whether teams were renumbered, renamed or reordered."""
    facts: list[Fact] = field(default_factory=list)
    """New facts, and those that they replaced."""

    @property
    def moved_games(self) -> bool:
        return self.day < AFTER_ALL

    def __bool__(self) -> bool:
        return self.moved_games or self.regrouped or bool(self.facts)

    def first_day(self, reads: tuple[type[Fact], ...]) -> int:
        """The earliest day that differs for a model that reads these facts."""
        days = [day_of(fact.known_on()) for fact in self.facts if isinstance(fact, reads)]
        return BEFORE_ALL if self.regrouped else min([self.day, *days])


class History:
    """Take in events with `file`, `link` and `learn`; then `settle` brings `games` up to date."""

    def __init__(self) -> None:
        self.teams = Teams()
        self.facts = Facts()
        self.words = Words()
        self.sources = Words()
        self.ledger = Ledger()
        self._buffer = np.zeros(0, GAME)
        self.games: Games = self._buffer
        """In fold order. Later changes overwrite it in place: copy what must outlive them."""
        self.cache: dict[Any, Any] = {}
        """For whatever is worked out from teams and facts. Emptied when either changes."""
        self._grouping = self.teams.grouping
        self._pending = Change()
        self._unsettled = AFTER_ALL
        self._saved = self._sizes()

    @property
    def newest_day(self) -> int:
        return int(self.games[-1]["day"]) if len(self.games) else BEFORE_ALL

    def playing_teams(self) -> list[int]:
        """The teams that have a game that counts."""
        playing = np.zeros(len(self.teams), np.bool_)
        playing[self.games["home"]] = playing[self.games["away"]] = True
        teams: list[int] = np.flatnonzero(playing).tolist()
        return teams

    def report(self, source: str, game_id: str) -> Any:
        """A source's latest report of a game, as a row that names labels; or None."""
        return self.ledger.find(game_ref(source, game_id), self._grouping)

    def naming(self, game: Games) -> dict[str, Any]:
        """The fields that name a game (an array of one) in an event."""
        fields: dict[str, Any] = {"date": date_of(game["day"][0])}
        for side in SIDES:
            fields[side], fields[f"{side}_id"] = self.teams.grouping.refs[game[side][0]]
        return fields

    def encode(self, reports: Reports) -> Games:
        """Reports as rows that can be filed, with their names and words numbered."""
        rows = reports.rows.copy()
        labels = self.teams.label_pairs(*(spellings(reports, side) for side in SIDES))
        rows["home"], rows["away"] = labels.T
        for number, side in enumerate(SIDES):
            rows["conference"][:, number] = self.words.numbers(reports.text(f"{side}_conference"))
        rows["city"] = self.words.numbers(reports.text("city"))
        rows["source"] = self.sources.numbers(reports.text("source"))
        rows["order"] = np.arange(1, len(rows) + 1) + self.ledger.arrivals
        self.ledger.arrivals += len(rows)
        return rows

    def file(self, rows: Games) -> NDArray[np.int64]:
        """File reports, and give their slots in the ledger."""
        self._regroup()
        slots, earliest = self.ledger.file(rows, self._grouping)
        self._unsettled = min(self._unsettled, earliest)
        return slots

    def file_plain(self, rows: Games, *, repeats_only: bool) -> Filed:
        """File the leading rows that are repeats or simply come next for both of their teams."""
        self._regroup()
        tonight = self.games[first_on(self.games, self.newest_day) :]
        playing = np.full(len(self.teams) + 1, BEFORE_ALL, np.int32)
        playing[tonight["home"]] = playing[tonight["away"]] = self.newest_day
        playing[-1] = AFTER_ALL if repeats_only else self.newest_day
        had = self.ledger.count
        slots, earliest = self.ledger.file(rows, self._grouping, playing)
        self._unsettled = min(self._unsettled, earliest)
        highest = np.maximum.accumulate(np.concatenate([[had - 1], slots]))
        new = np.flatnonzero(slots > highest[:-1])
        return Filed(len(slots), new, self.ledger.reports["order"][slots[new]])

    def link(self, event: TeamLink | TeamSeparated) -> None:
        team = TeamRef(event.team, event.team_id)
        if isinstance(event, TeamSeparated):
            self.teams.unlink(team)
        else:
            into = TeamRef(event.into, event.into_id)
            self.teams.link(team, into, merged=isinstance(event, TeamsMerged))

    def learn(self, fact: Fact) -> bool:
        """Take in a fact, and say whether it was news."""
        for team in fact.teams():
            self.teams.label(team)
        if isinstance(fact, TeamNamed):
            self.teams.title(fact.team_id, fact.team, fact.season)
        changed = self.facts.put(fact)
        self._pending.facts += changed
        return bool(changed)

    def settle(self) -> Change:
        self._regroup()
        change, self._pending = self._pending, Change()
        start, self._unsettled = self._unsettled - REACH, AFTER_ALL
        if change.facts:
            self.cache.clear()
        if change.regrouped or any(isinstance(fact, ConferenceJoined) for fact in change.facts):
            start = BEFORE_ALL
        if start >= AFTER_ALL - REACH:
            return change

        new = self.ledger.games_from(start, self._grouping, self.source_ranks())
        self._fill_conferences(new)
        kept = first_on(self.games, start)
        old = self.games[kept:]
        shared = min(len(old), len(new))
        at = int(np.append(differs(old[:shared], new[:shared]), True).argmax())
        change.day = min([int(g[at]["day"]) for g in (old, new) if at < len(g)], default=AFTER_ALL)
        change.games_added = len(new) - len(old)
        self._buffer = with_room(self._buffer, kept, kept + len(new))
        self.games = self._buffer[: kept + len(new)]
        self.games[kept:].view(np.uint8)[:] = new.view(np.uint8)
        return change

    def conferences(self) -> dict[int, Declared]:
        """By season, where a fact declares any."""
        if ConferenceJoined not in self.cache:
            seasons: dict[int, Declared] = {}
            for fact in self.facts.of(ConferenceJoined):
                if fact.season not in seasons:
                    seasons[fact.season] = Declared(*np.zeros((2, len(self.teams)), np.int32))
                conference, since = seasons[fact.season]
                team = self.teams.find(fact.team, fact.team_id)
                conference[team] = self.words[fact.conference]
                since[team] = day_of(fact.known_from) if fact.known_from else BEFORE_ALL
            self.cache[ConferenceJoined] = seasons
        declared: dict[int, Declared] = self.cache[ConferenceJoined]
        return declared

    def unsaved(self) -> Iterator[Saved]:
        """The pieces that changed since they were last saved or restored."""
        saved, self._saved = self._saved, self._sizes()
        if saved[0] != self._saved[0]:
            yield "teams", "", self.teams.dump()
        if saved[1:] != self._saved[1:]:
            yield "words", "", msgspec.json.encode((self.words.texts, self.sources.texts))
        for page, reports in self.ledger.unsaved():
            yield "reports", str(page), reports
        yield from self.facts.unsaved()

    def restore(self, pieces: Iterable[Saved]) -> Change:
        """Take in what another process saved."""
        fresh, pages = not len(self.teams), {}
        for kind, key, value in pieces:
            if kind == "teams":
                self.teams = Teams(value)
            elif kind == "words":
                self.words, self.sources = map(Words, msgspec.json.decode(value))
            elif kind == "reports":
                pages[int(key)] = value
            else:
                self._pending.facts += self.facts.restore(kind, key, value, report=not fresh)
        if pages:
            self._unsettled = min(self._unsettled, self.ledger.restore(pages))
        self._saved = self._sizes()
        return self.settle()

    def copy(self) -> "History":
        """An independent twin, to try events on or to read while this one moves on."""
        twin = History()
        twin.teams, twin._grouping = self.teams.copy(), self._grouping
        twin.facts, twin.ledger = self.facts.copy(), self.ledger.copy()
        twin.words, twin.sources = Words(self.words.texts), Words(self.sources.texts)
        twin._buffer = with_room(self.games, len(self.games), len(self.games) + 1)
        twin.games = twin._buffer[: len(self.games)]
        return twin

    def _regroup(self) -> None:
        grouping = self.teams.grouping
        if grouping is not self._grouping:
            if not grouping.extends(self._grouping):
                self._pending.regrouped = True
                self.ledger.reindex()
            self._grouping = grouping
            self.cache.clear()

    def _fill_conferences(self, games: Games) -> None:
        declared = self.conferences()
        for season in declared.keys() & set(
            np.unique(games["season"]).tolist() if declared else ()
        ):
            conference, since = declared[season]
            for number, side in enumerate(SIDES):
                stated = games["conference"][:, number]
                blank = np.flatnonzero((games["season"] == season) & (stated == 0))
                teams = games[side][blank]
                stated[blank] = conference[teams] * (games["day"][blank] >= since[teams])

    def source_ranks(self) -> NDArray[np.int64]:
        """By source, from 0 for the most trusted."""

        def rank(number: int) -> tuple[int, str]:
            source = self.sources.texts[number]
            if source in SOURCE_ORDER:
                return SOURCE_ORDER.index(source), ""
            return SOURCE_ORDER.index(PRODUCER), source

        return np.argsort(sorted(range(len(self.sources.texts)), key=rank))

    def _sizes(self) -> tuple[int, int, int]:
        return self.teams.edits, len(self.words.texts), len(self.sources.texts)


def spellings(reports: Reports, side: str) -> Sequence[Any]:
    """One side's teams: each a name, or a name and an id that carries its issuer."""
    names, ids = reports.text(side), reports.text(f"{side}_id")
    if not any(ids):
        return names
    return [
        name if id_ is None else (name, issued(id_, source))
        for name, id_, source in zip(names, ids, reports.text("source"), strict=True)
    ]
