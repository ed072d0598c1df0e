"""A parse as plain lists and arrays, which are many times faster to read than spaCy's tokens."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon.word_lists import numbering, word_set
from corefine.parse.parsed import ParsedText

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


TAGS = numbering(
    "NNP NNPS NN NNS PRP PRP$ POS CD $ DT PDT JJ JJR JJS HYPH VBG VBN VB VBP VBZ VBD MD TO IN RP RB RBR RBS "
    "WRB WDT WP WP$ EX CC UH FW SYM -LRB- -RRB- `` '' , : ."
)
LABELS = numbering(
    "nsubj nsubjpass csubj expl poss dobj dative pobj conj attr oprd appos npadvmod ROOT dep intj compound "
    "nmod nummod amod det predet quantmod case prep agent relcl acl advcl ccomp xcomp pcomp parataxis acomp "
    "advmod aux auxpass neg mark cc preconj prt punct"
)
NAME_TYPES = numbering(
    "PERSON ORG NORP GPE LOC FAC PRODUCT WORK_OF_ART LAW EVENT LANGUAGE DATE TIME MONEY PERCENT QUANTITY "
    "CARDINAL ORDINAL"
)
FUNCTION_WORDS = numbering(
    "of in on at for with by from to about into as like than between over after before during under through "
    "which who whom whose that where when what how why if because while although so and or but nor "
    "the this these those a an another other such some any each every all both no not n't "
    "is was 's are were 're 'm am be been has had have 've do does did will would 'd 'll can could should "
    "may must said says say know mean think see guess thank itself himself herself themselves own "
    ", ; : - -- — – ( ) [ ] \" ' . ? !"
)
NOUN_TAGS = word_set("NN NNS NNP NNPS")
PROPER_TAGS = word_set("NNP NNPS")
SUBJECTS = word_set("nsubj nsubjpass")
_INSIDE_NAME = 1


class Syntax:
    """Arrays have one more item than there are tokens, so that index -1 and the last plus 1 mean "none"."""

    def __init__(self, parsed: ParsedText) -> None:
        doc = parsed.doc
        self.parsed = parsed
        self.size = len(doc)
        columns: list[int | str] = ["ORTH", "LOWER", "LEMMA", "TAG", "DEP", "ENT_TYPE", "HEAD", "ENT_IOB"]
        table = doc.to_array(columns).reshape(self.size, len(columns))
        self.lower_hash, self.lemma_hash = table.T[1:3].copy()
        words, lowers, lemmas, tags, labels, types = (_Strings(parsed, column) for column in table.T[:6])
        self.words, self.lowers, self.tags, self.labels = (s.listed() for s in (words, lowers, tags, labels))
        self.lemmas, self.name_types = lemmas.lowered().listed(), types.listed()
        self._lowers, self._lemmas = lowers, lemmas
        self.tag, self.label, self.name_type = tags.coded(TAGS), labels.coded(LABELS), types.coded(NAME_TYPES)
        self.function_word = lowers.coded(FUNCTION_WORDS)
        self.inside_name = np.append(table[:, 7] == _INSIDE_NAME, False)
        self.head = np.append(np.arange(self.size) + table[:, 6].astype(np.int64), self.size)
        self.heads: list[int] = self.head.tolist()
        self._read_tree()

    def _read_tree(self) -> None:
        self.children: list[tuple[int, ...]] = [()] * self.size
        roots: list[int] = []
        for token, head in enumerate(self.heads[:-1]):
            if head == token:
                roots.append(token)
            else:
                self.children[head] += (token,)
        self.top_down = list(roots)
        for token in self.top_down:
            self.top_down.extend(self.children[token])
        left = list(range(self.size + 1))
        right = left.copy()
        for token in reversed(self.top_down):
            head = self.heads[token]
            if left[token] < left[head]:
                left[head] = left[token]
            if right[token] > right[head]:
                right[head] = right[token]
        self.left_edges, self.right_edges = left, right
        self.left_edge, self.right_edge = np.array(left), np.array(right)
        self.sentence_starts = np.append(np.sort(self.left_edge[roots]), self.size)
        tokens = np.arange(self.size + 1)
        self.sentence = self.sentence_starts.searchsorted(tokens, side="right") - 1
        self.paragraph = self.parsed.paragraph_starts.searchsorted(tokens, side="right") - 1

    def has_tag(self, tags: str) -> Flags:
        return _among(self.tag, TAGS, tags.split())

    def has_label(self, labels: str) -> Flags:
        return _among(self.label, LABELS, labels.split())

    def has_word(self, words: frozenset[str]) -> Flags:
        return self._lowers.coded(dict.fromkeys(words, 1)) > 0

    def has_lemma(self, lemmas: frozenset[str]) -> Flags:
        return self._lemmas.coded(dict.fromkeys(lemmas, 1)) > 0

    def has_child(self, flags: Flags) -> Flags:
        found = np.zeros(self.size + 1, dtype=bool)
        found[self.head[flags]] = True
        return found

    def child(self, token: int, labels: Iterable[str]) -> int:
        """The first child with one of these labels, or -1."""
        for child in self.children[token]:
            if self.labels[child] in labels:
                return child
        return -1

    def conjuncts(self, token: int) -> list[int]:
        """`token` and the conjuncts after it."""
        found = [token]
        for conjunct in found:
            found.extend(child for child in self.children[conjunct] if self.labels[child] == "conj")
        return found

    @cached_property
    def clause(self) -> Ints:
        """The verb of the clause that each token belongs to."""
        opens_clause = (
            self.has_tag("VB VBP VBZ VBD VBG VBN MD") & ~self.has_label("amod aux auxpass")
        ).tolist()
        clause = list(range(self.size + 1))
        for token in self.top_down:
            if not opens_clause[token]:
                clause[token] = clause[self.heads[token]]
        return np.array(clause)

    @cached_property
    def subject(self) -> Ints:
        """The understood subject of each verb, or -1. *Who* stands for the noun that its clause modifies."""
        subject = np.full(self.size + 1, -1)
        subjects = np.flatnonzero(self.has_label("nsubj nsubjpass"))
        subject[self.head[subjects]] = subjects
        modifies = self.has_label("relcl acl") & ((subject < 0) | self.has_tag("WP WDT")[subject])
        subject[modifies] = self.head[modifies]
        shares = (self.has_label("xcomp conj advcl pcomp") & (subject < 0)).tolist()
        for token in self.top_down:
            if shares[token]:
                above = int(self.clause[self.heads[token]])
                # "asked Lee to leave"
                controller = self.child(above, ("dobj",)) if self.labels[token] == "xcomp" else -1
                subject[token] = controller if 0 <= controller < token else subject[above]
        return subject

    @cached_property
    def role_bearer(self) -> Ints:
        """The token whose role each token shares: the first conjunct, or what it is apposed to."""
        bearer = list(range(self.size + 1))
        shares = (self.has_label("conj appos") & self.has_tag("NN NNS NNP NNPS PRP CD")[self.head]).tolist()
        for token in self.top_down:
            if shares[token]:
                bearer[token] = bearer[self.heads[token]]
        return np.array(bearer)

    def count_above(self, flags: Flags) -> Ints:
        """How many of each token's ancestors are flagged."""
        flagged, counts = flags.tolist(), [0] * (self.size + 1)
        for token in self.top_down:
            head = self.heads[token]
            if head != token:
                counts[token] = counts[head] + flagged[head]
        return np.array(counts)


def running_total(flags: Flags) -> Ints:
    """`total[b] - total[a]` counts the flags from a up to b."""
    return np.append(0, np.cumsum(flags))


def _among(codes: Ints, numbers: dict[str, int], wanted: list[str]) -> Flags:
    table = np.zeros(len(numbers) + 1, dtype=bool)
    table[[numbers[name] for name in wanted]] = True
    return table[codes]


class _Strings:
    """A column of string hashes, with each distinct string looked up once."""

    def __init__(self, parsed: ParsedText, hashes: NDArray[np.uint64]) -> None:
        distinct, self._which = np.unique(hashes, return_inverse=True)
        strings = parsed.doc.vocab.strings
        self._distinct = [strings[key] for key in distinct.tolist()]

    def lowered(self) -> "_Strings":
        self._distinct = [string.lower() for string in self._distinct]
        return self

    def listed(self) -> list[str]:
        return [*np.array(self._distinct, dtype=object)[self._which].tolist(), ""]

    def coded(self, numbers: dict[str, int]) -> Ints:
        codes = np.array([numbers.get(string, 0) for string in self._distinct], dtype=np.int64)
        return np.append(codes[self._which], 0)
