"""An EPUB book as one text, chapters in reading order."""

import posixpath
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from resiliparse.parse.html import HTMLTree

from corefine.read.gutenberg import split_book
from corefine.read.html import decode_html, join_blocks, visible_text, xhtml_as_html
from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.packages import dublin_core, open_zip, read_xml
from corefine.read.streams import OpenFile, decode

_ENCRYPTION = "META-INF/encryption.xml"
_UTF8_FLAG = 0x800


def read_epub(file: OpenFile) -> Iterator[Document | Unreadable]:
    with open_zip(file.path) as book:
        path = read_xml(book, "META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
        stored = _Members(book)
        package = read_xml(book, stored.find(path) or path)
        listed = _chapters(package, posixpath.dirname(path))
        chapters = list(filter(None, map(stored.find, listed)))
        if sum(book.getinfo(chapter).file_size for chapter in chapters) > MAX_RECORD_BYTES:
            raise ReadError(TOO_LARGE)
        if set(map(stored.find, _encrypted(book))).intersection(chapters):
            raise ReadError("the book is locked with DRM; use a copy without it")
        trees = (HTMLTree.parse(xhtml_as_html(decode_html(book.read(name)))) for name in chapters)
        text, in_header = split_book(join_blocks(map(visible_text, trees)))
        if text:
            fields = {key: value for key, value in dublin_core(package).items() if value}
            yield file.document(text, in_header | fields)
    for name in listed:
        if not stored.find(name):
            yield Unreadable(file.source, name, "the book lists this chapter, but does not hold it")


class _Members:
    """Packers leave UTF-8 names unflagged, and Macs and Windows change their accents and letter case."""

    def __init__(self, book: ZipFile) -> None:
        self._exact = set(book.namelist())
        self._alike = {}
        for member in book.infolist():
            name = member.filename
            self._alike[_loosely(name)] = name
            if not member.flag_bits & _UTF8_FLAG:
                self._alike[_loosely(decode(name.encode("cp437", "replace")))] = name

    def find(self, name: str) -> str | None:
        return name if name in self._exact else self._alike.get(_loosely(name))


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", unquote(name).replace("\\", "/")).casefold()


def _chapters(package: Element, folder: str) -> list[str]:
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    spine = [items[reference.get("idref")] for reference in package.iterfind("{*}spine/{*}itemref")]
    return [
        posixpath.normpath(posixpath.join(folder, unquote(item.attrib["href"])))
        for item in spine
        if not item.get("media-type", "").startswith("image/")
        and "nav" not in item.get("properties", "").split()
    ]


def _encrypted(book: ZipFile) -> set[str]:
    if _ENCRYPTION not in book.namelist():
        return set()
    ciphers = read_xml(book, _ENCRYPTION).iterfind(".//{*}CipherReference")
    return {unquote(cipher.get("URI", "")) for cipher in ciphers}
