"""Files and archives of GitHub's repositories. A place is OWNER/REPOSITORY/COMMIT."""

import re
import tarfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from corefine.crawl.transfer import Server, TransferError
from corefine.errors import CorefineError


@dataclass(frozen=True)
class GitHub:
    files: Server
    archives: Server

    def get(self, path: str) -> bytes:
        """`path` is a place, and a file's path in it."""
        with _download(self.files, path, start=None) as copy:
            return copy.read_bytes()

    def get_all(self, paths: Iterable[str]) -> list[bytes]:
        with ThreadPoolExecutor(4) as threads:
            return list(threads.map(self.get, paths))

    def matching(self, place: str, pattern: str) -> Iterator[tuple[re.Match[str], bytes]]:
        """The files whose whole path matches, from one archive. Nothing is unpacked to disk."""
        repository, _, commit = place.rpartition("/")
        with (
            _download(self.archives, f"{repository}/tar.gz/{commit}", b"") as copy,
            tarfile.open(copy, "r|gz") as archive,
        ):
            for member in archive:
                match = re.fullmatch(pattern, member.name.partition("/")[2])
                if match and member.isfile():
                    yield match, archive.extractfile(member).read()


@contextmanager
def _download(server: Server, path: str, start: bytes | None) -> Iterator[Path]:
    with TemporaryDirectory(prefix="corefine-data-") as folder:
        copy = Path(folder, "download")
        try:
            server.fetch(path, copy, start)
        except TransferError as error:
            raise CorefineError(f"could not fetch {server.base_url}/{path} ({error})") from error
        yield copy
