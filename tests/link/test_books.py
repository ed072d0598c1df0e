"""What only a whole book shows of its people. The rankers are given no say."""

from dataclasses import replace

import numpy as np
from by_hand import LEXICON, tree, whole_phrases

from corefine.link.analysis import Analysis
from corefine.link.characters import Characters
from corefine.link.decoding import decode
from corefine.link.discourse import Discourse
from corefine.link.links import Linked
from corefine.link.pairs import Scored
from corefine.parse.syntax import Syntax
from corefine.voices.layout import read_voices

LONG_PAUSE = ["so/RB/ROOT/1 " + "on/RB/advmod/1 " * 450]


def phrase(words, label, head, first):
    *before, last = words.split()
    own = first + len(before)
    parts = [f"{w}/DT/det/{own}" if w.islower() else f"{w}/NNP/compound/{own}/PERSON" for w in before]
    return " ".join(
        [*parts, f"{last}/NN/{label}/{head}" if last.islower() else f"{last}/NNP/{label}/{head}/PERSON"]
    )


def says(speaker, called=""):
    """As in: "Please, Mr Vane!" said Ann."""
    verb = 5 + (len(called.split()) + 1 if called else 0)
    call = f",/,/punct/2 {phrase(called, 'npadvmod', 2, 4)}" if called else ""
    speech = f"\"/``/punct/{verb} Please/UH/ccomp/{verb} {call} !/./punct/2 \"/''/punct/{verb}"
    return f"{speech} said/VBD/ROOT/{verb} {phrase(speaker, 'nsubj', verb, verb + 1)} ././punct/{verb}"


def chains(*paragraphs):
    syntax = tree(*paragraphs)
    doc = syntax.parsed.doc
    doc.tensor = np.ones((syntax.size, 96), dtype=np.float32)
    for token in doc:
        token.lemma_ = "say" if token.text == "said" else token.lemma_
    starts = np.array(syntax.sentence_starts[:-1])
    pieces = [[*doc[a:b]] for a, b in zip(starts, [*starts[1:], len(doc)], strict=True)]
    text, firsts = "", []
    for tokens in pieces:
        for token in tokens:
            is_tight = (
                token.i == tokens[0].i or token.tag_ in ("''", ".", ",") or doc[token.i - 1].tag_ == "``"
            )
            text += "" if is_tight else " "
            firsts.append(len(text))
            text += token.text
        text += "\n\n"
    places = {"starts": np.array(firsts), "ends": np.array(firsts) + [len(token) for token in doc]}
    syntax = Syntax(replace(syntax.parsed, text=text, paragraph_starts=starts, **places))
    found = [m for m in whole_phrases(syntax) if syntax.labels[m.head] != "compound"]
    discourse = Discourse(Analysis(syntax, read_voices(syntax), {}, None), LEXICON, found)
    discourse.traits["in_chain"] = np.ones(discourse.size, dtype=np.float32)
    nothing = Scored.joined([])
    linked = Linked(discourse.markables, decode(discourse, nothing, Characters(discourse, nothing)))
    names = [" ".join(syntax.words[m.first : m.stop]) for m in discourse.markables]
    return sorted(sorted({names[number] for number in chain}) for chain in linked.chains())


def test_whoever_answers_to_a_name_bears_it():
    assert chains(*[says("Ann", "Mr Vane"), says("Uncle Hugh")] * 6) == [["Ann"], ["Mr Vane", "Uncle Hugh"]]
    assert chains(*[says("Ann", "Mr Vane"), says("Mr Roe")] * 6) == [["Ann"], ["Mr Roe"], ["Mr Vane"]]
    assert chains(*[says("Uncle Hugh", "Mr Vane"), says("Ann"), says("Uncle Hugh")] * 6) == [
        ["Ann"],
        ["Mr Vane"],
        ["Uncle Hugh"],
    ]


def test_a_narrator_keeps_to_one_name_for_a_speaker():
    scenes = [says("Hugh"), says("Ann"), says("Mr Vane"), says("Ann")]
    assert chains(says("Hugh Vane"), says("Ann"), *scenes) == [["Ann"], ["Hugh", "Hugh Vane", "Mr Vane"]]
    assert chains(says("Hugh Vane"), says("Ann"), *scenes * 6) == [
        ["Ann"],
        ["Hugh", "Hugh Vane"],
        ["Mr Vane"],
    ]


def test_a_frequent_title_is_one_person():
    assert chains(*[says("the Secretary"), says("Ann")] * 6) == [["Ann"], ["the Secretary"]]


def test_a_role_that_comes_back_later_is_the_same_person_unless_there_are_two():
    scenes = [says("the cook"), *LONG_PAUSE] * 3
    assert chains(*scenes) == [["the cook"]]
    assert len(chains(says("a cook"), says("another cook"), *scenes)) == 5
    assert len(chains(*[says("the man"), *LONG_PAUSE] * 3)) == 3
