"""The words of each mention as numbers, so that many pairs can be compared at once. 0 stands for none."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon import Lexicon
from corefine.mentions.markable import Markable
from corefine.names import initials
from corefine.numeric.columns import Ints
from corefine.parse.syntax import Syntax

_WIDTH = 5
_HYPERNYMS = 8

Rows = NDArray[np.int32]


class Wording:
    def __init__(self, syntax: Syntax, lexicon: Lexicon, markables: list[Markable]) -> None:
        self._numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
        self._numbers[""] = self._numbers[()] = self._numbers[None]
        lowers, lemmas = syntax.lowers, syntax.lemmas
        is_content = syntax.has_tag("NN NNS NNP NNPS JJ JJR JJS CD VBG VBN FW").tolist()
        before, after, texts = [], [], []
        for markable in markables:
            first, head, stop = markable.first, markable.head, markable.stop
            before.append(tuple([lemmas[t] for t in range(head - 1, first - 1, -1) if is_content[t]]))
            after.append(tuple([lemmas[t] for t in range(head + 1, stop) if is_content[t]]))
            texts.append(tuple(lowers[first : stop - (syntax.tags[stop - 1] == "POS")]))
        heads = [m.pronoun.family if m.pronoun else lemmas[m.head] for m in markables]
        names = [markable.name for markable in markables]
        self._senses = [markable.sense for markable in markables]

        self.head = self._column(
            ("verb", head) if markable.kind == "verb" else head
            for head, markable in zip(heads, markables, strict=True)
        )
        self.text = self._column(texts)
        self.core = self._column((head, *words) for head, words in zip(heads, before, strict=True))
        self.before, self.after = self._rows(before), self._rows(after)
        self.name = self._column(m.listed_name or m.name for m in markables)
        self.listed_name = self._column(markable.listed_name for markable in markables)
        self.name_words = self._rows(names)
        self.first_name = self.name_words[:, 0]
        self.last_name = self._column(name and name[-1] for name in names)
        self.name_stem = self._column(name and ("stem", name[0][:3]) for name in names)
        self.title = self._column(markable.title for markable in markables)
        self.role = self._column(lemmas[markable.role] for markable in markables)
        self.initials = self._column(
            initials(m.name or (*words[::-1], head))
            for m, words, head in zip(markables, before, heads, strict=True)
        )
        self.acronym = self._column(
            m.name[0] if len(m.name) == 1 and syntax.words[m.head].isupper() else "" for m in markables
        )
        self.homeland = self._column(
            lexicon.pertainym(words[0]) if words else lexicon.pertainym(head) if name else ""
            for words, head, name in zip(before, heads, names, strict=True)
        )
        verbs = {head for head, markable in zip(heads, markables, strict=True) if markable.kind == "verb"}
        self.verbs = self._rows(
            _source_verbs(lexicon, head, verbs) if verbs and markable.kind == "nominal" else ()
            for head, markable in zip(heads, markables, strict=True)
        )
        """The verbs of the document that the head noun derives from, the likest first."""
        self.likest_verb = self.verbs[:, 0]
        self.synsets = _padded([sense.synsets if sense else () for sense in self._senses], 3)
        # On a book, the keys outweigh the columns.
        del self._numbers

    @cached_property
    def hypernyms(self) -> Rows:
        # Later synsets are the more specific ones.
        return _padded((sorted(s.hypernyms)[-_HYPERNYMS:] if s else () for s in self._senses), _HYPERNYMS)

    @cached_property
    def first_synset(self) -> Rows:
        return self.synsets[:, :1].copy()

    @cached_property
    def head_row(self) -> Rows:
        return self.head[:, None].astype(np.int32)

    @cached_property
    def content(self) -> Rows:
        return np.concatenate([self.head_row, self.before, self.after], axis=1)

    def _column(self, keys: Iterable[Hashable]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, keys), dtype=np.int64)

    def _rows(self, rows: Iterable[Sequence[Hashable]]) -> Rows:
        return _padded(rows, _WIDTH, self._numbers.__getitem__)


def _source_verbs(lexicon: Lexicon, noun: str, verbs: set[str]) -> list[tuple[str, str]]:
    found = sorted((verb[:3] != noun[:3], verb) for verb in lexicon.related_verbs(noun) & verbs)
    return [("verb", verb) for _, verb in found]


def _padded(rows: Iterable[Sequence[Any]], width: int, number: Callable[[Any], int] = int) -> Rows:
    cells, padding = [], [0] * width
    for row in rows:
        cells += [*map(number, row[:width]), *padding[len(row) :]] if row else padding
    return np.array(cells, dtype=np.int32).reshape(-1, width)
