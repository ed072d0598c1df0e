"""Numba functions that start quickly once they are in its cache."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from numba import njit
from numba.core.caching import CompileResultCacheImpl, FunctionCache, InTreeCacheLocator
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _ReadOnlyLocator(InTreeCacheLocator):
    """The last resort, where Numba would raise: code that was cached when the image was built still loads."""

    def ensure_cache_path(self) -> None:
        pass


class _AnywhereImpl(CompileResultCacheImpl):
    _locator_classes = [*CompileResultCacheImpl._locator_classes, _ReadOnlyLocator]  # noqa: RUF012


class _QuickCache(FunctionCache):
    """A cache that cannot be read or written costs time, and never the run."""

    _impl_class = _AnywhereImpl

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba's own method first imports all that it could compile, SciPy's linear algebra too, which takes
        # a third of a second. Finished code needs only the allocator; the compiler imports the rest itself.
        rtsys.initialize(target_context)
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # A damaged pickle can raise anything.
            self._forget()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            self._save_overload(sig, data)
        except Exception:
            # The index is written before the code, and may now point at the code of an older release.
            self._forget()

    def _forget(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()


def cache_folder() -> Path | None:
    """Where compiled code is kept; None if no folder can be written."""
    locator = _AnywhereImpl(compiled).locator
    return None if isinstance(locator, _ReadOnlyLocator) else Path(locator.get_cache_path())


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first use, keep the code on disk, and run it without the interpreter's lock."""
    dispatcher: Any = njit(nogil=True, **options)(function)
    dispatcher._cache = _QuickCache(function)
    return dispatcher
