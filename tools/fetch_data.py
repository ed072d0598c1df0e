"""Fetch the annotated sets and the corpus from GitHub, at the commits behind the published figures.

Files that are already there are kept and checked. Each set has its own licence: see docs/reference/data.md.
"""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from sources import corpus, craft, gold, it_labels, questions
from sources.checksums import PUBLISHED, checksum
from sources.github import GitHub
from sources.packing import unpacked

from corefine.crawl.transfer import Server
from corefine.errors import CorefineError
from corefine.storage.files import published

OWN_CORPUS = "corpus/own.jsonl.zst"
Recipe = Callable[[], Iterable[bytes]]


def as_json_lines(rows: Callable[..., Iterable[dict]], *arguments: object) -> Recipe:
    return lambda: gold.json_lines(rows(*arguments))


def annotated_sets(github: GitHub, data: Path) -> Iterator[tuple[str, Recipe]]:
    """Each file, and what gives its unpacked content."""
    for name, path in gold.COPIED.items():
        yield name, partial(gold.copied, github, path)
    for edition, folder in (("gum", "dep"), ("ontogum", "coref/ontogum/conllu")):
        for split in gold.SPLITS:
            yield f"gold/{edition}/{split}.conllu.gz", partial(gold.gum_split, github, folder, split)
    yield "gold/litbank/litbank.tar.gz", partial(gold.litbank_coreference, github)
    yield "gold/litbank/quotations.tar.gz", partial(gold.litbank_quotations, github)
    yield "gold/tne/wikinews.jsonl.gz", partial(gold.tne_chains, github)
    yield "gold/pdnc/novels.jsonl.gz", partial(gold.pdnc_novels, github)
    for split in craft.SPLITS:
        yield f"gold/craft/{split}.jsonl.gz", as_json_lines(craft.article_rows, github, split)
    yield "gold/questions/dev.jsonl.gz", as_json_lines(questions.question_rows, github)
    yield "gender/bergsma-lin.tsv.xz", partial(gold.gender_counts, github)
    for source in ("gum", "ewt"):
        yield f"gold/it/{source}.jsonl", as_json_lines(it_labels.treebank_rows, data, source)
    yield "gold/it/qait.jsonl", as_json_lines(it_labels.qa_it_rows, github)
    yield "gold/it/parcor.jsonl", as_json_lines(it_labels.parcor_rows, github)


def public_corpus(github: GitHub, data: Path) -> Iterator[tuple[str, Recipe]]:
    for source in corpus.SOURCES:
        yield f"corpus/{source}.jsonl.zst", as_json_lines(corpus.public_rows, github, data, source)


def write(name: str, path: Path, recipe: Recipe) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with unpacked(name, path, "wb") as file:
        if not sum(map(file.write, recipe())):
            raise CorefineError("its source holds no text")


def provide(name: str, data: Path, recipe: Recipe, keep_different: bool) -> bool:
    """Whether the file is the one behind the published figures."""
    if (data / name).exists():
        return checksum(name, data / name) == PUBLISHED[name]
    with published(data / name) as path:
        write(name, path, recipe)
        same = checksum(name, path) == PUBLISHED[name]
        if name in gold.COPIED and not (same or keep_different):
            raise CorefineError("it arrived with another checksum; KEEP_DIFFERENT=1 takes it all the same")
    return same


def copy_own_corpus(paths: Sequence[Path], data: Path) -> None:
    if others := [path for path in data.glob("corpus/*.jsonl.zst") if path != data / OWN_CORPUS]:
        raise CorefineError(
            f"{others[0]} is there already, so CORPUS= would be mixed with it. Name a new DATA=."
        )
    try:
        with published(data / OWN_CORPUS) as path:
            write(OWN_CORPUS, path, as_json_lines(corpus.own_rows, paths, print))
    except CorefineError as error:
        raise CorefineError(f"CORPUS={' '.join(map(str, paths))} cannot be used: {error}") from error


def fetch_data(github: GitHub, data: Path, own: Sequence[Path] = (), keep_different: bool = False) -> None:
    if own:
        copy_own_corpus(own, data)
    stands_in = (data / OWN_CORPUS).exists()
    different, failed = 0, 0
    for name, recipe in (*annotated_sets(github, data), *(() if stands_in else public_corpus(github, data))):
        try:
            same = provide(name, data, recipe, keep_different)
        except Exception as error:  # Each format has its own, and one set must not hold back the others.
            cause = error if isinstance(error, CorefineError) else f"it cannot be read or written ({error!r})"
            print(f"failed   {data / name}: {cause}", flush=True)
            failed += 1
        else:
            print(f"{'same' if same else 'differs':8} {data / name}", flush=True)
            different += not same
    if stands_in:
        print(f"Your own text stands in for the corpus ({data / OWN_CORPUS}), so its figures will differ.")
    if different:
        print(f"Files that differ from those behind the published figures: {different}. So may your figures.")
    if failed:
        raise CorefineError(f"Files that failed: {failed}. Run this again to go on.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--corpus", type=Path, nargs="+", default=(), help="your own text, in its place")
    parser.add_argument("--keep-different", action="store_true", help="a plain copy with another checksum")
    parser.add_argument("--files-url", default="https://raw.githubusercontent.com", help="or a mirror's")
    parser.add_argument("--archives-url", default="https://codeload.github.com", help="or a mirror's")
    options = parser.parse_args()
    servers = (Server(url, retries=3) for url in (options.files_url, options.archives_url))
    try:
        fetch_data(GitHub(*servers), options.data, options.corpus, options.keep_different)
    except CorefineError as error:
        sys.exit(str(error))
