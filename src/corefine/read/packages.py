"""What EPUB and DOCX share: XML in a zip archive, described in Dublin Core."""

from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from corefine.read.archives import check_expansion
from corefine.read.items import ReadError
from corefine.read.streams import read_whole

_ELEMENTS, _TERMS = ".//{http://purl.org/dc/elements/1.1/}", ".//{http://purl.org/dc/terms/}"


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
        return ElementTree.fromstring(read_whole(member))  # type: ignore[arg-type]


def dublin_core(root: ElementTree.Element) -> dict[str, str]:
    def values(*paths: str) -> list[str]:
        return [
            text for path in paths for found in root.iterfind(path) if (text := (found.text or "").strip())
        ]

    places = values(_ELEMENTS + "identifier", _ELEMENTS + "source")
    return {
        "title": next(iter(values(_ELEMENTS + "title")), ""),
        "author": "; ".join(values(_ELEMENTS + "creator")),
        "date": next(iter(values(_ELEMENTS + "date", _TERMS + "created")), ""),
        "url": next((place for place in places if place.startswith(("http://", "https://"))), ""),
    }
