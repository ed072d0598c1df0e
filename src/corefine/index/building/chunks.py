"""Clean a chunk of documents and turn it into a run: the tables of an index of that chunk alone."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, starmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefine.index.building import sentences as splitter
from corefine.index.building.run_writer import RunWriter
from corefine.index.building.scan import ScannedText
from corefine.index.building.workspace import Workspace
from corefine.index.table.layout import EXCLUDED
from corefine.read.items import Document
from corefine.read.language import is_english
from corefine.storage.files import published
from corefine.workers.batches import batched_by_size

_BATCH_CHARS = 200_000
"""What is scanned at once: its arrays fit the processor's cache."""
MAX_PIECE_CHARS = 1_000_000
_CUTS = ("\n\n", "\n\r\n", ".\n", ". ", " ")
_TALLY_FILE = "tally.json"
_Batch = tuple[list[Document], ScannedText, splitter.Sentences]


@dataclass(frozen=True)
class Chunk:
    name: str
    documents: list[Document]
    workspace: Workspace
    keep_text: bool


def index_chunk(chunk: Chunk) -> Counter[str]:
    """Write the chunk's run, unless an earlier attempt did. Returns its tally of sentences and drops."""
    run = chunk.workspace.runs / chunk.name
    if not run.exists():
        with published(run, racing=True) as folder:
            folder.mkdir()
            (folder / _TALLY_FILE).write_text(json.dumps(_write_run(chunk, folder)))
    return Counter(json.loads((run / _TALLY_FILE).read_text()))


def _write_run(chunk: Chunk, folder: Path) -> Counter[str]:
    english = [document for document in chunk.documents if is_english(document.text)]
    tally = Counter(documents=len(english), not_english=len(chunk.documents) - len(english))
    writer = RunWriter(folder)

    def added() -> Iterator[_Batch]:
        for documents, scanned, found in _clean(english, EXCLUDED.read(chunk.workspace.folder)[:, 0]):
            counts = np.bincount(found.verdicts, minlength=len(splitter.DROP_REASONS) + 1).tolist()
            tally.update({reason: counts[verdict] for verdict, reason in splitter.DROP_REASONS.items()})
            tally["sentences"] += counts[splitter.KEPT]
            writer.add(scanned.tokens, found)
            yield documents, scanned, found

    if chunk.keep_text:
        from corefine.index.building.fulltext import spell_sentences, write_sentences

        with published(chunk.workspace.texts / chunk.name, racing=True) as path:
            write_sentences(path, starmap(spell_sentences, added()))
    else:
        for _ in added():
            pass
    writer.close()
    return tally


def _pieces(document: Document) -> Iterator[Document]:
    """A scan takes many bytes a character, so a book is cut up, between paragraphs if it has any."""
    text, start = document.text, 0
    while len(text) - start > MAX_PIECE_CHARS:
        limit = start + MAX_PIECE_CHARS
        places = (text.rfind(mark, limit - MAX_PIECE_CHARS // 2, limit) for mark in _CUTS)
        stop = next((place + 1 for place in places if place >= 0), limit)
        yield replace(document, text=text[start:stop])
        start = stop
    yield replace(document, text=text[start:]) if start else document


def _clean(documents: list[Document], excluded: NDArray[np.uint64]) -> Iterator[_Batch]:
    pieces = chain.from_iterable(map(_pieces, documents))
    for batch in batched_by_size(pieces, lambda document: len(document.text), _BATCH_CHARS):
        scanned = ScannedText([document.text for document in batch])
        found = splitter.find_sentences(scanned.tokens)
        if len(excluded):
            hashes = splitter.word_hashes(scanned.tokens, found)
            is_listed = excluded.take(excluded.searchsorted(hashes), mode="clip") == hashes
            found.verdicts[is_listed & (found.verdicts == splitter.KEPT)] = splitter.EXCLUDED
        yield batch, scanned, found
