"""Keep two commands from writing to one folder."""

from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from corefine.errors import CorefineError


def locked(lock_file: Path, if_taken: str) -> AbstractContextManager:
    """Never waits. The system frees the lock when its process ends, however it ends."""
    try:
        return FileLock(lock_file).acquire(blocking=False)
    except Timeout:
        raise CorefineError(if_taken) from None
