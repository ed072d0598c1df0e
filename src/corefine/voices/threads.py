"""Take a mail apart into its messages: its own, the replies that it quotes and what it forwards."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from corefine.lexicon.name_words import is_given_name
from corefine.mentions.pronouns import PRONOUNS
from corefine.parse.syntax import Syntax
from corefine.source import Span
from corefine.voices.labels import CLOCK
from corefine.voices.nameplates import is_written_as_name, name_of, name_within, names_person

_LINE = re.compile(r"^((?:[ \t]{0,8}>)*)[^\S\n]*(\S(?:.*\S)?)?", re.MULTILINE)
_FIELD = re.compile(
    r"\*{0,2}(?:(from|to|cc|bcc|subject|re|sent|date)|reply-to|importance|attachments?|when|where|received"
    r"|in-reply-to|references|return-path|message-id|mime-version|(?:x|content)-[\w-]+)\*{0,2} ?:\*{0,2}\s*",
    re.IGNORECASE,
)
_BANNER = re.compile(
    r"[-_=*]{2,} ?(?:original|forwarded|reply) .*|(?:begin )?(?:forwarded|original) (?:message|e?-?mail)\W*",
    re.IGNORECASE,
)
_END_OF_FORWARD = re.compile(r"-*\s*end (?:of )?(?:forwarded|original) message\W*", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\w.+=-])[\w.+=-]{1,64}@[\w.-]{0,200}\w")
_WROTE = re.compile(r"\b(?:wrote|writes)(?: (?:on|at|in) [^\n]{0,80}?\d.{0,30}?)?(?: ?:| -+)$")
_WHEN = re.compile(
    rf"(?:.*{CLOCK}(?:\s\(?(?:[A-Z]{{1,3}}T|UTC)?(?:[+-][\d:]{{1,5}})?\)?(?=[\s,]))*"
    r"|On\s.*\b\d{4}\b|On\s[^,]*(?:,[^,]*\d[^,]*)*,)[\s,]*(?:-\s)?",
    re.DOTALL,
)
_MAILBOX = re.compile(
    rf"""(?:"[^"]*"|<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)|(?!\s(?:and|&)\s)[^;,]"""
    rf"|(?<![>\])]),(?!\s*{_ADDRESS.pattern}))+"
)
_ANSWERS_INLINE = re.compile(
    r"\bin-?line\b|\b(?:answers?|responses?|replies|comments)\b.{0,30}"
    r"\b(?:below|in (?:red|blue|green|bold|caps))\b",
    re.IGNORECASE,
)
_OPENING_LINES, _LONGEST_HEADER = 10, 200
_LONGEST_ATTRIBUTION = 250
_ATTRIBUTION_LINES = 3


class Line(NamedTuple):
    """Without its margin. It is never blank."""

    start: int
    end: int
    text: str
    depth: int
    """How many `>` marks stand before it."""
    after_gap: bool


class Mailbox(NamedTuple):
    name: Span
    """The address, where there is no name."""
    address: str


@dataclass(eq=False)
class Message:
    """An empty list of recipients says nothing; a recipient of None cannot be told."""

    start: int = 0
    around: "Message | None" = None
    """The message that quotes this one."""
    writer: Mailbox | None = None
    recipients: list[Mailbox | None] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    is_mail: bool = False
    """Headers, a banner or a dated attribution open it, or open one that it quotes."""
    is_answered: bool = False
    """An attribution opens it, so the message around it is a reply."""
    has_sure_end: bool = True
    """False if it has no marks and no words above it, so that the answer may follow at any line."""
    is_mixed: bool = False
    """It has no marks, and the message around it says that it answers between the lines."""


def split_thread(syntax: Syntax) -> list[Message]:
    """The first is the text's own, which has no line if headers come first."""
    lines = _lines(syntax.parsed.text)
    messages = [Message()]
    open_at = {0: messages[0]}
    at = 0
    while at < len(lines):
        line = lines[at]
        opened, count = _header(syntax, lines, at) or _attribution(syntax, lines, at) or (None, 1)
        at += count
        depth = line.depth
        if opened and not opened.recipients and at < len(lines):
            depth = max(depth, lines[at].depth)
        if opened or depth not in open_at:
            messages.append(message := opened or Message())
            message.start = line.start
            _nest(message, open_at[max(level for level in open_at if level <= depth)], depth not in open_at)
            open_at = {level: other for level, other in open_at.items() if level < depth} | {depth: message}
        if not opened and _END_OF_FORWARD.fullmatch(line.text):
            open_at[depth] = open_at[depth].around or messages[0]
        elif not opened:
            open_at[depth].lines.append(line)
    return messages


def _nest(message: Message, above: Message, is_deeper: bool) -> None:
    """A banner, or a margin with no words yet, only leads to the message that now opens."""
    leads = not (is_deeper or above.lines or above.writer)
    message.around = around = above.around if leads else above
    is_marked = is_deeper or (leads and around is not None and not above.is_mail)
    if around:
        around.is_mail |= message.is_mail
    said = around.lines[:_OPENING_LINES] if around else []
    message.has_sure_end = is_marked or bool(said) or not message.is_answered
    message.is_mixed = not is_marked and any(_ANSWERS_INLINE.search(line.text) for line in said)


def _lines(text: str) -> list[Line]:
    lines, after_gap = [], True
    for match in _LINE.finditer(text):
        if match[2]:
            lines.append(Line(*match.span(2), match[2], match[1].count(">"), after_gap))
        after_gap = not match[2]
    return lines


