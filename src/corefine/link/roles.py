"""People whom a long text knows by what they do: "the cook", "the landlady"."""

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.link.discourse import Discourse
from corefine.numeric.columns import Flags, Ints

_ANYONE = word_set(
    "man woman boy girl lady gentleman child baby person fellow creature other one former latter voice "
    "speaker father mother son daughter husband wife brother sister friend elder youth lad"
)
_LEAST_USES = 3


def has_definite_article(discourse: Discourse) -> Flags:
    return discourse.syntax.has_word(word_set("the"))[discourse.first]


def role_nouns(discourse: Discourse) -> Ints:
    """A number for the noun of each "the cook", and -1 for other mentions. The cook must speak, and the
    text must not bring in a second one."""
    if np.count_nonzero(discourse.is_person) < _LEAST_USES:
        return np.full(discourse.size, -1)
    syntax, head = discourse.syntax, discourse.head
    noun = discourse.word[head.clip(max=syntax.size - 1)]
    is_person = discourse.is_person & (discourse.words.name == 0) & syntax.has_tag("NN")[head]
    is_person &= ~syntax.has_word(_ANYONE)[head]
    is_bare = (discourse.first == head - 1) & (discourse.stop <= head + 1 + syntax.has_tag("POS")[head + 1])
    is_role = is_person & is_bare & has_definite_article(discourse)
    is_new = is_person & syntax.has_word(word_set("a an another"))[discourse.first]
    is_new &= syntax.has_label("nsubj nsubjpass dobj dative pobj")[head]

    def count(mentions: Flags) -> Ints:
        return np.bincount(noun[mentions], minlength=noun.max() + 1)[noun]

    speaks = is_role & np.isin(head, discourse.voices.speaker)
    return np.where(
        is_role & (count(is_role) >= _LEAST_USES) & (count(speaks) > 0) & (count(is_new) < 2), noun, -1
    )
