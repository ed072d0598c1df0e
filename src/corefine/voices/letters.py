"""Cut each message of a text, or the text itself, into the stretches that have one writer."""

import re
from dataclasses import dataclass, field

from corefine.parse.syntax import Syntax
from corefine.read.line_breaks import ends_sentence
from corefine.source import Span
from corefine.voices.courtesies import (
    CLOSING,
    GREETING,
    POSTSCRIPT,
    Salutation,
    Signature,
    is_contact,
    person_at,
    salutation_in,
    signature_at,
)
from corefine.voices.threads import Line, Message, split_thread

# Most texts have none of these, and are not looked at line by line.
_CUE = re.compile(
    rf"\n(?:>|[ \t*]{{0,40}}(?:(?:from|to)\**:|[-_=]{{2}}|begin forw|{GREETING}\b|{CLOSING}(?:[,.!]|\s*\n)))",
    re.IGNORECASE,
)
_BARE_OPENING = re.compile(r"\s*[\w.'’ -]{1,40}(?:[:—–]| -|,\s*\n)")
# Without marks, nothing shows where the words end that such a line announces.
_HANDS_OVER = re.compile(
    r"\b(?:wrote|writes|written|said|says|replied|reply|response|answer(?:ed)?|message|e?-?mail|note|letter"
    r"|quote|statement|words|text|draft|sent|forward(?:ed|ing)?|from (?-i:[A-Z])\w+)\b"
    r"(?:[^.?!:]{0,60}:|(?: \w+){0,2} (?:below|follows)\.?)$",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"intended (?:only |solely )?(?:recipient|for the)|unsubscribe|(?:message|mail) in error"
)
_LABEL = re.compile(r"\[[A-Z][\w .]{1,20}\]|([^:]{1,40}):(?:\s|$)|([^:]{1,40}?)\W{1,3}\d[\d/:, ]{3,20}[AP]M$")
_SHORT_TEXT = 3000
_LONGEST_LETTER = 20_000
_LONGEST_HEADING, _HEADING_LINES = 600, 15


@dataclass(eq=False)
class Letter:
    """A stretch of a message with one writer."""

    message: Message
    is_own: bool = False
    """The message's headers speak of it."""
    is_foreign: bool = False
    """It follows words such as "Ann wrote:", or the end of a letter."""
    salutation: Salutation | None = None
    signature: Signature | None = None
    lines: list[Span] = field(default_factory=list)


def find_letters(syntax: Syntax) -> list[Letter]:
    """The text's own narration, if it is no mail or letter, is not among them."""
    text = syntax.parsed.text
    if "\n" not in text or not ("wrote:" in text or _CUE.search("\n" + text) or _BARE_OPENING.match(text)):
        return []
    messages = split_thread(syntax)
    letters = [letter for message in messages for letter in _split(syntax, message)]
    plain = {letter for letter in letters if letter.message.is_mail or _shows_itself(letter, len(text))}
    # What a `>` quotes is nobody's mail in an article, unless a line says who wrote it.
    has_quotations = bool(plain) or any(message.writer for message in messages)
    return [letter for letter in letters if letter in plain or (has_quotations and letter.message.around)]


def _shows_itself(letter: Letter, text_length: int) -> bool:
    """A letter without headers. In a longer text, both of its ends must show."""
    if not letter.lines:
        return False
    start, end, salutation = letter.lines[0][0], letter.lines[-1][1], letter.salutation
    if letter.signature:
        return end - start < _LONGEST_LETTER if salutation else end < _SHORT_TEXT and not letter.is_foreign
    is_greeted = bool(salutation and salutation.has_greeting and salutation.name)
    return is_greeted and start < _LONGEST_HEADING and text_length < _SHORT_TEXT


def _split(syntax: Syntax, message: Message) -> list[Letter]:
    letters, lines, at = [Letter(message, is_own=not message.is_mixed)], message.lines, 0
    while at < len(lines):
        line, letter = lines[at], letters[-1]
        sender = message.writer.name if letter.is_own and message.writer else None
        is_open = bool(letter.lines) and not letter.signature
        if salutation := salutation_in(syntax, line, _may_begin(syntax, letter, at)):
            if letter.lines or letter.signature:
                letters.append(letter := Letter(message))
            letter.salutation = salutation
            if salutation.end < line.end:
                letter.lines.append((salutation.end, line.end))
        elif is_open and (
            signed := signature_at(syntax, lines, at, letter.salutation, sender, message.is_mail)
        ):
            letter.signature = signed
            at += signed.n_lines - 1
        else:
            start = _after_label(syntax, line)
            if start > line.start or _is_past_end(letter, at):
                letters.append(letter := Letter(message, is_foreign=True))
            letter.lines.append((start, line.end))
            if _hands_over(syntax, lines, at):
                letters.append(Letter(message, is_foreign=True))
        at += 1
    return letters


def _may_begin(syntax: Syntax, letter: Letter, at: int) -> bool:
    """Whether a letter may begin at this line: after another, or below no more than addresses and a date."""
    if letter.signature or letter.salutation or not letter.lines:
        return bool(letter.signature) or not letter.salutation
    message = letter.message
    return (
        not message.is_mail
        and at < _HEADING_LINES
        and all(is_contact(syntax, line) for line in message.lines[:at])
    )


def _is_past_end(letter: Letter, at: int) -> bool:
    message = letter.message
    above, line = message.lines[at - 1], message.lines[at]
    if letter.signature:
        goes_on = not line.after_gap and letter.lines[-1][1] == above.end
        return not (goes_on or POSTSCRIPT.match(line.text))
    may_be_answer = (
        not message.has_sure_end and letter.is_own and bool(letter.lines) and ends_sentence(above.text)
    )
    return may_be_answer or (message.is_mail and _FOOTER.search(line.text) is not None)


def _after_label(syntax: Syntax, line: Line) -> int:
    """Where the line's words begin. "Ann:" may call Ann or open her words, and "[AL]" opens an answer."""
    label = _LABEL.match(line.text)
    if label and (
        not label.lastindex or person_at(syntax, line.start, line.start + label.end(label.lastindex))
    ):
        return line.start + label.end()
    return line.start


def _hands_over(syntax: Syntax, lines: list[Line], at: int) -> bool:
    if at + 1 == len(lines) or not _HANDS_OVER.search(lines[at].text[-100:]):
        return False
    following = lines[at + 1]
    return following.text[0] not in '"“' and ">" not in syntax.parsed.text[lines[at].end : following.start]
