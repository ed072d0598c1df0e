"""Names in the catalogue that a query may have misspelt."""

from bisect import bisect_right
from itertools import islice, product

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from corefine.catalogue.store import has_words

_MAX_SUGGESTIONS = 3
_NEAR_WORDS = 4
_MAX_RESPELLINGS = 16
# A word of this many letters may be one edit away, and then two.
_LETTERS_FOR_EDITS = (3, 6)


def near_names(entries: pa.Table, key: str) -> list[str]:
    """The nearest first, and of those the most widespread. `entries` has the columns `name` and `keys`."""
    known = pc.list_flatten(pc.split_pattern(entries["keys"], " ")).unique().to_pylist()
    choices = [_near_words(word, known) for word in key.split()]
    names: dict[str, None] = {}
    for words in islice(product(*choices), _MAX_RESPELLINGS):
        bearers = entries["name"].filter(has_words(entries["keys"], " ".join(words)))
        names |= dict.fromkeys(bearers.unique()[:_MAX_SUGGESTIONS].to_pylist())
        if len(names) >= _MAX_SUGGESTIONS:
            break
    return list(names)[:_MAX_SUGGESTIONS]


def _near_words(word: str, known: list[str]) -> list[str]:
    edits = bisect_right(_LETTERS_FOR_EDITS, len(word))
    near = process.extract(word, known, scorer=OSA.distance, score_cutoff=edits, limit=_NEAR_WORDS)
    return [spelling for spelling, distance, _ in near if distance == near[0][1]]
