"""HTML and XHTML as plain text, with a blank line between blocks."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, map_encoding_to_html5
from resiliparse.parse.html import HTMLTree, NodeType

from corefine.read.gutenberg import split_book
from corefine.read.items import Document
from corefine.read.note_marks import raised
from corefine.read.streams import OpenFile, clean_text, decode, read_whole

BLOCKS = frozenset(
    {
        "address", "article", "aside", "blockquote", "button", "caption", "center", "dd", "details", "dialog",
        "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5",
        "h6", "header", "hgroup", "hr", "legend", "li", "main", "ol", "p", "pre", "section", "summary",
        "table", "tbody", "td", "textarea", "tfoot", "th", "thead", "tr", "ul",
    }
)  # fmt: skip
VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
)
_NOT_TEXT = frozenset(
    {
        "annotation", "audio", "datalist", "desc", "iframe", "nav", "noembed", "noframes", "noscript", "rp",
        "rt", "script", "select", "style", "template", "title", "video",
    }
)  # fmt: skip
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_SPACED_LINE_END = re.compile(r" *\n *")
_DECLARED = re.compile(
    rb"""<(?:meta\b[^<>]*?charset|\?xml\b[^<>]*?encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)
_IS_XHTML = re.compile(r"""\s*<\?xml|.{0,500}<html[^<>]*xmlns=""", re.DOTALL)
_XML_ONLY = re.compile(
    r"""<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<([\w:-]++)((?:[^<>"'/]|"[^<"]*"|'[^<']*')*+)/>""", re.DOTALL
)
_RAISED_IN_SOURCE = re.compile(r"<sup\b[^<>]*>(?:<a\b[^<>]*>)?([^<>]{1,20})(?:</a>)?</sup>")
_TAG = re.compile(r"<[^<>]*>")
# The search for main content takes time quadratic in the depth of the tree.
_TOO_DEEP = " > ".join("*" * 200)
_META_NAMES = {
    "title": ("citation_title", "dc.title", "og:title"),
    "author": ("author", "citation_author", "dc.creator", "dcterms.creator", "article:author"),
    "date": ("article:published_time", "date", "citation_publication_date", "dc.date", "dcterms.date"),
    "url": ("og:url",),
}


def join_blocks(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, blocks)))


def read_html(file: OpenFile) -> Document:
    html = clean_text(decode_html(read_whole(file.stream)))
    is_xhtml = ".xhtml" in file.path.name.lower() or _IS_XHTML.match(html)
    tree: Any = HTMLTree.parse(xhtml_as_html(html) if is_xhtml else html)
    text, in_header = split_book(visible_text(tree, is_web_page=True))
    return file.document(text, page_fields(tree) | in_header)


def declared_encoding(data: bytes) -> str | None:
    found = _DECLARED.search(data, 0, 1 << 14)
    name = found and map_encoding_to_html5(found[1].decode(), fallback_utf8=False)
    # A declaration that can be read as ASCII is not in UTF-16.
    return name if name and not name.startswith("utf") else None


def decode_html(data: bytes) -> str:
    """Valid UTF-8 comes first, since editors save it without changing the declaration."""
    declared = declared_encoding(data)
    return bytes_to_str(data, "utf-8", "replace", [declared]) if declared else decode(data)


def xhtml_as_html(xhtml: str) -> str:
    """XML may close any element at once; an HTML parser would take the rest of the page for its content.

    Unlike an XML parser, this also takes the many files that are not well-formed.
    """

    def rewrite(found: re.Match[str]) -> str:
        if found[1] is not None:
            return escape(found[1])
        return found[0] if found[2].lower() in VOID else f"<{found[2]}{found[3]}></{found[2]}>"

    return _XML_ONLY.sub(rewrite, xhtml)


def page_fields(tree: Any) -> dict[str, str]:
    contents: dict[str, list[str]] = {}
    for meta in _meta_tags(tree):
        name = meta.getattr("name") or meta.getattr("property") or ""
        contents.setdefault(name.lower(), []).append(meta.getattr("content") or "")
    fields = {
        field: next(("; ".join(dict.fromkeys(contents[name])) for name in names if name in contents), "")
        for field, names in _META_NAMES.items()
    }
    if canonical := tree.document.query_selector("link[rel=canonical][href]"):
        fields["url"] = canonical.getattr("href") or ""
    return fields | {"title": tree.title or fields["title"]}


