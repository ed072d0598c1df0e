"""Score the catalogue's joins against GUM's Wikipedia titles, from raw text.

Usage: python tools/catalogue/score.py DATA [--split dev] [--work FOLDER]
"""

import argparse
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq
from material import gum, resolved_gum
from texts import b_cubed, read_texts

from corefine.catalogue import store
from corefine.catalogue.build import write_catalogue
from corefine.evaluate.markdown import markdown_table

ROWS = {
    "precision": "Entities that recur, B-cubed precision",
    "recall": "… recall",
    "precision of all": "All named entities, B-cubed precision",
}


def table(data: Path, split: str, work: Path) -> str:
    documents = gum(data, split)
    out = resolved_gum(documents, work / f"gum-{split}", fast=False)
    write_catalogue(out)
    texts = read_texts(out, documents)
    numbers = {text.doc_id: number for number, text in enumerate(texts)}
    entries = {
        (numbers[row["doc_id"]], entity_id): row["catalogue_id"]
        for row in pq.read_table(out / store.FOLDER / store.ENTITIES.occurrences).to_pylist()
        for entity_id in row["entity_ids"]
    }
    scores = b_cubed(texts, entries)
    rows = ([title, f"{100 * fmean(scores[name]):.1f}", len(scores[name])] for name, title in ROWS.items())
    return markdown_table([f"GUM {split}, {len(texts)} documents", "%", "Items"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--work", type=Path, help="Keeps the resolved texts, and uses those that it has.")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        print(table(options.data, options.split, options.work or Path(scratch)))


if __name__ == "__main__":
    main()
