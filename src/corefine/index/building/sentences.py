"""Split tokens into sentences, tell prose from boilerplate, and cut out the windows at anchors."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from corefine.index.building.scan import (
    AFTER_BLANK_LINE,
    AFTER_LINE_BREAK,
    AFTER_SPACE,
    LOWER_CASE,
    WORD,
    Tokens,
)
from corefine.index.table.layout import AFTER, BEFORE
from corefine.index.tokens import ANCHORS, HASH_FACTOR, token_hash
from corefine.numeric.compiled import compiled
from corefine.read.sentence_marks import CLOSERS, LEADING_ABBREVIATIONS, STOPS

KEPT, FRAGMENT, NOTICE, EXCLUDED = range(4)
DROP_REASONS = {FRAGMENT: "boilerplate_fragment", NOTICE: "boilerplate_notice", EXCLUDED: "excluded"}
_MIN_UNSTOPPED_WORDS = 4
"""A shorter line with no full stop and no anchor is a menu entry, a label or a date."""

_ANCHOR, _STOP, _CLOSER, _TITLE, _ABBREVIATION, _OPENER, _UNFINISHED, _NOTICE_END = (1 << n for n in range(8))
_NOTICES = (
    "rights reserved",
    "uses cookies",
    "use cookies",
    "accept cookies",
    "cookie policy",
    "cookie settings",
    "enable javascript",
    "requires javascript",
    "lorem ipsum",
)
_ROLES = {
    _ANCHOR: " ".join(ANCHORS),
    _STOP: " ".join(STOPS + "…"),
    _CLOSER: " ".join(CLOSERS + "]»"),
    _TITLE: LEADING_ABBREVIATIONS,
    _ABBREVIATION: "a b c d e f g h i j k l m n o p q r s t u v w x y z st jr sr inc corp co ltd etc fig al "
    "jan feb aug sept oct nov dec",
    # After an abbreviation, these begin a new sentence when they are capitalised.
    _OPENER: " ".join(ANCHORS) + " the but and we she there in that",
    # No heading ends in one of these, so a line that does was wrapped.
    _UNFINISHED: ", the a an of to and or that is was by with for in at from as",
    _NOTICE_END: " ".join(notice.split()[1] for notice in _NOTICES),
}
_NOTICE_PAIRS = np.array([[*map(token_hash, notice.split())] for notice in _NOTICES], np.uint64)
_FACTOR = np.uint64(HASH_FACTOR)
_SLOT_BITS = 12


def _role_table() -> tuple[np.uint64, NDArray[np.uint64], NDArray[np.uint8]]:
    """A perfect hash table, so that one look-up with no branch gives a token's roles."""
    roles: dict[int, int] = {}
    for role, words in _ROLES.items():
        for value in map(token_hash, words.split()):
            roles[value] = roles.get(value, 0) | role
    values = np.array(list(roles), np.uint64)
    factor = _FACTOR
    while len(set(slots := (values * factor >> np.uint64(64 - _SLOT_BITS)).tolist())) < len(values):
        factor = np.uint64(int(factor) * HASH_FACTOR % 2**64)
    keys, bits = np.zeros(1 << _SLOT_BITS, np.uint64), np.zeros(1 << _SLOT_BITS, np.uint8)
    keys[slots], bits[slots] = values, list(roles.values())
    return factor, keys, bits


_ROLE_FACTOR, _ROLE_KEYS, _ROLE_BITS = _role_table()


class Sentences(NamedTuple):
    firsts: NDArray[np.int64]
    stops: NDArray[np.int64]
    hashes: NDArray[np.uint64]
    verdicts: NDArray[np.uint8]
    anchors: NDArray[np.int64]
    """The places of the anchors among all tokens."""


def find_sentences(tokens: Tokens) -> Sentences:
    return Sentences(*_find_sentences(tokens.hashes, tokens.flags))


@njit(inline="always")
def _mix(state: np.uint64, value: np.uint64) -> np.uint64:
    state = (state ^ value) * _FACTOR
    return state ^ (state >> np.uint64(29))


