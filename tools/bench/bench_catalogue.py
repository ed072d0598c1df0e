"""Time the catalogue, its renewal and the commands that read results, on a large collection.

Usage: python tools/bench/bench_catalogue.py CORPUS [--articles N] [--documents N...] [--write]

Articles from across the file are resolved, and their rows are copied until there are enough.
In each copy, four names and head nouns in five are respelled, so that the catalogue grows as a real one does.
"""

import argparse
import sys
import zlib
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
from corpus_sample import texts_of, write_texts
from figure_blocks import add_write_option, publish_speed
from process_cost import COREFINE, measure, warm_up

from corefine.catalogue.store import ENTITIES, open_catalogue
from corefine.evaluate.markdown import markdown_table
from corefine.tables.folder import RESULTS_FORMAT, SCHEMAS, open_results, part_path

SPREAD_OVER = 37_000
CATALOGUE = (
    "import sys, pathlib, corefine.catalogue.build as b; b.write_catalogue(*map(pathlib.Path, sys.argv[1:]))"
)


def respelled(text: str, copy: int) -> str:
    """With letters, since a number would make it one of a series."""
    ending = "".join("aeioulmnrs"[int(digit)] for digit in str(copy))
    return text + ending if copy and zlib.crc32(text.encode()) % 5 else text


def altered(name: str, table: pa.Table, copy: int) -> pa.Table:
    columns = table.to_pydict()
    if "doc_id" in columns:
        columns["doc_id"] = [f"{doc_id}/{copy}" for doc_id in columns["doc_id"]]
    if name == "entities":
        columns["name"] = [respelled(text, copy) for text in columns["name"]]
    if name == "mentions":
        pairs = zip(columns["text"], columns["head"], strict=True)
        columns["text"] = [text.replace(head, respelled(head, copy)) for text, head in pairs]
        columns["head"] = [respelled(head, copy) for head in columns["head"]]
    return pa.table(columns, SCHEMAS[name])


def with_changes(mentions: pa.Table) -> pa.Table:
    """One document in a hundred gets a new head for a mention, so the changes lie all over the parts."""
    ids, heads = mentions["doc_id"].to_pylist(), mentions["head"].to_pylist()
    for doc_id, last in {doc_id: row for row, doc_id in enumerate(ids)}.items():
        if zlib.crc32(doc_id.encode()) % 100 == 0:
            heads[last] = "changed"
    return mentions.set_column(mentions.column_names.index("head"), "head", pa.array(heads, pa.string()))


def enlarge(source: Path, out: Path, n_documents: int, changed: bool = False) -> int:
    results, rows = open_results(source), dict.fromkeys(SCHEMAS, 0)
    for part in count():
        copy, original = divmod(part, results.n_parts)
        for name in SCHEMAS:
            table = altered(name, results.read_part(name, original), copy)
            if changed and name == "mentions":
                table = with_changes(table)
            (out / name).mkdir(parents=True, exist_ok=True)
            pq.write_table(table, part_path(out, name, part), compression="zstd")
            rows[name] += len(table)
        if rows["documents"] >= n_documents:
            break
    RESULTS_FORMAT.seal(out, out.glob("*/part-*"), {"command": "resolve", "parts": part + 1, "rows": rows})
    return rows["documents"]


def resolve_sample(news: Path, n_articles: int, out: Path) -> None:
    articles = islice(texts_of(news), 0, SPREAD_OVER, SPREAD_OVER // n_articles)
    measure(COREFINE, "resolve", write_texts(articles, out.with_suffix(".jsonl")), "-o", out)


def time_steps(source: Path, size: int) -> list[list[str]]:
    query = next(open_catalogue(open_results(source)).rows(ENTITIES.entries))["name"]
    with TemporaryDirectory() as scratch:
        out, renewed = Path(scratch, "out"), Path(scratch, "renewed")
        documents = enlarge(source, out, size)
        enlarge(source, renewed, size, changed=True)
        steps = {
            "The catalogue": measure(sys.executable, "-c", CATALOGUE, out),
            "The catalogue, after 1% changed": measure(sys.executable, "-c", CATALOGUE, renewed, out),
            "`find`, commonest name": measure(COREFINE, "find", out, query),
            "`find`, common words": measure(COREFINE, "find", out, "said that it"),
            "`find`, misspelt name": measure(COREFINE, "find", out, f"{query[:-1]}qq"),
            "`cast`": measure(COREFINE, "cast", out),
            "`graph`": measure(COREFINE, "graph", out, "-o", Path(scratch, "graph.graphml")),
            "`chunks`": measure(COREFINE, "chunks", out, "-o", Path(scratch, "chunks.parquet")),
            "`report`": measure(COREFINE, "report", out, "-o", Path(scratch, "report")),
        }
    return [
        [step, f"{documents:,}", f"{cost.cpu:.1f}", f"{cost.peak_mb:,.0f}"] for step, cost in steps.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--articles", type=int, default=200, help="how many are resolved")
    parser.add_argument("--documents", type=int, nargs="+", default=[10_000], help="sizes of the collection")
    add_write_option(parser)
    options = parser.parse_args()
    warm_up()
    with TemporaryDirectory() as folder:
        resolve_sample(options.corpus, options.articles, source := Path(folder, "sample"))
        rows = [row for size in options.documents for row in time_steps(source, size)]
    table = markdown_table(["Step", "Documents", "CPU s", "Peak MiB"], rows)
    publish_speed("speed-catalogue", table, options.write)


if __name__ == "__main__":
    main()
