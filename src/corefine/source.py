"""A text with what its user already knows of it: who speaks, or where its tokens lie."""

from dataclasses import dataclass

Span = tuple[int, int]
"""Character offsets; the end is exclusive."""


@dataclass(frozen=True, slots=True)
class Source:
    text: str
    speaker_labels: tuple[Span, ...] = ()
    """Where `text` names the speaker of a turn. A colon follows, and the turn runs up to the next label."""
    sentences: tuple[tuple[Span, ...], ...] = ()
    """The user's own tokens, if the text was given as such. Speaker labels are not among them."""
