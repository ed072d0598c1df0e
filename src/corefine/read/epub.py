"""An EPUB book as one text, chapters in reading order."""

import posixpath
import re
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from corefine.read.archives import open_zip
from corefine.read.items import ReadError
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.markup import join_blocks, visible_text
from corefine.read.streams import OpenFile, decode, read_whole

# XHTML may close these at once; an HTML parser would take the rest of the chapter for their content.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe|video|audio|object)\b[^<>]*/>")
_ENCRYPTION = "META-INF/encryption.xml"


def epub_text(file: OpenFile) -> str:
    with open_zip(file.path) as book:
        chapters = _chapters(book)
        if sum(book.getinfo(chapter).file_size for chapter in chapters) > MAX_RECORD_BYTES:
            raise ReadError(TOO_LARGE)
        if _encrypted(book).intersection(chapters):
            raise ReadError("the book is locked with DRM; use a copy without it")
        return join_blocks(visible_text(_SELF_CLOSED.sub("", decode(book.read(name)))) for name in chapters)


def _chapters(book: ZipFile) -> list[str]:
    package_path = _xml(book, "META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    package = _xml(book, package_path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    spine = [items[reference.get("idref")] for reference in package.iterfind("{*}spine/{*}itemref")]
    return [
        posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(item.attrib["href"])))
        for item in spine
        if not item.get("media-type", "").startswith("image/")
        and "nav" not in item.get("properties", "").split()
    ]


def _encrypted(book: ZipFile) -> set[str]:
    if _ENCRYPTION not in book.namelist():
        return set()
    return {
        unquote(cipher.get("URI", "")) for cipher in _xml(book, _ENCRYPTION).iterfind(".//{*}CipherReference")
    }


def _xml(book: ZipFile, name: str) -> ElementTree.Element:
    with book.open(name) as member:
        return ElementTree.fromstring(read_whole(member))  # type: ignore[arg-type]
