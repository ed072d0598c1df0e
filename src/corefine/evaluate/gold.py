"""An annotated document, and what the readers of its file formats share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import accumulate, chain
from pathlib import Path

from corefine.errors import CorefineError
from corefine.read.items import BadLine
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


def gold_document(doc_id: str, source: Source, clusters: list[list[Span]], types: list[str]) -> GoldDocument:
    tokens = list(chain.from_iterable(source.sentences))
    sentence_starts = list(accumulate(map(len, source.sentences), initial=0))[:-1]
    # OntoNotes names its documents genre/source/section/file.
    genre = doc_id.partition("/")[0] if "/" in doc_id else ""
    return GoldDocument(doc_id, genre, source.text, clusters, tokens, True, sentence_starts, types)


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
