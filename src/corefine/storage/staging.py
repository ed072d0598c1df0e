"""Write a folder's new content out of sight, and replace the old only when the new is whole.

Subfolders move whole, which makes the change a few renames, unless users keep files of their own in them. The
work is hidden inside the folder, so it is on the same disk. `recover` completes a move that was killed.
"""

import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from corefine.storage.files import remove
from corefine.storage.locks import locked

SEALED_FOLDER = "sealed"
"""Inside the work folder, while whole content is being moved into place."""
_LOCK_FILE = "lock"


@dataclass(frozen=True)
class Staging:
    output: Path
    work_name: str
    record: str
    """The manifest or marker. It moves first, and from then on nothing in `output` counts as old."""
    old_files: Callable[[Path], Iterable[Path]]
    """What to remove from `output` once the new content is whole."""
    last: str | None = None
    """The file that users open, which must not be there before the rest."""

    @property
    def work(self) -> Path:
        """Also holds whatever else the writer needs on the way."""
        return self.output / self.work_name

    @property
    def staged(self) -> Path:
        return self.work / "staged"

    @contextmanager
    def open(self, worth_resuming: Callable[[], bool] = lambda: False) -> Iterator[Path]:
        """Lock `output` and give the empty staged folder. Call `recover` first, and `commit` in the block.

        A failure leaves nothing behind, unless the work is `worth_resuming`.
        """
        existed = self.output.exists()
        self.work.mkdir(parents=True, exist_ok=True)
        with self._lock():
            try:
                remove(self.staged)
                self.staged.mkdir()
                yield self.staged
            except BaseException:
                if not worth_resuming() and not self._sealed.exists():
                    shutil.rmtree(self.work, ignore_errors=True)
                    if not existed:
                        with suppress(OSError):
                            self.output.rmdir()
                raise

    def discard_work(self) -> None:
        """Files go before folders, so that no plan outlives a part of the work that it describes."""
        for path in sorted(self.work.iterdir(), key=Path.is_dir):
            if path not in (self.work / _LOCK_FILE, self.staged):
                remove(path)

    def commit(self, content: Path | None = None) -> None:
        """`content` is a folder inside `work` to take in place of `staged`."""
        (content or self.staged).rename(self._sealed)
        self._put_in_place()

    def recover(self) -> None:
        """Complete a commit that was killed."""
        if self._sealed.exists():
            with self._lock():
                self._put_in_place()

    @property
    def _sealed(self) -> Path:
        return self.work / SEALED_FOLDER

    def _lock(self) -> AbstractContextManager:
        return locked(
            self.work / _LOCK_FILE,
            f"Another corefine is writing {self.output}. Wait for it or choose another -o.",
        )

    def _put_in_place(self) -> None:
        """Can be repeated from any point at which it was killed."""
        record = self._sealed / self.record
        if record.exists():
            self._clear_old()
            record.replace(self.output / self.record)
        if self._sealed.exists():
            self._move(self._sealed, self.output)
        with suppress(OSError):
            self.discard_work()
        shutil.rmtree(self.work, ignore_errors=True)

    def _clear_old(self) -> None:
        old = dict.fromkeys(self.old_files(self.output))
        wholly_old = {
            folder
            for folder in {path.parent for path in old} - {self.output}
            if folder.is_dir() and not folder.is_symlink() and all(path in old for path in folder.iterdir())
        }
        for path in old:
            if path.parent not in wholly_old:
                path.unlink(missing_ok=True)
        for folder in wholly_old:
            folder.replace(self.work / uuid.uuid4().hex)

    def _move(self, source: Path, target: Path) -> None:
        for path in sorted(source.iterdir(), key=lambda path: path.name == self.last):
            if path.is_dir() and (target / path.name).is_dir():
                self._move(path, target / path.name)
            else:
                path.replace(target / path.name)
