"""Turn the paths that a user names into a list of files."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from corefine.errors import CorefineError
from corefine.storage.own_files import own_files

STANDARD_INPUT = Path("-")
_DESKTOP_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}
# Spark, Hadoop and Dask leave these beside the parts of a table.
_TABLE_MARKER = re.compile(r"_SUCCESS|_(common_)?metadata|_(started|committed)_\w+|_delta_log|_temporary")


def find_inputs(paths: Sequence[Path], apart_from: Path | None = None) -> list[Path]:
    """Every file once, sorted. Files of unsupported types stay in, so that they are reported by name."""
    found: list[Path] = []
    for path in paths:
        if path == STANDARD_INPUT:
            found.append(path)
        elif path.is_dir():
            files = [file for _, _, held in _walk(path) for file in held]
            if not files:
                raise CorefineError(f"The folder {path} holds no files to read. Check the path.")
            found += files
        elif path.exists():
            found.append(path)
        else:
            raise CorefineError(f"There is no file or folder {path}. Check the path.")
    by_real_path: dict[str, Path] = {}
    for path in sorted(found):
        by_real_path.setdefault(os.path.realpath(path), path)
    if apart_from:
        by_real_path.pop(os.path.realpath(apart_from), None)
    return list(by_real_path.values())


def name_inputs(paths: Sequence[Path], files: Iterable[Path]) -> dict[Path, str]:
    """The name that each file's ids are made from: its path within the named folder, whatever else is there.

    Where several folders are named, the folder's own name comes first, which keeps their files apart.
    """
    folders = {path for path in paths if path != STANDARD_INPUT and path.is_dir()}
    prefixes = {folder: Path(folder.resolve().name if len(folders) > 1 else "") for folder in folders}

    def name(file: Path) -> str:
        folder = next((parent for parent in reversed(file.parents) if parent in folders), None)
        if folder is None or ".." in file.relative_to(folder).parts:
            return file.name
        return (prefixes[folder] / file.relative_to(folder)).as_posix()

    return {file: name(file) for file in files}


def empty_folders(paths: Sequence[Path]) -> Iterator[Path]:
    """The folders among or within `paths` that hold nothing to read, or only files without a byte."""
    for path in paths:
        if path != STANDARD_INPUT and path.is_dir():
            for folder, subfolders, files in _walk(path):
                if not subfolders and not any(map(_has_bytes, files)):
                    yield folder


def _has_bytes(file: Path) -> bool:
    try:
        return file.stat().st_size > 0
    except OSError:
        return False


def _walk(top: Path) -> Iterator[tuple[Path, list[str], list[Path]]]:
    def fail(error: OSError) -> None:
        raise CorefineError(
            f"The folder {error.filename} cannot be listed: {error.strerror}. Check its rights."
        )

    visited: set[str] = set()
    own: set[Path] = set()
    for folder, subfolders, names in os.walk(top, onerror=fail, followlinks=True):
        visited.add(os.path.realpath(folder))
        subfolders[:] = sorted(
            name
            for name in subfolders
            if _is_content(name) and os.path.realpath(Path(folder, name)) not in visited
        )
        own.update(own_files(Path(folder), names))
        files = (Path(folder, name) for name in names if _is_content(name))
        yield Path(folder), subfolders, [file for file in files if file not in own]


def _is_content(name: str) -> bool:
    """Hidden files and the lock files of Word are not documents."""
    if _TABLE_MARKER.fullmatch(name):
        return False
    return not name.startswith((".", "~$")) and name.lower() not in _DESKTOP_LITTER
