"""The data that the report's page loads as it is needed. Each file is a list, and can be made alone."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from math import ceil
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from corefine.catalogue import store
from corefine.catalogue.cast import cast_members
from corefine.catalogue.words import known_as
from corefine.read.line_breaks import mark_paragraphs
from corefine.report.occurrences import Occurrences
from corefine.report.word_index import SEARCH_RULES, WordIndex
from corefine.tables.by_document import DocumentRows, PartRows
from corefine.tables.folder import Results
from corefine.workers.progress import SILENT, Progress

DATA_FILE = re.compile(r"(summary|terms|entities|phrases|names|(texts|words|entities|phrases)-\d+)\.js")
_SECTIONS = {section.name: section for section in (store.ENTITIES, store.PHRASES)}
_PARTS_KEPT = 8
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


class ReportData:
    def __init__(self, results: Results, progress: Progress = SILENT) -> None:
        self.results, self._progress = results, progress
        self._catalogue = store.open_catalogue(results) if results.run["command"] == "resolve" else None
        self._sections = _SECTIONS if self._catalogue else {}
        self._part = lru_cache(_PARTS_KEPT)(partial(PartRows, results, columns=_COLUMNS))
        self.occurrences = lru_cache(self._read_occurrences)

    def names(self) -> list[str]:
        sizes = {"texts": len(self._text_files), "words": len(self._words.first_words)}
        for name in self._sections:
            sizes[name] = ceil(self.occurrences(name).n_entries / _ENTRIES_PER_FILE)
        whole = ["summary", "terms", *self._sections, *(["names"] if self._catalogue else [])]
        return whole + [f"{kind}-{number}" for kind, size in sizes.items() for number in range(size)]

    def items(self, name: str) -> Iterable[Any]:
        """Raises LookupError if there is no such file."""
        if not DATA_FILE.fullmatch(f"{name}.js"):
            raise LookupError(name)
        match name.split("-"):
            case ["summary"]:
                return self._summary().items()
            case ["terms"]:
                return {"firstWords": self._words.first_words, "lengths": self._words.lengths}.items()
            case ["words", number]:
                return self._words.file(int(number))
            case ["texts", number]:
                return [self._content(doc) for doc in self._text_files[int(number)]]
            case ["names"]:
                return self._other_names()
            case [section]:
                columns = ("name", "aliases", "semantic_class", "n_documents", "n_mentions", "keys")
                entries = self._rows(self._sections[section].entries)
                return ([entry[column] for column in columns] for entry in entries)
            case [section, number]:
                first = int(number) * _ENTRIES_PER_FILE
                rows = self.occurrences(section).of_entries(first, first + _ENTRIES_PER_FILE)
                return zip(*rows.to_pydict().values(), strict=True)
        raise LookupError(name)

    @cached_property
    def documents(self) -> pa.Table:
        """The `doc_id` and `part` of each, in the order in which the page numbers them."""
        return pa.concat_tables(
            ids.append_column("part", pa.array([part] * len(ids), pa.int64()))
            for part, ids in enumerate(self.results.parts("documents", ["doc_id"]))
        ).combine_chunks()

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {doc_id: doc for doc, doc_id in enumerate(self.documents["doc_id"].to_pylist())}

    @cached_property
    def entity_names(self) -> pa.ChunkedArray:
        return store.open_catalogue(self.results).table(store.ENTITIES.entries, ["name"])["name"]

    def table(self, name: str, doc_id: str) -> pa.Table:
        """One document's rows."""
        return self._part_of(self.numbers[doc_id]).table(name, doc_id)

    def _part_of(self, doc: int) -> PartRows:
        return self._part(self.documents["part"][doc].as_py())

    def _read_occurrences(self, section: str) -> Occurrences:
        name = self._sections[section].occurrences
        return Occurrences(store.open_catalogue(self.results).table(name), self.documents["doc_id"])

    def _rows(self, name: str) -> Iterable[dict[str, Any]]:
        return self._catalogue.rows(name) if self._catalogue and name in self._catalogue.files else ()

    def _document_rows(self) -> Iterator[dict[str, Any]]:
        for part in self.results.parts("documents", ["doc_id", "title", "metadata", "text"]):
            yield from part.to_pylist()

    @cached_property
    def _text_files(self) -> list[list[int]]:
        files: list[list[int]] = []
        parts = self.results.parts("documents", ["text"])
        size = 0
        for doc, length in enumerate(n for part in parts for n in pc.utf8_length(part["text"]).to_pylist()):
            if not files or (size and size + length > _CHARS_PER_FILE):
                files.append([])
                size = 0
            size += length
            files[-1].append(doc)
        return files

    @cached_property
    def _words(self) -> WordIndex:
        self._progress.start("Indexing the words", self.results.run["rows"]["documents"], "documents")
        return WordIndex(self._document_rows(), self._progress)

    def _summary(self) -> dict[str, Any]:
        results = self.results
        index = results.run.get("settings", {}).get("index")
        places = ((file, place) for file, held in enumerate(self._text_files) for place in range(len(held)))
        return {
            "title": results.folder.resolve().name,
            "hasCatalogue": self._catalogue is not None,
            "index": index and Path(index).name,
            "entriesPerFile": _ENTRIES_PER_FILE,
            "searchRules": SEARCH_RULES,
            "rows": results.run["rows"],
            "documents": [_listed(row, *at) for row, at in zip(self._document_rows(), places, strict=True)],
            "errors": [list(row.values()) for row in results.read("errors").to_pylist()],
        }

    def _content(self, doc: int) -> dict[str, Any]:
        entries = {name: self.occurrences(name).of_document(doc) for name in self._sections}
        return _content(self._part_of(doc).of(self.documents["doc_id"][doc].as_py()), entries)

    def _other_names(self) -> Iterator[list]:
        for row in self._rows(store.OTHER_NAMES):
            yield [row["keys"], self.numbers[row["doc_id"]], row["entity_id"], row["score"]]


def _listed(row: dict[str, Any], file: int, place: int) -> dict[str, Any]:
    text, fields = row["text"], dict(row["metadata"])
    return {
        "id": row["doc_id"],
        "title": row["title"],
        "byline": " · ".join(filter(None, map(fields.get, _BYLINE_FIELDS))),
        "opening": " ".join(text[:_OPENING_CHARS].split()),
        "words": len(text.split()),
        "knownAs": known_as(row),
        "file": file,
        "place": place,
    }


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
