"""From a parse to its markables."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap

import numpy as np

from corefine.encode.encoder import Reading
from corefine.lexicon import Lexicon
from corefine.mentions.agreement import describe, share_between_names
from corefine.mentions.capitals import reread_capitals
from corefine.mentions.defined_terms import defined_terms
from corefine.mentions.edge_features import Edges
from corefine.mentions.encoded_spans import ReadSpans
from corefine.mentions.given import with_given
from corefine.mentions.heads import Heads, find_heads
from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import DEMONSTRATIVES
from corefine.mentions.spans import left_edges, nested_stops, parsed_firsts, parsed_lasts, right_edges
from corefine.names import bare
from corefine.numeric.columns import Ints, best_of_groups
from corefine.numeric.trees import Forest
from corefine.parse.syntax import Syntax
from corefine.results import ItDecision

# How likely the encoder must find a part of a name or an apposition for it to be a mention of its own.
_LIKELY_APART = 0.2

Its = Mapping[int, ItDecision]


EdgeFinder = Callable[[Sequence[tuple[Syntax, Heads]]], tuple[list[Ints], list[Ints]]]
"""The first and the last token of the mention of each head, in each text."""


def parsed_edges(texts: Sequence[tuple[Syntax, Heads]]) -> tuple[list[Ints], list[Ints]]:
    return list(starmap(parsed_firsts, texts)), list(starmap(parsed_lasts, texts))


def ranked_edges(forests: Mapping[str, Forest]) -> EdgeFinder:
    return lambda texts: (
        _best_edges(forests["left"], starmap(left_edges, texts)),
        _best_edges(forests["right"], starmap(right_edges, texts)),
    )


@dataclass(frozen=True)
class MarkableFinder:
    edges: EdgeFinder
    lexicon: Lexicon

    def find(self, texts: Sequence[tuple[Syntax, Its]]) -> list[list[Markable]]:
        """For each text: in its order, the wider of two first. Spans are distinct and never cross."""
        heads = [find_heads(syntax, _non_referential(it)) for syntax, it in texts]
        parsed = self._parsed_spans(texts, heads)
        return [self._described(syntax, spans) for (syntax, _), spans in zip(texts, parsed, strict=True)]

    def find_in_readings(self, texts: Sequence[tuple[Syntax, Its, Reading]]) -> list[list[Markable]]:
        """The encoder's spans come first, and edges are sought only for the heads that remain."""
        placed = [ReadSpans(syntax, reading, _non_referential(it)) for syntax, it, reading in texts]
        parsed = self._parsed_spans([text[:2] for text in texts], [each.other_heads() for each in placed])
        return [
            self._described(each.syntax, each.with_parsed(spans))
            for each, spans in zip(placed, parsed, strict=True)
        ]

    def _parsed_spans(self, texts: Sequence[tuple[Syntax, Its]], heads: list[Heads]) -> list[list[Markable]]:
        jobs = [(*text, own) for text, own in zip(texts, heads, strict=True) if len(own.token)]
        firsts, lasts = self.edges([(syntax, own) for syntax, _, own in jobs])
        found = (_spans(*job, first, last + 1) for job, first, last in zip(jobs, firsts, lasts, strict=True))
        return [next(found) if len(own.token) else [] for own in heads]

    def _described(self, syntax: Syntax, proposed: list[Markable]) -> list[Markable]:
        markables: list[Markable] = []
        absorbed: set[int] = set()
        for markable in with_given(syntax, _without_definitions(syntax, _trimmed(syntax, proposed))):
            repeated = markables and (markables[-1].first, markables[-1].stop) == (
                markable.first,
                markable.stop,
            )
            is_part = (
                markable.head in absorbed and not markable.coordinated and markable.chance < _LIKELY_APART
            )
            if markable.given or not (repeated or is_part):
                markables.append(markable)
                describe(syntax, self.lexicon, markable)
                absorbed.update(_parts(syntax, markable))
        reread_capitals(syntax, self.lexicon, markables)
        share_between_names(markables)
        return markables


def _non_referential(it: Its) -> set[int]:
    return {token for token, decision in it.items() if decision.label != "referential"}


