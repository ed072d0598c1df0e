"""Mail in .eml and mbox files: a document for each message, and for each attachment that can be read."""

import codecs
import mailbox
import mimetypes
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from resiliparse.parse.encoding import map_encoding_to_html5
from resiliparse.parse.html import HTMLTree

from corefine.read.embedded import read_embedded
from corefine.read.html import decode_html, join_blocks, visible_text
from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.streams import OpenFile, clean_text, decode, read_whole
from corefine.source import SENDER_FIELD, Source

_SHOWN = ("From", "To", "Cc", "Subject")
_KEPT = ("from", "to", "cc", "bcc", "reply-to", "date", "message-id", "in-reply-to", "references", "list-id")
_BODIES = ("text/plain", "text/html")
_ENVELOPE = re.compile(rb"From .*\n[!-9;-~]+:")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_BLOCKQUOTE = re.compile(r"<(/?)blockquote\b[^<>]*>", re.IGNORECASE)
_OPENS, _CLOSES = "\ufdd0", "\ufdd1"
_DEEPEST_QUOTATION = 50

Item = Document | Unreadable


def read_mail(file: OpenFile) -> Iterator[Item]:
    """A message that is saved with its envelope line is a mailbox of one."""
    if not file.stream.peek(9).removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"From "):
        if (data := read_whole(file.stream)).strip():
            yield from _read_message(file, _parsed(data), file.name)
        return
    for number, message in enumerate(_messages(file), 1):
        doc_id = f"{file.name}:{number}"
        try:
            if len(message) > MAX_RECORD_BYTES:
                raise ReadError(TOO_LARGE)
            yield from _read_message(file, _parsed(_ESCAPED_FROM.sub(rb"\1", message)), doc_id)
        except (ReadError, RecursionError, LookupError, ValueError) as error:
            yield Unreadable(file.source, doc_id, f"the message cannot be read ({error})")


def _parsed(data: bytes) -> EmailMessage:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data).encode()
    return message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=policy.default)


def _messages(file: OpenFile) -> Iterator[bytes]:
    """`mailbox` wants a file of its own, and starts a message at any line that opens with "From "."""
    with TemporaryDirectory(prefix="corefine-") as folder:
        with (path := Path(folder, "mbox")).open("wb") as copy:
            copy.write(file.stream.read(9).removeprefix(codecs.BOM_UTF8).lstrip())
            shutil.copyfileobj(file.stream, copy)
        with closing(mailbox.mbox(path, create=False)) as box:
            held: list[bytes] = []
            for key in box.iterkeys():
                piece = box.get_file(key, from_=True).read(MAX_RECORD_BYTES + 1)
                if held and _ENVELOPE.match(piece):
                    yield b"\n".join(held)
                    held.clear()
                held.append(piece)
            yield b"\n".join(held)


def _read_message(file: OpenFile, message: EmailMessage, doc_id: str) -> Iterator[Item]:
    headers = _headers(message)
    attachments: list[EmailMessage] = []
    body = _body(message, attachments)
    head = "\n".join(f"{name}: {headers[name.lower()]}" for name in _SHOWN if headers.get(name.lower()))
    sender = [(len(SENDER_FIELD), len(SENDER_FIELD) + len(headers["from"]))] if headers.get("from") else []
    fields = {name.replace("-", "_"): headers[name] for name in _KEPT if name in headers}
    fields |= {"title": headers.get("subject", ""), "author": headers.get("from", "")}
    fields["date"] = _iso_date(headers.get("date", ""))
    yield file.document(Source(join_blocks([head, body]), tuple(sender)), fields, doc_id)
    taken: set[str] = set()
    for number, part in enumerate(attachments, 1):
        suffix = mimetypes.guess_extension(part.get_content_type()) or ".bin"
        name = " ".join((part.get_filename() or f"attachment-{number}{suffix}").split())
        name = f"{number}-{name}" if name in taken else name
        taken.add(name)
        for item in _read_attachment(file, part, f"{doc_id}/{name}"):
            if isinstance(item, Document):
                item = replace(item, metadata={"attached_to": doc_id} | item.metadata)
            yield item


