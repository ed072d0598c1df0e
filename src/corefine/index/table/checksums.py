"""The checksums of an index's files. A large file is hashed in blocks, so that workers can share it.

A file of one block has its SHA-256. A longer one has `block_bytes`, and the SHA-256 of its blocks' digests.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from corefine.errors import CorefineError
from corefine.index.table.layout import INDEX_FORMAT

BLOCK_BYTES = 256 << 20
_READ_BYTES = 1 << 18
Listing = dict[str, dict[str, Any]]
"""A manifest's `files`."""
Mapper = Callable[[Any, Any], Iterable[bytes]]
"""`map`, or that of a pool."""


def list_files(folder: Path, paths: Iterable[Path], mapper: Mapper = map) -> Listing:
    listing: Listing = {}
    for path in paths:
        size = path.stat().st_size
        blocks = {"block_bytes": BLOCK_BYTES} if size > BLOCK_BYTES else {}
        listing[path.relative_to(folder).as_posix()] = {"bytes": size, **blocks}
    return {name: {**listing[name], "sha256": value} for name, value in _checksums(folder, listing, mapper)}


def format_version(listing: Listing) -> int:
    """The oldest that can say this, so that earlier releases open all the indexes that they can."""
    return 2 if any("block_bytes" in file for file in listing.values()) else 1


def verify_files(folder: Path, listing: Listing, mapper: Mapper = map) -> None:
    """The files have been found to have their listed sizes."""
    for name, file in listing.items():
        block_bytes = file.get("block_bytes", 1)
        if not isinstance(block_bytes, int) or block_bytes < 1:
            raise INDEX_FORMAT.damaged(folder, f"{name} has blocks of {block_bytes!r} bytes")
    for name, value in _checksums(folder, listing, mapper):
        if value != listing[name].get("sha256"):
            raise INDEX_FORMAT.damaged(folder, f"{name} does not match its checksum")


def read_stretch(path: Path, start: int, stop: int) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(start)
        for place in range(start, stop, _READ_BYTES):
            yield file.read(min(_READ_BYTES, stop - place))
        if file.tell() < stop:
            raise CorefineError(f"{path} ends before byte {stop:,}. Check that nothing else changes it.")


def _checksums(folder: Path, listing: Listing, mapper: Mapper) -> Iterator[tuple[str, str]]:
    names, blocks = [], []
    for name, file in listing.items():
        size = int(file["bytes"])
        step = file.get("block_bytes", size + 1)
        for start in range(0, max(1, size), step):
            names.append(name)
            blocks.append((folder.absolute() / name, start, min(size, start + step)))
    digests = defaultdict(list)
    for name, digest in zip(names, mapper(_digest, blocks), strict=True):
        digests[name].append(digest)
    for name, file in listing.items():
        joined = b"".join(digests[name])
        yield name, hashlib.sha256(joined).hexdigest() if "block_bytes" in file else joined.hex()


def _digest(block: tuple[Path, int, int]) -> bytes:
    state = hashlib.sha256()
    for data in read_stretch(*block):
        state.update(data)
    return state.digest()
