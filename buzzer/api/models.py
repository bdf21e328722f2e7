"""Which models are live, and with which parameters. Every change is an event in the log."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from buzzer.api.archive import ArchiveCore
from buzzer.api.importing import Outcome
from buzzer.engine.models import DEFAULT_TRACKED, MODELS, create_model, model_class, model_names
from buzzer.events.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from buzzer.engine.models.base import Model
    from buzzer.events.base import Event
    from buzzer.snapshots.store import Store
    from buzzer.streams.state import LeagueState

_KINDS: dict[Any, str] = {float: "float", int: "int", bool: "bool"}


class ParameterInfo(msgspec.Struct, frozen=True):
    name: str
    kind: str
    """float, int, bool or text."""
    value: Any
    """The live one; the default if the model is not tracked."""
    default: Any
    low: float | None
    high: float | None
    description: str


class ModelInfo(msgspec.Struct, frozen=True):
    name: str
    description: str
    version: int
    tracked: bool
    default: bool
    """Whether verbs use it when no model is named."""
    problem: str | None
    parameters: list[ParameterInfo]


class ModelChange(msgspec.Struct, frozen=True):
    position: int
    """Of its event in the log."""
    model: str
    parameters: dict[str, Any] | None
    """None where tracking ended."""


class ModelVerbs(ArchiveCore):
    def models(self, model: str | None = None) -> list[ModelInfo]:
        """Every model, or the one named, with its parameters and their bounds."""
        with self._tables() as store:
            live, tracked = self._live_parameters(store), store.tracked()
            default = self._model_name(store, None)
        found = []
        for name in [model.lower()] if model else model_names():
            standard = create_model(name, self.name)
            found.append(
                ModelInfo(
                    name,
                    (type(standard).__doc__ or "").strip().partition("\n")[0],
                    standard.version,
                    name in live,
                    name == default,
                    tracked[name].problem if name in tracked else None,
                    _parameters(standard, live.get(name, {})),
                )
            )
        return found

    def model_history(self, model: str | None = None) -> list[ModelChange]:
        """Every change to the tracked models, or to the one named, oldest first."""
        name = model and model_class(model.lower()).name
        with self._tables() as store:
            return [change for change in _changes(store) if not name or change.model == name]

    def track(
        self, model: str, *, parameters: Mapping[str, Any] | None = None, **values: Any
    ) -> Outcome:
        """Keep a model live in the tables and the feed. Parameters that are not given stay as
        they are live, or else take their defaults."""
        model, values = model.lower(), {**(parameters or {}), **values}
        wanted = create_model(model, self.name, values)  # a mistake must not create the store
        if model not in MODELS and (broken := self._broken_rules(wanted)):
            raise InputError(
                f"{model} breaks the contract of a model, so it is not tracked:", broken
            )
        with self._writing() as state:
            live = self._live_parameters(state.store).get(model, {})
            return self._go_live(state, create_model(model, self.name, live | values))

    def promote(
        self, model: str, *, parameters: Mapping[str, Any] | None = None, **values: Any
    ) -> Outcome:
        """Make new parameters live. The model's table is restated, with one feed record."""
        if not parameters and not values:
            known = ", ".join(model_class(model.lower()).parameter_type.model_fields)
            raise InputError(f"give the parameters to promote; {model} has {known}")
        return self.track(model, parameters=parameters, **values)

    def untrack(self, model: str) -> Outcome:
        """Take a model out of the tables and the feed. It can still be read, on demand."""
        from buzzer.events.control import ModelUntracked

        with self._writing() as state:
            name = self._require_tracked(state.store, model)
            return self._change_models(state, ModelUntracked(model=name))

    def roll_back(self, model: str, *, to: int | None = None) -> Outcome:
        """Undo the latest promotion that is not undone yet; or with `to`, return to the parameters
        set at that position of `model_history`."""
        with self._writing() as state:
            name = self._require_tracked(state.store, model)
            sets = {c.position: c.parameters for c in _changes(state.store) if c.model == name}
            known = {position: values for position, values in sets.items() if values is not None}
            if to is not None and to not in known:
                raise NotFoundError(
                    f"position {to} set no parameters of {name};"
                    f" choose from {', '.join(map(str, known))}"
                )
            values = _previous(list(known.values())) if to is None else known[to]
            if values is None:
                raise InputError(
                    f"{name} has no promotion left to roll back; see `buzzer models history`"
                )
            return self._go_live(state, create_model(name, self.name, values))

    def check_model(self, model: str) -> list[str]:
        """The rules that a model breaks on this league's last two seasons, such as not looking
        ahead. A plug-in is checked before it is tracked."""
        return self._broken_rules(self._archive(model)[1])

    def _broken_rules(self, model: Model[Any]) -> list[str]:
        from buzzer.engine.contract import broken_rules

        with self._state() as state:
            history = state.history.copy()
        return broken_rules(model, history) if len(history.games) else []

    def _live_parameters(self, store: Store) -> dict[str, dict[str, Any]]:
        """By tracked model. A log that has no event yet counts those that it will start with."""
        if store.progress().position:
            return {name: tracked.parameters for name, tracked in store.tracked().items()}
        return {name: {} for name in self._track or DEFAULT_TRACKED}

    def _require_tracked(self, store: Store, model: str) -> str:
        if model.lower() not in (live := self._live_parameters(store)):
            raise NotFoundError(
                f"{model!r:.60} is not tracked; the tracked models are {', '.join(live) or 'none'}"
            )
        return model.lower()

    def _go_live(self, state: LeagueState, model: Model[Any]) -> Outcome:
        from buzzer.streams.state import tracking

        live = state.timelines.get(model.name)
        if live and live.model.parameters == model.parameters:
            return Outcome()
        return self._change_models(state, tracking(model))

    def _change_models(self, state: LeagueState, event: Event) -> Outcome:
        from buzzer.events.catalog import stamped

        records = list(self._append([stamped(event)]).records)
        problems = [model.problem for model in state.store.tracked().values() if model.problem]
        return Outcome(events=1, warnings=problems, records=records)


def _parameters(standard: Model[Any], live: Mapping[str, Any]) -> list[ParameterInfo]:
    kind, defaults = standard.parameter_type, vars(standard.parameters)
    return [
        ParameterInfo(
            name,
            _KINDS.get(field.annotation, "text"),
            live.get(name, defaults[name]),
            defaults[name],
            *kind.bounds(name),
            field.description or "",
        )
        for name, field in kind.model_fields.items()
    ]


def _changes(store: Store) -> list[ModelChange]:
    rows = store.rows("SELECT position, model, parameters FROM models ORDER BY position")
    return [ModelChange(at, model, values and json.loads(values)) for at, model, values in rows]


def _previous(sets: list[dict[str, Any]]) -> dict[str, Any] | None:
    """A return to the set before counts as an undo, so that rolling back twice goes back twice."""
    stack: list[dict[str, Any]] = []
    for values in sets:
        if stack[-2:-1] == [values]:
            stack.pop()
        elif stack[-1:] != [values]:
            stack.append(values)
    return stack[-2] if stack[1:] else None
