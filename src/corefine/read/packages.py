"""What EPUB and DOCX share: XML in a zip archive, described in Dublin Core."""

from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from corefine.read.archives import check_expansion
from corefine.read.items import ReadError
from corefine.read.streams import read_whole

_ELEMENTS, _TERMS = ".//{http://purl.org/dc/elements/1.1/}", ".//{http://purl.org/dc/terms/}"
_OPF = "{http://www.idpf.org/2007/opf}"
# What an EPUB's date may be the date of, from the best down. That of a change to the file is not the book's.
_EVENTS = ("original-publication", "publication", "published", "issued", "", "creation", "ops-publication")


def open_zip(path: Path) -> ZipFile:
    """zipfile never returns more than a member's declared size, so the declared sizes can be trusted."""
    archive = ZipFile(path)
    try:
        check_expansion(sum(member.file_size for member in archive.infolist()), path.stat().st_size)
    except ReadError:
        archive.close()
        raise
    return archive


def read_xml(archive: ZipFile, name: str) -> ElementTree.Element:
    with archive.open(name) as member:
        return ElementTree.fromstring(read_whole(member))


def dublin_core(root: ElementTree.Element) -> dict[str, str]:
    # EPUB 2 says what kind a value is in an attribute, and EPUB 3 in an element that refines it.
    refined: dict[tuple[str, str], list[str]] = {}
    for meta in root.iterfind(".//{*}meta[@refines]"):
        key = meta.attrib["refines"].removeprefix("#"), meta.get("property", "")
        refined.setdefault(key, []).append(meta.text or "")

    def values(path: str, aspect: str = "", wanted: tuple[str, ...] = ("",)) -> list[str]:
        """Those whose `aspect` is one of the wanted."""
        texts = []
        for found in root.iterfind(path):
            own = found.get(_OPF + aspect, found.get(aspect, ""))
            kinds = refined.get((found.get("id", ""), aspect), [own])
            if (text := (found.text or "").strip()) and any(kind.strip().lower() in wanted for kind in kinds):
                texts.append(text)
        return texts

    titles = values(_ELEMENTS + "title", "title-type", ("main",)) + values(_ELEMENTS + "title")
    dates = [date for event in _EVENTS for date in values(_ELEMENTS + "date", "event", (event,))]
    places = values(_ELEMENTS + "identifier") + values(_ELEMENTS + "source")
    return {
        "title": next(iter(titles), ""),
        "author": "; ".join(values(_ELEMENTS + "creator", "role", ("", "aut", "author", "cre"))),
        "date": next(iter(dates + values(_TERMS + "created")), ""),
        "url": next((place for place in places if place.startswith(("http://", "https://"))), ""),
    }
