"""Quotations, who speaks them and who is spoken to."""

from dataclasses import dataclass

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Flags, Ints, Syntax

SPEECH_VERBS = word_set(
    "say tell ask reply answer add explain write state note cry shout whisper exclaim continue remark "
    "argue insist admit recall murmur mutter respond comment observe warn suggest announce claim think call "
    "declare repeat inquire demand return begin snap sigh laugh tweet conclude agree protest urge"
)
_NEAR_TOKENS = 25


@dataclass(frozen=True, slots=True)
class Speech:
    """Each array has a value for every token."""

    quotation: Ints
    """The number of the quotation around the token, or -1."""
    speaker: Ints
    """The head of the phrase that names who speaks the token, or -1."""
    vocative: Flags


def read_speech(syntax: Syntax) -> Speech:
    quotations = _find_quotations(syntax)
    quotation, speaker = np.full(syntax.size + 1, -1), _labelled_turns(syntax)
    for number, (first, stop) in enumerate(quotations):
        quotation[first:stop] = number
    reporters = _reporters(syntax, quotation)
    previous = -1
    for first, stop in quotations:
        found = _nearest_reporter(syntax, reporters, first, stop)
        same_paragraph = previous >= 0 and syntax.paragraph[previous] == syntax.paragraph[first]
        # A speech of several paragraphs opens each with a mark and closes only the last.
        runs_on = previous == first - 1 and previous >= 0 and syntax.words[previous] not in "\"'"
        if found < 0 and (same_paragraph or runs_on):
            found = speaker[previous]
        speaker[first:stop] = found
        previous = stop - 1
    return Speech(quotation, speaker, _vocatives(syntax))


def _find_quotations(syntax: Syntax) -> list[tuple[int, int]]:
    starts, ends = syntax.parsed.starts, syntax.parsed.ends
    paragraph_stops = np.append(syntax.parsed.paragraph_starts[1:], syntax.size)
    found: list[tuple[int, int]] = []
    opened = -1
    for mark in np.flatnonzero(syntax.has_word(word_set("\" '"))).tolist():
        if opened >= 0 and syntax.paragraph[mark] != syntax.paragraph[opened]:
            found.append((opened, int(paragraph_stops[syntax.paragraph[opened]])))
            opened = -1
        touches_next = mark + 1 < syntax.size and starts[mark + 1] == ends[mark]
        after_word = mark > 0 and starts[mark] == ends[mark - 1] and syntax.words[mark - 1] not in "([:—--"
        if opened >= 0:
            if syntax.words[mark] == syntax.words[opened] and not (
                syntax.words[mark] == "'" and (syntax.tags[mark] == "POS" or not after_word)
            ):
                found.append((opened, mark + 1))
                opened = -1
        elif not after_word and (touches_next or syntax.words[mark] != "'"):
            opened = mark
    if opened >= 0:
        found.append((opened, int(paragraph_stops[syntax.paragraph[opened]])))
    return found


def _reporters(syntax: Syntax, quotation: Ints) -> Ints:
    """The subjects of verbs of speech outside quotations, in the order of the text."""
    found = set()
    for verb in np.flatnonzero(
        syntax.has_lemma(SPEECH_VERBS) & syntax.has_tag("VBD VBZ VBP VBG VBN")
    ).tolist():
        if quotation[verb] >= 0:
            continue
        subject = int(syntax.subject[verb])
        if subject < 0 or quotation[subject] >= 0:
            # "said Tom" is often parsed with Tom as the object.
            subject = next(
                (child for child in syntax.children[verb] if child > verb and _is_noun(syntax, child)), -1
            )
        if subject >= 0 and quotation[subject] < 0:
            found.add(subject)
    return np.array(sorted(found), dtype=np.int64)


def _is_noun(syntax: Syntax, token: int) -> bool:
    return syntax.tags[token].startswith(("NN", "PRP"))


def _nearest_reporter(syntax: Syntax, reporters: Ints, first: int, stop: int) -> int:
    place = int(reporters.searchsorted(first))
    options = []
    for reporter in reporters[max(place - 1, 0) : place + 1].tolist():
        edge = first if reporter < first else stop - 1
        distance = abs(reporter - edge)
        introduces = reporter < first and syntax.words[first - 1] in (":", ",")
        if distance <= _NEAR_TOKENS and (syntax.paragraph[reporter] == syntax.paragraph[first] or introduces):
            attached = introduces or (reporter > first and syntax.words[stop - 2] != ".")
            options.append((not attached, distance, reporter))
    return min(options)[2] if options else -1


def _labelled_turns(syntax: Syntax) -> Ints:
    """In a transcript, "Name:" opens a paragraph and names the speaker until the next such label."""
    speaker = np.full(syntax.size + 1, -1)
    labels = []
    for first in syntax.parsed.paragraph_starts.tolist():
        words = syntax.words[first : first + 5]
        if ":" in words[1:] and all(word[0].isupper() for word in words[: words.index(":", 1)]):
            labels.append(first + words.index(":", 1) - 1)
    names = [syntax.lowers[label] for label in labels]
    if len(set(names)) < len(names):
        for label, stop in zip(labels, [*labels[1:], syntax.size], strict=True):
            speaker[label + 1 : stop] = label
    return speaker


def _vocatives(syntax: Syntax) -> Flags:
    """Nouns that are set off by punctuation and are no argument of a verb."""
    tokens = np.arange(syntax.size + 1)
    first = np.where(syntax.has_label("ROOT"), tokens, syntax.left_edge)
    boundary = syntax.has_tag(", . : `` '' UH")
    opens = boundary[first - 1] | (syntax.sentence[first - 1] != syntax.sentence[first])
    loose = syntax.has_label("npadvmod appos intj dep ROOT nsubj") & syntax.has_tag("NNP NN NNS")
    addressing = np.zeros(len(syntax.sentence_starts), dtype=bool)
    imperative = syntax.has_tag("VB") & syntax.has_label("ROOT")
    addressing[syntax.sentence[syntax.has_word(word_set("you your ? ! please thanks")) | imperative]] = True
    return loose & opens & np.roll(boundary, -1) & addressing[syntax.sentence]
