"""Cut an annotated document into shorter ones, between sentences."""

import math
import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from corefine.evaluate.gold import GoldDocument

SENTENCE_GAP = re.compile(r"(?<=[.?!] )(?=[A-Z\"“])|(?<=\n\n)(?=\S)")
_WORD_GAP = re.compile(r"(?<=\s)(?=\S)")


def excerpts(document: GoldDocument, size: int) -> Iterator[GoldDocument]:
    """Of like length, about `size` characters at most. A mention across a cut is dropped."""
    text = document.text
    count = math.ceil(len(text) / size)
    cuts = [0]
    for number in range(1, count):
        aim = number * len(text) // count
        gaps = (pattern.search(text, aim, aim + size // 4) for pattern in (SENTENCE_GAP, _WORD_GAP))
        cuts.append(next((gap.start() for gap in gaps if gap), aim))
    cuts.append(len(text))
    clusters: list[dict[int, list[tuple[int, int]]]] = [{} for _ in cuts[1:]]
    for entity, cluster in enumerate(document.clusters):
        for start, end in cluster:
            part = bisect(cuts, start) - 1
            if end <= cuts[part + 1]:
                clusters[part].setdefault(entity, []).append((start - cuts[part], end - cuts[part]))
    for (start, stop), held in zip(pairwise(cuts), clusters, strict=True):
        if text[start:stop].strip():
            yield GoldDocument(
                document.doc_id,
                document.genre,
                text[start:stop],
                list(held.values()),
                [],
                document.commercial_ok,
            )
