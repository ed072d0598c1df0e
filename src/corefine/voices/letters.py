"""Who wrote each stretch of a mail or letter, and to whom: headers, then salutations and signatures."""

import re
from dataclasses import dataclass, field

from corefine.names import may_be_one
from corefine.parse.syntax import Syntax
from corefine.read.line_breaks import ends_sentence
from corefine.source import Span
from corefine.voices.nameplates import (
    is_given_name,
    is_group,
    is_proper,
    is_written_as_name,
    name_of,
    name_within,
    names_person,
    read_person,
)
from corefine.voices.threads import Line, Message, split_thread

_GREETING = r"(?:(?:my )?dear(?:est)?|hi|hello|hey|greetings|(?:good )?(?:morning|afternoon|evening))"
_CLOSING = (
    r"(?:(?:very |most )?(?:sincerely|respectfully|cordially|faithfully|truly|affectionately|gratefully|warmly)"
    r"(?: yours| submitted)?|(?:ever )?yours(?: \w+){0,2}|your (?:\w+ )?(?:friend|son|daughter|servant)"
    r"|(?:with |all |lots of )?(?:my |the )?(?:very |much )?(?:(?:best|kind|kindest|warm|warmest) )?"
    r"(?:regards|wishes|love|best)|cheers|take care|(?:talk|speak|see you) soon"
    r"|(?:many |with )?(?P<thanks>thanks|thank you|thx)(?: again| so much| in advance| (?:and|&)(?: \w+)? regards)?)"
)
_SALUTATION = re.compile(
    rf"(?:(?P<greeting>(?i:{_GREETING}))\b,? ?)?(?P<name>[^,:;!?—–]{{0,60}}?)(?P<mark>[,:;!—–]|--| -|\.?$)"
)
_CLOSES = re.compile(rf"{_CLOSING}(?:[,.!]*$|, (?=\S))|(?P<dash>--?|[–—~]) ?", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"P\.? ?(?:P\.? ?)?S\b", re.IGNORECASE)
# Without marks, nothing shows where such words end.
_HANDS_OVER = re.compile(
    r"\b(?:wrote|writes|written|said|says|replied|reply|response|answer(?:ed)?|message|e?-?mail|note|letter"
    r"|quote|statement|words|text|draft|sent|forward(?:ed|ing)?|from (?-i:[A-Z]))[^.?!:]{0,60}:$",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"intended (?:only |solely )?(?:recipient|for the)|unsubscribe|message in error", re.IGNORECASE
)
_NO_NAME = re.compile(rf"[\d&/:@]|^{_GREETING} ", re.IGNORECASE)
_LABEL = re.compile(r"([^\n:]{1,40}):(?:\s|$)|([^\n:]{1,40}?)\W{1,3}\d[\d/:, ]{3,20}[AP]M$")
_CUE = re.compile(
    rf"\n[ \t>*]*(?:(?:from|to)\**:|[-_=]{{2}}|{_GREETING}\b|{_CLOSING}[,.!])|\n>|wrote:|\nbegin forw",
    re.IGNORECASE,
)
_SHORT_TEXT = 3000
_LONGEST_LETTER = 20_000
_LONGEST_HEADING = 600
_CONTACT_LINES, _CONTACT_WORDS = 8, 9


@dataclass(eq=False)
class Letter:
    """A stretch of a message with one writer."""

    message: Message
    is_own: bool
    """The message's headers speak of it."""
    is_foreign: bool = False
    """It follows words such as "Ann wrote:", or the end of a letter."""
    lines: list[Span] = field(default_factory=list)
    has_greeting: bool = False
    is_to_many: bool = False
    salutation: Span | None = None
    is_closed: bool = False
    signature: Span | None = None


def find_letters(syntax: Syntax) -> list[Letter]:
    """The text's own narration, if it is no mail or letter, is not among them."""
    text = syntax.parsed.text
    if "\n" not in text or not (
        _CUE.search("\n" + text) or _SALUTATION.fullmatch(text[:80].lstrip().partition("\n")[0].strip())
    ):
        return []
    messages = split_thread(syntax)
    is_thread = any(message.is_mail or message.writer for message in messages)
    letters = [letter for message in messages for letter in _split(syntax, message)]
    found = {letter.message for letter in letters if _is_letter(letter, len(text))}
    return [
        letter
        for letter in letters
        if letter.message.is_mail
        or _is_letter(letter, len(text))
        or (letter.message.around and (is_thread or letter.message.around in found))
    ]


