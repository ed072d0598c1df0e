"""Keep BLAS to one thread for a while. On matrices this small, more threads only spin."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[object]:
    """Call it once NumPy is loaded. The caller's own limits come back afterwards."""
    return _libraries().limit(limits=1)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
