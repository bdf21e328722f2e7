"""Array types that the engine's modules share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def padded(values: NDArray[Any], length: int, fill: float) -> NDArray[Any]:
    """A copy that is at least `length` long, for teams that have appeared since."""
    longer = np.full((max(length, len(values)), *values.shape[1:]), fill, values.dtype)
    longer[: len(values)] = values
    return longer
