"""Each pronoun *it* with its sentence, as plain lists: far quicker to scan than spaCy's tokens."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, LOWER, SENT_START, TAG
from spacy.strings import get_string_id
from spacy.tokens import Doc

from corefine.lexicon.word_lists import word_set
from corefine.parse.parsed import ParsedText

TOKENS_BEFORE = 12
TOKENS_AFTER = 45
MARGIN = 4
"""Empty tokens on both sides, so that a rule may look this far from any token without a bounds check."""


FINITE = frozenset({"VBZ", "VBD", "VBP", "MD"})
VERBS = FINITE | {"VB", "VBN", "VBG"}
NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS"})
ADJECTIVES = frozenset({"JJ", "JJR", "JJS"})
ADVERBS = frozenset({"RB", "RBR", "RBS"})

_IT, _ITS = get_string_id("it"), get_string_id("its")
_NEVER_POSSESSED = word_set("a an the not been because my your anyone like")
_ALSO_NOUNS = word_set("own utmost first second third last right potential intent")
_AFTER_OPENING_IT = word_set("is was seems seemed appears appeared happened")
_BLANKS = [""] * MARGIN


@dataclass(slots=True)
class Context:
    """Positions count from the start of these lists. `tokens` gives their places in the Doc."""

    doc: Doc
    it: int
    words: list[str]
    """In lower case."""
    lemmas: list[str]
    tags: list[str]
    deps: list[str]
    heads: list[int]
    """0, an empty token, for a head outside the lists."""
    tokens: list[int]

    @property
    def end(self) -> int:
        return len(self.words) - MARGIN

    def children(self, head: int) -> list[int]:
        return [child for child, parent in enumerate(self.heads) if parent == head and child != head]


def find_contexts(doc: Doc) -> Iterator[Context]:
    columns = doc.to_array([LOWER, LEMMA, TAG, DEP, HEAD, SENT_START]).T
    lower = columns[0]
    found = np.flatnonzero((lower == _IT) | (lower == _ITS)).tolist()
    bounds = [0, *np.flatnonzero(columns[5] == 1).tolist(), len(doc)]
    offsets = columns[4].view(np.int64)
    string: Callable[[int], str] = doc.vocab.strings.__getitem__
    for token in found:
        possessive = lower[token] == _ITS
        if not (_lacks_apostrophe(doc, token) if possessive else _is_pronoun(doc, token)):
            continue
        sentence = bisect_right(bounds, token)
        first = max(bounds[sentence - 1], token - TOKENS_BEFORE)
        stop = min(bounds[sentence], token + TOKENS_AFTER)
        words, lemmas, tags, deps = (
            [*_BLANKS, *map(string, column), *_BLANKS] for column in columns[:4, first:stop].tolist()
        )
        size = stop - first
        heads = [
            MARGIN + at + offset if 0 <= at + offset < size else 0
            for at, offset in enumerate(offsets[first:stop].tolist())
        ]
        context = Context(
            doc,
            token - first + MARGIN,
            words,
            lemmas,
            tags,
            deps,
            [0] * MARGIN + heads + [0] * MARGIN,
            [-1] * MARGIN + list(range(first, stop)) + [-1] * MARGIN,
        )
        if possessive:
            _restore_apostrophe(context)
        yield context


def _is_pronoun(doc: Doc, index: int) -> bool:
    """*IT* is information technology, unless it stands among capitals or opens "IT was", as chapters do."""
    it = doc[index]
    if it.text != "IT":
        return True
    if it.dep_ == "compound":
        return False
    following = doc[index + 1].lower_ if index + 1 < len(doc) else ""
    if following == "'s" or (it.is_sent_start and following in _AFTER_OPENING_IT):
        return it.tag_ == "PRP"
    nearby = [token for token in doc[max(index - 2, 0) : index + 3] if token.is_alpha]
    return len(nearby) > 1 and all(token.is_upper for token in nearby)


def _lacks_apostrophe(doc: Doc, index: int) -> bool:
    """Is this *its* a misspelt *it's*? Only what cannot follow a possessive says so."""
    if index + 2 >= len(doc) or doc[index + 1].tag_ in ("NN", "NNS", "NNP") or doc[index + 2].tag_ == "HYPH":
        return False
    following = doc[index + 1 : index + 6]
    if following[0].lower_ in _NEVER_POSSESSED:
        return True
    if index and doc[index - 1].pos_ in ("ADP", "VERB") and doc[index - 1].lemma_ not in ("think", "know"):
        return False
    for distance, token in enumerate(following):
        if token.tag_ not in ("JJ", "JJR", "RB") or token.lower_ in _ALSO_NOUNS:
            return distance > 0 and token.lower_ in ("to", "that", "for")
    return False


def _restore_apostrophe(context: Context) -> None:
    verb = context.it + 1
    context.heads = [head + (head >= verb) for head in context.heads]
    context.words[context.it : verb] = "it", "'s"
    context.lemmas[context.it : verb] = "it", "be"
    context.tags[context.it : verb] = "PRP", "VBZ"
    context.deps[context.it : verb] = "nsubj", "ROOT"
    context.heads[context.it : verb] = verb, verb
    context.tokens.insert(verb, context.tokens[context.it])


def place_of(parsed: ParsedText, context: Context) -> tuple[int, int]:
    start, end = parsed.offsets(context.tokens[context.it], context.tokens[context.it] + 1)
    # In a misspelt "its", the pronoun ends before the s.
    return start, end - (parsed.text[end - 1] in "sS")
