"""Entities that a text declares in so many words: a defined term, and the organisation behind a *we*."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.link.codes import CLASSES
from corefine.link.discourse import Discourse
from corefine.mentions.pronouns import FAMILIES

_DEFINING = word_set("the hereinafter hereafter herein referred to as called together collectively each , or")
_QUOTES = word_set("\" '")
_LONGEST_OPENING, _LONGEST_TERM, _FARTHEST_HEAD = 8, 6, 40


def declared_entities(discourse: Discourse) -> Iterator[list[int]]:
    """Groups of mentions, the declaring one first."""
    yield from _defined_terms(discourse)
    yield from _speaking_organisation(discourse)


def _defined_terms(discourse: Discourse) -> Iterator[list[int]]:
    """As in: Acme Ltd (the "Buyer"). Each later *the Buyer*, with its capital, is Acme."""
    syntax, words = discourse.syntax, discourse.syntax.words
    defined: dict[tuple[str, ...], int] = {}
    for bracket in np.flatnonzero(syntax.has_word(word_set("("))).tolist():
        term = _term(words, syntax.lowers, bracket + 1)
        owner = _phrase_before(discourse, bracket) if term else -1
        if owner >= 0:
            defined.setdefault(term, owner)
    uses: defaultdict[int, list[int]] = defaultdict(list)
    for number, markable in enumerate(discourse.markables if defined else ()):
        first = markable.first + (syntax.lowers[markable.first] in ("the", "this"))
        owner = defined.get(
            tuple(words[first : markable.stop - (syntax.tags[markable.stop - 1] == "POS")]), -1
        )
        is_use = (
            owner >= 0
            and markable.first > discourse.stop[owner]
            and not discourse.traits["bracketed"][number]
        )
        if is_use and syntax.labels[markable.head] != "compound":
            uses[owner].append(number)
    return ([owner, *mentions] for owner, mentions in uses.items())


def _term(words: list[str], lowers: list[str], start: int) -> tuple[str, ...]:
    """The capitalised words in quotation marks that fill the bracket from `start`, if any do."""
    mark = start
    while lowers[mark] in _DEFINING and mark < start + _LONGEST_OPENING:
        mark += 1
    following = words[mark + 1 : mark + 3 + _LONGEST_TERM]
    if words[mark] not in _QUOTES or words[mark] not in following[1:-1]:
        return ()
    length = following.index(words[mark], 1)
    closes = following[length + 1] in (")", "or", ",")
    return tuple(following[:length]) if closes and following[0][0].isupper() else ()


def _phrase_before(discourse: Discourse, bracket: int) -> int:
    """The widest single phrase that ends at the bracket or holds it; a name before any other."""
    found = []
    for token in range(max(bracket - _FARTHEST_HEAD, 0), bracket):
        number = int(discourse.mention_at[token])
        markable = discourse.markables[number]
        if number >= 0 and markable.stop >= bracket and not (markable.pronoun or markable.coordinated):
            is_argument = discourse.syntax.labels[token] not in ("compound", "nmod", "amod", "poss")
            found.append((is_argument, bool(markable.name) or markable.stop == bracket, -token, number))
    return max(found)[-1] if found else -1


def _speaking_organisation(discourse: Discourse) -> Iterator[list[int]]:
    """As in "we at Acme" and "here at Acme, our ...": the *we* of that sentence is the organisation."""
    syntax = discourse.syntax
    is_we = discourse.family == FAMILIES["we"]
    after_at = syntax.has_word(word_set("at"))[discourse.first - 1] & (discourse.words.name > 0)
    for named in np.flatnonzero(after_at & ~discourse.is_person).tolist():
        at, stop = discourse.first[named] - 1, discourse.stop[named]
        is_here = syntax.lowers[at - 1] == "here"
        is_organisation = discourse.traits["class"][named] == CLASSES["organisation"]
        opens = at == syntax.sentence_starts[discourse.sentence[named]]
        if syntax.lowers[at - 1] in ("we", "us"):
            pronoun = discourse.mention_at[at - 1]
        elif is_here or (opens and is_organisation):
            pronoun = discourse.mention_at[stop + (syntax.words[stop] == ",")]
        else:
            continue
        if pronoun >= 0 and is_we[pronoun]:
            yield [named, int(pronoun)]
