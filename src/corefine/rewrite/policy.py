"""What the user wants replaced. The command line imports this, so it loads no model."""

from collections.abc import Iterable
from dataclasses import dataclass

from corefine.errors import CorefineError

MIN_CONFIDENCE = 0.8
CHUNK_CHARS = 1000
REPLACEABLE = ("quotations", "participants", "descriptions")


@dataclass(frozen=True, slots=True)
class Policy:
    min_confidence: float = MIN_CONFIDENCE
    quotations: bool = False
    """Also replace between quotation marks."""
    participants: bool = False
    """Also replace *I*, *you* and *we* outside labelled turns."""
    descriptions: bool = False
    """Also replace "the company" by its name."""

    @classmethod
    def of(cls, min_confidence: float, replace: Iterable[str] = ()) -> "Policy":
        if not 0 <= min_confidence <= 1:
            raise CorefineError(
                f"The least confidence {min_confidence!r} is no probability. Give a number from 0 to 1."
            )
        wanted = [replace] if isinstance(replace, str) else list(replace)
        for kind in wanted:
            if kind not in REPLACEABLE:
                raise CorefineError(f"There are no {kind!r} to replace. Choose {', '.join(REPLACEABLE)}.")
        return cls(min_confidence, **dict.fromkeys(wanted, True))
