"""The words of each mention as numbers, so that many pairs can be compared at once. 0 stands for none."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon import Lexicon
from corefine.mentions.markable import Markable
from corefine.names import initials
from corefine.numeric.columns import Ints, expand_ranges
from corefine.parse.syntax import Syntax

WIDTH = 5
_HYPERNYMS = 8


class Words:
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
        senses = [markable.sense for markable in markables]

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
            _source_verbs(lexicon, head, verbs) if markable.kind == "nominal" else ()
            for head, markable in zip(heads, markables, strict=True)
        )
        """The verbs of the document that the head noun derives from, the likest first."""
        self.synsets = _padded([sense.synsets if sense else () for sense in senses], 3)
        # Later synsets are the more specific ones.
        self.hypernyms = _padded(
            (sorted(sense.hypernyms)[-_HYPERNYMS:] if sense else () for sense in senses), _HYPERNYMS
        )
        # On a book, the keys outweigh the columns.
        del self._numbers

    def _column(self, keys: Iterable[Hashable]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, keys), dtype=np.int64)

    def _rows(self, rows: Iterable[Sequence[Hashable]]) -> Ints:
        return _padded(rows, WIDTH, self._numbers.__getitem__)


def _source_verbs(lexicon: Lexicon, noun: str, verbs: set[str]) -> list[tuple[str, str]]:
    found = sorted((verb[:3] != noun[:3], verb) for verb in lexicon.related_verbs(noun) & verbs)
    return [("verb", verb) for _, verb in found]


def _padded(rows: Iterable[Sequence[Any]], width: int, number: Callable[[Any], int] = int) -> NDArray:
    """Most rows are short or empty, so only what they hold is copied."""
    listed = list(rows)
    lengths = np.fromiter(map(len, listed), dtype=np.int64)
    row, column = expand_ranges(np.zeros_like(lengths), lengths)
    values, fits = np.fromiter(map(number, chain.from_iterable(listed)), dtype=np.int64), column < width
    table = np.zeros((len(listed), width), dtype=np.int32)
    table[row[fits], column[fits]] = values[fits]
    return table
