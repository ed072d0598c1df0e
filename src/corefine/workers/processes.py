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
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from corefine.errors import CorefineError

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class WorkerDied(CorefineError):
    def __init__(self, how: str) -> None:
        super().__init__(
            f"A worker died ({how}), perhaps for lack of memory. Run the command again with fewer workers."
        )


def use_one_thread() -> None:
    """Keep BLAS and OpenMP to one thread: more would only compete with the other workers."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)


class ProcessExecutor(Executor):
    """Each thread of a thread pool starts a process when it first needs one, and hands its calls on."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._own = threading.local()
        self._processes: list[BaseProcess] = []
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._threads.submit(self._call, function, args, kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Calls that are still running are stopped."""
        with self._lock:
            self._closed = True
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            process.join()

    def _call(self, *call: Any) -> Any:
        if not hasattr(self._own, "pipe"):
            self._own.process, self._own.pipe = self._start()
        try:
            self._own.pipe.send(call)
            result, error = self._own.pipe.recv()
        except (EOFError, OSError) as broken:
            self._own.process.join()
            code = self._own.process.exitcode or 0
            raise WorkerDied(f"signal {-code}" if code < 0 else f"exit code {code}") from broken
        if error:
            raise error
        return result

    def _start(self) -> tuple[BaseProcess, Any]:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,))
        with self._lock, theirs:
            if self._closed:
                raise RuntimeError("the workers have been shut down")
            if sys.platform != "win32":
                # The worker inherits this thread's mask, so Ctrl-C cannot reach it even while it starts.
                # Starting the tracker lifts the mask, so that comes first.
                resource_tracker.ensure_running()
                signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            process.start()
            self._processes.append(process)
        return process, ours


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
