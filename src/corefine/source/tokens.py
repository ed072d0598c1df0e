"""From tokens to naturally spaced text, and from places in that text back to the tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

Span = tuple[int, int]
"""Character offsets; the end is exclusive."""
TokenRange = tuple[int, int]
"""The first and the last token, counted through the whole document."""

_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    "``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "-",
}  # fmt: skip
_OPENS = frozenset({"(", "[", "{", "“", "‘", "“‘", "``", "`", "$", "£", "€", "#", "-LRB-", "-LSB-", "-LCB-"})
_CLOSES = re.compile(r"/?[.,;:!?%)\]}”’…]+|''|-R[RSC]B-|['’](s|m|d|ve|ll|re)|n['’]t", re.IGNORECASE)
_SPLIT_WORDS = frozenset({("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta")})
_JOINERS = frozenset({"-", "/"})
_PAIRED = frozenset({'"', "'", "_"})


def token_ranges(sentences: Iterable[Iterable[Span]], spans: Iterable[Span]) -> list[TokenRange | None]:
    """The tokens that each span touches. None if it touches none, as in a speaker's label."""
    tokens = [token for sentence in sentences for token in sentence]
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    ranges = ((bisect_right(ends, start), bisect_left(starts, end) - 1) for start, end in spans)
    return [(first, last) if first <= last else None for first, last in ranges]


def first_owners(ranges: Iterable[TokenRange | None], owners: Iterable[int]) -> dict[TokenRange, int]:
    """Two mentions may lie in one of the user's tokens, and the field's formats allow a span only once."""
    owner_of: dict[TokenRange, int] = {}
    for tokens, owner in zip(ranges, owners, strict=True):
        if tokens is not None:
            owner_of.setdefault(tokens, owner)
    return owner_of


def detokenize(sentences: Sequence[Sequence[str]]) -> tuple[str, list[Span]]:
    """The text, and each token's place in it."""
    pieces: list[str] = []
    spans: list[Span] = []
    unclosed: set[str] = set()
    length, glue_next = 0, True
    for words in sentences:
        for index, word in enumerate(words):
            before = words[index - 1] if index else ""
            after = words[index + 1] if index + 1 < len(words) else ""
            if word in _PAIRED:
                opens = _opens_pair(word, before, after, word in unclosed)
                (unclosed.add if opens else unclosed.discard)(word)
                closes = not opens
            else:
                joins = word in _JOINERS and before[-1:].isalnum() and after[:1].isalnum()
                opens = joins or word in _OPENS
                closes = joins or bool(_CLOSES.fullmatch(word)) or (before.lower(), word) in _SPLIT_WORDS
            gap = "" if glue_next or closes else " "
            surface = _ESCAPES.get(word, word)
            pieces += gap, surface
            length += len(gap) + len(surface)
            spans.append((length - len(surface), length))
            glue_next = opens
    return "".join(pieces), spans


def _opens_pair(mark: str, before: str, after: str, is_open: bool) -> bool:
    """Whether a mark that looks the same at both ends of a quotation opens one here."""
    if not after or _CLOSES.fullmatch(after):
        return False
    if not before:
        return True
    possessive = mark == "'" and before.endswith("s")
    return not is_open and not possessive
