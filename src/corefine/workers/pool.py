"""Run one function over many tasks: in this process, on local processes or on Dask."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from queue import Queue
from typing import TypeVar

from corefine.errors import CorefineError
from corefine.workers.processes import ProcessExecutor, WorkerDied

Task = TypeVar("Task")
Result = TypeVar("Result")

SCHEDULER_TIMEOUT_SECONDS = 10
FIRST_WORKER_TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Pool:
    size: int
    executor: Executor | None = None

    def map_unordered(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Tasks are drawn only as workers come free, so memory does not grow with their number."""
        if self.executor is None:
            yield from map(function, tasks)
            return
        running: set[Future[Result]] = set()
        for task in tasks:
            running.add(self.executor.submit(function, task))
            if len(running) >= 2 * self.size:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Results in the order of the tasks. Workers go on while a slow task holds later results back."""
        early: dict[int, Result] = {}
        due = 0
        for number, result in self.map_unordered(partial(_call_numbered, function), enumerate(tasks)):
            early[number] = result
            while due in early:
                yield early.pop(due)
                due += 1

    def map_promptly(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """As `map`, for tasks that may be long in coming: no result waits for the next task."""
        executor = self.executor
        if executor is None:
            yield from map(function, tasks)
            return
        futures: Queue[Future[Result] | Exception | None] = Queue(2 * self.size)

        def submit_all() -> None:
            try:
                for task in tasks:
                    futures.put(executor.submit(function, task))
                futures.put(None)
            except Exception as error:
                futures.put(error)

        threading.Thread(target=submit_all, daemon=True).start()
        while (future := futures.get()) is not None:
            if isinstance(future, Exception):
                raise future
            yield future.result()


IN_THIS_THREAD = Pool(1)


def _call_numbered(function: Callable[[Task], Result], numbered: tuple[int, Task]) -> tuple[int, Result]:
    return numbered[0], function(numbered[1])


def usable_cores() -> int:
    """In a container or a batch job, fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def open_pool(workers: int | None = None, scheduler: str | None = None) -> Iterator[Pool]:
    """Processes start with their first task. Leaving the block, for any reason, stops them at once."""
    size = workers or usable_cores()
    if scheduler:
        with _dask_pool(scheduler) as pool:
            yield pool
    elif size == 1:
        yield IN_THIS_THREAD
    else:
        with ProcessExecutor(size) as executor:
            yield Pool(size, executor)


@contextmanager
def _dask_pool(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise CorefineError("--scheduler needs Dask. Install corefine's `cluster` extra.") from error
    try:
        client = Client(address, timeout=SCHEDULER_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CorefineError(
            f"No Dask scheduler answers at {address}. Check the address (tcp://HOST:PORT) and that it runs."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_TIMEOUT_SECONDS)
        except TimeoutError as error:
            raise CorefineError(f"The Dask scheduler at {address} has no workers. Start some.") from error
        try:
            yield Pool(sum(client.nthreads().values()), client.get_executor(pure=False))
        except KilledWorker as error:
            raise WorkerDied("each time that Dask tried one task") from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise CorefineError(
                f"The Dask scheduler at {address} was lost. Start it and run the command again."
            ) from error
