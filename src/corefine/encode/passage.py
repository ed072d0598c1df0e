"""The parser's tokens as the encoder's words.

The encoder reads the tokens and not the raw text, so line ends, note marks and the form of quotation marks
and accents mislead it no more than they do the parser.
"""

from dataclasses import dataclass

import numpy as np

from corefine.encode.inputs import Words, split_words
from corefine.numeric.columns import Ints
from corefine.parse.syntax import Syntax

_GAPS = np.array(["", " ", "\n\n"], dtype=object)


@dataclass(frozen=True, slots=True)
class Passage:
    words: Words
    opened: Ints
    """The token that begins where each word does, or -1."""
    closed: Ints
    """The token that ends where each word does, or -1."""
    word_of_token: Ints
    """The word in which each token begins."""

    @classmethod
    def of(cls, syntax: Syntax, tokens: Ints, breaks: Ints) -> "Passage":
        """A paragraph begins at each of the places `breaks` in `tokens`. Results count places in `tokens`."""
        forms = [syntax.words[token] for token in tokens.tolist()]
        gap = (syntax.parsed.starts[tokens] > syntax.parsed.ends[tokens - 1]).astype(np.int64)
        gap[breaks] = 2
        gap[0] = 0
        lengths = np.fromiter(map(len, forms), dtype=np.int64)
        ends = np.cumsum(lengths + gap)
        starts = ends - lengths
        words = split_words("".join(map(str.__add__, _GAPS[gap], forms)))
        word_of_token = words.ends.searchsorted(starts, side="right")
        return cls(words, _place(starts, words.starts), _place(ends, words.ends), word_of_token)


def _place(ordered: Ints, wanted: Ints) -> Ints:
    found = ordered.searchsorted(wanted).clip(max=len(ordered) - 1)
    return np.where(ordered[found] == wanted, found, -1)
