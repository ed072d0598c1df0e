"""What a CoNLL-U file says of a document besides its text. The CorefUD scorer wants it back unchanged."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class GivenSentence:
    sent_id: str
    lines: tuple[tuple[str, str], ...]
    """The ID and FORM of each word, multiword token and empty node."""


@dataclass(frozen=True, slots=True)
class GivenLines:
    sentences: tuple[GivenSentence, ...]
    is_nameless: bool = False
    """Its `# newdoc` has no id."""
