"""The rules of `tokens.py`, compiled: find and hash every token of a text."""

import ctypes
import sys
import unicodedata
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefine.index.tokens import CLITICS, HASH_FACTOR, HASH_SEED, SOFT_HYPHEN, fold, normalize, token_hash
from corefine.numeric.compiled import compiled

# A token's flags.
WORD = 1
LOWER_CASE = 2
AFTER_SPACE = 4
AFTER_LINE_BREAK = 8
AFTER_BLANK_LINE = 16

# A character's entry: its folded code point, and above it these bits.
_CODE = (1 << 21) - 1
_LETTER_BIT, _VISIBLE_BIT, _LOWER_BIT = 31, 30, 29
_LETTER, _VISIBLE, _LOWER = 1 << _LETTER_BIT, 1 << _VISIBLE_BIT, 1 << _LOWER_BIT
_STABLE = 1 << 28
"""`normalize` changes neither this character nor its neighbour."""

_ENTRIES = np.zeros(sys.maxunicode + 1, np.uint32)
"""By code point. A character's entry is 0, and so unstable, until the character first occurs."""
_FIRST_RARE, _PUNCTUATION = 0xAD, (0x2010, 0x2028)
"""The characters below the first, and those in the range, are stable and make up nearly all of English."""
_BLOCK = 256

_SEED, _FACTOR = np.uint64(HASH_SEED), np.uint64(HASH_FACTOR)
_CLITICS = np.array([token_hash(clitic) for clitic in CLITICS], np.uint64)
_NOT_CLITIC, _CANNOT, _CAN, _NOT = (np.uint64(token_hash(token)) for token in ("n't", "cannot", "can", "not"))
_APOSTROPHE_HASH = np.uint64(token_hash("'"))
_SPACE, _NEWLINE, _RETURN, _APOSTROPHE = map(ord, " \n\r'")
_PADDING = 3
"""Spaces that let the scan look ahead without testing for the end."""
_copy_code_points = ctypes.PYFUNCTYPE(
    ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t, ctypes.c_int
)(("PyUnicode_AsUCS4", ctypes.pythonapi))
"""Takes a text, an address, the room there and whether to add a zero. NumPy would copy three times."""


class Tokens(NamedTuple):
    hashes: NDArray[np.uint64]
    flags: NDArray[np.uint8]
    starts: NDArray[np.uint32]
    ends: NDArray[np.uint32]


def _describe(code: int) -> int:
    if code > 0xFFFF:
        is_emoji = 0x1F000 <= code < 0x20000
        return code | _VISIBLE | _STABLE * is_emoji
    character = chr(code)
    category = unicodedata.category(character)
    folded = fold(character)
    entry = ord(folded) | _VISIBLE * (not folded.isspace()) | _LETTER * folded.isalnum()
    composes = (
        category[0] == "M" and not "\ufe00" <= character <= "\ufe0f"
    ) or "\u1160" <= character <= "\u11ff"
    unstable = composes or character == SOFT_HYPHEN or not unicodedata.is_normalized("NFC", character)
    return entry | _LOWER * character.islower() | _STABLE * (not unstable)


for _code in (*range(_FIRST_RARE), *range(*_PUNCTUATION)):
    _ENTRIES[_code] = _describe(_code)


def _unstable_places(codes: NDArray[np.uint32]) -> NDArray[np.int64]:
    """Gives every character its entry on the way."""
    places = _places_not_known_stable(codes, _ENTRIES)
    if not len(places):
        return places
    found = codes[places]
    for code in set(found[_ENTRIES[found] == 0].tolist()):
        _ENTRIES[code] = _describe(code)
    return places[_ENTRIES[found] & _STABLE == 0]


class ScannedText:
    def __init__(self, texts: list[str]) -> None:
        """A blank line keeps the texts apart."""
        if len(unstable := _unstable_places(self._join(texts))):
            # Normalising is slower than scanning, so it is spent only on the texts that may need it.
            suspects = set(self.text_ends.searchsorted(unstable, side="right").tolist())
            normal = [normalize(text) if number in suspects else text for number, text in enumerate(texts)]
            if normal != texts:
                _unstable_places(self._join(normal))
        self.tokens = Tokens(*_make_tokens(self._codes, _ENTRIES, *_find_pieces(self._codes, _ENTRIES)))

    def _join(self, texts: list[str]) -> NDArray[np.uint32]:
        bounds = [0, *accumulate(len(text) + 2 for text in texts)]
        codes = np.empty(bounds[-1] + _PADDING, np.uint32)
        address = codes.ctypes.data
        for text, start in zip(texts, bounds, strict=False):
            _copy_code_points(text, address + start * codes.itemsize, len(text), False)
        ends = np.array(bounds[1:], np.int64)
        codes[ends - 2] = codes[ends - 1] = _NEWLINE
        codes[-_PADDING:] = _SPACE
        self._texts, self.text_ends, self._codes = texts, ends, codes
        return codes

    @cached_property
    def text(self) -> str:
        """What the tokens' offsets count in."""
        return "\n\n".join(self._texts)

    def spell(self, firsts: NDArray[np.int64], stops: NDArray[np.int64]) -> list[str]:
        """Each range of tokens as the index knows them, joined by spaces."""
        codes = _spell(self._codes, _ENTRIES, self.tokens.starts, self.tokens.ends, firsts, stops)
        return codes.tobytes().decode("utf-32-le").split("\n")[:-1]


