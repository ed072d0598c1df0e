"""When memory is collected, and when it goes back to the system."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For imports, loading models and one batch of texts: they make many objects, and the collector would
    scan them all again and again. It must run in between, or memory would grow over a long run."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def release_freed_memory() -> None:
    """glibc keeps it otherwise, where Arrow, Java and KenLM's programs cannot use it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
