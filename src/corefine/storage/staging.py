"""Write a folder's new content out of sight, and replace the old only when the new is whole.

Files move one by one, because users may keep files of their own in the folder. The work is hidden inside the
folder, so it is on the same disk. A move that was killed is completed by the next command that writes there.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from corefine.storage.files import remove
from corefine.storage.guards import locked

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

    def commit(self) -> None:
        self.staged.rename(self._sealed)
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
            for path in list(self.old_files(self.output)):
                path.unlink(missing_ok=True)
                if path.parent != self.output:
                    with suppress(OSError):
                        path.parent.rmdir()
            record.replace(self.output / self.record)
        files = [path for path in self._sealed.rglob("*") if path.is_file()]
        for file in sorted(files, key=lambda file: file.name == self.last):
            target = self.output / file.relative_to(self._sealed)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
        with suppress(OSError):
            self.discard_work()
        shutil.rmtree(self.work, ignore_errors=True)
