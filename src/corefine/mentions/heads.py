"""The words that may head a mention. The net is wide: the models decide which of them corefer."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.mentions.pronouns import DEMONSTRATIVES, DOUBTFUL_FORMS, PRONOUNS
from corefine.numeric.columns import Flags, Ints, of_next
from corefine.parse.syntax import NAME_TYPES, Syntax
from corefine.parse.tags import PROPER_TAGS

_ARGUMENTS = "nsubj nsubjpass dobj dative pobj attr poss"
_PLACE_ADVERBS = word_set("here there home upstairs downstairs")
_PERSONAL = frozenset(PRONOUNS) - DEMONSTRATIVES


@dataclass(frozen=True, slots=True)
class Heads:
    """The first conjunct stands twice: for the whole coordination, then for itself."""

    token: Ints
    coordinated: Flags
    pronoun: Flags

    def only(self, keep: Flags) -> "Heads":
        return Heads(self.token[keep], self.coordinated[keep], self.pronoun[keep])


def find_heads(syntax: Syntax, non_referential: Collection[int]) -> Heads:
    argument, modifier = syntax.has_label(_ARGUMENTS), syntax.has_label("compound nmod amod")
    proper, tagged_pronoun = syntax.has_tag(PROPER_TAGS), syntax.has_tag("PRP PRP$")
    personal = syntax.has_word(_PERSONAL) & (tagged_pronoun | ~syntax.has_word(DOUBTFUL_FORMS))
    # "the US", "an IT firm"
    personal &= tagged_pronoun | [len(word) < 2 or not word.isupper() for word in syntax.words]
    demonstrative = syntax.has_word(DEMONSTRATIVES) & syntax.has_tag("DT") & ~syntax.has_label("det mark")
    inside_person = of_next(syntax.inside_name) & (syntax.name_type == NAME_TYPES["PERSON"])
    is_year = np.array([len(word) == 4 and word.isdigit() for word in syntax.words])
    noun_phrase = (
        (syntax.has_tag("NN NNS") & (~modifier | (syntax.name_type > 0)))
        | (proper & ~(modifier & inside_person))
        | (syntax.has_tag("RB") & syntax.has_word(_PLACE_ADVERBS))
        | (syntax.has_tag("CD") & (is_year | ~syntax.has_label("nummod compound quantmod")))
        | (syntax.has_tag("DT JJ JJR JJS VBG VBN $ FW PRP") & argument)
        | (syntax.has_tag("JJ JJR JJS VBG VB") & syntax.has_child(syntax.has_label("det poss")))
    )
    is_head = noun_phrase | personal | demonstrative
    is_head[list(non_referential)] = False
    opens_coordination = is_head & syntax.has_child(is_head & syntax.has_label("conj"))
    opens_coordination &= ~(syntax.has_label("conj") & is_head[syntax.head])
    token = np.repeat(np.arange(syntax.size + 1), is_head.astype(int) + opens_coordination)
    coordinated = np.append(token[:-1] == token[1:], False)[: len(token)]
    return Heads(token, coordinated, (personal | demonstrative)[token] & ~coordinated)


def head_of_span(syntax: Syntax, first: int, stop: int) -> tuple[int, bool]:
    """And whether the span is a coordination. Where the parse splits a span, its head is the first noun that
    modifies nothing."""
    heads = syntax.heads
    tops = [
        token for token in range(first, stop) if heads[token] == token or not first <= heads[token] < stop
    ]
    if len(tops) > 1:
        nouns = [token for token in tops if syntax.tags[token].startswith(("NN", "PRP", "CD"))]
        free = [
            token for token in nouns if syntax.labels[token] not in ("compound", "nmod", "nummod", "poss")
        ]
        tops = free[:1] or nouns or [token for token in tops if syntax.labels[token] != "punct"] or tops
    head = tops[-1]
    return head, head + 1 < stop and any(head < conjunct < stop for conjunct in syntax.conjuncts(head))
