"""Place annotated spans on the parser's tokens."""

from dataclasses import dataclass

from corefine.parse.syntax import Syntax

_HEAD_TAGS = ("NN", "PRP", "CD")


@dataclass(frozen=True, slots=True)
class GoldMention:
    first: int
    stop: int
    head: int
    coordinated: bool
    cluster: int


def place_clusters(syntax: Syntax, clusters: list[list[tuple[int, int]]]) -> list[GoldMention]:
    placed = []
    for number, cluster in enumerate(clusters):
        for start, end in cluster:
            first = int(syntax.parsed.ends.searchsorted(start, side="right"))
            stop = int(syntax.parsed.starts.searchsorted(end))
            if first < stop:
                head = _head(syntax, first, stop)
                coordinated = any(head < conjunct < stop for conjunct in syntax.conjuncts(head))
                placed.append(GoldMention(first, stop, head, coordinated, number))
    return placed


def _head(syntax: Syntax, first: int, stop: int) -> int:
    """Where the parse splits a span, its head is the first noun that modifies nothing."""
    tops = [t for t in range(first, stop) if syntax.heads[t] == t or not first <= syntax.heads[t] < stop]
    nouns = [token for token in tops if syntax.tags[token].startswith(_HEAD_TAGS)]
    free = [token for token in nouns if syntax.labels[token] not in ("compound", "nmod", "nummod", "poss")]
    return free[0] if free else (nouns or [t for t in tops if syntax.labels[t] != "punct"] or tops)[-1]
