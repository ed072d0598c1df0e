"""From a file's bytes to lines and text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from corefine.read.items import Document, ReadError, ReadOptions
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.source import Source

if TYPE_CHECKING:
    from _typeshed import SupportsRead

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# The byte order mark, Latin-1's letters and punctuation. As Windows-1252 they would be "ï»¿", "Ã©" and "â€™".
_SURELY_UTF8 = re.compile(rb"\xef\xbb\xbf|[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}")
_STRAY_BYTES = dict(enumerate(bytes(range(0x80, 0x100)).decode("cp1252", "replace"), 0xDC80))


@dataclass(frozen=True, slots=True)
class OpenFile:
    """What a format's reader is given. `stream` is already unpacked."""

    path: Path
    name: str
    source: str
    stream: io.BufferedReader
    options: ReadOptions

    def document(
        self, text: str | Source, fields: Mapping[str, str] | None = None, doc_id: str = ""
    ) -> Document:
        """`fields` become the title, the URL and the metadata. The id is by default the file's name."""
        metadata = {key: value for key, given in (fields or {}).items() if (value := given.strip())}
        title, url = " ".join(metadata.pop("title", "").split()), metadata.get("url", "")
        body = Source(text) if isinstance(text, str) else text
        return Document(
            doc_id or self.name,
            self.source,
            body.text,
            url,
            title,
            metadata,
            body.speaker_labels,
            body.sentences,
            body.mentions,
        )


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 with its mark, or Windows-1252. A statistical guess would garble some valid UTF-8."""
    if data.startswith(_UTF16_MARKS):
        return data.decode("utf-16", "replace")
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        return _decode_mixed(data)


def _decode_mixed(data: bytes) -> str:
    """Pasting and appending leave both encodings in one file. But "É”" in Windows-1252 is valid UTF-8 too."""
    sound = data.decode(errors="ignore")
    n_sound, n_stray = len(sound) - len(sound.encode("ascii", "ignore")), len(data) - len(sound.encode())
    if n_sound > 2 * n_stray or _SURELY_UTF8.search(data):
        return data.decode("utf-8-sig", "surrogateescape").translate(_STRAY_BYTES)
    return data.decode("cp1252", "replace")


def read_whole(stream: "SupportsRead[bytes]") -> bytes:
    data = stream.read(MAX_RECORD_BYTES + 1)
    if len(data) > MAX_RECORD_BYTES:
        raise ReadError(TOO_LARGE)
    return data


def read_text(stream: io.BufferedIOBase) -> str:
    return clean_text(decode(read_whole(stream)))


def clean_text(text: str) -> str:
    # DOS editors end a file with Ctrl-Z.
    text = text.removesuffix("\x1a")
    if "\0" in text:
        raise ReadError("not text in UTF-8, UTF-16 with a byte order mark, or Windows-1252; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(stream: io.BufferedReader) -> Iterator[bytes | None]:
    """Lines with their ends, in an encoding that extends ASCII. None stands for one that is too long."""
    read_line = _line_reader(stream)
    while line := read_line(MAX_RECORD_BYTES):
        if len(line) < MAX_RECORD_BYTES:
            yield line
            continue
        while line and not line.endswith(b"\n"):
            line = read_line(1 << 20)
        yield None


def text_lines(stream: io.BufferedReader) -> Iterator[str]:
    """Lines without their ends."""
    for line in read_lines(stream):
        if line is None:
            raise ReadError(f"a line is {TOO_LARGE}")
        yield from map(decode, line.removesuffix(b"\x1a").splitlines())


def _line_reader(stream: io.BufferedReader) -> Callable[[int], bytes]:
    head = stream.peek(2)
    if head.startswith(_UTF16_MARKS):
        stored, given = "utf-16", "utf-8"
    elif b"\r" in head[:-1] and b"\n" not in head:
        # Old Macs end lines with a carriage return. Latin-1 passes every byte through.
        stored = given = "latin-1"
    else:
        return stream.readline
    text = io.TextIOWrapper(stream, stored, errors="replace")
    return lambda limit: text.readline(limit).encode(given)
