"""People's own models. Only the process's own settings name code to load: a log never does."""

import inspect
import os
import re
import sys
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from buzzer.engine.models import MODELS
from buzzer.engine.models.base import Model, Parameters
from buzzer.events.errors import BuzzerError

AnyModel = TypeVar("AnyModel", bound=type[Model[Any]])

_registered: dict[str, type[Model[Any]]] = {}


def register(kind: AnyModel) -> AnyModel:
    """A class decorator that makes a model known to this process."""
    name = getattr(kind, "name", "")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or name in (*MODELS, "home", "line"):
        raise BuzzerError(f"{kind.__name__} needs a `name` of its own, in a-z, 0-9 and _")
    if inspect.isabstract(kind):
        raise BuzzerError(f"{name} must define {', '.join(sorted(kind.__abstractmethods__))}")
    if not issubclass(getattr(kind, "parameter_type", object), Parameters):
        raise BuzzerError(f"{name} needs a `parameter_type`, a subclass of Parameters")
    _registered[name] = kind
    return kind


def plugins() -> dict[str, type[Model[Any]]]:
    """Those registered by the program, by installed packages, and by what BUZZER_MODELS names."""
    for source in (*_installed(), *os.environ.get("BUZZER_MODELS", "").split(",")):
        if source.strip():
            _load(source.strip())
    return dict(sorted(_registered.items()))


@cache
def _installed() -> list[str]:
    return [entry.module for entry in entry_points(group="buzzer.models")]


@cache
def _load(source: str) -> None:
    """A failure is no InputError, which the processor would take for a bad message and skip."""
    try:
        _import_file(Path(source)) if source.endswith(".py") else import_module(source)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise BuzzerError(f"cannot load models from {source}: {cause}") from error


def _import_file(path: Path) -> ModuleType:
    spec = spec_from_file_location(f"buzzer_plugin_{path.stem}", path.expanduser())
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
