"""A file within a file, such as a mail's attachment or a crawled PDF."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from corefine.read.items import Document, Unreadable
from corefine.read.reader import read_documents
from corefine.read.streams import OpenFile


def read_embedded(outer: OpenFile, content: bytes, name: str) -> Iterator[Document | Unreadable]:
    """`name` gives the format and the ids."""
    with TemporaryDirectory(prefix="corefine-") as folder:
        path = Path(folder, "embedded")
        path.write_bytes(content)
        for item in read_documents(path, outer.options, name):
            yield replace(item, source=outer.source)
