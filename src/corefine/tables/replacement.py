"""How new results take the place of finished ones: they are made out of sight, then moved in."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from corefine.errors import CorefineError
from corefine.storage.own_files import own_files
from corefine.storage.staging import SEALED_FOLDER, Staging

FINISHED = "run.json"
CATALOGUE = "catalogue"
DEFAULT_CORRECTIONS = "corrections.jsonl"
"""Where `corefine review` writes in a results folder. It is the user's file, and no run replaces it."""


def staging_of(folder: Path) -> Staging:
    return Staging(folder, ".corefine-next", FINISHED, _old_files)


@dataclass(frozen=True)
class Version:
    """One state of a results folder. New files move in only after the new run.json has, so a file that is
    opened while the old run.json still stands is an old one."""

    folder: Path
    stamp: tuple[int, ...] | None

    @classmethod
    def of(cls, folder: Path) -> "Version":
        try:
            status = (folder / FINISHED).stat()
        except OSError:
            return cls(folder, None)
        return cls(folder, (status.st_ino, status.st_size, status.st_mtime_ns))

    @contextmanager
    def held(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if (staging_of(self.folder).work / SEALED_FOLDER).exists() or Version.of(self.folder) != self:
                raise self._replaced() from error
            raise
        if Version.of(self.folder) != self:
            raise self._replaced()

    def _replaced(self) -> CorefineError:
        return CorefineError(
            f"The results in {self.folder} were updated or replaced while they were being read. "
            "Read them again from the start."
        )


def _old_files(folder: Path) -> list[Path]:
    """The catalogue's manifest goes last, so that it can be read again after a kill."""
    listed = map(Path, json.loads((folder / FINISHED).read_bytes())["files"])
    catalogue = list(own_files(folder / CATALOGUE, ["catalogue.json"]))
    files = [*(folder / name for name in listed), *reversed(catalogue)]
    return [
        file for file in files if file.is_relative_to(folder) and ".." not in file.relative_to(folder).parts
    ]
