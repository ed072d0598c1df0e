"""The teachers' labelled sets. All allow commercial use, and none is a test split."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from coref.material import written_documents
from encoder.teach import Lesson
from it.material import training_examples

from corefine.evaluate import datasets
from corefine.evaluate.gold import GoldDocument, Span, numbered_lines
from corefine.evaluate.gold_conllu import read_sentences
from corefine.evaluate.gold_gap import PronounCase
from corefine.lexicon.word_lists import word_set
from corefine.read.conllu import Sentence, Word

OUTSIDE_PHRASE = word_set("case cc mark cop aux nsubj csubj expl advcl parataxis discourse obl")
PARTS_OF_PHRASES = word_set("compound flat appos expl fixed goeswith")
SENTENCES_TOGETHER = 10
SHINGLE_WORDS = 10


def lessons(data: Path) -> list[Lesson]:
    gold = data / "gold"
    gum = datasets.read_gold([gold / "gum/train.conllu.gz"])
    scored = [*datasets.ontogum(data, "dev"), *datasets.ontogum(data, "test")]
    return [
        Lesson(
            "chains",
            "onto",
            30,
            2,
            [replace(d, entity_types=[]) for d in datasets.ontogum(data, "train") if d.commercial_ok],
        ),
        Lesson("chains", "onto", 8, 16, written_documents()),
        Lesson("chains", "onto", 2, 24, list(winobias(sorted(gold.glob("winobias/*.dev.txt"))))),
        Lesson("chains", "gum", 10, 2, [document for document in gum if document.commercial_ok]),
        Lesson("chains", "litbank", 9, 1, datasets.litbank(data, "train")),
        Lesson("chains", "gicoref", 3, 2, datasets.read_gold([gold / "gicoref/coref.combo.conll"])),
        Lesson("mentions", "phrases", 6, 16, list(noun_phrases(gold / "ewt/train.conllu.gz"))),
        Lesson("links", "tne", 8, 12, list(wikinews(gold / "tne/wikinews.jsonl.gz", scored))),
        Lesson("choices", "onto", 12, 20, list(map(choice, datasets.gap(data, "train")))),
        Lesson("it", "onto", 12, 64, training_examples(data)),
    ]


def _document(text: str, clusters: list[list[Span]]) -> GoldDocument:
    return GoldDocument("", "", text, clusters, [])


def noun_phrases(path: Path) -> Iterator[GoldDocument]:
    """The subtree of each noun and pronoun of a treebank, which teaches the edges of mentions."""
    sentences = list(read_sentences(path))
    for first in range(0, len(sentences), SENTENCES_TOGETHER):
        text, spans = "", []
        for sentence in sentences[first : first + SENTENCES_TOGETHER]:
            spans += [[(len(text) + start, len(text) + end)] for start, end in _phrases(sentence)]
            text += sentence.text + " "
        yield _document(text, spans)


def _phrases(sentence: Sentence) -> Iterator[Span]:
    words, children = [word for word in sentence.words if word.span], defaultdict(list)
    for word in words:
        children[word.columns[6]].append(word)

    def below(word: Word, is_head: bool) -> Iterator[Span]:
        number, form, _, part_of_speech, *_ = word.columns
        if part_of_speech != "PUNCT" or form in (")", '"'):
            yield word.span
        for child in children[number]:
            if (
                not is_head
                or child.columns[7].split(":")[0] not in OUTSIDE_PHRASE
                or child.columns[4] == "POS"
            ):
                yield from below(child, False)

    for word in words:
        _, _, _, part_of_speech, tag, _, _, relation, *_ = word.columns
        if part_of_speech in ("NOUN", "PROPN", "PRON") and relation not in PARTS_OF_PHRASES and tag[0] != "W":
            spans = list(below(word, True))
            yield min(spans)[0], max(spans)[1]


def wikinews(path: Path, scored: Iterable[GoldDocument]) -> Iterator[GoldDocument]:
    """GUM draws on Wikinews too, so an article that shares text with a scored document is left out."""
    held = {shingle for document in scored for shingle in _shingles(document.text)}
    for _, line in numbered_lines(path):
        if line and (row := json.loads(line))["clusters"] and held.isdisjoint(_shingles(row["text"])):
            yield _document(row["text"], [list(map(tuple, cluster)) for cluster in row["clusters"]])


def _shingles(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return zip(*(words[start:] for start in range(SHINGLE_WORDS)), strict=False)


def choice(case: PronounCase) -> GoldDocument:
    """The pronoun's chain comes first. Each name that it does not refer to stands alone."""
    names = ((case.a, case.a_coref), (case.b, case.b_coref))
    chain = [case.pronoun, *(span for span, refers in names if refers)]
    return _document(case.text, [chain, *([span] for span, refers in names if not refers)])


def winobias(paths: Iterable[Path]) -> Iterator[GoldDocument]:
    """A line has a number, then a sentence with the mentions of one chain in square brackets."""
    for path in paths:
        for _, line in numbered_lines(path):
            marked = line.partition(" ")[2]
            found = enumerate(re.finditer(r"\[.*?\]", marked))
            if chain := [
                (match.start() - 2 * before, match.end() - 2 * before - 2) for before, match in found
            ]:
                yield _document(re.sub(r"[][]", "", marked), [chain])
