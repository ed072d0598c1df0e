"""The documents of a corpus, and inputs of each shape that are made from them, for the benchmarks."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from corefine.read.items import Document
from corefine.read.reader import read_documents

SENTENCE = "Odette bought a boat, and it is clear that she loves it."
_ONE_LINE = re.compile(r"[A-Z][^.\n]{30,120}\.(?= )")


def documents_of(corpus: Path) -> Iterator[Document]:
    return (record for record in read_documents(corpus) if isinstance(record, Document))


def texts_of(corpus: Path) -> Iterator[str]:
    return (document.text for document in documents_of(corpus))


def write_texts(texts: Iterable[str], path: Path) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"text": text}) + "\n" for text in texts)
    return path


def write_articles(corpus: Path, count: int, path: Path) -> Path:
    return write_texts(islice(texts_of(corpus), count), path)


def write_records(corpus: Path, count: int, path: Path) -> Path:
    """One sentence each."""
    sentences = (sentence for text in texts_of(corpus) for sentence in _ONE_LINE.findall(text))
    return write_texts(islice(sentences, count), path)


def write_book(corpus: Path, n_words: int, path: Path) -> Path:
    """Articles, joined into one text."""
    texts, words = [], 0
    for text in texts_of(corpus):
        texts.append(text)
        if (words := words + len(text.split())) >= n_words:
            break
    return write_texts(["\n\n".join(texts)], path)