# With `_nrt`, Numba would count references to the arrays at each call: a quarter of the splitter's time.
@njit(_nrt=False)  # type: ignore[call-overload]
def _begins_sentence(token: int, first: int, roles: NDArray[np.uint8], flags: NDArray[np.uint8]) -> bool:
    flag = flags[token]
    if flag & AFTER_BLANK_LINE:
        return True
    if not flag & AFTER_SPACE:
        return False
    last = token - 1
    while last > first and roles[last] & _CLOSER and not flags[last] & AFTER_SPACE:
        last -= 1
    if not roles[last] & _STOP:
        return flag & AFTER_LINE_BREAK != 0 and not (flag & LOWER_CASE or roles[last] & _UNFINISHED)
    before = roles[last - 1] if last > first else 0
    if last < token - 1 or before & _STOP:  # `"Why?" he asked` and `well... maybe` go on.
        return not flag & LOWER_CASE
    if before & _TITLE:
        return False
    if before & _ABBREVIATION:
        return not flag & LOWER_CASE and (roles[token] & _OPENER or flag & AFTER_LINE_BREAK) != 0
    return True


@njit(_nrt=False)  # type: ignore[call-overload]
def _verdict(hashes: NDArray[np.uint64], first: int, stop: int, n_words: int, present: int) -> int:
    """`present` has the roles of all the sentence's tokens."""
    if n_words == 0 or (n_words < _MIN_UNSTOPPED_WORDS and not present & (_STOP | _ANCHOR)):
        return FRAGMENT
    if present & _NOTICE_END:
        for token in range(first + 1, stop):
            for pair in range(len(_NOTICE_PAIRS)):
                if hashes[token - 1] == _NOTICE_PAIRS[pair, 0] and hashes[token] == _NOTICE_PAIRS[pair, 1]:
                    return NOTICE
    return KEPT


@compiled
def _find_sentences(hashes: NDArray[np.uint64], flags: NDArray[np.uint8]) -> tuple:
    """One pass, in which the rest of the work is done while each step of the hash waits for the last."""
    size = len(hashes)
    roles, verdicts = np.empty(size, np.uint8), np.empty(size, np.uint8)
    anchors, bounds = np.empty(size + 1, np.int64), np.empty(size + 1, np.int64)
    values = np.empty(size, np.uint64)
    n_anchors = np.uint64(0)
    bounds[0] = count = first = n_words = present = previous = 0
    value = _FACTOR
    for token in range(size):
        slot = hashes[token] * _ROLE_FACTOR >> np.uint64(64 - _SLOT_BITS)
        roles[token] = role = _ROLE_BITS[slot] * np.int64(_ROLE_KEYS[slot] == hashes[token])
        flag = flags[token]
        anchors[n_anchors] = token
        n_anchors += np.uint64(role & _ANCHOR)
        may_begin = flag & AFTER_LINE_BREAK | previous & (_STOP | _CLOSER)
        if may_begin and token and _begins_sentence(token, first, roles, flags):
            values[count], verdicts[count] = value, _verdict(hashes, first, token, n_words, present)
            count += 1
            bounds[count] = first = token
            value, n_words, present = _FACTOR, 0, 0
        value = _mix(value, hashes[token])
        n_words += flag & WORD
        present |= role
        previous = role
    if size:
        values[count], verdicts[count] = value, _verdict(hashes, first, size, n_words, present)
        count += 1
        bounds[count] = size
    return bounds[:count], bounds[1 : count + 1], values[:count], verdicts[:count], anchors[:n_anchors]


@compiled
def word_hashes(tokens: Tokens, sentences: Sentences) -> NDArray[np.uint64]:
    """For each sentence, a hash that is blind to punctuation, which evaluation sets often change."""
    values = np.full(len(sentences.firsts), _FACTOR)
    for sentence in range(len(values)):
        n_words = 0
        for token in range(sentences.firsts[sentence], sentences.stops[sentence]):
            if tokens.flags[token] & WORD:
                n_words += 1
                values[sentence] += _mix(tokens.hashes[token], np.uint64(n_words)) * _FACTOR
    return values


@compiled
def cut_windows(hashes: NDArray[np.uint64], sentences: Sentences, windows: NDArray[np.uint64]) -> int:
    """Fill a row for each anchor of a kept sentence, and count them.

    A row is the window's token hashes (0 past an edge), then its identity.
    """
    count = sentence = 0
    for anchor in sentences.anchors:
        while sentences.stops[sentence] <= anchor:
            sentence += 1
        if sentences.verdicts[sentence] == KEPT:
            first, stop = sentences.firsts[sentence], sentences.stops[sentence]
            for column in range(BEFORE + AFTER):
                token = anchor - BEFORE + column
                windows[count, column] = hashes[token] if first <= token < stop else np.uint64(0)
            windows[count, -1] = sentences.hashes[sentence] + np.uint64(anchor - first)
            count += 1
    return count
