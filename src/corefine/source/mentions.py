"""The mentions that a user gives with a text."""

from collections.abc import Iterable
from operator import index

from corefine.errors import CorefineError
from corefine.source.tokens import Span


def checked_mentions(mentions: Iterable[Span], length: int) -> tuple[Span, ...]:
    """Each once, in the order of the text, and the wider of two first."""
    spans = sorted({_span(mention, length) for mention in mentions}, key=lambda span: (span[0], -span[1]))
    enclosing: list[Span] = []
    for start, end in spans:
        while enclosing and enclosing[-1][1] <= start:
            enclosing.pop()
        if enclosing and enclosing[-1][1] < end:
            raise CorefineError(
                f"The mentions {list(enclosing[-1])} and {[start, end]} cross. Mentions may only nest."
            )
        enclosing.append((start, end))
    return tuple(spans)


def _span(mention: Span, length: int) -> Span:
    try:
        start, end = map(index, mention)
    except (TypeError, ValueError):
        start = end = -1
    if not 0 <= start < end <= length:
        raise CorefineError(
            f"The mention {mention!r:.60} is no span. Give a start and an end from 0 to {length}."
        )
    return start, end
