"""WARC (the main content of each HTML page) and WET (its text)."""

import re
from collections.abc import Iterator

from fastwarc.warc import WarcRecord, WarcRecordType
from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.markup import join_blocks, main_content
from corefine.read.streams import OpenFile, decode
from corefine.read.warc_frames import frames

_TARGET = re.compile(rb"^warc-target-uri:[ \t]*<?([^\r\n>]*)", re.IGNORECASE | re.MULTILINE)
_HTML_TYPES = ("text/html", "application/xhtml+xml")


def read_warc(file: OpenFile) -> Iterator[Document | Unreadable]:
    for number, (header, block) in enumerate(frames(file.stream), 1):
        target = _TARGET.search(header)
        url = decode(target[1]).strip() if target else ""
        try:
            if isinstance(block, ReadError):
                raise block
            text = _text(WarcRecord.from_bytes(header + block))
        except (ReadError, OSError, ValueError) as error:
            yield Unreadable(file.source, url or f"record {number}", str(error))
            continue
        if text is not None:
            yield Document(url or f"{file.name}:{number}", file.source, text, url)


def _text(record: WarcRecord) -> str | None:
    """None for what is no page: requests, metadata, redirects, images."""
    if record.record_type == WarcRecordType.conversion:
        return join_blocks(decode(record.reader.read()).split("\n"))
    if record.record_type == WarcRecordType.response and record.is_http:
        record.parse_http(auto_decode="all", quirks_mode=True)
        if record.http_headers.status_code != 200:
            return None
        media_type = record.http_content_type or record.headers.get("WARC-Identified-Payload-Type")
        charset = record.http_charset
    elif record.record_type == WarcRecordType.resource:
        media_type, charset = record.headers.get("Content-Type"), None
    else:
        return None
    if not (media_type or "").lower().startswith(_HTML_TYPES):
        return None
    body = record.reader.read(MAX_RECORD_BYTES + 1)
    if len(body) > MAX_RECORD_BYTES:
        raise ReadError(TOO_LARGE)
    if declared := map_encoding_to_html5(charset or "", fallback_utf8=False):
        return main_content(bytes_to_str(body, declared))
    otherwise = [detect_encoding(body, from_html_meta=True) or "cp1252"]
    return main_content(bytes_to_str(body, "utf-8", fallback_encodings=otherwise))
