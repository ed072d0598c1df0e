"""Local worker processes that never outlive the process that started them.

ProcessPoolExecutor is not used because it waits for ever when a worker is killed while sending a result,
and cannot stop running tasks. Here each worker has a pipe of its own, so its death is an end of file.
"""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Set
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any

from corefine.errors import CorefineError

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class WorkerDied(CorefineError):
    def __init__(self, how: str, had_begun: bool = True) -> None:
        super().__init__(
            f"A worker died ({how}), perhaps for lack of memory. Run the command again with fewer workers."
        )
        self.how, self.had_begun = how, had_begun


def use_one_thread() -> None:
    """Keep BLAS and OpenMP to one thread: more would only compete with the other workers."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)


class WorkerProcess:
    """One thread at a time may call it."""

    def __init__(self, deaf_to: Set[signal.Signals]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,))
        with theirs:
            if sys.platform != "win32":
                # The worker inherits this thread's mask, so Ctrl-C cannot reach it even while it starts.
                # Starting the tracker lifts the mask, so that comes first.
                resource_tracker.ensure_running()
                signal.pthread_sigmask(signal.SIG_BLOCK, deaf_to)
            self.process.start()

    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        try:
            self._pipe.send((function, args, kwargs))
            result, error = self._pipe.recv()
        except (EOFError, OSError) as broken:
            # If the call was never read, the pipe is broken or reset, and not just at its end.
            raise self._death(had_begun=not isinstance(broken, ConnectionError)) from broken
        if error:
            raise error
        return result

    def check(self) -> None:
        """Between calls: raise if it has died."""
        if not self.process.is_alive():
            raise self._death(had_begun=False)

    def _death(self, had_begun: bool) -> WorkerDied:
        self.process.join()
        code = self.process.exitcode or 0
        return WorkerDied(f"signal {-code}" if code < 0 else f"exit code {code}", had_begun)


class Workers:
    """Starts workers, from any thread but the main one, and kills them all at the end."""

    def __init__(self, deaf_to: Set[signal.Signals] = frozenset({signal.SIGINT})) -> None:
        self._deaf_to = deaf_to
        self._started: list[WorkerProcess] = []
        self._lock = threading.Lock()
        self.closed = threading.Event()

    def start(self) -> WorkerProcess:
        with self._lock:
            if self.closed.is_set():
                raise RuntimeError("the workers have been shut down")
            self._started = [worker for worker in self._started if worker.process.is_alive()]
            self._started.append(WorkerProcess(self._deaf_to))
            return self._started[-1]

    def kill(self) -> None:
        with self._lock:
            self.closed.set()
        for worker in self._started:
            worker.process.kill()

    def join(self) -> None:
        for worker in self._started:
            worker.process.join()


class ProcessExecutor(Executor):
    """Each thread of a thread pool starts a process when it first needs one, and hands its calls on."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._own = threading.local()
        self._workers = Workers()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._threads.submit(self._call, function, args, kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Calls that are still running are stopped."""
        self._workers.kill()
        self._threads.shutdown(cancel_futures=True)
        self._workers.join()

    def _call(self, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        if not hasattr(self._own, "worker"):
            self._own.worker = self._workers.start()
        return self._own.worker.call(function, *args, **kwargs)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    use_one_thread()
    try:
        while True:
            pipe.send(_outcome(*pipe.recv()))
    except (EOFError, ConnectionError):
        return


def _outcome(function: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Any, Exception | None]:
    try:
        return function(*args, **kwargs), None
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
