"""Each pronoun *it* with a window of its sentence, cut from the `Syntax`."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from spacy.strings import get_string_id

from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax

TOKENS_BEFORE = 12
TOKENS_AFTER = 45
MARGIN = 4
"""Empty tokens on both sides, so that a rule may look this far from any token without a bounds check."""

_IT, _ITS = get_string_id("it"), get_string_id("its")
_NEVER_POSSESSED = word_set("a an the not been because my your anyone like")
_ALSO_NOUNS = word_set("own utmost first second third last right potential intent")
_AFTER_OPENING_IT = word_set("is was seems seemed appears appeared happened")
_BLANKS = [""] * MARGIN


@dataclass(slots=True)
class Context:
    """Positions count from the start of these lists. `tokens` gives their places in `syntax`."""

    syntax: Syntax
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

    @property
    def token(self) -> int:
        return self.tokens[self.it]

    @property
    def place(self) -> tuple[int, int]:
        """Where the pronoun stands in the text."""
        parsed, token = self.syntax.parsed, self.token
        start, end = parsed.offsets(token, token + 1)
        # In a misspelt "its", the pronoun ends before the s.
        return start, end - (parsed.text[end - 1] in "sS")

    def children(self, head: int) -> list[int]:
        return [child for child, parent in enumerate(self.heads) if parent == head and child != head]


def find_contexts(syntax: Syntax) -> Iterator[Context]:
    for token in np.flatnonzero((syntax.lower_hash == _IT) | (syntax.lower_hash == _ITS)).tolist():
        if syntax.lowers[token] == "it":
            if _is_pronoun(syntax, token):
                yield _window(syntax, token)
        elif _lacks_apostrophe(syntax, token):
            context = _window(syntax, token)
            _restore_apostrophe(context)
            yield context


def _window(syntax: Syntax, token: int) -> Context:
    sentence = syntax.sentence[token]
    first, stop = syntax.sentence_starts[sentence : sentence + 2].tolist()
    first, stop = max(first, token - TOKENS_BEFORE), min(stop, token + TOKENS_AFTER)
    words, lemmas, tags, deps = (
        [*_BLANKS, *column[first:stop], *_BLANKS]
        for column in (syntax.lowers, syntax.cased_lemmas, syntax.tags, syntax.labels)
    )
    heads = [head - first + MARGIN if first <= head < stop else 0 for head in syntax.heads[first:stop]]
    return Context(
        syntax,
        token - first + MARGIN,
        words,
        lemmas,
        tags,
        deps,
        [0] * MARGIN + heads + [0] * MARGIN,
        [-1] * MARGIN + list(range(first, stop)) + [-1] * MARGIN,
    )


def _is_pronoun(syntax: Syntax, token: int) -> bool:
    """*IT* is information technology, unless it stands among capitals or opens "IT was", as chapters do."""
    if syntax.words[token] != "IT":
        return True
    if syntax.labels[token] == "compound":
        return False
    following = syntax.lowers[token + 1]
    opens_sentence = syntax.sentence_starts[syntax.sentence[token]] == token
    if following == "'s" or (opens_sentence and following in _AFTER_OPENING_IT):
        return syntax.tags[token] == "PRP"
    nearby = [word for word in syntax.words[max(token - 2, 0) : token + 3] if word.isalpha()]
    return len(nearby) > 1 and all(word.isupper() for word in nearby)


def _lacks_apostrophe(syntax: Syntax, token: int) -> bool:
    """Is this *its* a misspelt *it's*? Only what cannot follow a possessive says so."""
    words, tags = syntax.lowers, syntax.tags
    if token + 2 >= syntax.size or tags[token + 1] in ("NN", "NNS", "NNP") or tags[token + 2] == "HYPH":
        return False
    if words[token + 1] in _NEVER_POSSESSED:
        return True
    is_object = token > 0 and syntax.parsed.doc[token - 1].pos_ in ("ADP", "VERB")
    if is_object and syntax.cased_lemmas[token - 1] not in ("think", "know"):
        return False
    for later in range(token + 1, min(token + 6, syntax.size)):
        if tags[later] not in ("JJ", "JJR", "RB") or words[later] in _ALSO_NOUNS:
            return later > token + 1 and words[later] in ("to", "that", "for")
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
