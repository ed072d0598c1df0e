"""Join the encoder's spans to the parser's. The encoder has the last word on edges."""

from collections.abc import Collection

import numpy as np

from corefine.encode.encoder import Reading
from corefine.encode.inputs import CLASSES
from corefine.mentions.heads import Heads, find_heads, head_of_span
from corefine.mentions.markable import Markable
from corefine.numeric.columns import logistic
from corefine.parse.syntax import Syntax
from corefine.parse.tags import VERB_TAGS

LEAST_CHANCE = 0.011
"""A span that is less likely than this keeps the parser's edges."""
_SURE_OF_CLASS, _SURELY_NO_PERSON = 0.8, 0.1
# The encoder's abstract things and times are too wide to replace a class that the lexicon gives.
_CLASS_NAMES = {"organization": "organisation", "plant": "object", "substance": "object", "time": ""}
_READ_CLASSES = np.array([*(_CLASS_NAMES.get(name, name) for name in CLASSES), ""], dtype=object)


class ReadSpans:
    """The likeliest span of each head first, then the parser's for the heads that remain. None cross."""

    def __init__(self, syntax: Syntax, reading: Reading, non_referential: Collection[int]) -> None:
        self.syntax, self._reading = syntax, reading
        self._heads = heads = find_heads(syntax, non_referential)
        self._chances = chances = logistic(reading.logits[:, 0])
        self._placed = placed = _Placed(syntax.size)
        order = np.argsort(-chances, kind="stable")[: (chances > LEAST_CHANCE).sum()]
        # Of a first conjunct's two rows, its own comes last.
        kinds = dict(
            zip(heads.token.tolist(), np.where(heads.pronoun, "pronoun", "nominal").tolist(), strict=True)
        )
        columns = order, chances[order], reading.first[order], reading.stop[order]
        for span, chance, first, stop in zip(*(column.tolist() for column in columns), strict=True):
            head, coordinated = head_of_span(syntax, first, stop)
            rival = placed.by_head.get((head, coordinated))
            if rival and (chance < 0.5 or rival.first == first):
                rival.chance = min(rival.chance + chance, 1.0)
            elif head not in non_referential:
                is_verb = stop - first == 1 and syntax.tags[head] in VERB_TAGS
                kind = "nominal" if coordinated else kinds.get(head, "verb" if is_verb else "nominal")
                unparsed = head not in kinds and chance < 0.5
                placed.add(
                    Markable(
                        first, stop, head, coordinated, kind, span=span, chance=chance, unparsed=unparsed
                    )
                )

    def other_heads(self) -> Heads:
        keys = zip(self._heads.token.tolist(), self._heads.coordinated.tolist(), strict=True)
        return self._heads.only(np.array([key not in self._placed.by_head for key in keys], dtype=bool))

    def with_parsed(self, parsed: list[Markable]) -> list[Markable]:
        """`parsed` are the spans of `other_heads`."""
        reading = self._reading
        edges = zip(reading.first.tolist(), reading.stop.tolist(), strict=True)
        spans = {both: span for span, both in enumerate(edges)}
        for markable in parsed:
            markable.span = spans.get((markable.first, markable.stop), -1)
            markable.chance = float(self._chances[markable.span]) if markable.span >= 0 else 0.0
            self._placed.add(markable)
        classes = _sure_classes(reading)
        for markable in self._placed.markables:
            markable.read_class = classes[markable.span]
        return sorted(self._placed.markables, key=lambda markable: (markable.first, -markable.stop))


def _sure_classes(reading: Reading) -> list[str]:
    """With one more, empty, for a markable that has no span."""
    weights = np.exp(reading.classes - reading.classes.max(axis=1, keepdims=True))
    shares = weights / weights.sum(axis=1, keepdims=True)
    is_sure = (shares.max(axis=1) > _SURE_OF_CLASS) | (shares[:, CLASSES.index("person")] < _SURELY_NO_PERSON)
    sure = np.where(is_sure, weights.argmax(axis=1), -1)
    return _READ_CLASSES[np.append(sure, -1)].tolist()


class _Placed:
    def __init__(self, size: int) -> None:
        self.markables: list[Markable] = []
        self.by_head: dict[tuple[int, bool], Markable] = {}
        self._edges: set[tuple[int, int]] = set()
        self._farthest_stop, self._farthest_first = [0] * (size + 1), [size] * (size + 1)

    def add(self, markable: Markable) -> None:
        """Unless it repeats or crosses one that is there."""
        first, stop = markable.first, markable.stop
        inside = slice(first + 1, stop)
        if (
            (first, stop) in self._edges
            or max(self._farthest_stop[inside], default=0) > stop
            or min(self._farthest_first[inside], default=first) < first
        ):
            return
        self._edges.add((first, stop))
        self._farthest_stop[first] = max(self._farthest_stop[first], stop)
        self._farthest_first[stop] = min(self._farthest_first[stop], first)
        self.markables.append(markable)
        self.by_head.setdefault((markable.head, markable.coordinated), markable)
