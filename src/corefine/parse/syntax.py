"""A parse as plain lists and arrays, which are many times faster to read than spaCy's tokens."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import count, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from corefine.lexicon.word_lists import numbering
from corefine.numeric.columns import Flags, Floats, Ints
from corefine.parse.parsed import ParsedText
from corefine.parse.tags import INSIDE_NAME, NOMINAL_TAGS, SUBJECTS, VERB_TAGS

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


class _Tree(NamedTuple):
    children: list[tuple[int, ...]]
    top_down: list[int]
    left_edges: list[int]
    right_edges: list[int]


class Syntax:
    """Arrays have one more item than there are tokens, so that index -1 and the last plus 1 mean "none".

    What labelling *it* does not need is worked out on first use.
    """

    def __init__(self, parsed: ParsedText) -> None:
        doc = parsed.doc
        self.parsed = parsed
        self.size = len(doc)
        columns: list[int | str] = ["LOWER", "LEMMA", "TAG", "DEP", "HEAD", "SENT_START"]
        table = doc.to_array(columns).reshape(self.size, len(columns)).T
        self.lower_hash, self.lemma_hash = table[:2].copy()
        strings = [_Strings.of(doc, column) for column in table[:4]]
        self._lowers, self._cased_lemmas, self._tags, self._labels = strings
        self.lowers, self.cased_lemmas, self.tags, self.labels = (column.listed() for column in strings)
        self.head = np.append(np.arange(self.size) + table[4].astype(np.int64), self.size)
        self.heads: list[int] = self.head.tolist()
        self.sentence_starts = np.append(np.flatnonzero(table[5] == 1), self.size)
        self.sentence = self._number_tokens(self.sentence_starts)

    def _number_tokens(self, starts: Ints) -> Ints:
        return starts.searchsorted(np.arange(self.size + 1), side="right") - 1

    @property
    def contexts(self) -> Floats:
        """The parser's vector at each token."""
        assert len(self.parsed.doc.tensor) == self.size, "the vectors have been dropped"
        return np.asarray(self.parsed.doc.tensor)

    def drop_contexts(self) -> None:
        """They are the largest part of a parse."""
        nothing: Any = np.zeros(0, np.float32)
        self.parsed.doc.tensor = nothing

    @cached_property
    def paragraph(self) -> Ints:
        return self._number_tokens(self.parsed.paragraph_starts)

    @cached_property
    def words(self) -> list[str]:
        return _Strings.of(self.parsed.doc, self.parsed.doc.to_array("ORTH")).listed()

    @cached_property
    def _lemmas(self) -> "_Strings":
        return self._cased_lemmas.lowered()

    @cached_property
    def lemmas(self) -> list[str]:
        return self._lemmas.listed()

    @cached_property
    def tag(self) -> Ints:
        return self._tags.coded(TAGS)

    @cached_property
    def label(self) -> Ints:
        return self._labels.coded(LABELS)

    @cached_property
    def function_word(self) -> Ints:
        return self._lowers.coded(FUNCTION_WORDS)

    @cached_property
    def _name_types(self) -> "_Strings":
        return _Strings.of(self.parsed.doc, self.parsed.doc.to_array("ENT_TYPE"))

    @cached_property
    def name_types(self) -> list[str]:
        return self._name_types.listed()

    @cached_property
    def name_type(self) -> Ints:
        return self._name_types.coded(NAME_TYPES)

    @cached_property
    def inside_name(self) -> Flags:
        return np.append(self.parsed.doc.to_array("ENT_IOB") == INSIDE_NAME, False)

    @cached_property
    def _tree(self) -> _Tree:
        heads = self.heads
        children: list[tuple[int, ...]] = [()] * self.size
        top_down: list[int] = []
        for token, head in enumerate(heads[:-1]):
            if head == token:
                top_down.append(token)
            else:
                children[head] += (token,)
        for token in top_down:
            top_down.extend(children[token])
        left = list(range(self.size + 1))
        right = left.copy()
        for token in reversed(top_down):
            head = heads[token]
            if left[token] < left[head]:
                left[head] = left[token]
            if right[token] > right[head]:
                right[head] = right[token]
        return _Tree(children, top_down, left, right)

    @cached_property
    def children(self) -> list[tuple[int, ...]]:
        return self._tree.children

    @cached_property
    def top_down(self) -> list[int]:
        return self._tree.top_down

    @cached_property
    def left_edges(self) -> list[int]:
        return self._tree.left_edges

    @cached_property
    def right_edges(self) -> list[int]:
        return self._tree.right_edges

    @cached_property
    def left_edge(self) -> Ints:
        return np.array(self.left_edges)

    @cached_property
    def right_edge(self) -> Ints:
        return np.array(self.right_edges)

    def has_tag(self, tags: str | frozenset[str]) -> Flags:
        return _flags_of_codes(tags, True)[self.tag]

    def has_label(self, labels: str | frozenset[str]) -> Flags:
        return _flags_of_codes(labels, False)[self.label]

    def has_word(self, words: frozenset[str]) -> Flags:
        return self._lowers.among(words)

    def has_lemma(self, lemmas: frozenset[str]) -> Flags:
        return self._lemmas.among(lemmas)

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
        opens_clause = (self.has_tag(VERB_TAGS) & ~self.has_label("amod aux auxpass")).tolist()
        clause = list(range(self.size + 1))
        for token in self.top_down:
            if not opens_clause[token]:
                clause[token] = clause[self.heads[token]]
        return np.array(clause)

    @cached_property
    def subject(self) -> Ints:
        """The understood subject of each verb, or -1. *Who* stands for the noun that its clause modifies."""
        subject = np.full(self.size + 1, -1)
        subjects = np.flatnonzero(self.has_label(SUBJECTS))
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
        shares = (self.has_label("conj appos") & self.has_tag(NOMINAL_TAGS)[self.head]).tolist()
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


@cache
def _flags_of_codes(wanted: str | frozenset[str], of_tags: bool) -> Flags:
    numbers = TAGS if of_tags else LABELS
    table = np.zeros(len(numbers) + 1, dtype=bool)
    table[[numbers[name] for name in (wanted.split() if isinstance(wanted, str) else wanted)]] = True
    return table


class _Strings:
    """A column of strings, with each distinct one looked up once. `which` ends with one for no token."""

    def __init__(self, distinct: list[str], which: Ints) -> None:
        self._distinct, self._which = distinct, which

    @classmethod
    def of(cls, doc: Doc, hashes: NDArray) -> "_Strings":
        numbers: defaultdict[int, int] = defaultdict(count().__next__)
        # 0 is the hash of the empty string.
        which = np.fromiter(map(numbers.__getitem__, [*hashes.tolist(), 0]), np.int64)
        return cls(list(map(doc.vocab.strings.__getitem__, numbers)), which)

    def lowered(self) -> "_Strings":
        return _Strings(list(map(str.lower, self._distinct)), self._which)

    def listed(self) -> list[str]:
        return np.array(self._distinct, dtype=object)[self._which].tolist()

    def coded(self, numbers: dict[str, int]) -> Ints:
        return np.fromiter(map(numbers.get, self._distinct, repeat(0)), np.int64)[self._which]

    def among(self, wanted: frozenset[str]) -> Flags:
        return np.frombuffer(bytes(map(wanted.__contains__, self._distinct)), dtype=bool)[self._which]
