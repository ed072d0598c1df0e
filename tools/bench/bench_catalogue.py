"""Time the catalogue, its renewal, `find` and `report` on 1,000 and 10,000 documents.

    python tools/bench/bench_catalogue.py NEWS.jsonl.zst

200 articles from across the file are resolved, and their rows are copied until there are enough.
In each copy, four names and head nouns in five are respelled, so that the catalogue grows as a real one does.
"""

import json
import sys
import zlib
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
from corpus_sample import documents_of
from process_cost import COREFINE, measure

from corefine.catalogue.store import ENTITIES, open_catalogue
from corefine.tables.folder import RESULTS_FORMAT, SCHEMAS, open_results, part_path

SIZES = (1_000, 10_000)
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


def resolve_sample(news: Path, out: Path) -> None:
    sample = out.with_suffix(".jsonl")
    articles = islice(documents_of(news), 0, 37_000, 185)
    sample.write_text("".join(json.dumps({"id": item.doc_id, "text": item.text}) + "\n" for item in articles))
    measure(COREFINE, "resolve", sample, "-o", out)


def main(source: Path) -> None:
    query = next(open_catalogue(open_results(source)).rows(ENTITIES.entries))["name"]
    print("| Step | Documents | CPU s | Wall s | Peak MB |\n| --- | --- | --- | --- | --- |")
    for size in SIZES:
        with TemporaryDirectory() as scratch:
            out, renewed = Path(scratch, "out"), Path(scratch, "renewed")
            documents = enlarge(source, out, size)
            enlarge(source, renewed, size, changed=True)
            steps = {
                "catalogue": measure(sys.executable, "-c", CATALOGUE, out),
                "catalogue, after 1% changed": measure(sys.executable, "-c", CATALOGUE, renewed, out),
                "`find`, commonest name": measure(COREFINE, "find", out, query),
                "`find`, common words": measure(COREFINE, "find", out, "said that it"),
                "`find`, misspelt name": measure(COREFINE, "find", out, f"{query[:-1]}qq"),
                "`report`": measure(COREFINE, "report", out, "-o", out / "report"),
            }
            for step, cost in steps.items():
                print(f"| {step} | {documents:,} | {cost.cpu:.2f} | {cost.wall:.2f} | {cost.peak_mb:.0f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        resolve_sample(Path(sys.argv[1]), Path(folder, "sample"))
        main(Path(folder, "sample"))
