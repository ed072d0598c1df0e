"""A file of the data folder is packed as its name says."""

import gzip
import lzma
from pathlib import Path
from typing import IO

from corefine.read.archives import zstd

_OPENERS = {".gz": gzip.open, ".xz": lzma.open, ".zst": zstd.open}


def unpacked(name: str, path: Path, mode: str = "rb") -> IO[bytes]:
    return _OPENERS.get(Path(name).suffix, open)(path, mode)
