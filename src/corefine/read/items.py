"""What every reader yields."""

from dataclasses import dataclass, field

from corefine.source import Source, Span
from corefine.source.correction import Correction
from corefine.source.given import GivenLines


@dataclass(frozen=True, slots=True)
class Document:
    doc_id: str
    source: str
    text: str
    url: str = ""
    title: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    speaker_labels: tuple[Span, ...] = ()
    sentences: tuple[tuple[Span, ...], ...] = ()
    mentions: tuple[Span, ...] = ()
    conllu: GivenLines | None = None
    corrections: tuple[Correction, ...] = ()

    def as_source(self) -> Source:
        return Source(self.text, self.speaker_labels, self.sentences, self.mentions, self.corrections)


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Input that was not processed: a row of the `errors` table. `record` is empty for a whole file."""

    source: str
    record: str
    reason: str


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Where JSONL, CSV and Parquet records keep their text and id."""

    text_column: str = "text"
    id_column: str = "id"


class ReadError(Exception):
    """Why a file or record cannot be read, in words fit for `Unreadable.reason`."""


class BadLine(ReadError):
    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"line {number}: {cause}")
        self.number, self.cause = number, cause
