"""Unpack gzip and Zstandard within the limits, keeping what is sound in a damaged file."""

import io
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from corefine.read.items import ReadError
from corefine.read.limits import FREE_EXPANSION_BYTES, MAX_EXPANSION

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_GZIP_MAGIC = b"\x1f\x8b\x08"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ZSTD_SKIPPABLE_MAGIC = b"\x50\x2a\x4d\x18"
_PACKED_CHUNK = 1 << 15
_UNPACKED_CHUNK = 1 << 18
_HELD_BYTES = 8 << 20
_MAX_FALSE_STARTS = 1000
_TRUNCATED = "the archive is truncated, so its end is missing; copy or download it again"

OnDamage = Callable[[str, str], None]
"""Takes the place and the reason."""


def unpack(file: io.BufferedReader, on_damage: OnDamage) -> io.BufferedReader:
    """The content of `file`, whose first bytes say whether it is compressed."""
    head = file.peek(4)
    if head.startswith(_GZIP_MAGIC):
        chunks = _gzip_chunks(file, on_damage)
    elif head.startswith((_ZSTD_MAGIC, _ZSTD_SKIPPABLE_MAGIC)):
        chunks = _zstd_chunks(file)
    else:
        return file
    return io.BufferedReader(_Unpacked(chunks, file), _UNPACKED_CHUNK)


def check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed):
        raise ReadError(f"unpacks to more than the limit of {MAX_EXPANSION} times its size; unpack it first")


class _Unpacked(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes], file: io.BufferedReader) -> None:
        self._chunks, self._file = filter(None, chunks), file
        self._rest, self._size = memoryview(b""), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = memoryview(next(self._chunks, b""))
            self._size += len(self._rest)
            check_expansion(self._size, self._file.tell())
        size = min(len(buffer), len(self._rest))
        buffer[:size] = self._rest[:size]
        self._rest = self._rest[size:]
        return size


def _zstd_chunks(file: io.BufferedReader) -> Iterator[bytes]:
    try:
        with zstd.ZstdFile(file) as unpacker:
            while chunk := unpacker.read1(_UNPACKED_CHUNK):
                yield chunk
    except EOFError as error:
        raise ReadError(_TRUNCATED) from error
    except zstd.ZstdError as error:
        raise ReadError(f"the archive is corrupt, so the rest of it was skipped ({error})") from error


def _gzip_chunks(file: io.BufferedReader, on_damage: OnDamage) -> Iterator[bytes]:
    """Crawl files pack each record as a member of its own, so damage need cost only that record.

    A member is held back until its checksum has been seen, unless it is large.
    """
    start: int | None = 0
    false_starts = 0
    while start is not None:
        file.seek(start)
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
        held: list[bytes] = []
        size = 0
        try:
            while not unpacker.eof:
                packed = unpacker.unconsumed_tail or file.read(_PACKED_CHUNK)
                held.append(unpacker.decompress(packed, _UNPACKED_CHUNK))
                if not packed and not held[-1]:
                    raise EOFError
                size += len(held[-1])
                if size > _HELD_BYTES:
                    yield from held
                    held.clear()
        except (zlib.error, EOFError) as error:
            following = _find(file, _GZIP_MAGIC, start + 1)
            if isinstance(error, EOFError) and (following is None or start == 0):
                yield from held
                raise ReadError(_TRUNCATED) from error
            if size > _HELD_BYTES or false_starts > _MAX_FALSE_STARTS:
                raise ReadError(f"the archive is corrupt, so the rest of it was skipped ({error})") from error
            if not false_starts:
                on_damage(
                    f"byte {start}", "a corrupt part of the archive was skipped; copy or download it again"
                )
            start, false_starts = following, false_starts + 1
            continue
        yield from held
        start, false_starts = file.tell() - len(unpacker.unused_data), 0
        file.seek(start)
        if not file.peek(1).strip(b"\0") and _only_padding_follows(file):
            return


def _only_padding_follows(file: io.BufferedReader) -> bool:
    return not any(chunk.strip(b"\0") for chunk in iter(lambda: file.read(_PACKED_CHUNK), b""))


def _find(file: io.BufferedReader, magic: bytes, start: int) -> int | None:
    while True:
        file.seek(start)
        chunk = file.read(_PACKED_CHUNK)
        if magic in chunk:
            return start + chunk.index(magic)
        if len(chunk) < _PACKED_CHUNK:
            return None
        start += len(chunk) - len(magic) + 1
