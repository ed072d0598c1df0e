"""The salutation that opens a letter, and the closing and signature that end it."""

import re
from typing import NamedTuple

from corefine.lexicon.name_words import is_given_name
from corefine.names import may_be_one
from corefine.parse.syntax import Syntax
from corefine.read.line_breaks import ends_sentence
from corefine.source import Span
from corefine.voices.nameplates import (
    is_group,
    is_proper,
    is_written_as_name,
    name_of,
    name_within,
    names_person,
    read_person,
)
from corefine.voices.threads import Line

GREETING = r"(?:(?:my )?dear(?:est)?|hi|hello|hey|greetings|(?:good )?(?:morning|afternoon|evening))"
CLOSING = (
    r"(?:(?:very |most )?(?:sincerely|respectfully|cordially|faithfully|truly|affectionately|warmly)"
    r"(?: yours| submitted)?|(?:ever )?yours(?: \w+){0,2}|your (?:\w+ )?(?:friend|son|daughter|servant)"
    r"|(?:with |all |lots of )?(?:my |the )?(?:very |much )?(?:(?:best|kind|kindest|warm|warmest) )?"
    r"(?:regards|wishes|love|best)|cheers|take care|(?:talk|speak|see you) soon|gratefully"
    r"|(?:many |with )?(?P<thanks>thanks|thank you|thx)"
    r"(?: again| so much| in advance| (?:and|&)(?: \w+)? regards)?)"
)
POSTSCRIPT = re.compile(r"P\.? ?(?:P\.? ?)?S\b", re.IGNORECASE)
_SALUTATION = re.compile(
    rf"(?:(?P<greeting>(?i:{GREETING}))\b,? ?)?(?P<name>[^,:;!?—–]{{0,60}}?)(?P<mark>[,:;!—–]|--| -|\.?$)"
)
_TO_ANYONE = ("", "there", "again", "sir or madam", "sir/madam")
_CLOSES = re.compile(rf"{CLOSING}(?:[,.!]*$|, (?=\S))|(?P<dash>--?|[–—~]) ?", re.IGNORECASE)
_SIGNED_NAME = re.compile(r"(?:/s/ ?)?(.{1,100}?)(?: [xo]+)?")
_AFTERWORD = ("Sent from", "Get Outlook", "--", "__")
_NO_NAME = re.compile(rf"[\d&/:@]|^{GREETING} ", re.IGNORECASE)
_CONTACT_LINES, _CONTACT_WORDS = 8, 9


class Salutation(NamedTuple):
    end: int
    """Where the letter's words begin."""
    name: Span | None
    is_to_many: bool
    has_greeting: bool


class Signature(NamedTuple):
    n_lines: int
    name: Span | None
    """None if several sign, or no person does."""


def person_at(syntax: Syntax, start: int, end: int) -> Span | None:
    """The name of one person, if that is what stands here."""
    text = syntax.parsed.text
    span = name_within(text, start, end)
    written = text[slice(*span)]
    name = name_of(written)
    if not name or not is_written_as_name(written) or is_group(written) or _NO_NAME.search(written):
        return None
    is_capitalised = written[0].isupper() or is_given_name(name[0])
    return span if is_capitalised and text[start] != "[" and names_person(syntax, span) else None


def salutation_in(syntax: Syntax, line: Line, is_first: bool) -> Salutation | None:
    """A bare name, or a greeting with more on its line, counts only where a letter may begin."""
    found = _SALUTATION.match(line.text)
    if not found or not (found["greeting"] or is_first):
        return None
    called, mark, rest = found["name"], found["mark"], line.text[found.end() :]
    name = person_at(syntax, line.start + found.start("name"), line.start + found.end("name"))
    if found["greeting"]:
        is_formal = not rest and mark in (",", ":") and len(called.split()) < 7
        is_short = len(called.split()) < 4 or is_written_as_name(called)
        counts = is_formal or (is_short and (is_first or not (rest or mark)))
    else:
        counts = (
            mark not in ("", ".") and not (rest and mark == ",") and bool(name) and is_proper(name_of(called))
        )
    if not counts:
        return None
    if rest.endswith((",", ":")) and is_written_as_name(rest.replace(" and ", " ")):
        return Salutation(line.end, None, True, True)
    is_to_many = not name and called.lower() not in _TO_ANYONE
    return Salutation(line.start + found.end(), name, is_to_many, bool(found["greeting"]))


