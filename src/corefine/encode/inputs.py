"""What the encoder is given: words, pieces and windows. The weights expect exactly this, so training and
inference both call it."""

import math
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from corefine.encode.vocabulary import Vocabulary
from corefine.numeric.columns import Ints

SCHEMES = ("onto", "gum", "litbank", "phrases", "gicoref", "tne", "gap")
"""Conventions of annotation. The first five have a mention scorer of their own."""
READ_SCHEMES = 3
"""The first few are read at run time."""
CLASSES = (
    "abstract", "animal", "event", "object", "organization", "person", "place", "plant", "substance", "time",
)  # fmt: skip
MAX_WIDTH = 64
"""Of a span, in words."""
SHAPES = 6
"""Lower case, a capital or all capitals; with or without a space before."""

_WORD = re.compile(r"\n[^\S\n]*\n\s*|\w+|[^\w\s]")
_PLAIN = str.maketrans("‘’“”`–—", "''\"\"'--")
_PARAGRAPH = "¶"


def _key(form: str) -> int:
    return zlib.crc32(form.lower().encode(errors="replace"))


_STOP_KEYS, _QUOTE_KEYS = (list(map(_key, marks)) for marks in (".?!", "'\""))


@dataclass(frozen=True, slots=True)
class Words:
    """A word is a run of letters and digits, one other character, or a blank line."""

    starts: Ints
    ends: Ints
    forms: list[str]
    shapes: Ints
    keys: Ints
    """Equal for words that differ only in case."""


@dataclass(frozen=True, slots=True)
class Pieces:
    ids: Ints
    shapes: Ints
    first: Ints
    """The first piece of each word."""
    last: Ints


@dataclass(frozen=True, slots=True)
class Framing:
    """How many pieces a window answers for, its context on each side, and the ids that enclose it.

    The defaults are those of a stored encoder whose manifest names no windows, so they never change.
    """

    core: int = 320
    left: int = 48
    right: int = 16
    slack: int = 0
    """A window's end moves by less than this to the end of a sentence, where it needs no context after it."""
    opening: int = 101
    closing: int = 102


def split_words(text: str) -> Words:
    places = np.fromiter((at for word in _WORD.finditer(text) for at in word.span()), dtype=np.int64)
    starts, ends = places[::2], places[1::2]
    distinct: dict[str, int] = {}
    which = [distinct.setdefault(word, len(distinct)) for word in _WORD.findall(text)]
    forms = [_PARAGRAPH if word[0] == "\n" else word.translate(_PLAIN) for word in distinct]
    rows = [
        (
            form[0].isupper() + (form[0].isupper() and len(form) > 1 and form.isupper()),
            _key(form),
            form != _PARAGRAPH,
        )
        for form in forms
    ]
    case, keys, in_paragraph = np.array(rows, dtype=np.int64).reshape(-1, 3)[which].T
    glued = np.zeros_like(case)
    glued[1:] = (starts[1:] == ends[:-1]) & in_paragraph[1:] & in_paragraph[:-1]
    return Words(starts, ends, [forms[number] for number in which], case + SHAPES // 2 * glued, keys.copy())


def split_pieces(words: Words, vocabulary: Vocabulary) -> Pieces:
    """`words` may not be empty. One that has no piece, as a control character, borrows the next."""
    glued = (words.shapes >= SHAPES // 2).tolist()
    cut = [
        vocabulary.pieces(form if is_glued else " " + form)
        for form, is_glued in zip(words.forms, glued, strict=True)
    ]
    if not any(cut):
        cut[0] = [0]
    sizes = np.fromiter(map(len, cut), dtype=np.int64)
    ids, stops = np.fromiter(chain.from_iterable(cut), dtype=np.int64), sizes.cumsum()
    first = (stops - sizes).clip(max=len(ids) - 1)
    return Pieces(ids, words.shapes.repeat(sizes), first, np.maximum(stops - 1, first))


def windows(words: Words, vocabulary: Vocabulary, framing: Framing) -> Iterator[Pieces]:
    """Windows of about equal length. Each answers for the words that begin in its core, in order."""
    pieces = split_pieces(words, vocabulary)
    size = len(pieces.ids)
    step = math.ceil(size / math.ceil(size / framing.core))
    sentences = pieces.first[_sentence_starts(words)] if step < size else pieces.first[:0]
    cuts = [(0, 0), *(_cut_near(place, sentences, framing) for place in range(step, size, step)), (size, 0)]
    for (start, _), (stop, right) in pairwise(cuts):
        low, high = max(0, start - framing.left), min(size, stop + right)
        own = slice(*pieces.first.searchsorted([start, stop]))
        if own.stop > own.start:
            yield Pieces(
                _enclosed(pieces.ids[low:high], framing.opening, framing.closing),
                _enclosed(pieces.shapes[low:high], 0, 0),
                pieces.first[own] - low + 1,
                pieces.last[own].clip(max=high - 1) - low + 1,
            )


def _sentence_starts(words: Words) -> Ints:
    """Only the sure ones: the full stop after a word with a capital may be that of *Mr.*"""
    glued, capital = np.divmod(words.shapes, SHAPES // 2)
    is_end = np.isin(words.keys, _STOP_KEYS)
    is_end[1:] &= capital[:-1] == 0
    is_end[1:] |= is_end[:-1] & np.isin(words.keys[1:], _QUOTE_KEYS) & (glued[1:] == 1)
    may_open = (glued == 0) & ((capital > 0) | np.isin(words.keys, _QUOTE_KEYS))
    return 1 + np.flatnonzero(is_end[:-1] & may_open[1:] | (words.keys[:-1] == _key(_PARAGRAPH)))


def _cut_near(place: int, sentences: Ints, framing: Framing) -> tuple[int, int]:
    """Where a window ends, and how much context follows it."""
    near = sentences[slice(*sentences.searchsorted([place - framing.slack + 1, place + framing.slack]))]
    return (int(near[np.abs(near - place).argmin()]), 0) if len(near) else (place, framing.right)


def _enclosed(values: NDArray, opening: int, closing: int) -> Ints:
    return np.concatenate([[opening], values, [closing]])
