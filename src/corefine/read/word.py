"""A DOCX file as one text, with tracked changes accepted and the notes at the end."""

from collections.abc import Iterator
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.package import Package

from corefine.read.archives import open_zip
from corefine.read.items import ReadError
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.markup import join_blocks
from corefine.read.streams import OpenFile

_PARAGRAPH, _RUN = qn("w:p"), qn("w:r")
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
# A text box is stored twice, the second time as a fallback for old versions of Word.
_NOT_SHOWN = (
    qn("w:del"),
    qn("w:moveFrom"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)


def word_text(file: OpenFile) -> str:
    with open_zip(file.path) as archive:
        if (
            sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml"))
            > MAX_RECORD_BYTES
        ):
            raise ReadError(TOO_LARGE)
    main = Package.open(str(file.path)).main_document_part
    notes = [parse_xml(link.target_part.blob) for link in main.rels.values() if link.reltype in _NOTES]
    return join_blocks(text for root in (main.element, *notes) for text in _paragraphs(root))


def _paragraphs(root: Any) -> Iterator[str]:
    """`Paragraph.text` misses tracked insertions, and `Document.paragraphs` tables and form fields."""
    for hidden in list(root.iter(*_NOT_SHOWN)):
        hidden.getparent().remove(hidden)
    for paragraph in root.iter(_PARAGRAPH):
        yield "".join(
            run.text for run in paragraph.iter(_RUN) if next(run.iterancestors(_PARAGRAPH)) is paragraph
        )
