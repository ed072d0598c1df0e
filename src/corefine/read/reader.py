"""Read any supported file as a stream of documents."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from corefine.read.archives import unpack
from corefine.read.formats import find_format
from corefine.read.inputs import STANDARD_INPUT
from corefine.read.items import Document, ReadError, ReadOptions, Unreadable
from corefine.read.limits import MAX_DOCUMENT_CHARS, TOO_LONG
from corefine.read.streams import OpenFile

__all__ = ["ReadOptions", "read_documents"]

_DEFAULTS = ReadOptions()
_HEAD_BYTES = 1024


def read_documents(
    path: Path, options: ReadOptions = _DEFAULTS, name: str = ""
) -> Iterator[Document | Unreadable]:
    """What cannot be read is named, never raised, and the rest follows. Every file yields something.

    Ids are made from `name`, which `name_inputs` gives, or else from the name of the file.
    """
    source = _storable(path)
    name = "stdin" if path == STANDARD_INPUT else _storable(name or path.name)
    empty = True
    for item in _read(path, name, source, options):
        empty = False
        if isinstance(item, Document) and len(item.text) > MAX_DOCUMENT_CHARS:
            yield Unreadable(source, item.doc_id, TOO_LONG)
        else:
            yield item
    if empty:
        yield Unreadable(source, "", "holds no text")


def _storable(path: Path | str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def _read(path: Path, name: str, source: str, options: ReadOptions) -> Iterator[Document | Unreadable]:
    damage: list[Unreadable] = []
    kind = "input"
    try:
        with _seekable(path) as real_path, real_path.open("rb") as file:
            stream = unpack(file, lambda place, reason: damage.append(Unreadable(source, place, reason)))
            found = find_format(name, stream.peek(_HEAD_BYTES)[:_HEAD_BYTES], options.text_column)
            kind = found.name
            if stream is not file and not found.streams:
                raise ReadError(f"compressed {kind} cannot be read; unpack it first")
            for item in found.read(OpenFile(real_path, name, source, stream, options)):
                # An archive of which nothing is left does not hold an empty document.
                if not (damage and item == Document(name, source, "")):
                    yield item
    except ImportError:
        # The install is at fault, and not the file.
        raise
    except ReadError as error:
        damage.append(Unreadable(source, "", str(error)))
    except Exception as error:
        # Each library has exceptions of its own for a damaged file, and one file must not stop a collection.
        cause = " ".join(str(error).split()) or type(error).__name__
        refused = isinstance(error, OSError) and error.filename is not None
        reason = f"cannot be opened ({cause})" if refused else f"damaged, or not {kind} ({cause})"
        damage.append(Unreadable(source, "", reason))
    yield from damage


@contextmanager
def _seekable(path: Path) -> Iterator[Path]:
    """Standard input and pipes are copied to a file, so that every format can come through them."""
    if path != STANDARD_INPUT and not path.is_fifo():
        yield path
        return
    with ExitStack() as stack:
        copy = Path(stack.enter_context(TemporaryDirectory(prefix="corefine-")), "input")
        pipe = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        with copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield copy
