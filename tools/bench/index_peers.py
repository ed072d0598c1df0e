"""The peers of bench_index.py: positions kept, nothing stored, no stop words, no stemming.

Run as a script, this builds a tantivy index: `sentences|articles THREADS INPUT OUTPUT`.
"""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import orjson
import tantivy

from corefine.workers.garbage import keep_freed_memory

CountMany = Callable[[list[str]], list[int]]


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", stored=False, index_option="position")
    return builder.build()


def build_tantivy(unit: str, threads: int, source: Path, output: Path) -> None:
    keep_freed_memory()
    output.mkdir()
    writer = tantivy.Index(_schema(), path=str(output)).writer(1_000_000_000, threads)
    if unit == "sentences":
        texts = (orjson.loads(line)["contents"] for line in source.open("rb"))
    else:
        from corefine.read.inputs import find_inputs
        from corefine.read.items import Document
        from corefine.read.reader import read_documents

        records = (record for path in find_inputs([source]) for record in read_documents(path))
        texts = (record.text for record in records if isinstance(record, Document))
    for text in texts:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()


def pyserini_command(source: Path) -> list[object]:
    """The Java class that `python -m pyserini.index.lucene` hands its arguments to. Add the output folder.

    Pyserini is spared its Python imports, and storing text and document vectors. Its default analyzer would
    drop *it* as a stop word.
    """
    from corefine.install.java import find_java, find_pyserini

    [jar] = (find_pyserini() / "resources" / "jars").glob("anserini-*-fatjar.jar")
    options = "-collection JsonCollection -threads 1 -storePositions -keepStopwords -stemmer none"
    java = [find_java() / "bin" / "java", "-cp", jar, "io.anserini.index.IndexCollection"]
    return [*java, *options.split(), "-input", source, "-index"]


def _forms(pattern: str) -> Iterator[list[list[str]]]:
    """The peers index no punctuation, so *'s* is asked as *s* and a comma not at all."""
    from corefine.index.patterns import parse_pattern

    for form in parse_pattern(pattern):
        slots = (
            sorted({word for token in tokens for word in re.findall(r"\w+", token)[-1:]}) for tokens in form
        )
        yield [slot for slot in slots if slot]


def tantivy_counter(folder: Path) -> CountMany:
    schema = _schema()
    searcher = tantivy.Index(schema, path=str(folder)).searcher()

    def phrases(slots: list[list[str]]) -> list[tantivy.Query]:
        if len(slots) == 1:
            return [tantivy.Query.term_query(schema, "text", word) for word in slots[0]]
        if all(len(slot) == 1 for slot in slots):
            return [tantivy.Query.phrase_query(schema, "text", [slot[0] for slot in slots])]
        # Four times as fast as asking for each of the phrases.
        return [tantivy.Query.regex_phrase_query(schema, "text", list(map("|".join, slots)))]

    def count(pattern: str) -> int:
        either = [(tantivy.Occur.Should, query) for slots in _forms(pattern) for query in phrases(slots)]
        return searcher.search(tantivy.Query.boolean_query(either), 1, count=True).count

    return lambda patterns: list(map(count, patterns))


def pyserini_counter(folder: Path) -> CountMany:
    from corefine.index.engines.lucene_jvm import as_lucene_type, lucene_class, open_directory

    reader = lucene_class("index.DirectoryReader").open(open_directory(folder))
    searcher = lucene_class("search.IndexSearcher")(as_lucene_type("index.IndexReader", reader))

    def count(pattern: str) -> int:
        either = lucene_class("search.BooleanQuery$Builder")()
        for slots in _forms(pattern):
            phrase = lucene_class("search.MultiPhraseQuery$Builder")()
            for position, slot in enumerate(slots):
                phrase.add([lucene_class("index.Term")("contents", word) for word in slot], position)
            either.add(phrase.build(), lucene_class("search.BooleanClause$Occur").SHOULD)
        return searcher.count(either.build())

    return lambda patterns: list(map(count, patterns))


if __name__ == "__main__":
    build_tantivy(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]), Path(sys.argv[4]))
