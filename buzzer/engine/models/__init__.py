"""The models by name. Each is imported only when it is used."""

from collections.abc import Collection, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from buzzer.events.errors import NotFoundError

if TYPE_CHECKING:
    from buzzer.engine.models.base import Model

MODELS = {
    "elo": "buzzer.engine.models.elo:Elo",
    "elastic": "buzzer.engine.models.elastic:Elastic",
    "massey": "buzzer.engine.models.massey:Massey",
    "golden": "buzzer.engine.models.golden:Golden",
    "kalman": "buzzer.engine.models.kalman.model:Kalman",
}
DEFAULT_MODEL = "kalman"
DEFAULT_TRACKED = ("elo", "elastic", "kalman")


def best_model(names: Collection[str]) -> str:
    """The default model, or failing that the best of these."""
    choices = (DEFAULT_MODEL, *reversed(DEFAULT_TRACKED), *names)
    return next((name for name in choices if name in names), DEFAULT_MODEL)


def model_names() -> list[str]:
    from buzzer.engine.models.plugins import plugins

    return [*MODELS, *plugins()]


def model_class(name: str) -> "type[Model[Any]]":
    if name not in MODELS:
        from buzzer.engine.models.plugins import plugins

        if plugin := plugins().get(name):
            return plugin
        raise NotFoundError(
            f"unknown model {name!r:.60}; choose from {', '.join(model_names())}"
            " (BUZZER_MODELS adds your own)"
        )
    module, _, attribute = MODELS[name].partition(":")
    found: type[Model[Any]] = getattr(import_module(module), attribute)
    return found


def create_model(name: str, league: str, values: Mapping[str, Any] | None = None) -> "Model[Any]":
    """A model with the league's default parameters, but for those in `values`."""
    kind = model_class(name)
    return kind.create({**kind.league_defaults(league), **(values or {})})
