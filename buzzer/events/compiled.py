"""The one way kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with numba: cached on disk, free of the GIL, and with strict IEEE arithmetic.

    Strict arithmetic is what makes a rebuild equal the live table bit for bit.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
