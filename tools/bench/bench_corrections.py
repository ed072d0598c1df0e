"""What `resolve --update --corrections` costs, on a copy of a results folder.

Usage: python tools/bench/bench_corrections.py OUT [--write]

Other options go to `corefine resolve`, and must be those that OUT was made with.
"""

import argparse
import random
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow.compute as pc
from figure_blocks import add_write_option, publish_speed
from process_cost import COREFINE, measure

from corefine.catalogue import store
from corefine.catalogue.corrected import unapplied_in
from corefine.corrections import Correction, Words, append_correction
from corefine.evaluate.markdown import markdown_table
from corefine.tables.folder import Results, open_results

N_CORRECTIONS = 20


def place_of(mention: dict) -> tuple[str, Words]:
    return mention["doc_id"], Words(mention["start"], mention["end"], mention["text"])


def of_catalogue(results: Results) -> Iterator[Correction]:
    """They name the commonest entries, which cost most."""
    mentions = results.read("mentions")
    held = store.open_catalogue(results).table(store.ENTITIES.occurrences)
    for first in range(0, 3 * N_CORRECTIONS // 4, 3):
        places = []
        for entry, nth in ((first, 0), (first, -1), (first + 1, 0), (first + 2, 0)):
            row = held.filter(pc.field("catalogue_id") == entry).to_pylist()[nth]
            own = (pc.field("doc_id") == row["doc_id"]) & (pc.field("entity_id") == row["entity_ids"][0])
            places.append(place_of(mentions.filter(own).to_pylist()[0]))
        (doc_id, words), stray, merged, dropped = places
        yield Correction("split_from", *stray, words, doc_id)
        yield Correction("merge_with", *merged, words, doc_id)
        yield Correction("name", doc_id, words, name=f"Entry {first}")
        yield Correction("drop", *dropped)


def of_links(results: Results) -> Iterator[Correction]:
    linked = results.read("mentions").filter(pc.field("antecedent_id").is_valid())
    for mention in linked.take(random.Random(0).sample(range(len(linked)), N_CORRECTIONS)).to_pylist():
        yield Correction("same_as", *place_of(mention))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("out", type=Path)
    add_write_option(parser)
    arguments, options = parser.parse_known_args()
    results, rows = open_results(arguments.out), []
    with tempfile.TemporaryDirectory() as scratch:
        out, said = shutil.copytree(arguments.out, Path(scratch, "out")), Path(scratch, "corrections.jsonl")
        for what, make in (("the catalogue", of_catalogue), ("links", of_links)):
            for correction in make(results):
                append_correction(said, correction)
            cost = measure(COREFINE, "resolve", "-o", out, "--update", "--corrections", said, *options)
            if unapplied := unapplied_in(out):
                parser.error(f"a correction was not applied, {unapplied[0]}")
            rows.append([f"{N_CORRECTIONS} corrections of {what}", f"{cost.wall:.1f}", f"{cost.cpu:.1f}"])
    header = [f"Update of {results.run['rows']['documents']:,} documents", "Wall s", "CPU s"]
    publish_speed("speed-corrections", markdown_table(header, rows), arguments.write)


if __name__ == "__main__":
    main()
