"""An EPUB book as one text, chapters in reading order."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from resiliparse.parse.html import HTMLTree

from corefine.read.html import decode_html, join_blocks, visible_text, xhtml_as_html
from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.packages import dublin_core, open_zip, read_xml
from corefine.read.streams import OpenFile

_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(file: OpenFile) -> Iterator[Document | Unreadable]:
    with open_zip(file.path) as book:
        path = read_xml(book, "META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
        package = read_xml(book, path)
        listed, stored = _chapters(package, posixpath.dirname(path)), set(book.namelist())
        chapters = [name for name in listed if name in stored]
        if sum(book.getinfo(chapter).file_size for chapter in chapters) > MAX_RECORD_BYTES:
            raise ReadError(TOO_LARGE)
        if _encrypted(book).intersection(chapters):
            raise ReadError("the book is locked with DRM; use a copy without it")
        trees = (HTMLTree.parse(xhtml_as_html(decode_html(book.read(name)))) for name in chapters)
        if text := join_blocks(map(visible_text, trees)):
            yield file.document(text, dublin_core(package))
    for name in listed:
        if name not in stored:
            yield Unreadable(file.source, name, "the book lists this chapter, but does not hold it")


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