def _headers(message: EmailMessage) -> dict[str, str]:
    """As a mail program shows them. Parsed as addresses, "Lee, Ann <ann@example.org>" would be two people."""
    headers: dict[str, list[str]] = {}
    for name, raw in message.raw_items():
        if name.lower() in (*_KEPT, "subject"):
            value = " ".join(decode(raw.encode("ascii", "surrogateescape")).split())
            headers.setdefault(name.lower(), []).append(str(policy.default.header_factory("subject", value)))
    return {name: " ".join(", ".join(dict.fromkeys(values)).split()) for name, values in headers.items()}


def _iso_date(written: str) -> str:
    try:
        return parsedate_to_datetime(written).isoformat()
    except (ValueError, OverflowError):
        return written


def _body(part: EmailMessage, attachments: list[EmailMessage]) -> str:
    """The text of the part. Whatever else it holds is added to `attachments`."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        texts = [_body(inner, attachments) for inner in _inner(part)]
        if part.get_content_subtype() != "alternative":
            return join_blocks(texts)
        # The plain one comes first, but it may only say to read the other.
        longest = max(map(len, texts), default=0)
        return next((text for text in texts if 3 * len(text) >= longest), "")
    is_text = part.get_content_type() in _BODIES or part.get_content_maintype() == "multipart"
    if not is_text or part.is_attachment() or part.get_filename():
        attachments.append(part)
        return ""
    text = clean_text(_decoded(part))
    if part.get_content_subtype() == "html":
        return _html_text(text)
    is_flowed = str(part.get_param("format")).lower() == "flowed"
    return _unflowed(text, str(part.get_param("delsp")).lower() == "yes") if is_flowed else text.strip()


def _inner(part: Any) -> list[EmailMessage]:
    return part.get_payload()


def _content(part: Any) -> bytes:
    return part.get_payload(decode=True) or b""


def _decoded(part: EmailMessage) -> str:
    """Valid UTF-8 comes first, since many programs declare ASCII or Latin-1 whatever they send."""
    data = _content(part)
    charset = part.get_content_charset("")
    if not charset:
        return decode_html(data) if part.get_content_subtype() == "html" else decode(data)
    if not data.isascii() and not charset.startswith(("utf-16", "utf-32")):
        with suppress(UnicodeError):
            return data.decode()
    try:
        return data.decode(map_encoding_to_html5(charset, fallback_utf8=False) or charset)
    except (LookupError, UnicodeError):
        return decode(data)


def _unflowed(text: str, deletes_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    lines: list[tuple[int, list[str]]] = []
    is_open = False
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        if not (is_open and depth == lines[-1][0] and words != "-- "):
            lines.append((depth, []))
        is_open = words.endswith(" ") and words != "-- "
        lines[-1][1].append(words[:-1] if is_open and deletes_space else words)
    return "\n".join(_quoted("".join(parts), depth) for depth, parts in lines).strip()


def _html_text(html: str) -> str:
    """Quotations get the marks that they have in plain mail."""
    marked = _BLOCKQUOTE.sub(lambda tag: f"<div>{_CLOSES if tag[1] else _OPENS}</div>", html)
    lines, depth = [], 0
    for line in visible_text(HTMLTree.parse(marked)).split("\n"):
        if line in (_OPENS, _CLOSES):
            depth = depth + 1 if line == _OPENS else max(depth - 1, 0)
        else:
            lines.append(_quoted(line, min(depth, _DEEPEST_QUOTATION)) if line.strip() else "")
    return join_blocks("\n".join(lines).split("\n\n"))


def _quoted(line: str, depth: int) -> str:
    return f"{'>' * depth} {line}" if depth else line


def _read_attachment(file: OpenFile, part: EmailMessage, name: str) -> Iterator[Item]:
    if part.get_content_type() in ("message/rfc822", "message/global") and part.is_multipart():
        for message in _inner(part):
            yield from _read_message(file, message, name)
        return
    is_declared = part.get_content_maintype() == "text" and part.get_content_charset()
    for item in read_embedded(file, _decoded(part).encode() if is_declared else _content(part), name):
        if isinstance(item, Unreadable):
            item = Unreadable(file.source, f"{name} {item.record}".strip(), f"attachment: {item.reason}")
        yield item
