"""A parsed text, as every later stage sees it."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from corefine.source import Span


@dataclass(frozen=True, slots=True)
class ParsedText:
    """`doc` holds no white space tokens and has plain quotes and composed accents, so its own offsets
    do not count: `starts` and `ends` place each token in `text`."""

    text: str
    doc: Doc
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    paragraph_starts: NDArray[np.int64]
    """The index of the first token of each paragraph."""
    speaker_labels: tuple[Span, ...] = ()
    """Those of the Source, if the user or the file gave any."""
    mentions: tuple[Span, ...] = ()
    """Those of the Source."""

    def tokens_at(self, start: int, end: int) -> tuple[int, int]:
        """The first of the tokens that these characters touch, and the one past the last."""
        return int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end))

    def within_tokens(self, offsets: list[int]) -> list[int]:
        """Those of the offsets that fall between two characters of one token."""
        inside = self.starts.searchsorted(offsets) > self.ends.searchsorted(offsets, "right")
        return sorted(set(compress(offsets, inside)))

    def offsets(self, first: int, stop: int) -> tuple[int, int]:
        """The place in `text` of the tokens from `first` up to `stop`."""
        return int(self.starts[first]), int(self.ends[stop - 1])
