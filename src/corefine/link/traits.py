"""What the models may know of each mention by itself. None of it tells masculine from feminine.

Stored models name these, so none may go or change its meaning.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon.word_lists import numbering, word_set
from corefine.link.codes import CLASS_CODES, Kind, Number
from corefine.mentions.markable import Markable
from corefine.mentions.pronouns import FAMILIES
from corefine.mentions.salience import salience_factors
from corefine.numeric.columns import Doubles, Flags, Ints, LazyColumns, among, running_total, total_before
from corefine.parse.vectors import vector_rows
from corefine.voices.tags import SPEECH_VERBS

if TYPE_CHECKING:
    from corefine.link.discourse import Discourse

_KINDS = {kind.name.lower(): kind.value for kind in Kind}
_NUMBERS = {number.name.lower(): number.value for number in Number}
_DETERMINERS = numbering(
    "this these that those the my our your his her its their 's a an some another other such any each every "
    "all both either no what which whose"
)
DEFINITE_DETERMINERS = [_DETERMINERS[word] for word in ("this", "these", "that", "those", "the")]
_INDEFINITE_DETERMINERS = [_DETERMINERS[word] for word in ("a", "an", "any", "no", "every")]
_CONTRASTIVE = word_set("other another different new next second third own more first last previous")
_WINDOW = 200


class Traits(LazyColumns):
    def __init__(self, discourse: "Discourse") -> None:
        self._discourse = discourse

    def compute(self, name: str) -> NDArray:
        if name in _OF_MARKABLE:
            return np.fromiter(map(_OF_MARKABLE[name], self._discourse.markables), np.float32)
        return np.asarray(_OF_DISCOURSE[name](self._discourse), np.float32)


def gender_shares(markables: list[Markable]) -> Doubles:
    """The smoothed shares of *he*, *she*, *it* and *they*."""
    counts = np.array([markable.gender_counts for markable in markables]) + 0.5
    return counts / counts.sum(axis=1, keepdims=True)


def _determiners(d: "Discourse") -> list[int]:
    syntax, tokens = d.syntax, d.syntax.has_label("det poss").nonzero()[0].tolist()
    found = {syntax.heads[t]: _DETERMINERS.get(syntax.lowers[t], _DETERMINERS["'s"]) for t in tokens}
    return [found.get(head, 0) for head in d.head.tolist()]


def _count(flags: Flags, first: Ints, stop: Ints) -> Ints:
    totals = running_total(flags)
    return totals[stop] - totals[first]


def _rate(words: frozenset[str], d: "Discourse") -> Doubles:
    first, stop = np.maximum(d.head - _WINDOW, 0), np.minimum(d.head + _WINDOW, d.syntax.size)
    # Rounded, so that the trees cannot tell single training documents by it.
    return np.sqrt(100 * _count(d.syntax.has_word(words), first, stop) / (stop - first)).round()


def _unspecific(d: "Discourse") -> Flags:
    """An indefinite in a place where "a pilot" means any pilot, or describes one already met."""
    syntax, governor = d.syntax, _governor(d)
    unreal = syntax.has_child(
        syntax.has_tag("MD TO") | syntax.has_label("neg") | syntax.has_word(word_set("if"))
    )
    describes = syntax.has_label("attr oprd")[d.head] & ~syntax.has_child(syntax.has_label("expl"))[governor]
    place = unreal[_clause(d)] | describes | syntax.has_word(word_set("as like for"))[governor]
    return place & among(d.traits["determiner"], _INDEFINITE_DETERMINERS)


def _topic(d: "Discourse") -> Ints:
    """2 for the name that opens the document, and 1 for its commonest name."""
    named, last_name = d.words.name.nonzero()[0], d.words.last_name
    if not len(named):
        return np.zeros_like(d.head)
    opening = last_name[named[0]] if d.sentence[named[0]] == 0 else -1
    return 2 * (last_name == opening) + (last_name == np.bincount(last_name[named]).argmax())


def _repeats(key: str, side: str, d: "Discourse") -> Ints:
    """How many mentions with the same key come before or after."""
    keys = getattr(d.words, key)
    order, before = keys.argsort(kind="stable"), np.empty_like(keys)
    before[order] = total_before(np.ones_like(keys), keys[order])
    return np.minimum(before if side == "before" else np.bincount(keys)[keys] - 1 - before, 12)


def _gap(key: str, d: "Discourse") -> Ints:
    """The tokens to the nearest mention with the same key."""
    keys = getattr(d.words, key)
    order, gap, steps = keys.argsort(kind="stable"), np.empty_like(keys), np.full(d.size + 1, 2000)
    keys, heads = keys[order], d.head[order]
    np.minimum(abs(heads[1:] - heads[:-1]), 2000, out=steps[1:-1], where=keys[1:] == keys[:-1])
    gap[order] = np.minimum(steps[:-1], steps[1:])
    return gap


def _uses_in_names(d: "Discourse") -> Ints:
    return np.bincount(d.words.name_words.ravel(), minlength=d.words.head.max() + 1)


def _governor(d: "Discourse") -> Ints:
    return d.syntax.head[d.head]


def _clause(d: "Discourse") -> Ints:
    return d.syntax.clause[d.head]


def _sentence_start(d: "Discourse") -> Ints:
    return d.syntax.sentence_starts[d.sentence]


def _sentence_stop(d: "Discourse") -> Ints:
    return d.syntax.sentence_starts[d.sentence + 1]


def _paragraph_start(d: "Discourse", step: int = 0) -> Ints:
    return np.append(d.syntax.parsed.paragraph_starts, d.syntax.size)[d.syntax.paragraph[d.head] + step]


def _has_child(label: str, d: "Discourse") -> Flags:
    return d.syntax.has_child(d.syntax.has_label(label))[d.head]


def _speaks(d: "Discourse") -> Flags:
    speaks = np.zeros(d.syntax.size + 1, dtype=bool)
    speaks[d.voices.speaker] = True
    return speaks[d.head]


_OF_MARKABLE: dict[str, Callable[[Markable], float]] = {
    "kind": lambda m: _KINDS[m.kind],
    "coordinated": lambda m: m.coordinated,
    "family": lambda m: FAMILIES["he"] if m.family_number == FAMILIES["she"] else m.family_number,
    "reflexive": lambda m: bool(m.pronoun and m.pronoun.reflexive),
    "number": lambda m: _NUMBERS[m.number],
    "class": lambda m: CLASS_CODES[m.semantic_class],
    "lexname": lambda m: m.sense.lexname if m.sense else 0,
    "name_length": lambda m: len(m.name),
    "titled": lambda m: bool(m.title),
    "has_role": lambda m: m.role >= 0,
    "gendered": lambda m: abs(m.gender_sign),
    "tokens_before_head": lambda m: m.head - m.first,
    "tokens_after_head": lambda m: m.stop - m.head - 1,
    "in_chain": lambda m: m.in_chain,
    "anaphoric": lambda m: m.anaphoric,
}
_KEYS = ("head", "core", "text")
_OF_DISCOURSE: dict[str, Callable[["Discourse"], NDArray | list]] = {
    # Its nature
    "human_share": lambda d: d.gender_shares[:, 0] + d.gender_shares[:, 1],
    "neuter_share": lambda d: d.gender_shares[:, 2],
    "plural_share": lambda d: d.gender_shares[:, 3],
    "gender_evidence": lambda d: np.log1p([sum(m.gender_counts) for m in d.markables]),
    "non_referential": lambda d: [d.it[m.head].probability if m.head in d.it else 0 for m in d.markables],
    # Its form
    "determiner": _determiners,
    "head_tag": lambda d: d.syntax.tag[d.head],
    "first_tag": lambda d: d.syntax.tag[d.first],
    "last_tag": lambda d: d.syntax.tag[d.stop - 1],
    "name_type": lambda d: d.syntax.name_type[d.head],
    "modifiers": lambda d: (d.words.before > 0).sum(axis=1),
    "contrastive": lambda d: _count(d.syntax.has_word(_CONTRASTIVE), d.first, d.head),
    "capitalised": lambda d: [(w := d.syntax.words[m.head])[0].isupper() + w.isupper() for m in d.markables],
    "rarity": lambda d: vector_rows(d.syntax.lower_hash[d.head], otherwise=30_000),
    "cuts_name": lambda d: d.syntax.inside_name[d.first] + 2 * d.syntax.inside_name[d.stop],
    "span_past_parse": lambda d: d.stop - 1 - d.syntax.right_edge[d.head],
    **{f"has_{label}": partial(_has_child, label) for label in ("nummod", "prep", "relcl", "appos", "conj")},
    # Its place in the grammar
    "label": lambda d: d.syntax.label[d.head],
    "role": lambda d: d.syntax.label[d.syntax.role_bearer[d.head]],
    "acts": lambda d: np.bincount(d.syntax.subject + 1, minlength=d.syntax.size + 1)[d.head + 1],
    "governor_tag": lambda d: d.syntax.tag[_governor(d)],
    "governor_label": lambda d: d.syntax.label[_governor(d)],
    "governor_word": lambda d: d.syntax.function_word[_governor(d)],
    "governor_distance": lambda d: _governor(d) - d.head,
    "grandparent_tag": lambda d: d.syntax.tag[d.syntax.head[_governor(d)]],
    "clause_tag": lambda d: d.syntax.tag[_clause(d)],
    "clause_label": lambda d: d.syntax.label[_clause(d)],
    "clause_complement": lambda d: d.of_child(
        d.syntax.has_label("attr acomp dobj ccomp xcomp"), d.syntax.label
    )[_clause(d)],
    "clause_conjunction": lambda d: d.of_child(
        d.syntax.has_label("mark") | d.syntax.has_tag("WRB"), d.syntax.function_word
    )[_clause(d)],
    "clause_depth": lambda d: d.syntax.count_above(d.syntax.has_tag("VB VBP VBZ VBD VBG VBN"))[d.head],
    "noun_depth": lambda d: d.syntax.count_above(d.syntax.has_tag("NN NNS NNP NNPS PRP CD"))[d.head],
    "clause_size": lambda d: (d.syntax.right_edge - d.syntax.left_edge)[_clause(d)],
    "clause_word": lambda d: d.syntax.function_word[_clause(d)],
    "clause_subject": lambda d: d.syntax.tag[d.syntax.subject[_clause(d)]],
    "modal": lambda d: d.syntax.has_child(d.syntax.has_tag("MD"))[_clause(d)],
    "negated": lambda d: d.syntax.has_child(d.syntax.has_label("neg"))[_clause(d)],
    "reports": lambda d: d.syntax.has_lemma(SPEECH_VERBS)[_governor(d)],
    "salience": lambda d: sum(salience_factors(d.syntax).values(), np.zeros(1))[d.head],
    "previous_tag": lambda d: d.syntax.tag[d.first - 1],
    "previous_word": lambda d: d.syntax.function_word[d.first - 1],
    "next_tag": lambda d: d.syntax.tag[d.stop],
    "next_word": lambda d: d.syntax.function_word[d.stop],
    "second_next_tag": lambda d: d.syntax.tag[np.minimum(d.stop + 1, d.syntax.size)],
    "unspecific": _unspecific,
    # Its place in the text
    "place_in_sentence": lambda d: d.first - _sentence_start(d),
    "rank_in_sentence": lambda d: total_before(_clause(d) != d.head, d.sentence),
    "sentence_length": lambda d: _sentence_stop(d) - _sentence_start(d),
    "sentence_end": lambda d: d.syntax.function_word[_sentence_stop(d) - 1],
    "sentence_opening": lambda d: d.syntax.tag[_sentence_start(d)],
    "place_in_paragraph": lambda d: d.sentence - d.syntax.sentence[_paragraph_start(d)],
    "paragraph_rest": lambda d: np.minimum(_paragraph_start(d, 1) - _sentence_stop(d), 50),
    "place_in_document": lambda d: np.minimum(d.sentence, 8),
    "bracketed": lambda d: _count(
        1 * d.syntax.has_tag("-LRB-") - d.syntax.has_tag("-RRB-"), _sentence_start(d), d.head
    ),
    # Speech
    "quoted": lambda d: d.quotation >= 0,
    "has_speaker": lambda d: d.voices.speaker[d.head] >= 0,
    "speaks": _speaks,
    "vocative": lambda d: d.voices.vocative[d.head],
    "first_person_rate": partial(_rate, word_set("i me my")),
    "second_person_rate": partial(_rate, word_set("you your")),
    "spoken_rate": partial(_rate, word_set("yeah oh um uh okay ok yes mhm hm well")),
    # Repetition
    **{f"{key}_{side}": partial(_repeats, key, side) for key in _KEYS for side in ("before", "after")},
    **{f"{key}_gap": partial(_gap, key) for key in _KEYS},
    "head_in_names": lambda d: _uses_in_names(d)[d.words.head] - (d.traits["kind"] == Kind.NAME),
    "name_in_names": lambda d: _uses_in_names(d)[d.words.first_name] * (d.words.name > 0),
    "topic": _topic,
}
