"""Time the catalogue, `find` and `report` on 1,000 and 10,000 documents.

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
from process_cost import COREFINE, measure

from corefine.catalogue.store import ENTITIES, FOLDER, read_rows
from corefine.read.items import Document
from corefine.read.reader import read_documents
from corefine.tables.folder import RESULTS_FORMAT, SCHEMAS, open_results, part_path

SIZES = (1_000, 10_000)
CATALOGUE = "import sys, pathlib, corefine.catalogue.build as b; b.write_catalogue(pathlib.Path(sys.argv[1]))"


def respelled(text: str, copy: int) -> str:
    return f"{text}{copy}" if copy and zlib.crc32(text.encode()) % 5 else text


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


def enlarge(source: Path, out: Path, n_documents: int) -> int:
    results, rows = open_results(source), dict.fromkeys(SCHEMAS, 0)
    for part in count():
        copy, original = divmod(part, results.n_parts)
        for name in SCHEMAS:
            table = altered(name, results.read_part(name, original), copy)
            (out / name).mkdir(parents=True, exist_ok=True)
            pq.write_table(table, part_path(out, name, part), compression="zstd")
            rows[name] += len(table)
        if rows["documents"] >= n_documents:
            break
    RESULTS_FORMAT.seal(out, out.glob("*/part-*"), {"command": "resolve", "parts": part + 1, "rows": rows})
    return rows["documents"]


def resolve_sample(news: Path, out: Path) -> None:
    sample = out.with_suffix(".jsonl")
    articles = islice((item for item in read_documents(news) if isinstance(item, Document)), 0, 37_000, 185)
    sample.write_text("".join(json.dumps({"id": item.doc_id, "text": item.text}) + "\n" for item in articles))
    measure(COREFINE, "resolve", sample, "-o", out)


def main(news: Path, source: Path) -> None:
    resolve_sample(news, source)
    query = next(read_rows(source / FOLDER / ENTITIES.entries))["name"]
    print("| Step | Documents | CPU s | Wall s | Peak MB |\n| --- | --- | --- | --- | --- |")
    for size in SIZES:
        with TemporaryDirectory() as scratch:
            out = Path(scratch, "out")
            documents = enlarge(source, out, size)
            steps = {
                "catalogue": measure(sys.executable, "-c", CATALOGUE, out),
                "`find`, commonest name": measure(COREFINE, "find", out, query),
                "`report`": measure(COREFINE, "report", out, "-o", out / "report"),
            }
            for step, cost in steps.items():
                print(f"| {step} | {documents:,} | {cost.cpu:.2f} | {cost.wall:.2f} | {cost.peak_mb:.0f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder, "sample"))