def _is_letter(letter: Letter, text_length: int) -> bool:
    """In a longer text, both of its ends must show."""
    if not letter.lines:
        return False
    start, end = letter.lines[0][0], letter.lines[-1][1]
    if letter.is_closed:
        return (
            end - start < _LONGEST_LETTER
            if letter.has_greeting or letter.salutation
            else end < _SHORT_TEXT and not letter.is_foreign
        )
    return (
        letter.has_greeting
        and bool(letter.salutation)
        and start < _LONGEST_HEADING
        and text_length < _SHORT_TEXT
    )


def _split(syntax: Syntax, message: Message) -> list[Letter]:
    letters, lines = [Letter(message, is_own=True)], message.lines
    signed, at = letters[0], 0
    while at < len(lines):
        line, letter = lines[at], letters[-1]
        is_first = (
            letter.is_closed
            or not letter.lines
            or (
                not message.is_mail
                and line.start < _LONGEST_HEADING
                and all(_is_contact(syntax, above) for above in lines[:at])
            )
        )
        is_first &= not (letter.has_greeting or letter.salutation) or letter.is_closed
        if greeting := _salutation(syntax, line, is_first):
            if letter.lines or letter.is_closed:
                letters.append(letter := Letter(message, is_own=False))
            rest = _greet(syntax, letter, line, greeting)
            letter.lines += [(rest, line.end)] * (rest < line.end)
        elif letter.lines and not letter.is_closed and (count := _sign(syntax, letter, lines, at)):
            signed, at = letter, at + count - 1
        elif signed.is_closed and signed is letter and _is_postscript(lines, at, letter):
            letter.lines.append((line.start, line.end))
        else:
            is_unsure = (
                not message.has_sure_end
                and letter.is_own
                and letter.lines
                and ends_sentence(lines[at - 1].text)
            )
            start = _after_label(syntax, line)
            if (
                letter.is_closed
                or is_unsure
                or start > line.start
                or (message.is_mail and _FOOTER.search(line.text))
            ):
                letters.append(letter := Letter(message, is_own=False, is_foreign=True))
            letter.lines.append((start, line.end))
            is_marked = at + 1 < len(lines) and (
                lines[at + 1].text[0] in '"“' or ">" in syntax.parsed.text[line.end : lines[at + 1].start]
            )
            if line.text[-1] == ":" and not is_marked and _HANDS_OVER.search(line.text[-100:]):
                letters.append(Letter(message, is_own=False, is_foreign=True))
        at += 1
    return letters


def _is_postscript(lines: list[Line], at: int, letter: Letter) -> bool:
    goes_on = not lines[at].after_gap and letter.lines[-1][1] == lines[at - 1].end
    return goes_on or _POSTSCRIPT.match(lines[at].text) is not None


def _after_label(syntax: Syntax, line: Line) -> int:
    """Where the line's words begin. "Ann:" may call Ann or open her words, so it is left out."""
    label = _LABEL.match(line.text)
    is_person = label and _person(syntax, line.start, line.start + label.end(label.lastindex or 0))
    return line.start + (label.end() if label and is_person else 0)


def _person(syntax: Syntax, start: int, end: int) -> Span | None:
    """The name of one person, if that is what stands here."""
    text = syntax.parsed.text
    span = name_within(text, start, end)
    written = text[slice(*span)]
    name = name_of(written)
    if not name or not is_written_as_name(written) or is_group(written) or _NO_NAME.search(written):
        return None
    is_capitalised = written[0].isupper() or is_given_name(name[0])
    return span if is_capitalised and text[start] != "[" and names_person(syntax, span) else None


def _salutation(syntax: Syntax, line: Line, is_first: bool) -> re.Match[str] | None:
    """A bare name, or a greeting with more on its line, counts only where a letter may begin."""
    found = _SALUTATION.match(line.text)
    if not found:
        return None
    is_alone = found.end() == len(line.text)
    if found["greeting"]:
        is_formal = is_alone and found["mark"] in (",", ":") and len(found["name"].split()) < 7
        is_short = len(found["name"].split()) < 4 or is_written_as_name(found["name"])
        return found if is_formal or (is_short and (is_first or (is_alone and not found["mark"]))) else None
    is_bare = (
        is_first and found["mark"] != "." and (bool(found["mark"]) if is_alone else found["mark"] != ",")
    )
    name = is_bare and _person(syntax, line.start, line.start + found.end("name"))
    return found if name and is_proper(name_of(found["name"])) else None


