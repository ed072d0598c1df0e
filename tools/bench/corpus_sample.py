"""The documents of a corpus, for the benchmarks."""

from collections.abc import Iterator
from pathlib import Path

from corefine.read.items import Document
from corefine.read.reader import read_documents


def documents_of(corpus: Path) -> Iterator[Document]:
    return (record for record in read_documents(corpus) if isinstance(record, Document))


def texts_of(corpus: Path) -> Iterator[str]:
    return (document.text for document in documents_of(corpus))
