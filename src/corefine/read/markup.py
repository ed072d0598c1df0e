"""HTML and Markdown as plain text, with a blank line between blocks."""

import re
from collections.abc import Iterable
from typing import Any

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from corefine.read.items import ReadError
from corefine.read.limits import MAX_DOCUMENT_CHARS, TOO_LONG
from corefine.read.streams import OpenFile, read_text

# The extractor ends a block and a wrapped line alike, so wrapped lines carry this mark through it.
_WRAP = "\u2028"
_WRAPS = re.compile(f"{_WRAP}[{_WRAP} \r]*")
_TAG_OR_LINE_END = re.compile(r"<(/?[A-Za-z][\w:-]*+)[^<>]*+>|\n")
_PAGE_FURNITURE = ["nav", "body > footer", "[role=navigation]", "[role=banner]", "[role=contentinfo]"]
# The search for main content takes time quadratic in the depth of the tree.
_TOO_DEEP = " > ".join("*" * 200)
_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:).*?\n(---|\.\.\.)\n", re.DOTALL)


def join_blocks(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, blocks)))


def html_file_text(file: OpenFile) -> str:
    return visible_text(read_text(file.stream))


def markdown_file_text(file: OpenFile) -> str:
    from markdown_it import MarkdownIt

    source = read_text(file.stream)
    if len(source) > MAX_DOCUMENT_CHARS:
        raise ReadError(TOO_LONG)
    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    return visible_text(markdown.render(_FRONT_MATTER.sub("", source)))


def main_content(html: str) -> str:
    """A crawled page without its boilerplate."""
    tree: Any = HTMLTree.parse(html)
    shallow = tree.document.query_selector(_TOO_DEEP) is None
    text = extract_plain_text(tree, main_content=shallow, list_bullets=False, alt_texts=False)
    return join_blocks(text.split("\n"))


def visible_text(html: str) -> str:
    """All of a user's own document but its navigation: the guess at main content drops lists and notes."""
    text = extract_plain_text(
        _mark_wraps(html), list_bullets=False, alt_texts=False, skip_elements=_PAGE_FURNITURE
    )
    blocks = re.split(r"\n|\t\t", text)
    return join_blocks(_WRAPS.sub(_line_ends, block) for block in blocks)


def _mark_wraps(html: str) -> str:
    """Done in the source, because a walk over the parser's node lists takes quadratic time."""
    preformatted = False

    def mark(found: re.Match[str]) -> str:
        nonlocal preformatted
        tag = (found[1] or "").lower()
        if tag in ("pre", "/pre"):
            preformatted = tag == "pre"
        return _WRAP if tag == "br" or (preformatted and found[0] == "\n") else found[0]

    return _TAG_OR_LINE_END.sub(mark, html)


def _line_ends(wraps: re.Match[str]) -> str:
    return "\n" * min(2, wraps[0].count(_WRAP))
