"""How code is compiled: with numba, and with strict IEEE arithmetic.

Strict arithmetic is what makes a rebuild equal the live table bit for bit.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


class _RuntimeOnlyCache(FunctionCache):  # type: ignore[misc]
    """numba's own cache on disk. Before it loads anything, the original imports the whole
    compiler and scipy.linalg, a third of a short command. Compiled code needs only the runtime.

    A kernel that calls an array's reductions, such as `sum` or `min`, brings that import back.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    """For a function that Python calls. It is cached on disk and free of the GIL."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _RuntimeOnlyCache(function)
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """For a function that only compiled code calls, which saves compiling an entry from Python."""
    return cast(Function, register_jitable(**_OPTIONS)(function))
