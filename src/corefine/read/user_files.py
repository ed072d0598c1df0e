"""The lines of a table or an annotated file that a user supplies."""

import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from corefine.errors import CorefineError
from corefine.read.streams import decode, read_lines

_UNPACKERS: dict[str, Callable[[bytes], bytes]] = {".xz": lzma.decompress, ".gz": gzip.decompress}


def read_user_lines(path: Path, kind: str) -> Iterator[str]:
    """Each line is decoded alone, because the published gender counts have two that are not UTF-8."""
    if not path.is_file():
        raise CorefineError(f"There is no {kind} at {path}. Check the path.")
    try:
        data = _UNPACKERS.get(path.suffix.lower(), bytes)(path.read_bytes())
    except (lzma.LZMAError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CorefineError(f"The {kind} {path} cannot be unpacked ({error}). Copy it again.") from error
    for chunk in read_lines(io.BufferedReader(io.BytesIO(data))):
        if chunk is None:
            raise CorefineError(f"{path} has a line too long for any {kind}. Check the path.")
        for line in chunk.splitlines():
            yield line.decode() if line.isascii() else decode(line)
