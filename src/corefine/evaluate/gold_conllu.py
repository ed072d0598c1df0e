"""Read CoNLL-U sentences, and CorefUD documents from them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corefine.evaluate.gold import GoldDocument, Span, malformed, numbered_lines
from corefine.evaluate.gold_brackets import Brackets
from corefine.read.conllu import split_conllu

NON_COMMERCIAL_GUM_GENRES = frozenset({"essay", "fiction", "letter", "podcast", "reddit", "whow"})

_ID = re.compile(r"([0-9]+)(?:([-.])([0-9]+))?")
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]+)")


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

    def write(self, form: str, misc: str) -> int:
        """Append a surface token to the text and return its start."""
        if self.text and self.space_after:
            self.text += " "
        self.text += form
        self.space_after = "SpaceAfter=No" not in misc
        return len(self.text) - len(form)


def read_sentences(path: Path) -> Iterator[Sentence]:
    """Comments that stand apart belong to the next sentence."""
    sentence = Sentence()
    for comments, rows in split_conllu(line for _, line in numbered_lines(path)):
        sentence.comments |= comments
        _add_words(sentence, [Word(*row) for row in rows], path)
        if sentence.words:
            yield sentence
            sentence = Sentence()


def _add_words(sentence: Sentence, words: list[Word], path: Path) -> None:
    multiword, multiword_start, last_part = "", 0, 0
    parts: list[Word] = []
    for word in words:
        index, separator, range_end = _word_id(word, path)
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
        raise malformed(path, multiword_line, f"the multiword token {multiword!r} lacks word {last_part}")


def _word_id(word: Word, path: Path) -> tuple[int, str | None, int]:
    if len(word.columns) != 10:
        raise malformed(
            path, word.line_number, f"CoNLL-U has 10 columns between tabs, not {len(word.columns)}"
        )
    parts = _ID.fullmatch(word.columns[0])
    if not parts:
        raise malformed(path, word.line_number, f"{word.columns[0]!r} is no word number")
    if not word.columns[1]:
        raise malformed(path, word.line_number, "the word is empty")
    return int(parts[1]), parts[2], int(parts[3] or 0)


def _place_parts(parts: list[Word], surface: str, start: int) -> None:
    """Words that spell their multiword token divide it; others each cover all of it."""
    spelled = "".join(word.columns[1] for word in parts) == surface
    for word in parts:
        word.span = (start, start + len(word.columns[1] if spelled else surface))
        if spelled:
            start = word.span[1]


def read_corefud(path: Path) -> Iterator[GoldDocument]:
    sentences: list[Sentence] = []
    fields = ["eid", "etype", "head", "other"]
    n_documents = 0
    for sentence in read_sentences(path):
        if sentences and _starts(sentence, "newdoc"):
            n_documents += 1
            yield _document(sentences, fields, path, n_documents)
            sentences = []
        if declared := sentence.comments.get("global.Entity"):
            fields = declared.split("-")
        sentences.append(sentence)
    if sentences:
        yield _document(sentences, fields, path, n_documents + 1)


def gum_genre(doc_id: str) -> str:
    """GUM names its documents GUM_genre_title."""
    return doc_id.split("_")[1] if doc_id.startswith("GUM_") else ""


def _starts(sentence: Sentence, unit: str) -> bool:
    return unit in sentence.comments or f"{unit} id" in sentence.comments


def _document(sentences: list[Sentence], fields: list[str], path: Path, number: int) -> GoldDocument:
    brackets = Brackets(path, fields)
    pieces: list[str] = []
    tokens: list[Span] = []
    sentence_starts = []
    offset, gap = 0, ""
    for sentence in sentences:
        if pieces and _starts(sentence, "newpar"):
            gap = "\n\n"
        pieces += gap, sentence.text
        offset += len(gap)
        sentence_starts.append(len(tokens))
        for word in sentence.words:
            first = len(tokens)
            if word.span:
                tokens.append((offset + word.span[0], offset + word.span[1]))
            if entity := _ENTITY.search(word.columns[9]):
                brackets.add(entity[1], first, len(tokens), word.line_number)
        offset += len(sentence.text)
        gap = " " if sentence.space_after else ""
    header = sentences[0].comments
    doc_id = header.get("newdoc id") or f"{path.name}:{number}"
    clusters, types = brackets.clusters(tokens)
    return GoldDocument(
        doc_id,
        header.get("meta::genre") or gum_genre(doc_id),
        "".join(pieces),
        clusters,
        tokens,
        gum_genre(doc_id) not in NON_COMMERCIAL_GUM_GENRES,
        sentence_starts,
        types,
    )
