"""Entities that a text declares in so many words: a defined term, *the former* and *the latter*, and the
organisation behind a *we*."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.link.codes import CLASS_CODES
from corefine.link.discourse import Discourse
from corefine.mentions.defined_terms import defined_terms
from corefine.mentions.pronouns import FAMILIES
from corefine.numeric.columns import Ints

_FARTHEST_HEAD = 40
_NEAR_PRONOUNS = 10
_NEAR_MENTIONS = 25


def declared_entities(discourse: Discourse) -> Iterator[list[int]]:
    """Groups of mentions, the declaring one first."""
    yield from _defined_terms(discourse)
    yield from _former_and_latter(discourse)
    yield from _speaking_organisation(discourse)


def _defined_terms(discourse: Discourse) -> Iterator[list[int]]:
    """As in: Acme Ltd (the "Buyer"). Each later *the Buyer*, with its capital, is Acme."""
    syntax, words = discourse.syntax, discourse.syntax.words
    defined: dict[tuple[str, ...], int] = {}
    for term in defined_terms(syntax):
        if (owner := _phrase_before(discourse, term.opens)) >= 0:
            defined.setdefault(term.words, owner)
    uses: defaultdict[int, list[int]] = defaultdict(list)
    for number, markable in enumerate(discourse.markables if defined else ()):
        first = markable.first + (syntax.lowers[markable.first] in ("the", "this"))
        owner = defined.get(
            tuple(words[first : markable.stop - (syntax.tags[markable.stop - 1] == "POS")]), -1
        )
        is_use = owner >= 0 and markable.first > discourse.stop[owner]
        if is_use and syntax.labels[markable.head] != "compound":
            uses[owner].append(number)
    return ([owner, *mentions] for owner, mentions in uses.items())


def _phrase_before(discourse: Discourse, bracket: int) -> int:
    """The widest single phrase that ends at the bracket; a named person or body before any other."""
    found = []
    for token in range(max(bracket - _FARTHEST_HEAD, 0), bracket):
        number = int(discourse.mention_at[token])
        markable = discourse.markables[number]
        if number >= 0 and markable.stop == bracket and not (markable.pronoun or markable.coordinated):
            is_party = bool(markable.name) and markable.semantic_class in ("person", "organisation")
            found.append((is_party, -markable.first, number))
    return max(found)[-1] if found else -1


def _former_and_latter(discourse: Discourse) -> Iterator[list[int]]:
    syntax = discourse.syntax
    points_back = syntax.has_word(word_set("former latter"))[discourse.head]
    points_back &= syntax.has_word(word_set("the"))[discourse.head - 1]
    for mention in np.flatnonzero(points_back).tolist():
        before = range(max(mention - _NEAR_MENTIONS, 0), mention)
        # In "the former sells tea and jam, the latter ...", both look back from the first.
        same_sentence = (m for m in before if discourse.sentence[m] == discourse.sentence[mention])
        opener = next((m for m in same_sentence if points_back[m]), mention)
        near = [
            other
            for other in before
            if discourse.stop[other] <= discourse.first[opener]
            and discourse.sentence[mention] - discourse.sentence[other] <= 1
            and not (points_back[other] or discourse.markables[other].coordinated or discourse.is_verb[other])
        ]
        pair = _last_pair(discourse, near)
        if pair and not discourse.markables[mention].coordinated:
            yield [pair[syntax.lowers[discourse.head[mention]] == "latter"], mention]


def _last_pair(discourse: Discourse, mentions: list[int]) -> tuple[int, int] | None:
    """The last two conjuncts, or else two names of one class, or a subject and its object."""
    syntax, markables = discourse.syntax, discourse.markables
    at = {markables[mention].head: mention for mention in mentions}
    for head in sorted(at, reverse=True):
        if syntax.labels[head] == "conj" and syntax.heads[head] in at:
            return at[syntax.heads[head]], at[head]
    named = [mention for mention in at.values() if markables[mention].name]
    for place, second in reversed(list(enumerate(named))):
        for first in reversed(named[:place]):
            if markables[first].semantic_class == markables[second].semantic_class:
                return first, second
    for head in sorted(at, reverse=True):
        if syntax.labels[head] == "dobj" and (subject := int(syntax.subject[syntax.heads[head]])) in at:
            return at[subject], at[head]
    return None


def _speaking_organisation(discourse: Discourse) -> Iterator[list[int]]:
    """As in "we at Acme" and "here at Acme, our ...": the *we* of that paragraph is the organisation."""
    syntax = discourse.syntax
    is_we = discourse.family == FAMILIES["we"]
    we = np.flatnonzero(is_we)
    after_at = syntax.has_word(word_set("at"))[discourse.first - 1] & (discourse.words.name > 0)
    for named in np.flatnonzero(after_at & ~discourse.is_person).tolist():
        at, stop = discourse.first[named] - 1, discourse.stop[named]
        is_here = syntax.lowers[at - 1] == "here"
        is_organisation = discourse.traits["class"][named] == CLASS_CODES["organisation"]
        opens = at == syntax.sentence_starts[discourse.sentence[named]]
        if syntax.lowers[at - 1] in ("we", "us"):
            pronoun = discourse.mention_at[at - 1]
        elif is_here or (opens and is_organisation):
            pronoun = discourse.mention_at[stop + (syntax.words[stop] == ",")]
        else:
            continue
        if pronoun >= 0 and is_we[pronoun]:
            yield [named, *_same_voice(discourse, we, int(pronoun))]


def _same_voice(discourse: Discourse, we: Ints, pronoun: int) -> list[int]:
    """Those of `we` that stand near `pronoun`, in its paragraph and in the same mouth."""
    place = int(we.searchsorted(pronoun))
    near = we[max(place - _NEAR_PRONOUNS, 0) : place + _NEAR_PRONOUNS]
    paragraph, head = discourse.syntax.paragraph, discourse.head
    same = (paragraph[head[near]] == paragraph[head[pronoun]]) & (
        discourse.quotation[near] == discourse.quotation[pronoun]
    )
    return near[same].tolist()
