"""The shapes of a speaker's label in a transcript. Whether a label names a speaker is for `turns` to say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corefine.lexicon.word_lists import word_set

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:[ \u202f]?[AaPp][Mm])?"
_STAMP = rf"(?:\d{{1,4}}[/.-]\d\d?[/.-]\d{{1,4}},? )?{_CLOCK}(?: ?[-–] ?{_CLOCK})?"
_TIME = rf"(?:\[{_STAMP}\]|\({_STAMP}\)|{_STAMP})"
_BOLD = r"[*_]{0,2}"
_LEAD = rf"[ \t]{{0,40}}(?:(?:>>?|[-–—•*]) )?{_BOLD}(?:{_TIME}{_BOLD}[ \t]{{1,8}}(?:[-–] )?)?{_BOLD}"
_WORD = r"[^\W\d_][\w.'’-]{0,30}"
_NAME = rf"(?P<name>{_WORD}(?: (?:{_WORD}|#?\d{{1,2}}(?!:?\d))){{0,4}}?)"
_ASIDE = rf"(?:, [^\n:,.?!]{{2,50}}(?:, [^\n:,.?!]{{2,40}})?)?(?: [(\[][^\n()\[\]]{{1,50}}[)\]]| {_TIME})?"
_TITLE = r"(?:(?:M[Rr][Ss]?|M[Ss]|D[Rr])\. |The )?"
_CAPITALS = rf"(?P<name>{_TITLE}[A-Z][A-Z'’-]{{2,20}}(?: [A-Z][A-Z'’-]{{1,20}}){{0,2}})"
_END_OF_LINE = r"[ \t]{0,8}\r?\n"

_WITH_COLON = re.compile(rf"{_LEAD}{_NAME}{_BOLD}{_ASIDE}{_BOLD} ?:(?!//|\d\d|:){_BOLD}(?:\s{{1,8}}{_TIME})?")
_MARKED = re.compile(
    "|".join(
        shape.replace("<name>", f"<name{number}>")
        for number, shape in enumerate(
            [
                rf"{_LEAD}(?P<name>[QA])(?:[.)]{_BOLD}(?=\s)|(?=\t|  ))",
                rf"{_LEAD}<[@+]?(?P<name>[^\W\d][\w-]{{1,30}})>(?= )",
                rf"{_LEAD}{_NAME}{_BOLD} {{1,3}}{_TIME}{_BOLD}(?={_END_OF_LINE})",
            ]
        )
    )
)
_BARE = re.compile(rf"{_LEAD}{_CAPITALS}(?: \([^\n()]{{1,30}}\))?(?:\.(?=\s)|(?={_END_OF_LINE}[ \t]*\S))")
_IN_LINE = re.compile(
    rf"[.?!…\]/] {{1,2}}(?P<name>{_TITLE}[A-Z][\w'’-]{{0,30}}(?: [A-Z\d][\w'’-]{{0,30}}){{0,2}}):(?= )"
)
_LINE_START = re.compile(r"^(?=.)", re.MULTILINE)
_PARTICLES = word_set("de da di du del der den van von la le bin al of")


class Label(NamedTuple):
    """In characters. The name lies within the label, which may also hold a time, a role or a colon."""

    start: int
    end: int
    name_start: int
    name_end: int
    shape: str
    """`colon`, `marked` (by a time or brackets, or Q and A), `bare` (capitals alone) or `in_line`."""


def find_labels(text: str) -> Iterator[Label]:
    """Those that open a line."""
    for line in _LINE_START.finditer(text):
        for shape, pattern in (("marked", _MARKED), ("colon", _WITH_COLON), ("bare", _BARE)):
            if (match := pattern.match(text, line.start())) and _is_name(match[match.lastgroup or 0]):
                yield Label(*match.span(), *match.span(match.lastgroup or 0), shape)
                break


def find_labels_in_lines(text: str) -> Iterator[Label]:
    """Those that follow a sentence on its line, as they do where the line breaks were lost."""
    for match in _IN_LINE.finditer(text):
        yield Label(match.start("name"), match.end(), *match.span("name"), "in_line")


def _is_name(name: str) -> bool:
    words = name.split()
    return len(words) == 1 or all(not word[0].islower() or word in _PARTICLES for word in words)
