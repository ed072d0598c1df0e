"""Cut a WARC stream into records. FastWARC's own iterator either stops at damage or skips it in silence."""

import io
import re
from collections.abc import Iterator

from corefine.read.items import ReadError
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE

_MAX_HEADER_BYTES = 1 << 16
_MAX_REREAD_BYTES = 4 * MAX_RECORD_BYTES
_VERSION = re.compile(rb"WARC/\d\.\d+\r?\n")
_LENGTH = re.compile(rb"^content-length:[ \t]*(\d{1,18})\s*$", re.IGNORECASE | re.MULTILINE)


class _Source:
    """A stream that takes bytes back: a length that is too great swallows sound records."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream, self._returned, self._reread = stream, io.BytesIO(), 0

    def read(self, size: int) -> bytes:
        data = self._returned.read(size)
        return data + self._stream.read(size - len(data))

    def readline(self) -> bytes:
        line = self._returned.readline(_MAX_HEADER_BYTES)
        return line if line.endswith(b"\n") else line + self._stream.readline(_MAX_HEADER_BYTES - len(line))

    def take_back(self, data: bytes) -> None:
        data += self._returned.read()
        self._reread += len(data)
        if self._reread > _MAX_REREAD_BYTES:
            raise ReadError("too many corrupt WARC records; the rest of the file was skipped")
        self._returned = io.BytesIO(data)


def frames(stream: io.BufferedReader) -> Iterator[tuple[bytes, bytes | ReadError]]:
    """Each record's header, and its block or what is wrong with it."""
    source = _Source(stream)
    block: bytes | ReadError = b""
    while True:
        stray = False
        while (line := source.readline()) and not _VERSION.fullmatch(line):
            stray = stray or not line.isspace()
        if stray and not isinstance(block, ReadError):
            yield b"", ReadError("corrupt WARC record: it has no header")
        if not line:
            return
        header = line
        while line.strip() and len(header) < _MAX_HEADER_BYTES:
            line = source.readline()
            header += line
        block = _block(source, header)
        yield header, block


def _block(source: _Source, header: bytes) -> bytes | ReadError:
    declared = _LENGTH.search(header)
    if declared is None:
        return ReadError("corrupt WARC record: it has no valid Content-Length")
    length = int(declared[1])
    if length > MAX_RECORD_BYTES:
        return ReadError(TOO_LARGE)
    block, ending = source.read(length), source.readline() + source.readline()
    if len(block) == length and not ending.strip():
        return block
    if len(block) == length and _VERSION.fullmatch(ending.lstrip()):
        # Some writers leave one line end between records where the standard has two.
        source.take_back(ending)
        return block
    source.take_back(block + ending)
    return ReadError("corrupt WARC record: it is cut short, or its Content-Length is wrong")
