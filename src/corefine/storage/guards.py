"""What stops a command from writing: another writer, or a full disk."""

import errno
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from corefine.errors import CorefineError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def locked(lock_file: Path, if_taken: str) -> AbstractContextManager:
    """Never waits. The system frees the lock when its process ends, however it ends."""
    try:
        return FileLock(lock_file).acquire(blocking=False)
    except Timeout:
        raise CorefineError(if_taken) from None


@contextmanager
def explain_full_disk(folder: Path, then: str) -> Iterator[None]:
    """`then` is what the user does once there is room."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise CorefineError(
            f"{folder} cannot be written: {error.strerror}. Make room, then {then}."
        ) from error
