"""How many errors on other documents go away, once `corefine train` has had 300 corrections of one kind.

The corrections are simulated: errors of the shipped model, drawn at random and put right from the annotation.
Other errors in the same documents stay unmarked, as they do when a person corrects.

Usage: python tools/teaching/score.py DATA [--split dev]
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson

from corefine.corrections import Correction, Words
from corefine.evaluate import datasets
from corefine.evaluate.gold import GoldDocument
from corefine.evaluate.markdown import markdown_table
from corefine.evaluate.marks import Answers
from corefine.pipeline import load
from corefine.results import Mention, Resolution

N_CORRECTIONS = 300
KINDS = MISSED, FALSE, PRONOUN = "missed links of noun phrases", "false links of noun phrases", "pronouns"
_PASSED = 2 * N_CORRECTIONS
"""The reader goes through documents until they hold so many errors of the kind."""
_OTHER_ARTICLES = 8


@dataclass(frozen=True)
class Collection:
    name: str
    corrected: Sequence[GoldDocument]
    others: Sequence[GoldDocument]
    marks_every_chain: bool
    """If not, a mention that is not annotated is not judged."""

    def errors(self, document: GoldDocument, resolution: Resolution) -> list[tuple[str, Correction]]:
        """A link is right if it goes to a mention of the same annotated chain, and so is having none
        where that chain has had no mention yet. Edges need not be exact."""
        answers = Answers(resolution)
        found = ((answers.mention(span), n) for n, chain in enumerate(document.clusters) for span in chain)
        chain_of = {mention.mention_id: number for mention, number in found if mention}
        latest: dict[int, Mention] = {}
        errors = []
        for mention in resolution.mentions:
            chain, link = chain_of.get(mention.mention_id, -1), mention.antecedent_id
            wanted = latest.get(chain)
            is_right = link is None if wanted is None else chain_of.get(link) == chain
            if not is_right and (chain >= 0 or self.marks_every_chain):
                said = Correction("same_as", document.doc_id, _words(mention), wanted and _words(wanted))
                of_noun = MISSED if link is None else FALSE
                errors.append((PRONOUN if mention.kind == "pronoun" else of_noun, said))
            if chain >= 0:
                latest[chain] = mention
        return errors

    def error_kinds(self, model: Path | None) -> list[str]:
        found = load(model=model).stream([document.source for document in self.others])
        return [kind for each in map(self.errors, self.others, found) for kind, _ in each]


def _words(mention: Mention) -> Words:
    return Words(mention.start, mention.end, mention.text)


def rows(collection: Collection, folder: Path) -> Iterator[list[str]]:
    resolver, before = load(), collection.error_kinds(None)
    passed: dict[str, list[Correction]] = {kind: [] for kind in KINDS}
    for document in collection.corrected:
        if wanted := [kind for kind in KINDS if len(passed[kind]) < _PASSED]:
            errors = collection.errors(document, resolver.resolve(document.source))
            for kind in wanted:
                passed[kind] += (correction for own, correction in errors if own == kind)
    texts = _write(folder / "texts.jsonl", [{"id": d.doc_id, "text": d.text} for d in collection.corrected])
    for kind in KINDS:
        drawn = random.Random(0).sample(passed[kind], N_CORRECTIONS)
        path = _write(folder / "corrections.jsonl", [correction.to_dict() for correction in drawn])
        command = [Path(sys.executable).with_name("corefine"), "train", path, "--documents", texts]
        subprocess.run([*command, "-o", folder / "model", "--force"], check=True)
        after = collection.error_kinds(folder / "model")
        old, new = before.count(kind), after.count(kind)
        yield [
            f"{collection.name}, {kind}",
            *(f"{count:,}" for count in (len({each.doc_id for each in drawn}), old, new)),
            f"{100 * (old - new) / old:.0f}%",
            f"{len(before) - old:,} → {len(after) - new:,}",
        ]


def _write(path: Path, records: list[dict]) -> Path:
    path.write_bytes(b"".join(orjson.dumps(record) + b"\n" for record in records))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    data, split = options.data, options.split
    articles = datasets.read_gold([data / "gold/craft/train.jsonl.gz"])
    # CRAFT's dev file serves as its test set.
    others = datasets.read_gold([data / "gold/craft/dev.jsonl.gz"]) if split == "test" else []
    collections = (
        Collection("CRAFT", articles[:-_OTHER_ARTICLES], others or articles[-_OTHER_ARTICLES:], True),
        Collection("LitBank", datasets.litbank(data, "train"), datasets.litbank(data, split), False),
    )
    header = [f"{N_CORRECTIONS} corrections of", "In documents", "Such errors elsewhere", "After training"]
    with tempfile.TemporaryDirectory() as folder:
        cells = [row for collection in collections for row in rows(collection, Path(folder))]
    print(markdown_table([*header, "Removed", "Other errors"], cells))


if __name__ == "__main__":
    main()
