"""WARC (the main content of each HTML page, and each text, PDF, EPUB and Word file) and WET (its text)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from fastwarc.warc import WarcRecord, WarcRecordType
from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

from corefine.read.embedded import read_embedded
from corefine.read.html import declared_encoding, join_blocks, main_content
from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.streams import OpenFile, decode, read_whole
from corefine.read.warc_frames import frames

_TARGET = re.compile(rb"^warc-target-uri:[ \t]*<?([^\r\n>]*)", re.IGNORECASE | re.MULTILINE)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_SUFFIXES = {
    "application/pdf": ".pdf",
    "application/epub+zip": ".epub",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
}
# Wget stores its own log as text, under a `metadata:` address.
_FOR_CRAWLERS = re.compile(r"^metadata:|/robots\.txt$")
_NOT_HTML = (b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]{1,8}[ \t]*(?:;[^\r\n]*)?\r\n")
_PLAIN = re.compile(rb"(?:\xef\xbb\xbf)?[\s -~]{12}|(?:\xef\xbb\xbf)?\s*<[!?A-Za-z]\w*[ ->]|\Z")


def read_warc(file: OpenFile) -> Iterator[Document | Unreadable]:
    for number, (header, block) in enumerate(frames(file.stream), 1):
        target = _TARGET.search(header)
        url = decode(target[1]).strip() if target else ""
        place, doc_id = url or f"record {number}", url or f"{file.name}:{number}"
        try:
            if isinstance(block, ReadError):
                raise block
            record = WarcRecord.from_bytes(header + block)
            crawled = record.headers.get("WARC-Date") or ""
            for item in _contents(file, record, block, url):
                if isinstance(item, Unreadable):
                    yield replace(item, record=f"{place} {item.record}".strip())
                else:
                    fields = {"date": crawled, **item.metadata, "title": item.title, "url": url}
                    yield file.document(item.text, fields, doc_id)
        except (ReadError, OSError, ValueError) as error:
            yield Unreadable(file.source, place, str(error))


def _contents(file: OpenFile, record: WarcRecord, block: bytes, url: str) -> Iterable[Document | Unreadable]:
    """Nothing for what is no document: requests, metadata, redirects, images, scripts."""
    if record.record_type == WarcRecordType.conversion:
        return [file.document(join_blocks(decode(record.reader.read()).split("\n")))]
    identified = record.headers.get("WARC-Identified-Payload-Type")
    if record.record_type == WarcRecordType.response and record.is_http:
        record.parse_http(auto_decode=_encodings_in_use(block), quirks_mode=True)
        if record.http_headers.status_code != 200:
            return ()
        media_type, charset = identified or record.http_content_type, record.http_charset
    elif record.record_type == WarcRecordType.resource:
        media_type, charset = identified or record.headers.get("Content-Type"), None
    else:
        return ()
    media_type = (media_type or "").partition(";")[0].strip().lower()
    is_text = media_type == "text/plain" and not _FOR_CRAWLERS.search(url)
    if not (is_text or media_type.startswith((*_HTML_TYPES, *_SUFFIXES))):
        return ()
    body = read_whole(record.reader)
    if suffix := ".pdf" if body.startswith(b"%PDF-") else _SUFFIXES.get(media_type):
        return read_embedded(file, body, f"crawled{suffix}")
    if body.startswith(_NOT_HTML):
        return ()
    text = _decoded(body, charset)
    return (
        read_embedded(file, text.encode(), "crawled.txt") if is_text else [file.document(*main_content(text))]
    )


def _decoded(body: bytes, charset: str | None) -> str:
    served = map_encoding_to_html5(charset or "", fallback_utf8=False)
    if served == "utf-8":
        return decode(body)
    if served:
        return bytes_to_str(body, served)
    otherwise = declared_encoding(body) or detect_encoding(body) or "cp1252"
    return bytes_to_str(body, "utf-8", fallback_encodings=[otherwise])


def _encodings_in_use(response: bytes) -> Literal["none", "content", "transfer", "all"]:
    """Crawlers often store the decoded body under headers that still name its encodings."""
    head = _END_OF_HEAD.search(response)
    start = head.end() if head else len(response)
    chunk = _CHUNK_SIZE.match(response, start)
    if _PLAIN.match(response, chunk.end() if chunk else start):
        return "transfer" if chunk else "none"
    return "all" if chunk else "content"
