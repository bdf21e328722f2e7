"""The parameter sets of a sweep."""

import math
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from buzzer.engine.models.base import Model
from buzzer.events.errors import InputError, LimitError

MOST_SETS = 100_000


class Grid:
    """Every combination of some parameters' values, the last one varying fastest. Combinations
    are worked out from their number, so a large grid takes no memory."""

    def __init__(self, model: Model[Any], lists: Mapping[str, Any]) -> None:
        """A lone value stands for a list of one."""
        given = {name: _listed(values) for name, values in lists.items()}
        if empty := [name for name, values in given.items() if not values]:
            raise InputError(f"{empty[0]!r:.60} needs at least one value")
        self._size = math.prod(map(len, given.values()))
        if self._size > MOST_SETS:
            raise LimitError(
                f"a grid may have {MOST_SETS:,} parameter sets, and this one has more:"
                " take fewer values, or let `buzzer tune --search` find the best"
            )

        def checked(name: str, value: Any) -> Any:
            return getattr(model.changed({name: value}).parameters, name)

        self.axes: dict[str, list[Any]] = {
            name: [checked(name, value) for value in values] for name, values in given.items()
        }

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, number: int) -> dict[str, Any]:
        values = {}
        for name, axis in reversed(self.axes.items()):
            number, at = divmod(number, len(axis))
            values[name] = axis[at]
        return dict(reversed(values.items()))


def _listed(values: Any) -> list[Any]:
    lone = isinstance(values, str) or not isinstance(values, Iterable)
    return [values] if lone else list(islice(values, MOST_SETS + 1))