def signature_at(
    syntax: Syntax,
    lines: list[Line],
    at: int,
    salutation: Salutation | None,
    sender: Span | None,
    is_mail: bool,
) -> Signature | None:
    """The one that begins at this line, which is not the first, with the lines of contact below it."""
    closing = _CLOSES.match(lines[at].text)
    if closing and closing.end() == len(lines[at].text):
        return _below_closing(syntax, lines, at)
    above = lines[at - 1].text
    is_apart = lines[at].after_gap and len(above.split()) > 4 and above[-1] != ":"
    if not (closing or is_apart or ends_sentence(above)):
        return None
    name = _signer(syntax, lines[at], closing.end() if closing else 0)
    if not name:
        return None
    # With no closing above, a name may be a heading, a quotation's author or, after "Thanks,", the reader.
    text, signature = syntax.parsed.text, _with_contacts(syntax, lines, at, name)
    if sender and may_be_one(read_person(text, name), read_person(text, sender)):
        return signature
    following = lines[at + signature.n_lines : at + signature.n_lines + 1]
    if not is_proper(name_of(text[slice(*name)])) or not all(
        _follows_letter(syntax, line) for line in following
    ):
        return None
    if closing and closing["thanks"]:
        reader = salutation and salutation.name
        return (
            signature
            if reader and not may_be_one(read_person(text, name), read_person(text, reader))
            else None
        )
    return signature if salutation or is_mail or (closing and not closing["dash"]) else None


def _below_closing(syntax: Syntax, lines: list[Line], at: int) -> Signature | None:
    """ "Sincerely," ends a letter whatever follows it; "Thanks" and a dash need a name."""
    closings = [found for line in lines[at : at + 2] if (found := _CLOSES.fullmatch(line.text))]
    is_formal = any(found[0].endswith(",") and not found["thanks"] for found in closings)
    below = at + len(closings)
    name = _signer(syntax, lines[below], 0) if below < len(lines) else None
    if not (name or is_formal):
        return None
    signature = _with_contacts(syntax, lines, below, name)
    return signature._replace(n_lines=signature.n_lines + len(closings))


def _signer(syntax: Syntax, line: Line, offset: int) -> Span | None:
    found = _SIGNED_NAME.fullmatch(line.text, offset)
    if not found or line.text[-1] in ",:?!":
        return None
    name = person_at(syntax, line.start + found.start(1), line.start + found.end(1))
    return name if name and _is_short(syntax.parsed.text[name[1] : line.end].lstrip(",.|- ")) else None


def _with_contacts(syntax: Syntax, lines: list[Line], at: int, name: Span | None) -> Signature:
    stop = at + bool(name)
    while stop < min(len(lines), at + _CONTACT_LINES) and is_contact(syntax, lines[stop]):
        stop += 1
    if name:
        signer = read_person(syntax.parsed.text, name)
        places = (person_at(syntax, line.start, line.end) for line in lines[at + 1 : stop])
        others = (read_person(syntax.parsed.text, place) for place in places if place)
        is_shared = any(o.given and is_given_name(o.words[0]) and not may_be_one(signer, o) for o in others)
        name = None if is_shared or len(signer.words) > 3 else name
    return Signature(stop - at, name)


def is_contact(syntax: Syntax, line: Line) -> bool:
    """A post, a firm, an address or a number."""
    return _is_short(line.text) and not (POSTSCRIPT.match(line.text) or salutation_in(syntax, line, True))


def _is_short(text: str) -> bool:
    words = text.lower().split()
    is_sentence = ends_sentence(text) and not is_written_as_name(text)
    return len(words) <= _CONTACT_WORDS and not is_sentence and "i" not in words and "you" not in words


def _follows_letter(syntax: Syntax, line: Line) -> bool:
    return bool(
        POSTSCRIPT.match(line.text) or line.text.startswith(_AFTERWORD) or salutation_in(syntax, line, True)
    )
