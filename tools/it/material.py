"""The examples and indexes behind the shipped model of *it* and its figures. See docs/methods/it.md."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path

from corefine.errors import CorefineError
from corefine.evaluate.it_gold import GoldIt, read_gold_its
from corefine.index.building.build import Recipe, build_index
from corefine.index.building.extras import Extras
from corefine.index.building.prune import prune_index
from corefine.index.store import Index, open_index
from corefine.read.items import Document
from corefine.read.reader import read_documents
from corefine.storage.manifest import sha256_of

HERE = Path(__file__).parent
BUILD = Path("build/it")
NEWS = "allsides_news"
"""Its articles belong to their publishers, so its labelled sentences are only scored."""
SHARES = {"1m": 100, "3m": 33, "10m": 10, "30m": 3}
"""The smaller indexes take every nth document, and are named for their size with the published corpus."""
WITH_KENLM = ("3m", "10m")


def treebank_examples(data: Path, *splits: str) -> list[GoldIt]:
    return read_gold_its([data / "gold/it/ewt.jsonl", data / "gold/it/gum.jsonl"], splits)


def training_examples(data: Path) -> list[GoldIt]:
    """Everything that may be learned from: no test split, and only text that allows commercial use."""
    published = [*treebank_examples(data, "train", "dev"), *read_gold_its([data / "gold/it/qait.jsonl"])]
    ours = [*(example for example in corpus_examples(data) if example.source != NEWS), *written_examples()]
    return [
        *(corrected(example) for example in published if example.commercial_ok),
        *(replace(example, representative=False) for example in ours),
    ]


def corrected(example: GoldIt) -> GoldIt:
    return replace(example, label=_corrections().get(example.example_id, example.label))


def written_examples() -> Iterator[GoldIt]:
    label = ""
    for line in (HERE / "written.txt").read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            label = heading[1]
        elif not line.startswith("#") and (it := re.search(r"\[it\]", line) or re.search(r"\b[Ii]t\b", line)):
            yield GoldIt(line.replace("[it]", "it"), it.start(), it.start() + 2, label, source="written")


@cache
def corpus_examples(data: Path) -> list[GoldIt]:
    """Only the places and labels are ours to keep; the sentences come from the corpus.

    A source that is absent, or in which any *it* has moved, is left out whole: a label must not land on
    another *it*.
    """
    rows = _read_table("corpus-labels.tsv")
    wanted = {row["document"] for row in rows}
    sources = {name.partition("/")[0] for name in wanted}
    texts = {
        record.doc_id: record.text
        for path in corpus_files(data)
        if path.name.partition(".")[0] in sources
        for record in read_documents(path)
        if isinstance(record, Document) and record.doc_id in wanted
    }
    examples = []
    for row in rows:
        name, start = row["document"], int(row["it_start"])
        text = texts.get(name, "")[int(row["sentence_start"]) : int(row["sentence_end"])]
        examples.append(GoldIt(text, start, start + 2, row["label"], "", name.partition("/")[0], name))
    lost = {
        example.source for example in examples if example.text[example.start : example.end].lower() != "it"
    }
    return [example for example in examples if example.source not in lost]


def corpus_files(data: Path) -> list[Path]:
    files = sorted(data.glob("corpus/*.jsonl.zst"))
    if not files:
        raise CorefineError(
            f"There is no corpus in {data / 'corpus'}. Run `make data`, or `make data CORPUS=folder` to "
            "use your own crawl."
        )
    return files


def stand_in_note(data: Path) -> str:
    """A paragraph on how the corpus differs from the one behind the published figures, or nothing."""
    labelled = len(_read_table("corpus-labels.tsv"))
    lost = labelled - len(corpus_examples(data))
    if not lost:
        return ""
    return (
        f"The text in {data / 'corpus'} stands in for the published corpus. {lost:,} of the {labelled:,} "
        "labelled corpus sentences are not found in it and are left out, so figures will differ.\n\n"
    )


def indexes(data: Path) -> dict[str, Index]:
    """From the smallest to the whole corpus, then that one pruned as the starter index is.

    None holds a labelled sentence. They are built once for each corpus and set of such sentences.
    """
    corpus = corpus_files(data)
    sentences = "".join(json.dumps({"text": example.text}) + "\n" for example in corpus_examples(data))
    folder = BUILD / sha256("".join([sentences, *map(sha256_of, corpus)]).encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    missing = [name for name in (*SHARES, "full", "pruned") if not (folder / name / "index.json").exists()]
    if missing:
        labelled = folder / "labelled.jsonl"
        labelled.write_text(sentences, encoding="utf-8")
        exclude = [labelled, data / "gold/it"] if sentences else [data / "gold/it"]
        samples = _write_samples(corpus, {folder / f"{n}.jsonl": SHARES[n] for n in missing if n in SHARES})
        for name in missing:
            if name == "pruned":
                prune_index(folder / "full", folder / name, force=True)
                continue
            inputs = [folder / f"{name}.jsonl"] if name in SHARES else corpus
            recipe = Recipe(inputs, exclude=exclude, extras=Extras(lm=name in WITH_KENLM))
            build_index(recipe, folder / name, force=True)
        for sample in samples:
            sample.unlink()
    return {name: open_index(folder / name) for name in (*SHARES, "full", "pruned")}


def _write_samples(corpus: list[Path], shares: dict[Path, int]) -> list[Path]:
    files = {path.open("w", encoding="utf-8"): share for path, share in shares.items()}
    records = (record for path in corpus if files for record in read_documents(path))
    for number, record in enumerate(records):
        for file, share in files.items():
            if number % share == 0 and isinstance(record, Document):
                file.write(json.dumps({"text": record.text}) + "\n")
    for file in files:
        file.close()
    return list(shares)


@cache
def _corrections() -> dict[str, str]:
    return {row["id"]: row["label"] for row in _read_table("corrections.tsv")}


def _read_table(name: str) -> list[dict[str, str]]:
    with (HERE / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
