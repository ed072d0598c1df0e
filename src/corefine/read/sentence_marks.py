"""What ends a sentence, for the stages that must tell without a parser."""

import re

STOPS = ".!?"
CLOSERS = "\"')"
"""These may follow the stop. Typographic quotes are left to each stage, since most have made them plain."""
LEADING_ABBREVIATIONS = "mr mrs ms dr prof rev hon sen rep gov gen lt col sgt capt mt vs"
"""A name follows these, so their full stop ends nothing. A change here changes what an index holds."""
NOTE_NUMBERS = r"\d{1,3}(?:(?:, ?|[-–])\d{1,3}){0,9}"
"""A pattern for what points to notes or references: 7, or 2,4-6."""

_NOT_ABBREVIATED = "".join(
    rf"(?<!\b{word}.)" for word in ("[A-Z]", "St", "Jr", *LEADING_ABBREVIATIONS.title().split())
)
SENTENCE_BREAK = re.compile(
    rf"\n[^\S\n]*\n|[{STOPS}]{_NOT_ABBREVIATED}[{CLOSERS}”’]*(?:\[{NOTE_NUMBERS}\])*\s+(?=[\"'“‘(]*[A-Z])"
)
"""From the end of one sentence's last word to the start of the next sentence."""

_ENDS_STATEMENT = re.compile(rf"[{STOPS}…][{CLOSERS}”’\]\[\d]*\s*\Z")
_MAX_HEADING_CHARS = 100


def is_heading(paragraph: str) -> bool:
    """Short, and no sentence."""
    return len(paragraph) < _MAX_HEADING_CHARS and not _ENDS_STATEMENT.search(paragraph)
