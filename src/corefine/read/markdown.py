"""Markdown as plain text, with its front matter as the document's fields."""

import re
import tomllib
from collections.abc import Iterator
from html import escape

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from resiliparse.parse.html import HTMLTree

from corefine.read.html import BLOCKS, VOID, visible_text
from corefine.read.items import Document, ReadError
from corefine.read.limits import MAX_DOCUMENT_CHARS, TOO_LONG
from corefine.read.line_breaks import PARAGRAPH_MARK, ends_sentence, mark_paragraphs, opens_item
from corefine.read.records import plain_fields
from corefine.read.streams import OpenFile, read_text

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.{0,65536}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_NOTE_DEFINITION = re.compile(r"^ {0,3}\[\^([^\]\s]+)\]:", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^([^\[\]\s]+)\]")
# "[Ann]: Hello" would be taken for the definition of a link, and vanish.
_BRACKETED_SPEAKER = re.compile(r"^(?=\[[^\]\n]+\]:[ \t]*(?![^\n]*(?:[/#]|\w\.\w))\S)", re.MULTILINE)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)|<!--")
_PHRASING = re.compile("a|abbr|b|cite|code|del|em|font|i|ins|kbd|mark|q|s|small|span|strong|su[bp]|tt|u|var")


def read_markdown(file: OpenFile) -> Document:
    source = read_text(file.stream)
    if len(source) > MAX_DOCUMENT_CHARS:
        raise ReadError(TOO_LONG)
    fields, body = _split_front_matter(source)
    notes = set(_NOTE_DEFINITION.findall(body))
    body = _NOTE_MARK.sub(lambda mark: rf"\[{mark[1]}\]" if mark[1] in notes else mark[0], body)
    body = _BRACKETED_SPEAKER.sub(r"\\", body)
    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    tokens = markdown.parse(body)
    _keep_named_tags(tokens, body, markdown)
    for token in tokens:
        if token.type == "inline" and "\n" in token.content:
            _keep_line_breaks(token)
    tree = HTMLTree.parse("<body>" + markdown.renderer.render(tokens, markdown.options, {}))
    return file.document(visible_text(tree), fields)


def _split_front_matter(source: str) -> tuple[dict[str, str], str]:
    """A block that is no map, or that would lose something as one, stays in the text."""
    if found := _FRONT_MATTER.match(source):
        try:
            if found[1] == "+++":
                return plain_fields(tomllib.loads(found[2])), source[found.end() :]
            if isinstance(root := yaml.compose(found[2], yaml.SafeLoader), yaml.MappingNode):
                fields = list(_yaml_fields(root, "", set()))
                if len(dict(fields)) == len(fields):
                    return plain_fields(dict(fields)), source[found.end() :]
        except (yaml.YAMLError, ValueError, RecursionError):
            pass
    return {}, source


def _yaml_fields(node: yaml.Node, name: str, seen: set[int]) -> Iterator[tuple[str, str]]:
    """Values as they are spelled, under names such as `author.name`. An alias is not followed twice."""
    if isinstance(node, yaml.ScalarNode):
        yield name, node.value.encode(errors="replace").decode()
    elif id(node) not in seen:
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                yield from _yaml_fields(value, f"{name}.{key.value}".lstrip("."), seen)
        else:
            yield name, "; ".join(text for item in node.value for _, text in _yaml_fields(item, name, seen))


def _keep_named_tags(tokens: list[Token], body: str, markdown: MarkdownIt) -> None:
    """A tag that prose only names, such as <script> or <name>, is text. As markup it would hide the rest."""
    closed = {tag[2].lower() for tag in _TAG.finditer(body) if tag[1]}

    def is_markup(tag: re.Match[str], inline: bool) -> bool:
        if tag[2] is None:
            return "-->" in tag.string
        name = tag[2].lower()
        is_harmless = name != "textarea" and (name in BLOCKS or _PHRASING.fullmatch(name) is not None)
        return (
            name in VOID or (name in closed and (is_harmless or not inline)) or (is_harmless and not inline)
        )

    for token in tokens:
        if token.type == "html_block":
            opening = _TAG.match(token.content.lstrip())
            if opening and not is_markup(opening, inline=False):
                token.content = MarkdownIt(options_update={**markdown.options, "html": False}).render(
                    token.content
                )
            else:
                token.content = _TAG.sub(
                    lambda t: t[0] if is_markup(t, False) else escape(t[0]), token.content
                )
        for child in token.children or ():
            tag = _TAG.match(child.content) if child.type == "html_inline" else None
            if tag and not is_markup(tag, inline=True):
                child.type = "text"


def _keep_line_breaks(paragraph: Token) -> None:
    """Markdown runs lines together, but a chat or an address is still meant line by line."""
    breaks = [child for child in paragraph.children or () if child.type in ("softbreak", "hardbreak")]
    lines = paragraph.content.split("\n")
    marks = re.findall(f"[\n{PARAGRAPH_MARK}]", mark_paragraphs(paragraph.content))
    if len(breaks) == len(marks) == len(lines) - 1:
        for token, mark, line, following in zip(breaks, marks, lines, lines[1:], strict=False):
            if mark == PARAGRAPH_MARK and (opens_item(following) or not ends_sentence(line.rstrip("*_ "))):
                token.type, token.content = "html_inline", "<br><br>"
