"""Score *I* and *you* in GUM's conversations, with their speakers written out as labels.

With --signs, count how often each sign of a speaker or hearer is right, there and in written.txt.

Usage: python tools/speakers/score.py DATA [SPLIT] [--fast] [--signs]
"""

import argparse
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from material import SpokenText, as_transcript, gum

import corefine
from corefine.evaluate.markdown import markdown_table
from corefine.mentions.pronouns import PRONOUNS
from corefine.methods import LearnedMethod
from corefine.parse.parser import load_parser
from corefine.parse.syntax import Syntax
from corefine.results import Resolution
from corefine.speakers.parties import link_parties
from corefine.speakers.turn_links import link_turns
from corefine.voices.sureness import Sign
from corefine.voices.vocatives import calls_hearer

_MARKED = re.compile(r"\{([^{}|]+)\|([^{}|]+)\}")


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


def written_samples() -> Iterator[tuple[str, dict[int, str]]]:
    """Each text, with a word of the name that the pronoun at each marked place stands for."""
    content = Path(__file__).with_name("written.txt").read_text(encoding="utf-8")
    for marked in re.sub(r"\A(#.*\n)+", "", content).split("\n===\n"):
        starts = (len(_MARKED.sub(r"\1", marked[: mark.start()])) for mark in _MARKED.finditer(marked))
        yield (
            _MARKED.sub(r"\1", marked),
            dict(zip(starts, (name for _, name in _MARKED.findall(marked)), strict=True)),
        )


def labelled_pronouns(gold: SpokenText) -> dict[int, str]:
    """The same for a transcript. A *you* that is none of the speakers says nothing of who is spoken to."""
    names: dict[int, str] = {}
    for (start, _), speaker in sorted(gold.speakers.items()):
        if gold.text.endswith(": ", 0, start):
            names.setdefault(speaker, gold.text[gold.text.rfind("\n", 0, start) + 1 : start - 2])
    return {
        start: names.get(person, "?")
        for person, cluster in enumerate(gold.clusters)
        for start, end in cluster
        if (pronoun := PRONOUNS.get(gold.text[start:end].lower()))
        and (pronoun.family == "i" or (pronoun.family == "you" and person in names))
    }


def sign_outcomes(method: LearnedMethod, text: str, names: dict[int, str]) -> Iterator[tuple[Sign, bool]]:
    """For each marked pronoun to which a sign gives a name."""
    [analysis] = method.analyse([Syntax(*load_parser().parse([text]))])
    [linked], syntax, voices = method.linker.link([analysis]), analysis.syntax, analysis.voices
    linked = link_parties(syntax, voices, linked)
    linked = link_turns(syntax, voices, linked) if voices.turns else linked
    sign_of = {sign.chance: sign for sign in Sign}
    chains, spellings, called = linked.chain_numbers(), defaultdict(str), set()
    for markable, chain in zip(linked.markables, chains, strict=True):
        if markable.name:
            spellings[chain] += f" {text[slice(*syntax.parsed.offsets(markable.first, markable.stop))]}"
            if calls_hearer(syntax, markable):
                called.add((syntax.sentence[markable.head], chain))
    for markable, link, chain in zip(linked.markables, linked.links, chains, strict=True):
        name, turn = names.get(int(syntax.parsed.starts[markable.first])), voices.turn[markable.head]
        if not (name and markable.pronoun) or voices.quotation[markable.head] >= 0:
            continue
        if markable.pronoun.family == "you" and (syntax.sentence[markable.head], chain) in called:
            yield Sign.CALLED, name in spellings[chain]
            continue
        label, chance = None, None
        if link and link.method == "definition":
            label, chance = link.antecedent, link.score
        elif turn >= 0 and markable.pronoun.family == "i":
            label, chance = linked.utterances[turn].speaker, linked.utterances[turn].confidence
        elif turn >= 0 and markable.pronoun.family == "you":
            label, chance = linked.utterances[turn].addressee, linked.utterances[turn].addressee_confidence
        if label is not None and (named := linked.markables[label]).name:
            yield sign_of[chance], name in text[slice(*syntax.parsed.offsets(named.first, named.stop))]


def print_signs(method: LearnedMethod, texts: list[SpokenText]) -> None:
    results = defaultdict(list)
    for text, names in [*((gold.text, labelled_pronouns(gold)) for gold in texts), *written_samples()]:
        for sign, right in sign_outcomes(method, text, names):
            results[sign].append(right)
    # Laplace's rule keeps a sign that was right in a few cases short of certainty.
    rows = [
        (sign, len(cases), sum(cases), f"{(sum(cases) + 1) / (len(cases) + 2):.3f}")
        for sign, cases in results.items()
    ]
    print(markdown_table(["Sign", "Pronouns", "Right", "Chance"], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", nargs="?", default="test")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--signs", action="store_true")
    options = parser.parse_args()
    texts = [text for document in gum(options.data, options.split) if (text := as_transcript(*document))]
    resolver, results = corefine.load(fast=options.fast), defaultdict(list)
    if options.signs:
        print_signs(resolver.method, texts)
        return
    for gold in texts:
        for kind, right in outcomes(gold, resolver.resolve(gold.text)):
            results[kind].append(right)
    rows = [
        (kind, len(cases), f"{100 * sum(cases) / len(cases):.1f}") for kind, cases in sorted(results.items())
    ]
    print(markdown_table([f"GUM {options.split}, {len(texts)} transcripts", "Pronouns", "Right"], rows))


if __name__ == "__main__":
    main()
