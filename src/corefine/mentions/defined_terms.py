"""Terms that a text defines in brackets: Acme Ltd (the "Buyer")."""

from typing import NamedTuple

import numpy as np

from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax

_DEFINING = word_set(
    "the this hereinafter hereafter herein referred to as called together collectively each , or"
)
_QUOTES = word_set("\" '")
_LONGEST_OPENING, _LONGEST_REST = 9, 14


class Term(NamedTuple):
    opens: int
    """The token of the opening bracket."""
    closes: int
    words: tuple[str, ...]


def defined_terms(syntax: Syntax) -> list[Term]:
    brackets = np.flatnonzero(syntax.has_word(word_set("("))).tolist()
    return [term for bracket in brackets if (term := _term(syntax, bracket))]


def _term(syntax: Syntax, bracket: int) -> Term | None:
    """Capitalised words in quotation marks, with no more before them than the usual formulas."""
    words, mark = syntax.words, bracket + 1
    while syntax.lowers[mark] in _DEFINING and mark < bracket + _LONGEST_OPENING:
        mark += 1
    following = words[mark + 1 : mark + 1 + _LONGEST_REST]
    if words[mark] not in _QUOTES or ")" not in following or not following[0][:1].isupper():
        return None
    within = following[: following.index(")")]
    if words[mark] not in within:
        return None
    return Term(bracket, mark + 1 + len(within), tuple(within[: within.index(words[mark])]))
