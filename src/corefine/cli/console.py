"""Messages and progress bars on standard error, and JSON lines on standard output."""

import errno
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import typer
from rich import filesize, progress
from rich.console import Console
from rich.text import Text

from corefine.workers.progress import Progress

STANDARD_OUTPUT = Path("-")
SECONDS_BETWEEN_LINES = 15
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Without control characters, by which a document or a file name could command the terminal."""
    return _CONTROL.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def write_lines(lines: Iterable[bytes]) -> None:
    """Each is flushed before the next is asked for. When the reader goes away, the command is done."""
    for line in lines:
        try:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
        except OSError as error:
            # Python flushes once more as it exits, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):
                raise typer.Exit from None
            raise


def in_words(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return (
            f"{error.filename or 'The output'} cannot be written: {os.strerror(error.errno)}. "
            "Make room there and in the folder for temporary files, then run the command again."
        )
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename} cannot be used: {error.strerror}. Check the path and its rights."
    return str(error)


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def _rate(task: progress.Task) -> str:
    rate, unit = task.finished_speed or task.speed, task.fields["unit"]
    if rate is None:
        return ""
    return f"{filesize.decimal(int(rate))}/s" if unit == "bytes" else f"{rate:,.1f} {unit}/s"


def _status(task: progress.Task) -> str:
    done = f"{task.percentage:.0f}%" if task.total else f"{task.completed:,.0f} {task.fields['unit']}"
    left = f"{timedelta(seconds=task.time_remaining)} left" if task.time_remaining else ""
    return f"{task.description}: {', '.join(filter(None, (done, _rate(task), left)))}"


class _RateColumn(progress.ProgressColumn):
    def render(self, task: progress.Task) -> Text:
        return Text(_rate(task))


class _Bars:
    """Where bars cannot be drawn, as in a log file, a line now and then takes their place."""

    def __init__(self, display: progress.Progress) -> None:
        self._display = display
        self._last_line = time.monotonic()

    def start(self, task: str, total: float | None, unit: str) -> None:
        self._task = self._display.add_task(task, total=total, unit=unit)

    def advance(self, amount: float) -> None:
        self._display.advance(self._task, amount)
        if self._display.disable and time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            say(_status(self._display.tasks[-1]))


@contextmanager
def progress_bars() -> Iterator[Progress]:
    console = Console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        _RateColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_interactive,
    ) as display:
        yield _Bars(display)
