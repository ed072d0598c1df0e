"""The twelve attributes of Table 2, for an anaphor Mx and an earlier markable My. Neither is a pronoun."""

from collections.abc import Iterable

import numpy as np

from corefine.lexicon import Lexicon
from corefine.link.pairs import Pairs, gather_pairs, same
from corefine.link.paper.binding import is_reciprocal
from corefine.link.paper.filters import UNKNOWN, Agreement, passes_filters, three_valued
from corefine.link.wording import Wording
from corefine.mentions.finder import stands_alone
from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import DEMONSTRATIVES
from corefine.numeric.columns import Features, Flags, Ints, numbered
from corefine.parse.syntax import Syntax
from corefine.parse.tags import NOUN_TAGS

_DETERMINERS = DEMONSTRATIVES | {"the", "a", "an"}
_NEAREST = 10
_LATEST_ALIKE = 4


class NounPhrases:
    """The markables of a document, with what the attributes compare. Pairs hold indices of markables."""

    def __init__(self, syntax: Syntax, lexicon: Lexicon, markables: list[Markable]) -> None:
        self._syntax, self._markables, self._words = syntax, markables, Wording(syntax, lexicon, markables)
        self.is_noun_phrase = np.array([_is_noun_phrase(syntax, markable) for markable in markables])
        agreements = [Agreement.of(syntax, markable) for markable in markables]
        self._strings = [_plain_string(syntax, markable) for markable in markables]
        self._string = _numbered(self._strings)
        self._number = _numbered(agreement.number for agreement in agreements)
        self._gender = _numbered(agreement.gender for agreement in agreements)
        self._class = _numbered(agreement.semantic_class for agreement in agreements)
        self._person = np.array([agreement.person for agreement in agreements])
        self._head, self._stop = np.array([(m.head, m.stop) for m in markables]).T
        self._is_proper = np.array([markable.kind == "name" for markable in markables])
        self._is_surname = np.array([m.semantic_class == "person" and len(m.name) == 1 for m in markables])
        self._sense = self._words.synsets[:, 0] * ~self._is_proper
        openings = [syntax.lowers[markable.first] for markable in markables]
        self._is_definite = np.array([word == "the" for word in openings])
        self._is_demonstrative = np.array([word in DEMONSTRATIVES for word in openings])

    def attributes(self, pairs: Pairs) -> Features:
        x, y, words = pairs.anaphor, pairs.antecedent, self._words
        return {
            "string_match": self._string[x] == self._string[y],
            "same_head": same(words.head, x, y) | same(self._sense, x, y),
            "definite": self._is_definite[x],
            "demonstrative": self._is_demonstrative[x],
            "number_agreement": three_valued(self._number, x, y),
            "both_proper_noun": self._is_proper[x] & self._is_proper[y],
            "part_of": self._part_of(x, y),
            "semantic_class_agreement": self._class_agreement(x, y),
            "abbreviation": self._is_alias(x, y) | self._is_alias(y, x),
            "distance": self._syntax.sentence[self._head[x]] - self._syntax.sentence[self._head[y]],
            "gender_agreement": three_valued(self._gender, x, y),
            "appositive": self._in_apposition(x, y),
        }

    def filtered_candidates(self) -> tuple[Pairs, Features]:
        """The pairs that the classifier judges, with their attributes."""
        pairs = self._candidates()
        attributes = self.attributes(pairs)
        keep = passes_filters(attributes, self._person[pairs.anaphor] == self._person[pairs.antecedent])
        return pairs.only(keep), {name: values[keep] for name, values in attributes.items()}

    def _candidates(self) -> Pairs:
        """The paper takes all earlier markables, which is quadratic. These are the nearest few, and the
        latest few at any distance that match in some way."""
        words, usable, size = self._words, self.is_noun_phrase, len(self._head)
        keys = [
            *((key, key) for key in (self._string, words.head, self._sense, words.name, words.last_name)),
            (words.acronym, words.initials),
            (words.initials, words.acronym),
            (words.name, words.name_words[:, 0]),
            (words.head, words.first_name),
        ]
        alike = [(asks * usable, offers * usable, _LATEST_ALIKE) for asks, offers in keys]
        return self.without_nested(gather_pairs([(usable, usable, _NEAREST), *alike], size))

    def without_nested(self, pairs: Pairs) -> Pairs:
        """A phrase does not corefer with one around it, unless it is in apposition."""
        x, y = pairs.anaphor, pairs.antecedent
        return pairs.only((self._stop[x] > self._stop[y]) | self._in_apposition(x, y))

    def _part_of(self, x: Ints, y: Ints) -> Flags:
        strings = self._strings
        found = [
            strings[one] in strings[other] or strings[other] in strings[one]
            for one, other in zip(x.tolist(), y.tolist(), strict=True)
        ]
        return np.array(found, dtype=bool)

    def _class_agreement(self, x: Ints, y: Ints) -> np.ndarray:
        """A noun agrees with its WordNet synonyms and hypernyms even where their classes differ."""
        agreement, hypernyms = three_valued(self._class, x, y), self._words.hypernyms
        related = same(self._sense, x, y)
        for general, specific in ((x, y), (y, x)):
            sense = self._sense[general]
            related |= (
                (sense > 0) & ~self._is_proper[specific] & (hypernyms[specific] == sense[:, None]).any(axis=1)
            )
        return np.where(related, 1, agreement)

    def _is_alias(self, short: Ints, full: Ints) -> Flags:
        """An acronym, a person's surname, or another name for the same entry of the user's list."""
        words = self._words
        return (
            same(words.acronym, short, full, words.initials)
            | (self._is_surname[short] & same(words.last_name, short, full))
            | same(words.listed_name, short, full)
        )

    def _in_apposition(self, x: Ints, y: Ints) -> Flags:
        head = self._head[x]
        return self._syntax.has_label("appos")[head] & (self._syntax.head[head] == self._head[y])


def _is_noun_phrase(syntax: Syntax, markable: Markable) -> bool:
    """The finder also takes bare adjectives and nouns that modify others, which the paper does not."""
    head = markable.head
    is_nominal = (
        markable.kind == "name" or syntax.tags[head] in NOUN_TAGS or syntax.name_types[head] == "DATE"
    )
    return (
        is_nominal
        and not (markable.pronoun or is_reciprocal(syntax, markable))
        and stands_alone(syntax, markable)
    )


def _plain_string(syntax: Syntax, markable: Markable) -> str:
    """As in Soon et al. (2001), without articles and demonstratives. Padded, so parts are whole words."""
    first, stop = markable.first, markable.stop
    first += first < markable.head and syntax.lowers[first] in _DETERMINERS
    stop -= stop - 1 > markable.head and syntax.tags[stop - 1] == "POS"
    return f" {' '.join(syntax.lowers[first:stop])} "


def _numbered(values: Iterable[str]) -> Ints:
    """0 stands for UNKNOWN."""
    return numbered([UNKNOWN, *values])[1:]
