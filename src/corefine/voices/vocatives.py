"""Nouns that call the hearer, as in "No, Ann, you stay"."""

import numpy as np

from corefine.lexicon.titles import TITLES
from corefine.lexicon.word_lists import word_set
from corefine.mentions.markable import Markable
from corefine.names import bare
from corefine.numeric.columns import Flags
from corefine.parse.syntax import Syntax

_BREAKS = word_set(", . ; : ! ? \" ' - -- — – … ... « »")
_CALLS = word_set("oh o ah hey hi hello thanks you morning evening night bye goodbye welcome yes no well")
_FORMS_OF_ADDRESS = TITLES | word_set("dear darling love ma'am madam mamma mama papa mum mom dad honey mate")


def calls_hearer(syntax: Syntax, markable: Markable) -> bool:
    """For a mention within speech. This is narrower than `loose_nouns`, since it knows who is a person."""
    lowers, first, stop, head = syntax.lowers, markable.first, markable.stop, markable.head
    if markable.pronoun or markable.coordinated or lowers[stop] not in _BREAKS:
        return False
    if markable.semantic_class != "person" and bare(lowers[head]) not in _FORMS_OF_ADDRESS:
        return False
    if not (lowers[first - 1] in _BREAKS or lowers[first - 1] in _CALLS) or stop - first > 5:
        return False
    if markable.number == "plural" or syntax.child(head, ("relcl", "conj")) >= 0:
        return False
    if syntax.tags[first] in ("DT", "PRP$") and lowers[first] != "my":
        return False
    # "my friend, Ann," and "Ann, Bo, Cy" speak of people, not to them.
    other = syntax.heads[head]
    is_listed = syntax.labels[head] in ("appos", "conj") and syntax.tags[other] in ("NNP", "NNPS", "NNS")
    is_named = syntax.labels[head] == "appos" and other == first - 2 and syntax.tags[other - 1] == "PRP$"
    return not (is_listed or is_named)


def loose_nouns(syntax: Syntax) -> Flags:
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
