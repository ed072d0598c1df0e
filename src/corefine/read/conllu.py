"""CoNLL-U: its lines, sentences and documents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from corefine.read.items import BadLine
from corefine.source import Source, Span
from corefine.source.given import GivenLines, GivenSentence

_ID = re.compile(r"([0-9]+)(?:([-.])([0-9]+))?")


class SentenceLines(NamedTuple):
    comments: dict[str, str]
    rows: list[tuple[int, list[str]]]
    """Each line's number and columns. Either these or the comments may be missing."""


@dataclass(slots=True)
class Word:
    """A line of the file. `span` is its place in the sentence's text; an empty node has none."""

    line_number: int
    columns: list[str]
    """ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC."""
    span: Span | None = None


@dataclass(slots=True)
class Sentence:
    comments: dict[str, str] = field(default_factory=dict)
    words: list[Word] = field(default_factory=list)
    text: str = ""
    space_after: bool = True
    lines: list[tuple[str, str]] = field(default_factory=list)
    """The ID and FORM of every line, multiword tokens too."""

    def write(self, form: str, misc: str) -> int:
        """Append a surface token to the text and return its start."""
        if self.text and self.space_after:
            self.text += " "
        self.text += form
        self.space_after = "SpaceAfter=No" not in misc
        return len(self.text) - len(form)


def split_conllu(lines: Iterable[str]) -> Iterator[SentenceLines]:
    sentence = SentenceLines({}, [])
    for number, line in enumerate(chain(lines, [""]), 1):
        if line.startswith("#"):
            key, _, value = (part.strip() for part in line[1:].partition("="))
            if key == "text" and key in sentence.comments and not sentence.rows:
                yield sentence
                sentence = SentenceLines({}, [])
            sentence.comments[key] = value
        elif line.strip():
            sentence.rows.append((number, line.split("\t")))
        elif sentence.comments or sentence.rows:
            yield sentence
            sentence = SentenceLines({}, [])


def split_documents(blocks: Iterable[SentenceLines]) -> Iterator[list[SentenceLines]]:
    document: list[SentenceLines] = []
    has_words = False
    for block in blocks:
        if has_words and _starts(block.comments, "newdoc"):
            yield document
            document, has_words = [], False
        document.append(block)
        has_words = has_words or bool(block.rows)
    if has_words:
        yield document


def parse_sentences(blocks: Iterable[SentenceLines]) -> Iterator[Sentence]:
    """Comments that stand apart belong to the next sentence."""
    sentence = Sentence()
    for comments, rows in blocks:
        sentence.comments |= comments
        _add_words(sentence, [Word(*row) for row in rows])
        if sentence.words:
            yield sentence
            sentence = Sentence()


def join_sentences(sentences: Iterable[Sentence]) -> Source:
    """The text as the file spaces it, with a blank line between paragraphs."""
    pieces: list[str] = []
    tokens = []
    offset, gap = 0, ""
    for sentence in sentences:
        if pieces and _starts(sentence.comments, "newpar"):
            gap = "\n\n"
        pieces += gap, sentence.text
        offset += len(gap)
        tokens.append(tuple((offset + w.span[0], offset + w.span[1]) for w in sentence.words if w.span))
        offset += len(sentence.text)
        gap = " " if sentence.space_after else ""
    return Source("".join(pieces), (), tuple(tokens))


def given_lines(sentences: list[Sentence]) -> GivenLines:
    given = (
        GivenSentence(one.comments.get("sent_id", ""), tuple(one.lines)) for one in sentences if one.text
    )
    return GivenLines(tuple(given), any("newdoc" in sentence.comments for sentence in sentences[:1]))


def _starts(comments: dict[str, str], unit: str) -> bool:
    return unit in comments or f"{unit} id" in comments


def _add_words(sentence: Sentence, words: list[Word]) -> None:
    multiword, multiword_start, last_part = "", 0, 0
    parts: list[Word] = []
    for word in words:
        index, separator, range_end = _word_id(word)
        sentence.lines.append((word.columns[0], word.columns[1]))
        if separator == "-":
            multiword, last_part, multiword_line = word.columns[1], range_end, word.line_number
            multiword_start = sentence.write(multiword, word.columns[9])
            continue
        sentence.words.append(word)
        if separator == ".":
            continue
        if not multiword:
            word.span = (sentence.write(word.columns[1], word.columns[9]), len(sentence.text))
            continue
        parts.append(word)
        if index == last_part:
            _place_parts(parts, multiword, multiword_start)
            multiword, parts = "", []
    if multiword:
        raise BadLine(multiword_line, f"the multiword token {multiword!r} lacks word {last_part}")


def _word_id(word: Word) -> tuple[int, str | None, int]:
    if len(word.columns) != 10:
        raise BadLine(word.line_number, f"CoNLL-U has 10 columns between tabs, not {len(word.columns)}")
    parts = _ID.fullmatch(word.columns[0])
    if not parts:
        raise BadLine(word.line_number, f"{word.columns[0]!r} is no word number")
    if not word.columns[1]:
        raise BadLine(word.line_number, "the word is empty")
    return int(parts[1]), parts[2], int(parts[3] or 0)


def _place_parts(parts: list[Word], surface: str, start: int) -> None:
    """Words that spell their multiword token divide it; others each cover all of it."""
    spelled = "".join(word.columns[1] for word in parts) == surface
    for word in parts:
        word.span = (start, start + len(word.columns[1] if spelled else surface))
        if spelled:
            start = word.span[1]
