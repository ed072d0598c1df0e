"""When memory is collected, and when it goes back to the system."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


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


def keep_freed_memory() -> None:
    """glibc hands freed memory back to the system, whose clearing it again is a tenth of an index build.

    But it keeps twice the largest block, of up to 32 MiB, that it has seen freed (see `man mallopt`).
    """
    bytes(31 << 20)


@cache
def freeze_modules() -> None:
    """For a command's process, before it loads any model: the modules stay, so the collector need never scan
    them. Only the first call counts, since a model that was frozen might never be freed."""
    gc.freeze()


def release_freed_memory() -> None:
    """glibc keeps it otherwise, where Arrow, Java and KenLM's programs cannot use it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