@compiled
def _places_not_known_stable(codes: NDArray[np.uint32], table: NDArray[np.uint32]) -> NDArray[np.int64]:
    """A block is first tested without the table, which the processor does many characters at a time."""
    places, count = np.empty(len(codes), np.int64), 0
    for start in range(0, len(codes), _BLOCK):
        block, n_rare = codes[start : start + _BLOCK], np.uint32(0)
        for place in range(len(block)):
            code = block[place]
            is_rare = (code >= _FIRST_RARE) & ((code < _PUNCTUATION[0]) | (code >= _PUNCTUATION[1]))
            n_rare = np.uint32(n_rare + is_rare)
        if n_rare:
            for place in range(len(block)):
                if not table[block[place]] & _STABLE:
                    places[count] = start + place
                    count += 1
    return places[:count]


@compiled
def _find_pieces(codes: NDArray[np.uint32], table: NDArray[np.uint32]) -> tuple:
    """The hash, but for its last factor, and the end of each run of letters and each other visible character.

    This is the build's hottest loop. It has arithmetic in place of branches, which word ends would upset, and
    only one product and one xor wait for the character before.
    """
    values, ends = np.empty(len(codes), np.uint64), np.empty(len(codes), np.uint32)
    count = value = previous = np.uint64(0)
    for place in range(len(codes)):
        entry = np.uint64(table[codes[place]])
        ends[count], values[count] = place, value  # Overwritten until the count moves on.
        goes_on = np.uint64(np.int32(entry & previous) >> _LETTER_BIT)  # All bits or none.
        count += (previous >> np.uint64(_VISIBLE_BIT) & np.uint64(1)) + goes_on
        value = value * (_FACTOR & goes_on) ^ (entry & np.uint64(_CODE) ^ _SEED & ~goes_on)
        previous = entry
    return values[:count], ends[:count]


@compiled
def _make_tokens(codes: NDArray, table: NDArray, values: NDArray, stops: NDArray) -> tuple:
    """Join and split the pieces at clitics, and note what comes before each."""
    size = 2 * len(values)
    hashes, flags = np.empty(size, np.uint64), np.empty(size, np.uint8)
    starts, ends = np.empty(size, np.uint32), np.empty(size, np.uint32)

    def emit(number: int, value: np.uint64, flag: int, start: Any, end: Any) -> int:
        slot = np.uint64(number)
        hashes[slot], flags[slot], starts[slot], ends[slot] = value, flag, start, end
        return number + 1

    def entry_at(place: Any) -> np.int64:
        return np.int64(table[codes[np.uint64(place)]])

    def hash_of(start: Any, end: Any) -> np.uint64:
        value = _SEED
        for place in range(start, end):
            value = (value ^ np.uint64(entry_at(place) & _CODE)) * _FACTOR
        return value

    count = done = 0
    for piece in range(len(values)):
        value, end = values[piece] * _FACTOR, np.int64(stops[piece])
        if end <= done:
            continue
        start = done + (codes[np.uint64(done)] == _SPACE)
        entry, flag = entry_at(start), 0
        while not entry & _VISIBLE:
            if entry & _CODE == _NEWLINE and not (codes[start] == _RETURN and codes[start + 1] == _NEWLINE):
                flag |= AFTER_BLANK_LINE if flag else AFTER_LINE_BREAK
            start += 1
            entry = entry_at(start)
        flag |= (
            AFTER_SPACE * (start > done)
            | WORD * (entry >> _LETTER_BIT)
            | LOWER_CASE * (entry >> _LOWER_BIT & 1)
        )
        if entry_at(end) & _CODE == _APOSTROPHE:
            if hash_of(end - 1, end + 2) == _NOT_CLITIC and not entry_at(end + 2) & _LETTER:
                if end - start > 1:
                    count = emit(count, hash_of(start, end - 1), flag, start, end - 1)
                    flag = WORD | LOWER_CASE
                value, start, end = _NOT_CLITIC, end - 1, end + 2
        elif value == _APOSTROPHE_HASH and piece + 1 < len(values) and stops[piece + 1] <= start + 3:
            joined = hash_of(start, np.int64(stops[piece + 1]))
            for clitic in _CLITICS:
                if joined == clitic:
                    value, end, flag = joined, np.int64(stops[piece + 1]), flag | WORD | LOWER_CASE
        if value == _CANNOT:
            count = emit(count, _CAN, flag, start, start + 3)
            value, start, flag = _NOT, start + 3, WORD | LOWER_CASE
        count = emit(count, value, flag, start, end)
        done = int(end)
    return hashes[:count], flags[:count], starts[:count], ends[:count]


@compiled
def _spell(
    codes: NDArray, table: NDArray, starts: NDArray, ends: NDArray, firsts: NDArray, stops: NDArray
) -> NDArray[np.uint32]:
    spelled = np.empty(len(codes) + len(starts), np.uint32)
    size = 0
    for sentence in range(len(firsts)):
        for token in range(firsts[sentence], stops[sentence]):
            for place in range(starts[token], ends[token]):
                spelled[size] = table[codes[place]] & _CODE
                size += 1
            spelled[size] = _SPACE
            size += 1
        spelled[size - 1] = _NEWLINE
    return spelled[:size]