def _greet(syntax: Syntax, letter: Letter, line: Line, found: re.Match[str]) -> int:
    """Where the words begin that follow the salutation."""
    rest = line.text[found.end() :]
    is_list = (
        bool(rest)
        and not ends_sentence(rest)
        and rest[-1] in ",:"
        and is_written_as_name(rest.replace(" and ", " "))
    )
    name = _person(syntax, line.start + found.start("name"), line.start + found.end("name"))
    letter.has_greeting, letter.salutation = bool(found["greeting"]), None if is_list else name
    letter.is_to_many = is_list or (
        not name and found["name"].lower() not in ("", "there", "again", "sir or madam", "sir/madam")
    )
    return line.end if is_list else line.start + found.end()


def _sign(syntax: Syntax, letter: Letter, lines: list[Line], at: int) -> int:
    """Close the letter if its signature begins here. The number of lines that the signature has, or 0."""
    line = lines[at]
    closing = _CLOSES.match(line.text)
    is_alone = closing is not None and closing.end() == len(line.text)
    if is_alone and at + 1 < len(lines) and _CLOSES.fullmatch(lines[at + 1].text):
        return (count := _sign(syntax, letter, lines, at + 1)) and count + 1
    if not closing and not (
        ends_sentence(lines[at - 1].text)
        or (line.after_gap and len(lines[at - 1].text.split()) > 4 and lines[at - 1].text[-1] != ":")
    ):
        return 0
    named = at + is_alone
    is_formal = is_alone and line.text[-1] == "," and not (closing and closing["thanks"])
    if named == len(lines):
        letter.is_closed = is_formal
        return int(is_formal)
    start = lines[named].start + (closing.end() if closing and not is_alone else 0)
    name = _person(syntax, start, lines[named].end) if len(lines[named].text) < 100 else None
    if (
        name
        and not is_formal
        and (
            lines[named].text[-1] in ",:?!"
            or lines[named].text[name[1] - lines[named].start :].count(" ") > 5
        )
    ):
        name = None
    if not name and not is_formal:
        return 0
    stop = named + bool(name)
    while stop < min(len(lines), named + _CONTACT_LINES) and _is_contact(syntax, lines[stop]):
        stop += 1
    if not is_alone and not _is_signature_alone(syntax, letter, closing, name, lines[stop : stop + 1]):
        return 0
    others = [other for other in lines[named + 1 : stop] if _is_other_signer(syntax, other, name)]
    is_pair = name and len(name_of(syntax.parsed.text[slice(*name)])) > 3
    letter.is_closed, letter.signature = True, None if others or is_pair else name
    return stop - at


def _is_signature_alone(
    syntax: Syntax, letter: Letter, closing: re.Match[str] | None, name: Span | None, following: list[Line]
) -> bool:
    """With no closing on the line above, a name may be a heading, the author of a quotation or, after
    "Thanks,", the reader."""
    text = syntax.parsed.text
    own = name_of(text[slice(*name)]) if name else ()
    ends_letter = all(
        _POSTSCRIPT.match(line.text)
        or _salutation(syntax, line, True)
        or line.text.startswith(("Sent from", "--", "__"))
        for line in following
    )
    is_opened = letter.has_greeting or letter.salutation is not None or letter.message.is_mail
    writer = letter.message.writer if letter.is_own else None
    if name and writer and may_be_one(read_person(text, name), read_person(text, writer.name)):
        return True
    if not ends_letter or not is_proper(own):
        return False
    if closing and closing["thanks"]:
        return letter.salutation is not None and not set(own) & set(name_of(text[slice(*letter.salutation)]))
    return is_opened or bool(closing and not closing["dash"])


def _is_contact(syntax: Syntax, line: Line) -> bool:
    """A post, a firm, an address or a number below a signature."""
    words = line.text.split()
    is_sentence = ends_sentence(line.text) and not is_written_as_name(line.text)
    speaks = any(word.lower() in ("i", "you") for word in words)
    return len(words) <= _CONTACT_WORDS and not (
        is_sentence or speaks or _POSTSCRIPT.match(line.text) or _salutation(syntax, line, True)
    )


def _is_other_signer(syntax: Syntax, line: Line, first: Span | None) -> bool:
    span = _person(syntax, line.start, line.end)
    if not span or not first:
        return False
    one, other = (read_person(syntax.parsed.text, place) for place in (first, span))
    return bool(other.given) and is_given_name(other.words[0]) and not may_be_one(one, other)
