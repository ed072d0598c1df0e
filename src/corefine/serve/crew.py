"""Worker processes that keep their models loaded, take calls from one queue, and are replaced if they die."""

import logging
import signal
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, NamedTuple, Self

from corefine.errors import CorefineError
from corefine.workers.processes import WorkerDied, WorkerProcess, Workers

_CHECK_SECONDS = 0.5
_RETRY_SECONDS = 5
_log = logging.getLogger(__name__)


class NoWorker(CorefineError):
    """All have died, and no new one will start."""


class _Call(NamedTuple):
    future: Future[Any]
    function: Callable[[], Any]


class Crew:
    """Each worker has a thread here that keeps it. `prepare` is the first call that a new worker gets."""

    def __init__(self, size: int, prepare: Callable[[], object]) -> None:
        self.size, self._prepare = size, prepare
        self.n_ready = 0
        self._cannot_start = False
        self._waiting: deque[_Call] = deque()
        self._changed = threading.Condition()
        # A supervisor may send SIGTERM to the whole group, and the work in hand must still be finished.
        self._workers = Workers(deaf_to={signal.SIGINT, signal.SIGTERM})
        self._first_starts: list[Future[None]] = [Future() for _ in range(size)]
        self._keepers = [threading.Thread(target=self._keep, args=[start]) for start in self._first_starts]

    def __enter__(self) -> Self:
        for keeper in self._keepers:
            keeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.kill()
        with self._changed:
            self._changed.notify_all()
        for keeper in self._keepers:
            keeper.join()
        self._workers.join()

    def wait_until_ready(self) -> None:
        """Raises what kept a worker from starting."""
        for start in self._first_starts:
            start.result()

    def check(self) -> None:
        if self._cannot_start and not self.n_ready:
            raise NoWorker("No worker can be started. The cause is in the server's log.")

    def submit(self, function: Callable[[], Any]) -> Future[Any]:
        call = _Call(Future(), function)
        with self._changed:
            self.check()
            self._waiting.append(call)
            self._changed.notify()
        return call.future

    def withdraw(self, future: Future[Any]) -> None:
        """Nobody waits for the result any more. A call that has begun runs to its end."""
        with self._changed:
            self._waiting = deque(call for call in self._waiting if call.future is not future)

    def _keep(self, first_start: Future[None]) -> None:
        while not self._workers.closed.is_set():
            worker = None
            try:
                worker = self._workers.start()
                worker.call(self._prepare)
            except Exception as error:
                if worker:
                    worker.process.kill()
                if not first_start.done():
                    first_start.set_exception(error)
                    return
                self._wait_to_retry(error)
                continue
            with self._changed:
                self.n_ready, self._cannot_start = self.n_ready + 1, False
            if not first_start.done():
                first_start.set_result(None)
            try:
                self._hand_calls_to(worker)
            except WorkerDied as death:
                if not self._workers.closed.is_set():
                    _log.warning("A worker died (%s). Starting another.", death.how)
            with self._changed:
                self.n_ready -= 1

    def _hand_calls_to(self, worker: WorkerProcess) -> None:
        while not self._workers.closed.is_set():
            if (call := self._next_call()) is None:
                worker.check()
                continue
            try:
                _settle(call.future.set_result, worker.call(call.function))
            except WorkerDied as death:
                if death.had_begun:
                    # It is not tried again: it may be what killed the worker.
                    _settle(call.future.set_exception, death)
                else:
                    with self._changed:
                        self._waiting.appendleft(call)
                        self._changed.notify()
                raise
            except Exception as error:
                _settle(call.future.set_exception, error)

    def _next_call(self) -> _Call | None:
        with self._changed:
            if not self._waiting:
                self._changed.wait(_CHECK_SECONDS)
            return self._waiting.popleft() if self._waiting else None

    def _wait_to_retry(self, error: Exception) -> None:
        if not self._workers.closed.is_set():
            _log.warning("A new worker did not start: %s", error)
        with self._changed:
            self._cannot_start = True
            try:
                self.check()
            except NoWorker as no_worker:
                while self._waiting:
                    _settle(self._waiting.popleft().future.set_exception, no_worker)
        self._workers.closed.wait(_RETRY_SECONDS)


def _settle(setter: Callable[[Any], None], outcome: object) -> None:
    """The caller may have left, and cancelled the future."""
    with suppress(InvalidStateError):
        setter(outcome)
