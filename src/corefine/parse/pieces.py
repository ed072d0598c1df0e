"""Cut a text into the clean, short pieces that the parser reads, and find their tokens in the text again.

Cleaning changes only white space, the shape of single characters and marks that ride on a character, so
the nth visible character of the pieces is the nth visible character of the text.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from corefine.read.line_breaks import PARAGRAPH_MARK, mark_paragraphs
from corefine.read.sentence_marks import CLOSERS, NOTE_NUMBERS, STOPS
from corefine.source import Span

MIN_PIECE_CHARS = 300
MAX_SENTENCE_CHARS = 3000
# spaCy's tokenizer is quadratic in the length of an unbroken run.
MAX_WORD_CHARS = 200

RIDERS = "".join(map(chr, range(0x300, 0x370))) + "\u00ad\u200b\u200c\u200d\u2060\ufe0f\ufeff"
_RIDER_CODES = np.array([ord(rider) for rider in RIDERS], dtype=np.uint32)
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])
_PLAIN = {**dict.fromkeys("‘’‚‛ʼ", "'"), **dict.fromkeys("“”„‟", '"'), "\u2010": "-", "\u2011": "-"}
_ODD_CHARACTER = re.compile(f"[{''.join(_PLAIN)}\x00\ud800-\udfff]")
_RIDDEN = re.compile(f"([^{RIDERS}]?)[{RIDERS}]+")
_RIDER = re.compile(f"[{RIDERS}]")
_PARAGRAPH_BREAK = re.compile(r"(?:\r\n?+|\n)[^\S\r\n\x1f]*+[\r\n]|\u2029")
_LONG_WORD = re.compile(rf"\S{{{MAX_WORD_CHARS}}}(?=\S)")
# Footnote marks, emoji and the underscores of emphasis mislead the parser, so it does not see them.
_HIDDEN = re.compile(
    rf"\[(?:{NOTE_NUMBERS}|[*†‡]{{1,3}})\]|\[(?<=\S.)[a-z]\](?!\w)"
    r"|_(?<![^\W_]_)(?=[^\W_])|_(?!\w)|[\u2600-\u27bf\U0001f000-\U0001faff]"
)
# A number glued to the end of a sentence or clause, and a raised one that is no power.
_GLUED_NOTE = re.compile(
    rf"""[.!?,;](?:(?<=[a-z)\]"”’]{{2}}.)|(?<=\d{{4}}.)(?=["”’)]))["”’')]{{0,2}}"""
    rf"""({NOTE_NUMBERS}\.?)(?=\s*$|[ \t]*[\r\n]|\s+["“‘(]?[A-Z]|\s(?:and|but|who|which|s?he|they|it)\b)"""
)
_RAISED_NOTE = re.compile(r"""[¹²³⁰⁴-⁹†‡](?:(?<=[^\W\d]{4}.)|(?<=[.,;:!?"”’].))[¹²³⁰⁴-⁹†‡]*+(?!\w)""")
_BEFORE_NUMBER = re.compile(
    r"(?:[./\\_]\w+|\b(?:nos?|nr|figs?|vols?|pp|pg|ch|chap|sec|sect|art|para|eqn?|tab|ref|ver|rev|ex|ep|pt|op"
    r"|apt|ext|rs|approx|ca|max|min|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec))$",
    re.IGNORECASE,
)
_WRAPPED_AT_HYPHEN = re.compile(r"-(?<=\w-)\r?\n(?=\w)(?!(?:and|or|to)\b)")
_BLANK = "\x1f"
_SENTENCE_MARK = "\x1e"
# spaCy's tokenizer splits at a dash only between letters.
_GLUED_DASH = re.compile(r"(?:—|--)(?:(?<=[^\w\s-]—)|(?<=[^\w\s-]--)|(?=[^\w\s-]))")
_GLUED_SIGNATURE = re.compile(r"""(["'»]\s*+)(--?|[–~])(?=[A-Z])""")
# Every *it* must be a token, also in "fix it;then" and "it-- ".
_GLUED_IT = re.compile(r"[Ii][Tt](?:(?<![\w.@/-]..)(?=[;?!<>&\\|]\S|--|-\s|\.[^\w\s.])|(?<=[;?!>]..)\b)")
# It takes the "X." of "Falcon 300X." for an initial.
_STOP_AFTER_MODEL = re.compile(r"\.(?<=\d[A-Z]\.)(?!\w)")
_ACCENT_FOR_APOSTROPHE = re.compile(r"[`´](?<=\w.)(?=(?:s|t|d|m|ll|re|ve)\b)")
# A lower-case word of four letters is hardly ever an abbreviation.
_SURE_SENTENCE_END = re.compile(rf""" [a-z]{{4,}}\.[{CLOSERS}]?(?= ["']?[A-Z])""")
_LIKELY_SENTENCE_END = re.compile(rf".*[{STOPS};][{CLOSERS}]?(?= )")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    first_character: int
    """How many visible characters of the text come before this piece."""
    opens_paragraph: bool