def _spans(syntax: Syntax, it: Its, heads: Heads, firsts: Ints, stops: Ints) -> list[Markable]:
    stops = nested_stops(firsts, np.minimum(stops, _cleft_clauses(syntax, it)[heads.token]), heads.token)
    # Of two heads with one span, the one that governs the other keeps it.
    governor = syntax.head[heads.token]
    governed = (firsts <= governor) & (governor < stops) & (governor != heads.token)
    order = np.lexsort((heads.coordinated, governed, -stops, firsts))
    columns = (firsts, stops, heads.token, heads.coordinated, np.where(heads.pronoun, "pronoun", "nominal"))
    return list(map(Markable, *(column[order].tolist() for column in columns)))


def stands_alone(syntax: Syntax, markable: Markable) -> bool:
    """Whether it is a mention even in no chain. A verb, an adverb, a *that*, a part of a name and a noun
    that only modifies another are not."""
    is_adverb = syntax.tags[markable.head] == "RB"
    if markable.kind == "verb" or is_adverb or not any(map(str.isalnum, syntax.words[markable.head])):
        return False
    if markable.unparsed:
        return False
    if markable.pronoun:
        return syntax.lowers[markable.head] not in DEMONSTRATIVES
    continues_name = syntax.inside_name[markable.first] and syntax.tags[markable.first - 1] != "DT"
    if syntax.labels[markable.head] in ("compound", "nmod", "amod", "nummod"):
        is_whole = not (continues_name or syntax.inside_name[markable.stop])
        return markable.kind == "name" and syntax.name_types[markable.head] != "" and is_whole
    return not (continues_name and markable.kind == "name" and syntax.labels[markable.head] == "pobj")


def _trimmed(syntax: Syntax, proposed: list[Markable]) -> list[Markable]:
    """No phrase opens with a greeting or runs over a paragraph break, and ", Jr." is none of its own."""
    for markable in proposed:
        is_greeted = syntax.tags[markable.first] == "UH" and syntax.tags[markable.first + 1] == "NNP"
        markable.first += is_greeted and markable.first < markable.head
    kept = (
        markable
        for markable in proposed
        if syntax.paragraph[markable.first] == syntax.paragraph[markable.stop - 1]
        and not (markable.first == markable.head and bare(syntax.lowers[markable.head]) in ("jr", "sr"))
    )
    return sorted(kept, key=lambda markable: (markable.first, -markable.stop))


def _without_definitions(syntax: Syntax, proposed: list[Markable]) -> list[Markable]:
    """A phrase ends before the bracket that defines a term for it, and the term there is no mention."""
    if not (terms := defined_terms(syntax)):
        return proposed
    bracket_of = {token: term.opens for term in terms for token in range(term.opens, term.closes + 2)}
    inside = {token for term in terms for token in range(term.opens, term.closes + 1)}
    kept = [markable for markable in proposed if markable.first not in inside and markable.head not in inside]
    for markable in kept:
        last = markable.stop - 1
        if last in inside or (last in bracket_of and syntax.tags[last] in (".", ",")):
            markable.stop = bracket_of[last]
    return sorted(kept, key=lambda markable: (markable.first, -markable.stop))


def _parts(syntax: Syntax, markable: Markable) -> Iterator[int]:
    """The heads that are no mentions of their own: all of "Mr. Al Lee, the mayor" is one."""
    yield markable.apposition
    if markable.listed_name or (markable.name and markable.semantic_class == "person"):
        tokens = (*range(*markable.name_tokens), markable.role)
        yield from (token for token in tokens if syntax.labels[token] == "compound")


def _cleft_clauses(syntax: Syntax, it: Its) -> Ints:
    """Where the clause after the focus of each cleft begins: "it was Lee | who left"."""
    starts = np.full(syntax.size + 1, syntax.size)
    for token, decision in it.items():
        focus = syntax.child(syntax.heads[token], ("attr",)) if decision.label == "cleft" else -1
        if focus >= 0 and (clause := syntax.child(focus, ("relcl",))) > focus:
            start = syntax.left_edges[clause]
            starts[focus] = max(start - (syntax.tags[start - 1] == ","), focus + 1)
    return starts


def _best_edges(forest: Forest, options: Iterable[Edges]) -> list[Ints]:
    return [
        edges.token[best_of_groups(scores, edges.owner)] for edges, _, scores in forest.score_each(options)
    ]