def _meta_tags(tree: Any) -> Iterator[Any]:
    """A stray tag ends the head early. The parser's own lists of nodes take more than linear time."""
    for part in (tree.head, tree.body):
        node = None if part is None else part.first_child
        while node is not None:
            if node.type == NodeType.ELEMENT and node.tag == "meta":
                yield node
            node = node.next


def main_content(html: str) -> tuple[str, dict[str, str]]:
    """A crawled page without its boilerplate, and its fields."""

    def mark(found: re.Match[str]) -> str:
        return raised(_TAG.sub("", html[max(0, found.start() - 40) : found.start()]), found[1])

    tree: Any = HTMLTree.parse(_RAISED_IN_SOURCE.sub(mark, html))
    shallow = tree.document.query_selector(_TOO_DEEP) is None
    text = extract_plain_text(tree, main_content=shallow, list_bullets=False, alt_texts=False)
    return join_blocks(text.split("\n")), page_fields(tree)


def visible_text(tree: Any, is_web_page: bool = False) -> str:
    """All that a browser shows but the navigation. Resiliparse's extractor drops figures, lists and notes."""
    parts: list[str] = []
    # Each step is a node with how to write its text, or the string that closes an element.
    steps: list[tuple[Any, bool] | str] = [(tree.body, False)]
    while steps:
        step = steps.pop()
        if isinstance(step, str):
            parts.append(step)
            continue
        node, preformatted = step
        if node is None:
            continue
        steps.append((node.next, preformatted))
        if node.type == NodeType.TEXT:
            parts.append(node.text if preformatted else _WHITE_SPACE.sub(" ", node.text))
        elif node.type == NodeType.ELEMENT:
            tag, attributes = node.tag, {name: node.getattr(name) or "" for name in node.attrs}
            meaning = f"{attributes.get('epub:type')} {attributes.get('role')} {attributes.get('class')}"
            if tag in _NOT_TEXT or _is_hidden(attributes) or _is_page_number(meaning, node):
                continue
            if is_web_page and _is_furniture(node, attributes):
                continue
            if (tag == "sup" or (tag == "a" and "noteref" in meaning)) and (mark := _short_text(node)):
                parts.append(raised("".join(parts[-3:]), mark))
                continue
            if tag in BLOCKS:
                parts.append("\n\n")
                steps.append("\n\n")
            elif tag == "br":
                parts.append("\n")
            steps.append((node.first_child, preformatted or tag in ("pre", "textarea")))
    return join_blocks(_SPACED_LINE_END.sub("\n", re.sub("  +", " ", "".join(parts))).split("\n\n"))


def _is_hidden(attributes: dict[str, str]) -> bool:
    hidden = attributes.get("hidden", "until-found") != "until-found"
    return hidden or _HIDING_STYLE.search(attributes.get("style", "")) is not None


def _is_furniture(element: Any, attributes: dict[str, str]) -> bool:
    if attributes.get("id") == "pg-footer":
        # Project Gutenberg's licence, which is kept in the metadata.
        return False
    return attributes.get("role") in _FURNITURE_ROLES or (
        element.tag == "footer" and element.parent.tag == "body"
    )


def _is_page_number(meaning: str, element: Any) -> bool:
    """Where a page of the printed book began."""
    return ("pagebreak" in meaning or "pagenum" in meaning) and bool(
        re.fullmatch(r"\W*(?:(?:p|pg|page)\.? ?)?(?:\d+|[ivxlc]+)\W*", _short_text(element), re.IGNORECASE)
    )


def _short_text(element: Any) -> str:
    """The text of an element that holds a few characters, perhaps inside a link."""
    for _ in range(4):
        element = element.first_child
        if element is None or element.next is not None:
            break
        if element.type == NodeType.TEXT and len(element.text) < 40:
            return _WHITE_SPACE.sub(" ", element.text)
    return ""
