"""An annotated document, and what the readers of its file formats share."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, pairwise
from pathlib import Path

from corefine.errors import CorefineError
from corefine.read.items import BadLine, ReadError
from corefine.read.user_files import read_user_lines
from corefine.source import Source, Span


@dataclass(frozen=True, slots=True)
class GoldDocument:
    doc_id: str
    genre: str
    text: str
    clusters: list[list[Span]]
    """In the order of the text. No span stands twice."""
    tokens: list[Span]
    commercial_ok: bool = True
    """False where the text is known to be licensed for non-commercial use only."""
    sentence_starts: list[int] = field(default_factory=list)
    """The index in `tokens` of the first token of each sentence."""
    entity_types: list[str] = field(default_factory=list)
    """One for each cluster; "" where the file gives none."""
    speaker_labels: tuple[Span, ...] = ()
    """Those that came with the text, in an export of corefine's own."""
    given_sentences: tuple[tuple[Span, ...], ...] = ()
    """Likewise."""

    @property
    def source(self) -> Source:
        return Source(self.text, self.speaker_labels, self.given_sentences)


def gold_document(doc_id: str, source: Source, clusters: list[list[Span]], types: list[str]) -> GoldDocument:
    tokens = list(chain.from_iterable(source.sentences))
    sentence_starts = list(accumulate(map(len, source.sentences), initial=0))[:-1]
    # OntoNotes names its documents genre/source/section/file.
    genre = doc_id.partition("/")[0] if "/" in doc_id else ""
    return GoldDocument(doc_id, genre, source.text, clusters, tokens, True, sentence_starts, types)


def in_original(document: GoldDocument, original: object) -> GoldDocument:
    """On the text that an export was made from, unless its words have been edited since."""
    match original:
        case {
            "text": str(text),
            "speaker_labels": list(labels),
            "tokens": list(given),
            "sentence_sizes": [*sizes],
        } if all(type(size) is int and size >= 0 for size in sizes):
            tokens = [checked_span(token, text) for token in given]
        case _:
            raise ReadError("`original` needs `text`, `speaker_labels`, `tokens` and `sentence_sizes`")
    if [_letters(text, span) for span in tokens] != [_letters(document.text, s) for s in document.tokens]:
        return document
    starts, ends = (
        {old[side]: new[side] for old, new in zip(document.tokens, tokens, strict=True)} for side in (0, 1)
    )
    return replace(
        document,
        text=text,
        clusters=[[(starts[start], ends[end]) for start, end in cluster] for cluster in document.clusters],
        tokens=tokens,
        speaker_labels=tuple(checked_span(label, text) for label in labels),
        given_sentences=tuple(tuple(tokens[a:b]) for a, b in pairwise(accumulate(sizes, initial=0))),
    )


def _letters(text: str, span: Span) -> str:
    """The formats change marks, accents and white space."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text[slice(*span)])))


def checked_span(given: object, text: str) -> Span:
    match given:
        case [int(start), int(end)] if 0 <= start < end <= len(text):
            return start, end
    raise ReadError(f"{given!r:.40} is not a start and an end in characters, from 0 to {len(text)}")


def clusters_in_order(entity_of: Mapping[Span, int]) -> list[list[Span]]:
    clusters: dict[int, list[Span]] = {}
    for span in sorted(entity_of):
        clusters.setdefault(entity_of[span], []).append(span)
    return list(clusters.values())


@contextmanager
def naming_bad_lines(path: Path) -> Iterator[None]:
    try:
        yield
    except BadLine as error:
        raise malformed(path, error.number, error.cause) from error


def malformed(path: Path, line_number: int, cause: str) -> CorefineError:
    return CorefineError(f"{path}, line {line_number}: {cause}. Correct that line.")


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a file, which may be compressed, without their line ends."""
    return enumerate(read_user_lines(path, "annotated file"), 1)


def filled_lines(path: Path) -> Iterator[tuple[int, str]]:
    """`numbered_lines` without the blank ones."""
    return ((number, line) for number, line in numbered_lines(path) if line.strip())
