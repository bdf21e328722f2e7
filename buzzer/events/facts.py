"""The latest fact under each key. Facts stay JSON until something asks for their type."""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar

from buzzer.events.base import Fact
from buzzer.events.catalog import EVENT_TYPES, dump

AnyFact = TypeVar("AnyFact", bound=Fact)


@cache
def _type_name(kind: type[Fact]) -> str:
    return str(kind.model_fields["type"].default)


class Facts:
    def __init__(self) -> None:
        self._json: dict[str, dict[str, bytes]] = {}
        self._parsed: dict[str, dict[str, Any]] = {}
        self._sorted: dict[str, dict[str, list[Any]]] = {}
        self._unsaved: set[tuple[str, str]] = set()

    def of(self, kind: type[AnyFact], prefix: str = "") -> list[AnyFact]:
        """Facts of one type in the order they became known: the same list until one changes.

        With a `prefix`, only those whose keys start with it are parsed and given.
        """
        name = _type_name(kind)
        lists = self._sorted.setdefault(name, {})
        if prefix not in lists:
            parsed = self._parsed.setdefault(name, {})
            stored = self._json.get(name, {})
            keys = {key for key in stored if key.startswith(prefix)} if prefix else stored.keys()
            for key in keys - parsed.keys():
                fact = kind.model_validate_json(stored[key])
                parsed[key] = (fact.known_on(), key, fact)
            entries = map(parsed.__getitem__, keys) if prefix else parsed.values()
            lists[prefix] = [entry[2] for entry in sorted(entries)]
        return lists[prefix]

    def edition(self, kind: type[Fact]) -> object:
        """The same object until a fact of this type changes. It parses none of them."""
        return self._sorted.setdefault(_type_name(kind), {}) if self.count(kind) else None

    def count(self, kind: type[Fact]) -> int:
        return len(self._json.get(_type_name(kind), ()))

    def put(self, fact: Fact) -> list[Fact]:
        """Keep a fact. Gives it and the one that it replaces, or nothing if it is no news."""
        name, key = fact.type, fact.key()
        new = dump(fact, exclude={"id", "batch"})
        old = self._json.get(name, {}).get(key)
        if new == old:
            return []
        self._keep(name, key, new)
        self._unsaved.add((name, key))
        return [fact] if old is None else [fact, type(fact).model_validate_json(old)]

    def unsaved(self) -> Iterator[tuple[str, str, bytes]]:
        while self._unsaved:
            name, key = self._unsaved.pop()
            yield name, key, self._json[name][key]

    def restore(self, name: str, key: str, saved: bytes, *, report: bool) -> list[Any]:
        """Take in a saved fact. With `report`, gives it and the one that it replaces."""
        versions = (saved, self._json.get(name, {}).get(key)) if report else ()
        self._keep(name, key, saved)
        return [EVENT_TYPES[name].model_validate_json(text) for text in versions if text]

    def copy(self) -> "Facts":
        twin = Facts()
        twin._json = {name: dict(stored) for name, stored in self._json.items()}
        twin._parsed = {name: dict(parsed) for name, parsed in self._parsed.items()}
        twin._sorted = {name: dict(lists) for name, lists in self._sorted.items()}
        return twin

    def _keep(self, name: str, key: str, text: bytes) -> None:
        self._json.setdefault(name, {})[key] = text
        self._parsed.get(name, {}).pop(key, None)
        self._sorted.pop(name, None)
