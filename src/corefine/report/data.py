"""The data that the report's page loads as it is needed.

Data files are scripts, because a page opened from a disk may run a script but may not fetch a file.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import orjson

from corefine.catalogue import store
from corefine.catalogue.cast import cast_members
from corefine.catalogue.words import known_as
from corefine.read.line_breaks import mark_paragraphs
from corefine.report.word_index import SEARCH_RULES, WordIndex
from corefine.tables.by_document import DocumentRows, read_document_rows
from corefine.tables.folder import Results
from corefine.workers.progress import Progress

DATA_FILE = re.compile(r"(summary|entities|phrases|names|(texts|words|entities|phrases)-\d+)\.js")
_CHARS_PER_FILE = 50_000
_ENTRIES_PER_FILE = 500
_OPENING_CHARS = 120
_BYLINE_FIELDS = ("author", "date")
# Shorter lines may be verse.
_END_OF_FULL_LINE = re.compile(r"\n(?<=[^\n\u2029]{50}\n)(?=[ \t]*\S)")

# The page's scripts take these columns by position.
_LISTED = {
    "mentions": ["start", "end", "entity_id", "kind", "antecedent_id", "score", "method"],
    "entities": ["name", "aliases", "semantic_class"],
    "it": ["start", "end", "label", "probability", "rule_verdict", "reason", "queries"],
    "quotations": ["start", "end", "speaker_id", "addressee_id", "confidence"],
    "substitutions": ["start", "end", "resolved_start", "resolved_end", "mention_id", "confidence"],
}
_COLUMNS = _LISTED | {
    "documents": ["source", "text", "resolved_text", "title", "metadata"],
    "mentions": [*_LISTED["mentions"], "text", "number"],
    "entities": [*_LISTED["entities"], "entity_id", "members"],
}

_Entries = dict[str, dict[int, array]]
"""For each section and document: a chain, its entry and that entry's number of documents, in turn."""


def write_data(results: Results, catalogue: store.Catalogue | None, data: Path, progress: Progress) -> int:
    """Returns the number of documents."""
    data.mkdir()
    entries: _Entries = {}
    if catalogue:
        ids = results.read("documents", ["doc_id"])["doc_id"].to_pylist()
        numbers = {doc_id: number for number, doc_id in enumerate(ids)}
        for section in (store.ENTITIES, store.PHRASES):
            entries[section.name] = _write_section(catalogue, section, numbers, data)
        _write_other_names(catalogue, numbers, data)
    words = WordIndex()
    documents = list(_write_texts(results, entries, words, data, progress))
    first_words = []
    for number, file in enumerate(words.files()):
        _write(data, f"words-{number}", file)
        first_words.append(file[0][0])
    index = results.run.get("settings", {}).get("index")
    summary = {
        "title": results.folder.resolve().name,
        "hasCatalogue": catalogue is not None,
        "index": index and Path(index).name,
        "entriesPerFile": _ENTRIES_PER_FILE,
        "firstWords": first_words,
        "searchRules": SEARCH_RULES,
        "rows": results.run["rows"],
        "documents": documents,
        "errors": [list(row.values()) for row in results.read("errors").to_pylist()],
    }
    _write(data, "summary", summary.items())
    return len(documents)


def _write_texts(
    results: Results, entries: _Entries, words: WordIndex, data: Path, progress: Progress
) -> Iterator[dict[str, Any]]:
    """Yields each document's line in the list."""
    progress.start("Writing the report", results.run["rows"]["documents"], "documents")
    doc = 0
    for file, group in groupby(
        _with_file_numbers(read_document_rows(results, _COLUMNS)), lambda pair: pair[0]
    ):
        texts = []
        for place, (_, document) in enumerate(group):
            (row,) = document.rows["documents"]
            texts.append(_content(document, {name: held[doc].tolist() for name, held in entries.items()}))
            text, fields = row["text"], dict(row["metadata"])
            searched = row | {"doc_id": document.doc_id}
            yield {
                "id": document.doc_id,
                "title": row["title"],
                "byline": " · ".join(filter(None, map(fields.get, _BYLINE_FIELDS))),
                "opening": " ".join(text[:_OPENING_CHARS].split()),
                "words": len(text.split()),
                "knownAs": known_as(searched),
                "terms": words.add(doc, searched),
                "file": file,
                "place": place,
            }
            doc += 1
            progress.advance(1)
        _write(data, f"texts-{file}", texts)


def _content(document: DocumentRows, entries: dict[str, list[int]]) -> dict[str, Any]:
    (row,) = document.rows["documents"]
    return {
        "source": row["source"],
        "metadata": row["metadata"],
        "text": _unwrapped(row["text"]),
        "resolved": row["resolved_text"] and _unwrapped(row["resolved_text"]),
        "entries": entries,
        "cast": [entity["entity_id"] for entity in cast_members(document.rows)],
        **{
            table: [[found[column] for column in columns] for found in document.rows[table]]
            for table, columns in _LISTED.items()
        },
    }


def _unwrapped(text: str) -> str:
    """With spaces for the hard wraps, so that the text fits any window and its offsets still hold."""
    if not _END_OF_FULL_LINE.search(text):
        return text
    pieces, done = [], 0
    for wrap in _END_OF_FULL_LINE.finditer(mark_paragraphs(text)):
        lines = text[done : wrap.start()]
        pieces.append(lines.removesuffix("\r").ljust(len(lines)))
        done = wrap.end()
    return " ".join([*pieces, text[done:]])


def _with_file_numbers(documents: Iterable[DocumentRows]) -> Iterator[tuple[int, DocumentRows]]:
    file = size = 0
    for document in documents:
        length = len(document.rows["documents"][0]["text"])
        if size and size + length > _CHARS_PER_FILE:
            file, size = file + 1, 0
        size += length
        yield file, document


def _write_section(
    catalogue: store.Catalogue, section: store.Section, numbers: dict[str, int], data: Path
) -> dict[int, array]:
    columns = ("name", "aliases", "semantic_class", "n_documents", "n_mentions", "keys")
    _write(
        data, section.name, ([entry[name] for name in columns] for entry in catalogue.rows(section.entries))
    )
    spread = catalogue.table(section.entries, ["n_documents"])["n_documents"].to_pylist()
    chains: dict[int, array] = defaultdict(lambda: array("I"))

    def occurrence(row: dict[str, Any]) -> list:
        entry, doc = row["catalogue_id"], numbers[row["doc_id"]]
        for entity_id in row["entity_ids"]:
            chains[doc].extend((entity_id, entry, spread[entry]))
        return [entry, doc, row["entity_ids"], row["n_mentions"], row["score"]]

    occurrences = catalogue.rows(section.occurrences)
    for file, rows in groupby(occurrences, lambda row: row["catalogue_id"] // _ENTRIES_PER_FILE):
        _write(data, f"{section.name}-{file}", map(occurrence, rows))
    return chains


def _write_other_names(catalogue: store.Catalogue, numbers: dict[str, int], data: Path) -> None:
    rows = catalogue.rows(store.OTHER_NAMES) if store.OTHER_NAMES in catalogue.files else ()
    _write(data, "names", ([r["keys"], numbers[r["doc_id"]], r["entity_id"], r["score"]] for r in rows))


def _write(data: Path, name: str, items: Iterable[Any]) -> None:
    with (data / f"{name}.js").open("wb") as file:
        file.write(b'receive("%s", [\n' % name.encode())
        file.writelines(orjson.dumps(item) + b",\n" for item in items)
        file.write(b"]);\n")
