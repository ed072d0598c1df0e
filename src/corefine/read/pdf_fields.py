"""The title, author and date of a PDF. It may hold them in its information dictionary, in XMP, or in both."""

import logging
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pypdfium2 as pdfium
from pypdf import PdfReader

_DATE = re.compile(r"(?:D:)?(\d{4})-?(\d\d)?-?(\d\d)?")
_PLACEHOLDERS = ("untitled", "anonymous", "unknown")
_PROPERTIES = "{*}RDF/{*}Description"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_CREATED = "{http://ns.adobe.com/xap/1.0/}CreateDate"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"

# It would print a warning for each flaw that it gets past.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def info_fields(pdf: pdfium.PdfDocument) -> dict[str, str]:
    def value(key: str) -> str:
        try:
            return pdf.get_metadata_value(key)
        except UnicodeError:
            return ""

    return _fields(value("Title"), value("Author"), value("CreationDate"))


def xmp_fields(path: Path) -> dict[str, str]:
    """PDFium gives no way to the XMP."""
    try:
        with path.open("rb") as file:
            catalogue: Any = PdfReader(file).root_object
            packet = ElementTree.fromstring(catalogue["/Metadata"].get_data().strip(b"\0 \t\r\n"))
    except Exception:
        # Most PDFs have none, and a damaged one must not cost the text.
        return {}
    # The x:xmpmeta around rdf:RDF is optional.
    descriptions = packet.findall(_PROPERTIES) or packet.findall("{*}Description")

    def values(name: str) -> list[str]:
        found = [description.get(name) for description in descriptions]
        for element in (element for description in descriptions for element in description.iterfind(name)):
            items = element.findall("*/{*}li") or [element]
            found += (item.text for item in sorted(items, key=lambda li: li.get(_LANGUAGE) != "x-default"))
        return [text.strip() for text in found if text and text.strip()]

    title, created = (next(iter(values(name)), "") for name in (_DUBLIN_CORE + "title", _CREATED))
    return _fields(title, "; ".join(values(_DUBLIN_CORE + "creator")), created)


def _fields(title: str, author: str, created: str) -> dict[str, str]:
    def real(value: str) -> str:
        return "" if value.strip("() ").lower() in _PLACEHOLDERS else value.strip()

    date = _DATE.match(created)
    return {
        "title": real(title),
        "author": real(author),
        "date": "-".join(filter(None, date.groups())) if date else "",
    }
