"""WARC (the main content of each HTML page) and WET (its text)."""

import re
from collections.abc import Iterator
from typing import Literal

from fastwarc.warc import WarcRecord, WarcRecordType
from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

from corefine.read.html import declared_encoding, join_blocks, main_content
from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.streams import OpenFile, decode
from corefine.read.warc_frames import frames

_TARGET = re.compile(rb"^warc-target-uri:[ \t]*<?([^\r\n>]*)", re.IGNORECASE | re.MULTILINE)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_NOT_HTML = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]{1,8}[ \t]*(?:;[^\r\n]*)?\r\n")
_PLAIN = re.compile(rb"(?:\xef\xbb\xbf)?[\s -~]{12}|(?:\xef\xbb\xbf)?\s*<[!?A-Za-z]\w*[ ->]|\Z")


def read_warc(file: OpenFile) -> Iterator[Document | Unreadable]:
    for number, (header, block) in enumerate(frames(file.stream), 1):
        target = _TARGET.search(header)
        url = decode(target[1]).strip() if target else ""
        try:
            if isinstance(block, ReadError):
                raise block
            page = _page(header, block)
        except (ReadError, OSError, ValueError) as error:
            yield Unreadable(file.source, url or f"record {number}", str(error))
            continue
        if page is not None:
            text, fields = page
            yield file.document(text, fields | {"url": url}, url or f"{file.name}:{number}")


def _page(header: bytes, block: bytes) -> tuple[str, dict[str, str]] | None:
    """The text and the fields. None for what is no page: requests, metadata, redirects, images."""
    record = WarcRecord.from_bytes(header + block)
    crawled = record.headers.get("WARC-Date") or ""
    if record.record_type == WarcRecordType.conversion:
        return join_blocks(decode(record.reader.read()).split("\n")), {"date": crawled}
    identified = record.headers.get("WARC-Identified-Payload-Type")
    if record.record_type == WarcRecordType.response and record.is_http:
        record.parse_http(auto_decode=_encodings_in_use(block), quirks_mode=True)
        if record.http_headers.status_code != 200:
            return None
        media_type, charset = identified or record.http_content_type, record.http_charset
    elif record.record_type == WarcRecordType.resource:
        media_type, charset = identified or record.headers.get("Content-Type"), None
    else:
        return None
    if not (media_type or "").lower().startswith(_HTML_TYPES):
        return None
    body = record.reader.read(MAX_RECORD_BYTES + 1)
    if len(body) > MAX_RECORD_BYTES:
        raise ReadError(TOO_LARGE)
    if body.startswith(_NOT_HTML):
        return None
    if served := map_encoding_to_html5(charset or "", fallback_utf8=False):
        html = bytes_to_str(body, served)
    else:
        otherwise = declared_encoding(body) or detect_encoding(body) or "cp1252"
        html = bytes_to_str(body, "utf-8", fallback_encodings=[otherwise])
    text, fields = main_content(html)
    return text, fields | {"date": fields["date"] or crawled}


def _encodings_in_use(response: bytes) -> Literal["none", "content", "transfer", "all"]:
    """Crawlers often store the decoded body under headers that still name its encodings."""
    head = _END_OF_HEAD.search(response)
    start = head.end() if head else len(response)
    chunk = _CHUNK_SIZE.match(response, start)
    if _PLAIN.match(response, chunk.end() if chunk else start):
        return "transfer" if chunk else "none"
    return "all" if chunk else "content"