def mask(text: str) -> str:
    """A text of the same length, for both functions below, without what the parser should not see."""
    text = _GLUED_NOTE.sub(_hide_note, _hide_margins(text) if "\n>" in text else text)
    text = _HIDDEN.sub(_blank, _RAISED_NOTE.sub(_blank, text))
    text = _WRAPPED_AT_HYPHEN.sub(lambda match: "-" + "\u200b" * (len(match[0]) - 1), mark_paragraphs(text))
    return text.replace("``", '"\u200b').replace("''", '"\u200b')


def mark_sentences(masked: str, sentences: Sequence[Sequence[Span]]) -> str:
    """Make a piece end at the space before each of the user's sentences, so that no mention crosses it."""
    starts = [tokens[0][0] for tokens in sentences if tokens]
    spaces = [start - 1 for start in starts if start and masked[start - 1] == " "]
    return _SENTENCE_MARK.join(masked[a + 1 : b] for a, b in pairwise([-1, *spaces, len(masked)]))


def _hide_margins(text: str) -> str:
    """The `>` marks of a quoted mail become spaces, and a paragraph ends where their number changes."""
    lines = [(len(line) - len(line.lstrip("> ")), line) for line in text.split("\n")]
    depths = [line[:margin].count(">") for margin, line in lines]
    return "".join(
        " " * margin + line[margin:] + ("\n" if depth == following else PARAGRAPH_MARK)
        for (margin, line), depth, following in zip(lines, depths, [*depths[1:], 0], strict=True)
    )[:-1]


def _blank(match: re.Match[str]) -> str:
    return _BLANK * len(match[0])


def _hide_note(match: re.Match[str]) -> str:
    """The numbers of "Fig.1" and "libc.so.6" are no note marks."""
    if match[0][1].isdigit() and _BEFORE_NUMBER.search(
        match.string, max(0, match.start() - 20), match.start()
    ):
        return match[0]
    return match[0].removesuffix(match[1]) + _BLANK * len(match[1])


def split_pieces(text: str, cuts: Sequence[int] = ()) -> Iterator[Piece]:
    """A blank line ends a paragraph. The line breaks that `mask` has left are wraps, and count as spaces."""
    seen, text = 0, " ".join(text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    for paragraph in _PARAGRAPH_BREAK.split(_plain_characters(text)):
        for number, piece in enumerate(chain.from_iterable(map(_cut, paragraph.split(_SENTENCE_MARK)))):
            yield Piece(piece, seen, number == 0)
            seen += len(piece) - piece.count(" ")


def visible_characters(text: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where each visible character starts in `text`, and where it ends, with the marks that ride on it."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    if _RIDER.search(text):
        places = np.flatnonzero(~np.isin(codes, _RIDER_CODES))
        visible = np.flatnonzero(~_IS_SPACE.take(codes[places], mode="clip"))
        return places[visible], np.append(places, len(text))[visible + 1]
    starts = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
    return starts, starts + 1


def _plain_characters(text: str) -> str:
    text = _ODD_CHARACTER.sub(lambda match: _PLAIN.get(match[0], "\ufffd"), text)
    if _RIDER.search(text):
        text = _RIDDEN.sub(lambda match: match[1] and unicodedata.normalize("NFC", match[0][:8])[0], text)
    text = _STOP_AFTER_MODEL.sub(" .", _ACCENT_FOR_APOSTROPHE.sub("'", text))
    text = _GLUED_SIGNATURE.sub(r"\1 \2 ", text)
    return _GLUED_IT.sub(r" \g<0> ", _GLUED_DASH.sub(r" \g<0> ", text))


def _cut(passage: str) -> Iterator[str]:
    words = passage.split()
    if words and max(map(len, words)) > MAX_WORD_CHARS:
        words = _LONG_WORD.sub(r"\g<0> ", passage).split()
    paragraph = " ".join(words)
    start = 0
    while start < len(paragraph):
        limit = start + MAX_SENTENCE_CHARS
        if sure := _SURE_SENTENCE_END.search(paragraph, start + MIN_PIECE_CHARS, limit):
            end = sure.end()
        elif limit >= len(paragraph):
            end = len(paragraph)
        elif likely := _LIKELY_SENTENCE_END.match(paragraph, start + MIN_PIECE_CHARS, limit):
            end = likely.end()
        else:
            end = paragraph.rindex(" ", start, limit)
        yield paragraph[start:end]
        start = end + 1
