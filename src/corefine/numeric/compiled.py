"""Numba functions that start quickly once they are in its cache."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _QuickCache(FunctionCache):
    """Numba's own cache first imports all that it could compile, SciPy's linear algebra too, which takes a
    third of a second. Finished code needs only the allocator, and the compiler imports the rest itself."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first use, keep the code on disk, and run it without the interpreter's lock."""
    dispatcher: Any = njit(nogil=True, **options)(function)
    dispatcher._cache = _QuickCache(function)
    return dispatcher
