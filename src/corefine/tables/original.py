"""The text as corefine was given it, for exports that are scored or trained on later.

Tokens alone lose line breaks, note marks and the knowledge that a label is a speaker's. The same model would
then read another text than the one that it resolved.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from corefine.read.items import Document
from corefine.results import Resolution
from corefine.source import SENDER_FIELD, Source, Span

ORIGINAL = "original"
"""The key of a record in jsonlines, and of a comment in CorefUD."""
_LABEL = re.compile(r"(?:\A|\n\n)([^\n]+?): ")
_TIME_STAMP = re.compile(r"\d:\d\d")


def original_of(document: Document, resolution: Resolution) -> dict[str, Any]:
    """`sentence_sizes` counts the tokens of the sentences that the user gave, if any."""
    return {
        "text": document.text,
        "speaker_labels": document.speaker_labels,
        "tokens": list(chain.from_iterable(resolution.sentences)),
        "sentence_sizes": list(map(len, document.sentences)),
    }


def with_given_labels(text: str, quotations: Iterable[tuple[int, float | None]]) -> Source:
    """A stored text, from the `start` and `confidence` of its rows in `quotations`. Only the file's structure
    makes a speaker certain, so those rows tell whether labels came with the text."""
    starts = sorted(quotations, key=lambda quotation: quotation[0])
    if not any(confidence == 1 for _, confidence in starts):
        return Source(text)
    if text.startswith(SENDER_FIELD):
        return Source(text, ((len(SENDER_FIELD), len(text.partition("\n")[0])),))
    return Source(text, tuple(_labels(text, starts)))


def _labels(text: str, starts: Sequence[tuple[int, float | None]]) -> list[Span]:
    """All are given or none is. A time stamp makes a label sure too, but that is read from the text."""
    is_given: dict[Span, bool] = {}
    for start, confidence in starts:
        label = _LABEL.match(text, max(text.rfind("\n\n", 0, start), 0), start)
        if label and not any(map(str.isalpha, text[label.end() : start])):
            is_sure = confidence in (1, None) and not _TIME_STAMP.search(label[1])
            is_given[label.span(1)] = is_given.get(label.span(1)) or is_sure
    return list(is_given) if all(is_given.values()) else []
