"""Partial annotation: what was said of a few mentions and quotations, and nothing of the others."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from corefine.mentions.pronouns import PRONOUNS
from corefine.results import Mention, Quotation, Resolution
from corefine.source import Source, Span

_LEAST_OVERLAP = 0.5
_QUOTED_CHARS = 40

Row = TypeVar("Row", Mention, Quotation)


@dataclass(frozen=True, slots=True)
class Mark:
    span: Span
    same_as: Span | None = None
    not_same_as: tuple[Span, ...] = ()
    is_first: bool = False
    """It refers to nothing mentioned before."""
    is_alone: bool = False
    """It is in no chain."""
    is_quotation: bool = False
    """The other spans then are mentions of its speaker, and `is_alone` says that the text names none."""
    origin: str = ""
    """The file and line that it came from."""


@dataclass(frozen=True, slots=True)
class MarkedDocument:
    doc_id: str
    source: Source
    marks: tuple[Mark, ...]


def marks_of_numbers(numbers: Mapping[Span, int], origin: str) -> Iterator[Mark]:
    """Spans with one number belong together, those with different numbers do not, and 0 is in no chain."""
    latest: dict[int, Span] = {}
    for span, number in sorted(numbers.items(), key=lambda item: (item[0][0], -item[0][1])):
        if not number:
            yield Mark(span, is_alone=True, origin=origin)
            continue
        if latest:
            others = tuple(other for chain, other in latest.items() if chain != number)
            yield Mark(span, latest.get(number), others, origin=origin)
        latest[number] = span


class Answers:
    """What a resolution says at the marked places. Another model may have drawn other edges than the one
    that was corrected, so a span stands for the mention or quotation that is most like it."""

    def __init__(self, resolution: Resolution) -> None:
        self._resolution = resolution
        self._mentions: dict[Span, Mention | None] = {(m.start, m.end): m for m in resolution.mentions}

    def fault(self, mark: Mark) -> str | None:
        """The first way in which the resolution goes against `mark`."""
        if mark.is_quotation:
            quotation = _likest(mark.span, self._resolution.quotations)
            own, tie = quotation.speaker_id if quotation else None, "spoken by"
        else:
            own, tie = self.entity(mark.span), "linked to"
        words = self._quote(mark.span)
        if mark.same_as and (own is None or own != self.entity(mark.same_as)):
            return f"{words} is not {tie} {self._quote(mark.same_as)}"
        if own is None:
            return None
        for other in mark.not_same_as:
            if own == self.entity(other):
                return f"{words} is {tie} {self._quote(other)}"
        entity = self._resolution.entities[own]
        if mark.is_alone and (mark.is_quotation or entity.n_mentions > 1):
            return f"{words} is {tie} {entity.name!r}" if mark.is_quotation else f"{words} is in a chain"
        mention = self.mention(mark.span)
        if mark.is_first and mention and mention.antecedent_id is not None:
            earlier = self._resolution.mentions[mention.antecedent_id]
            return f"{words} is {tie} {self._quote((earlier.start, earlier.end))}"
        return None

    def entity(self, span: Span) -> int | None:
        return mention.entity_id if (mention := self.mention(span)) else None

    def as_links(self, mark: Mark) -> list[Mark]:
        """What it says of mentions. That of a quotation holds for each *I* in it, but not in one within."""
        if not mark.is_quotation:
            return [mark]
        own = _likest(mark.span, self._resolution.quotations)
        start, end = mark.span
        inner = [q for q in self._resolution.quotations if start <= q.start and q.end <= end and q is not own]
        return [
            Mark((m.start, m.end), mark.same_as, mark.not_same_as, origin=mark.origin)
            for m in self._resolution.mentions
            if (mark.same_as or mark.not_same_as)
            and start <= m.start < end
            and m.kind == "pronoun"
            and (pronoun := PRONOUNS.get(m.text.lower()))
            and pronoun.family == "i"
            and (m.start, m.end) not in (mark.same_as, *mark.not_same_as)
            and not any(q.start <= m.start < q.end for q in inner)
        ]

    def mention(self, span: Span) -> Mention | None:
        if span not in self._mentions:
            words = self._resolution.text[slice(*span)]
            self._mentions[span] = _likest(span, (m for m in self._resolution.mentions if m.head in words))
        return self._mentions[span]

    def _quote(self, span: Span) -> str:
        words = self._resolution.text[slice(*span)]
        return f"{words[:_QUOTED_CHARS] + '…' * (len(words) > _QUOTED_CHARS)!r} at {span[0]}"


def _likest(span: Span, rows: Iterable[Row]) -> Row | None:
    def overlap(row: Row) -> float:
        shared = min(row.end, span[1]) - max(row.start, span[0])
        return shared / (max(row.end, span[1]) - min(row.start, span[0]))

    return max((row for row in rows if overlap(row) >= _LEAST_OVERLAP), key=overlap, default=None)


def judge(
    documents: Sequence[MarkedDocument], resolutions: Iterable[Resolution]
) -> list[tuple[Mark, str | None]]:
    """Each mark with its fault, if it has one."""
    return [
        (mark, answers.fault(mark))
        for document, answers in zip(documents, map(Answers, resolutions), strict=True)
        for mark in document.marks
    ]
