"""What a model of your own is built from. docs/models.md has a worked example."""

from pydantic import Field

from buzzer.engine.arrays import padded
from buzzer.engine.models.base import Fold, Forecasts, Model, Parameters, State, Table
from buzzer.engine.models.plugins import register
from buzzer.events.history import History
from buzzer.events.layout import Games

__all__ = [
    "Field",
    "Fold",
    "Forecasts",
    "Games",
    "History",
    "Model",
    "Parameters",
    "State",
    "Table",
    "padded",
    "register",
]
