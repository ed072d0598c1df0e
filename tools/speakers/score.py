"""Score *I* and *you* in GUM's conversations, with their speakers written out as labels.

Usage: python tools/speakers/score.py DATA [SPLIT] [--fast]
"""

import argparse
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from material import as_transcript, gum

import corefine
from corefine.evaluate.markdown import markdown_table
from corefine.mentions.pronouns import PRONOUNS
from corefine.results import Resolution
from corefine.train.speaker_lessons import SpokenText


def outcomes(gold: SpokenText, resolution: Resolution) -> Iterator[tuple[str, bool]]:
    """Each annotated pronoun counts. A speaker's entity is that of the mention before his or her turn."""
    entity_at = {mention.start: mention.entity_id for mention in resolution.mentions}
    sentences = sorted(gold.speakers)
    entity_of: dict[int, int | None] = {}
    for start, end in sentences:
        if gold.text.endswith(": ", 0, start):
            label = gold.text.rfind("\n", 0, start) + 1
            entity_of.setdefault(gold.speakers[start, end], entity_at.get(label))
    among = "between two speakers" if len(entity_of) == 2 else "among more speakers"
    for person, cluster in enumerate(gold.clusters):
        for start, end in cluster:
            pronoun = PRONOUNS.get(gold.text[start:end].lower())
            sentence = sentences[bisect_right(sentences, (start, len(gold.text))) - 1]
            if not pronoun or not sentence[0] <= start < sentence[1]:
                continue
            found, speaks = entity_at.get(start, -1), gold.speakers[sentence] == person
            if pronoun.family == "i" and speaks:
                yield "I is the speaker", found == entity_of.get(person)
            elif pronoun.family == "you" and person in entity_of and not speaks:
                yield f"you is another speaker, {among}", found == entity_of[person]
            elif pronoun.family == "you" and not speaks:
                yield "you is none of the speakers", found not in entity_of.values()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", nargs="?", default="test")
    parser.add_argument("--fast", action="store_true")
    options = parser.parse_args()
    texts = [text for document in gum(options.data, options.split) if (text := as_transcript(*document))]
    resolver, results = corefine.load(fast=options.fast), defaultdict(list)
    for gold in texts:
        for kind, right in outcomes(gold, resolver.resolve(gold.text)):
            results[kind].append(right)
    rows = [
        (kind, len(cases), f"{100 * sum(cases) / len(cases):.1f}") for kind, cases in sorted(results.items())
    ]
    print(markdown_table([f"GUM {options.split}, {len(texts)} transcripts", "Pronouns", "Right"], rows))


if __name__ == "__main__":
    main()