def _header(syntax: Syntax, lines: list[Line], first: int) -> tuple[Message, int] | None:
    """The message that a banner or a block of fields opens here, and the number of those lines."""
    if _BANNER.fullmatch(lines[first].text):
        return Message(is_mail=True), 1
    values: dict[str, Span] = {}
    stop, key = first, ""
    while stop < min(len(lines), first + _LONGEST_HEADER) and lines[stop].depth == lines[first].depth:
        line = lines[stop]
        # Blank lines may part all the fields, as in a Word file, or none.
        if stop > first + 1 and line.after_gap and not lines[stop - 1].after_gap:
            break
        if (found := _FIELD.match(line.text)) and (found[1] or "").lower() not in values.keys() - {""}:
            key = (found[1] or "").lower()
            values[key] = (line.start + found.end(), line.end)
        elif values and not found and _is_folded(lines, stop):
            values[key] = (values[key][0], line.end)
        else:
            break
        stop += 1
    if not values.keys() & {"from", "to"}:
        return None
    writers = _mailboxes(syntax, values["from"]) if "from" in values else []
    writer = writers[0] if len(writers) == 1 else None
    # "From: Leeds" and "To: York" open no message.
    words = name_of(syntax.parsed.text[slice(*writer.name)]) if writer else ()
    is_full = len(words) > 1 or any(map(is_given_name, words))
    is_person = writer and (writer.address or (is_full and names_person(syntax, writer.name)))
    if not is_person and not (values.keys() & {"subject", "re", "sent", "cc"}):
        return None
    recipients = [
        box for key in ("to", "cc", "bcc") if key in values for box in _mailboxes(syntax, values[key], True)
    ]
    return Message(writer=writer, recipients=recipients, is_mail=True), stop - first


def _is_folded(lines: list[Line], at: int) -> bool:
    """Whether the line goes on with the field above it."""
    above, line = lines[at - 1 : at + 1]
    goes_on = above.text[-1] in ",;<" or line.text[0] == "<" or bool(_ADDRESS.search(line.text[-200:]))
    before_field = at + 1 < len(lines) and not lines[at + 1].after_gap and _FIELD.match(lines[at + 1].text)
    return not line.after_gap and (bool(before_field) or (goes_on and line.text[-1] not in ".?!"))


def _mailboxes(syntax: Syntax, span: Span, may_be_many: bool = False) -> list[Mailbox | None]:
    text = syntax.parsed.text
    found = [match.span() for match in _MAILBOX.finditer(text, *span) if any(map(str.isalnum, match[0]))]
    return [_mailbox(syntax, *place, may_be_many and len(found) == 1) for place in found]


def _mailbox(syntax: Syntax, start: int, end: int, may_be_many: bool = False) -> Mailbox | None:
    """None if it may be several people, as in "Ann Lee, Tom Reed" and "Ann on behalf of Tom"."""
    text = syntax.parsed.text
    addresses = list(_ADDRESS.finditer(text, start, end))
    if len({address[0].lower() for address in addresses}) > 1 or "on behalf of" in text[start:end].lower():
        return None
    name = name_within(text, start, end)
    if addresses:
        before = text[start : addresses[0].start()].removesuffix("mailto:")
        name = name_within(text, start, start + len(before))
        if name[0] == name[1] and text.startswith(" (", addresses[0].end()):
            name = name_within(text, addresses[0].end(), end)
        return Mailbox(name if name[0] < name[1] else addresses[0].span(), addresses[0][0].lower())
    others = [name_of(part) for part in text[name[1] : end].split(",")[1:]]
    surname, comma, _ = text[slice(*name)].lower().partition(",")
    is_list = any(other and len(other[0]) > 2 and is_given_name(other[0]) for other in others)
    if name[0] == name[1] or is_list or (may_be_many and comma and is_given_name(surname)):
        return None
    return Mailbox(name, "")


def _attribution(syntax: Syntax, lines: list[Line], first: int) -> tuple[Message, int] | None:
    """As in "On Monday, Ann Lee <ann@example.org> wrote:", which a mail program may wrap."""
    text, start = syntax.parsed.text, lines[first].start
    for last in range(first, min(first + _ATTRIBUTION_LINES, len(lines))):
        line = lines[last]
        if line.end - start > _LONGEST_ATTRIBUTION or (last > first and line.after_gap):
            return None
        if line.text[-1] in ":-":
            break
        if not lines[first].text.startswith("On ") or not re.search(r"\d", lines[first].text):
            return None
    verb, address = _WROTE.search(text, start, line.end), _ADDRESS.search(text, start, line.end)
    name_end = verb.start() if verb else line.end
    when = _WHEN.match(text, start, address.start() if address else name_end)
    is_marked = last + 1 < len(lines) and lines[last + 1].depth > line.depth
    has_clock = re.search(CLOCK, text[start : line.end]) is not None
    is_mail = bool(address or has_clock or (when and is_marked))
    if not (verb and (is_mail or is_marked)) and not (
        line.text[-1] == ":" and address and (has_clock or is_marked)
    ):
        return None
    name_start = when.end() if when else start + len("Quoting ") * text.startswith("Quoting ", start)
    writer = _mailbox(syntax, name_start, name_end)
    if writer and not (verb and writer.address and (when or not text[start : writer.name[1]].count(" ") > 3)):
        written = text[slice(*writer.name)]
        is_named = is_written_as_name(written) and (is_mail or names_person(syntax, writer.name))
        writer = writer if is_named and written.lower() not in PRONOUNS else None
    return Message(writer=writer, is_mail=is_mail, is_answered=is_mail), last + 1 - first
