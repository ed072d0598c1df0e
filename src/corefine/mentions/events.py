"""Verbs that a later phrase may take up: "Sales *fell*. *That* hurt", "We *bought* it. *The purchase*"."""

import numpy as np

from corefine.lexicon import Lexicon
from corefine.lexicon.word_lists import word_set
from corefine.mentions.markable import Markable
from corefine.parse.syntax import Syntax
from corefine.parse.tags import VERB_TAGS

_REACH_TOKENS = 50
_POINTING_WORDS = word_set("this that it")


def event_markables(syntax: Syntax, lexicon: Lexicon, markables: list[Markable]) -> list[Markable]:
    """As in OntoNotes, the verb alone stands for its clause."""
    pointers: list[int] = []
    named_by_nouns: set[str] = set()
    for markable in markables:
        opening = syntax.lowers[markable.first]
        if opening in _POINTING_WORDS:
            pointers.append(markable.first)
        if opening in ("the", "this", "that") and markable.kind == "nominal":
            named_by_nouns |= lexicon.related_verbs(syntax.lemmas[markable.head])
    is_verb = syntax.has_tag(VERB_TAGS - {"MD"}) & ~syntax.has_label("aux auxpass amod compound prep")
    is_verb[[markable.head for markable in markables]] = False
    verbs = np.flatnonzero(is_verb)
    next_pointer = np.array([*pointers, 2 * syntax.size + _REACH_TOKENS])[np.searchsorted(pointers, verbs)]
    wanted = (next_pointer - verbs <= _REACH_TOKENS) | syntax.has_lemma(frozenset(named_by_nouns))[verbs]
    return [
        Markable(verb, verb + 1, verb, False, "verb", semantic_class="event")
        for verb in verbs[wanted].tolist()
    ]
