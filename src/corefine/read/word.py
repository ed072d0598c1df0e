"""A DOCX file as Word shows it, with tracked changes accepted and the notes at the end.

Names are matched without their namespace, which is all that Strict OOXML changes in them.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from corefine.read.html import join_blocks
from corefine.read.items import Document, ReadError, Unreadable
from corefine.read.limits import MAX_RECORD_BYTES, TOO_LARGE
from corefine.read.note_marks import raised
from corefine.read.packages import dublin_core, open_zip, read_xml
from corefine.read.streams import OpenFile

# A text box is stored twice, the second time as a fallback for old versions of Word.
_NOT_SHOWN = ("del", "moveFrom", "Fallback", "pPr", "rPr", "rt")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")


def read_word(file: OpenFile) -> Iterator[Document | Unreadable]:
    with open_zip(file.path) as archive:
        sizes = (part.file_size for part in archive.infolist() if part.filename.endswith(".xml"))
        if sum(sizes) > MAX_RECORD_BYTES:
            raise ReadError(TOO_LARGE)
        package = _related(archive, "")
        main = package["officeDocument"][0]
        parts = _related(archive, main)
        styles = _Styles([read_xml(archive, name) for name in parts["styles"]])

        def paragraphs(names: list[str]) -> Iterator[str]:
            return (text for name in names for text in _paragraphs(read_xml(archive, name), styles))

        fields = next((dublin_core(read_xml(archive, name)) for name in package["core-properties"]), {})
        fields["running_heads"] = join_blocks(dict.fromkeys(paragraphs(parts["header"] + parts["footer"])))
        fields["comments"] = join_blocks(paragraphs(parts["comments"]))
        if text := join_blocks(paragraphs([main, *parts["footnotes"], *parts["endnotes"]])):
            yield file.document(text, fields)
    for name in parts["aFChunk"]:
        yield Unreadable(file.source, name, "an embedded file; open the document in Word and save it again")


def _related(archive: ZipFile, part: str) -> defaultdict[str, list[str]]:
    """The parts that `part` points to, by the last word of each kind of relationship."""
    folder, name = posixpath.split(part)
    listing, stored = posixpath.join(folder, "_rels", f"{name}.rels"), set(archive.namelist())
    found = defaultdict(list)
    for link in read_xml(archive, listing) if listing in stored or not part else ():
        target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        if target in stored:
            found[link.get("Type", "").rpartition("/")[2]].append(target)
    return found


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if _local(key) == name), "")


def _value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else _attribute(found, "val")


class _Styles:
    def __init__(self, roots: list[Element]) -> None:
        self._by_id = {_attribute(style, "styleId"): style for root in roots for style in root}
        self._known: dict[tuple[str | None, str], str | None] = {}

    def look_up(self, run: Element, paragraph_style: str | None, name: str) -> str | None:
        """A property of a run: its own, or else that of its style or its paragraph's."""
        values = (
            _value(run, "{*}rPr/{*}" + name),
            self._of_style(_value(run, "{*}rPr/{*}rStyle"), name),
            self._of_style(paragraph_style, name),
        )
        return next((value for value in values if value is not None), None)

    def _of_style(self, style_id: str | None, name: str) -> str | None:
        if (style_id, name) not in self._known:
            # Set first, in case a style is based on itself.
            self._known[style_id, name] = None
            if style_id and (style := self._by_id.get(style_id)) is not None:
                own = _value(style, "{*}rPr/{*}" + name)
                self._known[style_id, name] = (
                    self._of_style(_value(style, "{*}basedOn"), name) if own is None else own
                )
        return self._known[style_id, name]


def _shown(element: Element, names: tuple[str, ...]) -> Iterator[Element]:
    """The outermost elements with one of these names."""
    for child in element:
        if _local(child.tag) in names:
            yield child
        elif _local(child.tag) not in _NOT_SHOWN:
            yield from _shown(child, names)


def _paragraphs(root: Element, styles: _Styles) -> Iterator[str]:
    """A text box follows the paragraph that it is anchored in."""
    parts: list[str] = []
    boxes: list[Element] = []
    for paragraph in _shown(root, ("p",)):
        style = _value(paragraph, "{*}pPr/{*}pStyle")
        for run in _shown(paragraph, ("r",)):
            if styles.look_up(run, style, "vanish") not in (None, *_OFF):
                continue
            content = list(_shown(run, ("t", "txbxContent", *_CHARACTERS)))
            boxes += (item for item in content if _local(item.tag) == "txbxContent")
            text = "".join(map(_characters, content))
            is_raised = styles.look_up(run, style, "vertAlign") == "superscript"
            parts.append(raised("".join(parts[-3:]), text) if is_raised else text)
        mark = paragraph.find("{*}pPr/{*}rPr")
        if mark is None or not any(_value(mark, "{*}" + way) == "" for way in ("del", "moveFrom", "vanish")):
            yield "".join(parts)
            yield from (text for box in boxes for text in _paragraphs(box, styles))
            parts, boxes = [], []
    yield "".join(parts)
    yield from (text for box in boxes for text in _paragraphs(box, styles))


def _characters(item: Element) -> str:
    return (item.text or "") if _local(item.tag) == "t" else _CHARACTERS.get(_local(item.tag), "")
