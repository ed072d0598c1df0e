"""From edits to the text that they make."""

from collections.abc import Iterable
from typing import NamedTuple

from corefine.results import Substitution


class Edit(NamedTuple):
    mention_id: int
    source_id: int | None
    start: int
    end: int
    replacement: str
    confidence: float


def applied(
    text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None
) -> tuple[str, tuple[Substitution, ...]]:
    """`text[start:end]` with the edits made, and a row for each. One that overlaps another is left out."""
    pieces: list[str] = []
    rows: list[Substitution] = []
    done, size = start, 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        if edit.start < done:
            continue
        pieces += text[done : edit.start], edit.replacement
        placed = size + edit.start - done
        done, size = edit.end, placed + len(edit.replacement)
        rows.append(Substitution(*edit[:4], placed, size, edit.replacement, edit.confidence))
    return "".join([*pieces, text[done:end]]), tuple(rows)
