"""The Lucene index: one document per distinct sentence, for counting and showing any phrase."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corefine.index.counting import Counter, Estimate
from corefine.index.engines.lucene_jvm import (
    as_lucene_type,
    java_errors,
    lucene_class,
    lucene_version,
    open_directory,
)
from corefine.index.engines.sentence_rows import column_slices
from corefine.index.patterns import Form, parse_pattern

if TYPE_CHECKING:
    import pyarrow

# Lucene's default would split tokens over 255 characters; its terms hold up to 32,766 bytes.
_MAX_TOKEN_CHARS = 10_000
_MAX_BUFFER_MB = 128
_JAVA_INT_MAX = 2**31 - 1
# PyJNIus cannot choose this constructor by itself.
_TEXT_FIELD = "(Ljava/lang/String;Ljava/lang/CharSequence;Lorg/apache/lucene/index/IndexableFieldType;)V"


@dataclass(frozen=True, slots=True)
class Hit:
    text: str
    url: str


def build_lucene(
    batches: Iterable["pyarrow.RecordBatch"], folder: Path, *, memory: int, append: bool = False
) -> dict[str, Any]:
    """Index the columns `tokens`, `text` and `url`. With `append`, add to the index in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    with java_errors(f"Lucene could not write {folder}", "Check that the disk has room."):
        writer = lucene_class("index.IndexWriter")(open_directory(folder), _writer_config(memory, append))
        try:
            _add_sentences(writer, batches)
            writer.commit()
        finally:
            writer.rollback()
    return {"lucene_version": lucene_version()}


def _writer_config(memory: int, append: bool) -> Any:
    # The sentences are already tokens: no stop words, no stemming.
    analyzer = lucene_class("analysis.core.WhitespaceAnalyzer")(_MAX_TOKEN_CHARS)
    config = lucene_class("index.IndexWriterConfig")(analyzer)
    modes = lucene_class("index.IndexWriterConfig$OpenMode")
    config.setOpenMode(modes.APPEND if append else modes.CREATE)
    config.setRAMBufferSizeMB(float(min(max(memory >> 25, 16), _MAX_BUFFER_MB)))
    # This policy joins only neighbouring segments, so search results keep the order of the corpus.
    config.setMergePolicy(lucene_class("index.LogByteSizeMergePolicy")())
    config.setMergeScheduler(lucene_class("index.SerialMergeScheduler")())
    return config


def _add_sentences(writer: Any, batches: Iterable["pyarrow.RecordBatch"]) -> None:
    """One document is filled again and again, since each call into Java costs more than it does there."""
    unscored = lucene_class("document.FieldType")(lucene_class("document.TextField").TYPE_NOT_STORED)
    unscored.setOmitNorms(True)
    stored = lucene_class("document.StoredField")
    tokens = lucene_class("document.Field")("tokens", "", unscored, signature=_TEXT_FIELD)
    fields = tokens, stored("text", ""), stored("url", "")
    document = lucene_class("document.Document")()
    for each in fields:
        document.add(each)
    for columns in column_slices(batches, "tokens", "text", "url"):
        for row in zip(*columns, strict=True):
            for each, value in zip(fields, row, strict=True):
                each.setStringValue(value)
            writer.addDocument(document)


class LuceneCounter(Counter):
    """Counts sentences, so one that matches twice counts once."""

    def __init__(self, folder: Path, details: dict[str, Any]) -> None:
        self._failure = f"The Lucene {details['lucene_version']} index at {folder} cannot be read"
        with self._reading():
            searcher = lucene_class("search.IndexSearcher")
            # The pattern parser has its own limit.
            searcher.setMaxClauseCount(_JAVA_INT_MAX)
            reader = lucene_class("index.DirectoryReader").open(open_directory(folder))
            self._searcher = searcher(as_lucene_type("index.IndexReader", reader))

    def count_many(self, patterns: Sequence[str]) -> list[int]:
        with self._reading():
            counts = {pattern: self._searcher.count(_query(pattern)) for pattern in dict.fromkeys(patterns)}
        return [counts[pattern] for pattern in patterns]

    def estimate_many(self, patterns: Sequence[str]) -> list[Estimate]:
        return [Estimate(count) for count in self.count_many(patterns)]

    def search(self, pattern: str, limit: int) -> list[Hit]:
        """The first sentences that match, in the order of the corpus."""
        with self._reading():
            order = lucene_class("search.Sort").INDEXORDER
            found = self._searcher.search(_query(pattern), min(limit, _JAVA_INT_MAX), order)
            stored = self._searcher.storedFields()
            documents = [stored.document(hit.doc) for hit in found.scoreDocs]
            return [Hit(document.get("text"), document.get("url")) for document in documents]

    def _reading(self) -> Any:
        return java_errors(self._failure, "Run `corefine index verify`, or build it again.")


def _query(pattern: str) -> Any:
    either = lucene_class("search.BooleanQuery$Builder")()
    for form in parse_pattern(pattern):
        either.add(_phrase(form), lucene_class("search.BooleanClause$Occur").SHOULD)
    return either.build()


def _phrase(form: Form) -> Any:
    term = lucene_class("index.Term")
    phrase = lucene_class("search.MultiPhraseQuery$Builder")()
    for position, tokens in enumerate(form):
        phrase.add([term("tokens", token) for token in sorted(tokens)], position)
    return phrase.build()
