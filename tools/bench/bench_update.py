"""What `resolve --update` costs after a scattered change to 1% of the documents, beside a fresh run.

Usage: python tools/bench/bench_update.py CORPUS [--documents N] [--chars N] [--files] [--keep DIR]

Other options go to `corefine resolve`.
"""

import argparse
import json
import random
import shutil
import tempfile
from itertools import islice
from pathlib import Path

from corpus_sample import texts_of
from process_cost import COREFINE, measure

from corefine.tables.folder import SCHEMAS, open_results


def write_input(texts: dict[int, str], folder: Path, as_files: bool) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    if as_files:
        for number, text in texts.items():
            (folder / f"{number:06}.txt").write_text(text, encoding="utf-8")
    else:
        lines = (json.dumps({"id": str(number), "text": text}) for number, text in sorted(texts.items()))
        (folder / "all.jsonl").write_text("\n".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--chars", type=int, help="cut each document to this length")
    parser.add_argument("--files", action="store_true", help="a file for each document, not one JSONL file")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it")
    arguments, options = parser.parse_known_args()
    articles = islice(texts_of(arguments.corpus), arguments.documents)
    now = dict(enumerate(text[: arguments.chars] for text in articles))
    touched = random.Random(0).sample(sorted(now), len(now) // 100)
    before = now | {number: f"Draft. {now[number]}" for number in touched[::2]}
    for number in touched[1::2]:
        del before[number]
    with tempfile.TemporaryDirectory() as scratch:
        top = arguments.keep or Path(scratch)
        top.mkdir(exist_ok=True)
        command = [COREFINE, "resolve", top / "in", "--workers", 1, *options, "-o"]
        write_input(now, top / "in", arguments.files)
        fresh = measure(*command, top / "fresh")
        # Undoing the change and making it again saves a second full run.
        shutil.copytree(top / "fresh", top / "updated")
        for texts in (before, now):
            write_input(texts, top / "in", arguments.files)
            update = measure(*command, top / "updated", "--update", "--prune")
        updated, wanted = open_results(top / "updated"), open_results(top / "fresh")
        differing = [name for name in SCHEMAS if not updated.read(name).equals(wanted.read(name))]
    print(
        f"{len(touched)} of {len(now):,} documents: "
        f"update {update.cpu:.1f} CPU s and {update.peak_mb:.0f} MB, "
        f"fresh run {fresh.cpu:.1f} CPU s and {fresh.peak_mb:.0f} MB: {update.cpu / fresh.cpu:.1%}. "
        f"Tables that differ: {', '.join(differing) or 'none'}."
    )


if __name__ == "__main__":
    main()
