"""Take a piece's analysis from a Doc that the stock pipeline has made, and so save parsing it again."""

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from corefine.parse.pieces import Piece, visible_characters
from corefine.parse.tags import INSIDE_NAME

_LENT: list[int | str] = ["TAG", "DEP", "HEAD", "ENT_IOB", "ENT_TYPE"]


class Lender:
    def __init__(self, doc: Doc, visible_starts: NDArray[np.int64]) -> None:
        """`visible_starts` places each character that the parser sees in the text of `doc`."""
        self._doc, self._visible_starts = doc, visible_starts
        self._starts, self._lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2).T
        self._columns = doc.to_array(_LENT).reshape(-1, len(_LENT))

    @classmethod
    def of(cls, doc: Doc, masked_text: str) -> "Lender | None":
        """None for a Doc that was not analysed, as when those pipes were disabled for one call."""
        is_whole = all(map(doc.has_annotation, ("TAG", "DEP", "ENT_IOB"))) and 0 < len(doc) == len(doc.tensor)
        return cls(doc, visible_characters(masked_text)[0]) if is_whole else None

    def lend(self, piece: Piece, tokens: Doc) -> bool:
        """Annotate `tokens`, unless the Doc splits the piece otherwise or runs a sentence past its ends."""
        lengths = tokens.to_array("LENGTH").astype(np.int64)
        starts = self._visible_starts[piece.first_character + np.cumsum(lengths) - lengths]
        found = self._starts.searchsorted(starts).clip(max=len(self._starts) - 1)
        if (self._starts[found] != starts).any() or (self._lengths[found] != lengths).any():
            return False
        columns = self._columns[found]
        governors = found + columns[:, 2].astype(np.int64)
        heads = found.searchsorted(governors).clip(max=len(found) - 1)
        if (found[heads] != governors).any() or columns[0, 3] == INSIDE_NAME:
            return False
        columns[:, 2] = (heads - np.arange(len(found))).view(np.uint64)
        for label in np.unique(columns[:, [0, 1, 4]]).tolist():
            tokens.vocab.strings.add(self._doc.vocab.strings[label])
        tokens.from_array(_LENT, columns)
        tokens.tensor = self._doc.tensor[found]
        return True
