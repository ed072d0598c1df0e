"""The shapes of a speaker's label in a transcript. `transcripts` says whether one names a speaker."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corefine.source import Span
from corefine.voices.nameplates import is_written_as_name, name_within

CLOCK = r"\d{1,2}:\d\d?(?:[:.]\d\d?)?(?:[.,]\d{1,3})?(?:[ \u202f\xa0]?[AaPp]\.?[Mm]\b\.?)?"
_MONTHS = "January February March April May June July August September October November December"
_MONTH = f"(?:{'|'.join(f'{name}|{name[:3]}' for name in _MONTHS.split())})"
_DAY = (
    r"(?:\d{1,4}[/.-]\d\d?[/.-]\d{1,4}|Today|Yesterday"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?(?:, \d{{4}})?|\d\d? {_MONTH}(?: \d{{4}})?)"
)
_STAMP = rf"(?:{_DAY},?(?: at)?[ T])?(?=\d\d?:\d\d|\d:\d:){CLOCK}(?: ?(?:[-–]|-->) ?{CLOCK})?(?:, {_DAY})?"
_TIME = rf"(?:\[{_STAMP}\]|\({_STAMP}\)|{_STAMP})"
_BOLD = r"[*_]{0,2}"
_MARGIN = rf"[ \t\u200e]{{0,40}}(?:(?:>>?|[-–—•*~]) )?{_BOLD}"
_TIME_FIRST = rf"{_TIME}{_BOLD}[ \t]{{1,8}}(?:[-–] )?{_BOLD}"
_WORD = r"[^\W\d_][\w.'’-]{0,30}"
_NAME = rf"{_WORD}(?: (?:{_WORD}|#?\d{{1,2}}(?!:?\d))){{0,4}}?"
_ASIDE = (
    r"(?:(?:,| [|–-]) [^\n:,.?!]{2,50}(?:, [^\n:,.?!]{2,40})?)?"
    r"(?: [(\[][^\n()\[\]]{1,50}[)\]]| [^\w\s\x00-\u25ff]{1,8})?"
)
_ANY = r"(?:[^\n:]|:(?=[^\n:()]{0,20}\))){1,80}?"
_TITLE = r"(?:(?:M[Rr][Ss]?|M[Ss]|D[Rr])\. |The )?"
_CAPITALS = rf"{_TITLE}[A-Z][A-Z'’-]{{2,20}}(?: [A-Z][A-Z'’-]{{1,20}}){{0,2}}"
_END_OF_LINE = r"[ \t]{0,8}\r?\n"
_COLON = rf"{_BOLD} ?:(?!//|\d\d|:){_BOLD}"
_SPACED_COLON = rf"{_COLON}(?=\s|$)"
_ONE_LINE = r"[^\n]{0,60}?[^\s.?!:,]"

# What holds a time has a place for the name, and whatever stands in that place is the name.
_TIMED = [
    rf"{_TIME_FIRST}From {{1,2}}(?P<name>{_ANY})(?: {{1,2}}[Tt]o {{1,2}}(?P<to>{_ANY}))?{_SPACED_COLON}",
    rf"{_TIME_FIRST}<(?P<name>[^\n<>]{{1,40}})>(?= )",
    rf"{_TIME_FIRST}(?P<name>{_ANY}){_SPACED_COLON}",
    rf"{CLOCK} --> {CLOCK}{_END_OF_LINE}(?P<name>{_ONE_LINE})(?={_END_OF_LINE}\S)",
    rf"(?P<name>{_ANY}){_BOLD} {_TIME}{_SPACED_COLON}",
    rf"(?P<name>{_ANY}){_SPACED_COLON}\s{{1,8}}(?=[\[(]){_TIME}",
    rf"(?P<name>{_ONE_LINE}){_BOLD}(?:,?[ \t]{{1,8}}(?:[-–—] )?|(?<=\])){_TIME}{_BOLD}(?={_END_OF_LINE})",
    rf"(?P<name>{_ONE_LINE}){_END_OF_LINE}[ \t]{{0,8}}{_TIME}(?={_END_OF_LINE})",
    rf"(?=\[){_TIME_FIRST}(?P<name>{_ONE_LINE})(?={_END_OF_LINE})",
]
_UNTIMED = [
    ("marked", rf"(?P<name>[QA])(?:[.)]{_BOLD}(?=\s)|(?=\t|  ))"),
    ("marked", r"<[@+]?(?P<name>[^\W\d][\w-]{1,30})>(?= )"),
    ("colon", rf"(?P<name>(?:{_NAME}|\[{_NAME}\]){_BOLD}{_ASIDE}){_COLON}(?:\s{{1,8}}{_TIME})?"),
    ("colon", r"\[(?P<name>(?i:speaker)[ _]\w{1,3})\]"),
    ("bare", rf"(?P<name>{_CAPITALS})(?: \([^\n()]{{1,30}}\))?(?:\.(?=\s)|(?={_END_OF_LINE}[ \t]*\S))"),
    ("unread", rf"(?P<name>[^\n:.?!\"“]{{1,60}}|\S{{1,60}}){_SPACED_COLON}"),
]
_SHAPES = [
    *((f"timed {number}", re.compile(_MARGIN + shape)) for number, shape in enumerate(_TIMED)),
    *((name, re.compile(f"{_MARGIN}(?:{_TIME_FIRST})?{shape}")) for name, shape in _UNTIMED),
    ("time", re.compile(rf"{_MARGIN}(?P<name>){_TIME}")),
    ("unread", re.compile(r"[ \t]*(?P<name>)(?=>)")),
]
_ONLY_A_DAY = re.compile(_DAY)
_HAS_TIME = re.compile(r"\d:\d")
_TIME_REACH = 160
_IN_LINE = re.compile(
    rf"[.?!…\]/] {{1,2}}(?P<name>{_TITLE}[A-Z][\w'’-]{{0,30}}(?: [A-Z\d][\w'’-]{{0,30}}){{0,2}}):(?= )"
)
_LINE_START = re.compile(r"^(?=.)", re.MULTILINE)


class Label(NamedTuple):
    """In characters. It may also hold a time, a role or a colon."""

    start: int
    end: int
    name: Span
    shape: str
    """`timed` with the number of its layout, `marked` (by brackets, or Q and A), `colon`, `bare` (capitals
    alone), `in_line` or `given`. A line that is `unread`, or opens with a `time`, only may open a turn."""
    place: Span = (0, 0)
    """The name with what is said of it, which tells "Tom (Acme)" from "Tom (Brill)"."""
    hearer: Span | None = None

    @property
    def is_timed(self) -> bool:
        return self.shape.startswith("timed")


def find_labels(text: str) -> Iterator[Label]:
    """Those that open a line."""
    end = 0
    for line in _LINE_START.finditer(text):
        start = line.start()
        shapes = _SHAPES if _HAS_TIME.search(text, start, start + _TIME_REACH) else _SHAPES[len(_TIMED) :]
        labels = (_label(text, shape, match) for shape, form in shapes if (match := form.match(text, start)))
        if start >= end and (label := next(filter(None, labels), None)):
            end = label.end
            yield label


def _label(text: str, shape: str, match: re.Match[str]) -> Label | None:
    name = name_within(text, *match.span("name"))
    hearer = name_within(text, *match.span("to")) if match.groupdict().get("to") else None
    written = text[slice(*name)]
    if _ONLY_A_DAY.fullmatch(written) or (shape == "colon" and not is_written_as_name(written)):
        return None
    return Label(*match.span(), name, shape, match.span("name"), hearer)


def find_labels_in_lines(text: str) -> Iterator[Label]:
    """Those that follow a sentence on its line, as they do where the line breaks were lost."""
    for match in _IN_LINE.finditer(text):
        yield Label(match.start("name"), match.end(), match.span("name"), "in_line")
