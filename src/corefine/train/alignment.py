"""Place annotated spans on the parser's tokens."""

from dataclasses import dataclass

from corefine.mentions.heads import head_of_span
from corefine.parse.syntax import Syntax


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
            first, stop = syntax.parsed.tokens_at(start, end)
            if first < stop:
                placed.append(GoldMention(first, stop, *head_of_span(syntax, first, stop), number))
    return placed
