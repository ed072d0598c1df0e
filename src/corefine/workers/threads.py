"""Keep BLAS to one thread for a while. On matrices this small, more threads only spin."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


class _SharedLimit:
    """The limit holds for the whole process, so it is lifted only when the last thread is done with it."""

    def __init__(self) -> None:
        self._lock, self._holders, self._limits = threading.Lock(), 0, ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        """Call it once NumPy is loaded. The caller's own limits come back afterwards."""
        with self._lock:
            if not self._holders:
                self._limits.enter_context(_libraries().limit(limits=1))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limits.close()


one_thread = _SharedLimit()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
