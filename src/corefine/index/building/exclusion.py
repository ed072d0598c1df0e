"""The sentences of evaluation files, which an index must leave out if scores are to mean anything."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefine.errors import CorefineError
from corefine.index.building.scan import ScannedText
from corefine.index.building.sentences import find_sentences, word_hashes
from corefine.read.conllu import split_conllu
from corefine.read.items import Unreadable
from corefine.read.reader import read_documents
from corefine.read.user_files import read_user_lines
from corefine.workers.batches import batched_by_size


def excluded_hashes(files: Sequence[Path]) -> NDArray[np.uint64]:
    hashes = [np.empty(0, np.uint64)]
    for path in files:
        batches = (ScannedText(texts).tokens for texts in batched_by_size(_texts(path), len, 1 << 20))
        found = [word_hashes(tokens, find_sentences(tokens)) for tokens in batches]
        if not any(map(len, found)):
            raise CorefineError(
                f"--exclude {path} holds no sentences. Name CoNLL-U, JSONL, TSV or text files."
            )
        hashes += found
    return np.concatenate(hashes)


def _texts(path: Path) -> Iterator[str]:
    if ".conllu" in path.name.lower():
        yield from _conllu_texts(path)
        return
    for record in read_documents(path):
        if isinstance(record, Unreadable):
            place = f"{path}, {record.record}" if record.record else path
            raise CorefineError(
                f"--exclude {place} cannot be read: {record.reason}. Mend it or leave it out."
            )
        yield record.text


def _conllu_texts(path: Path) -> Iterator[str]:
    """Each sentence as written, and as its words, since either line may be missing."""
    for comments, rows in split_conllu(read_user_lines(path, "--exclude file")):
        if "text" in comments:
            yield comments["text"]
        if words := [columns[1] for _, columns in rows if columns[0].isdigit() and len(columns) > 1]:
            yield " ".join(words)
