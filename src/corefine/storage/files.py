"""Files that appear only when they are whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def partial_path(path: Path) -> Path:
    """Hidden, and with another suffix, so that no reader of the folder picks it up."""
    return path.with_name(f".{path.name}.partial")


@contextmanager
def published(path: Path, *, racing: bool = False) -> Iterator[Path]:
    """A hidden name to write a file or a new folder under. It becomes `path` if the block ends well.

    With `racing`, others may be writing the same content, as when Dask runs a task twice. The first one wins.
    """
    partial = partial_path(path.with_name(uuid.uuid4().hex) if racing else path)
    try:
        yield partial
        if racing and path.exists():
            remove(partial)
            return
        if partial.is_file():
            flush_to_disk(partial)
        partial.replace(path)
    except BaseException:
        remove(partial)
        raise


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
