"""How many workers a memory budget pays for."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from corefine.errors import CorefineError
from corefine.workers.pool import IN_THIS_THREAD, Pool, open_pool, usable_cores

# Peaks, as tools/bench/bench_index.py measures them, with room to spare.
_MAIN_BYTES = 350_000_000
_THREAD_BYTES = 150_000_000
_PROCESS_BYTES = 400_000_000
MIN_MEMORY = _MAIN_BYTES + _THREAD_BYTES
_UNITS = {"m": 10**6, "g": 10**9, "t": 10**12, "mi": 2**20, "gi": 2**30, "ti": 2**40}


@dataclass(frozen=True)
class Resources:
    workers: int | None = None
    """None means all cores. The memory budget may allow fewer."""
    memory: int = 2 * 10**9
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.memory < MIN_MEMORY:
            raise CorefineError(
                f"--memory {self.memory // 10**6}MB is less than one worker needs. "
                f"Allow at least {MIN_MEMORY // 10**6}MB."
            )

    @property
    def wanted(self) -> int:
        return self.workers or usable_cores()

    @property
    def processes(self) -> int:
        return max(1, min(self.wanted, (self.memory - _MAIN_BYTES) // _PROCESS_BYTES))

    def pool(self) -> AbstractContextManager[Pool]:
        return open_pool(scheduler=self.scheduler) if self.scheduler else self._thread_pool()

    @contextmanager
    def _thread_pool(self) -> Iterator[Pool]:
        """For compiled work, which runs without the interpreter's lock: nothing is copied or started."""
        size = min(self.wanted, (self.memory - _MAIN_BYTES) // _THREAD_BYTES)
        if size == 1:
            yield IN_THIS_THREAD
            return
        executor = ThreadPoolExecutor(size)
        try:
            yield Pool(size, executor)
        finally:
            executor.shutdown(cancel_futures=True)


def parse_memory(text: str) -> int:
    match = re.fullmatch(r"\s*(\d{1,9}(?:\.\d+)?)\s*([mgt]i?)b?\s*", text.lower())
    if not match:
        raise CorefineError(
            f"--memory {text} is not a size. Write a number and a unit, such as 2GB or 800MB."
        )
    return int(float(match[1]) * _UNITS[match[2]])
