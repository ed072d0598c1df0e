"""The second pass: each mention against whole chains, as the first pass drew them.

Stored models name these features, so none may go or change its meaning.
"""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from corefine.link.codes import Kind, Number
from corefine.link.comparisons import shared_counts, totals_below
from corefine.link.discourse import Discourse
from corefine.link.links import Link, Linked
from corefine.link.pair_features import TwoMentions
from corefine.link.pairs import Pairs, Scored, same
from corefine.mentions.pronouns import FAMILIES
from corefine.numeric.columns import Doubles, Flags, Ints, best_of_groups, total_before
from corefine.parse.tags import SUBJECTS

_MAX_CHAINS = 5
_LEAST_PROBABILITY = 0.008


def _nouns(d: Discourse) -> Flags:
    return ~d.is_pronoun & ~d.is_verb


def _of_family(family: str, d: Discourse) -> Flags:
    return d.family == FAMILIES[family]


# The kinds of member that are counted in a chain.
_MEMBERS: dict[str, Callable[[Discourse], NDArray]] = {
    "size": lambda d: np.ones(d.size),
    **{family: partial(_of_family, family) for family in ("it", "they", "i", "we", "you")},
    "he_or_she": lambda d: _of_family("he", d) | _of_family("she", d),
    "names": lambda d: d.traits["kind"] == Kind.NAME,
    "nominals": lambda d: d.traits["kind"] == Kind.NOMINAL,
    "plurals": lambda d: _nouns(d) & (d.traits["number"] == Number.PLURAL),
    "singulars": lambda d: _nouns(d) & (d.traits["number"] == Number.SINGULAR),
    "people": lambda d: _nouns(d) & d.is_person,
    "things": lambda d: _nouns(d) & ~d.is_person,
    "subjects": lambda d: d.syntax.has_label(SUBJECTS)[d.head],
    "speakers": lambda d: d.traits["speaks"],
}
_GENDERS: dict[str, Callable[[Discourse], Ints]] = {
    "pronoun": lambda d: 1 * _of_family("he", d) - _of_family("she", d),
    "noun": lambda d: d.gender * _nouns(d),
}


class Draft:
    def __init__(self, discourse: Discourse, links: list[Link | None]) -> None:
        self.discourse = discourse
        self.chain = np.array([*Linked(discourse.markables, links).chain_numbers(), -1])
        """The first mention of each mention's chain; index -1 gives -1."""
        self._parents = np.array([link.antecedent if link else -1 for link in links])
        self._order = self.chain[:-1].argsort(kind="stable")
        self._sorted = self.chain[self._order] * discourse.size + self._order

    def so_far(self, counts: NDArray) -> Ints:
        """The sum over each mention's chain, up to and with that mention."""
        in_order, totals = counts[self._order].astype(np.int64), np.empty_like(self._order)
        totals[self._order] = total_before(in_order, self.chain[self._order]) + in_order
        return totals

    def brought(self, counts: NDArray) -> Ints:
        """The sum over what each mention would bring along: itself and the later ones that hang on it."""
        return totals_below(self._parents, counts.astype(np.int64))

    @cached_property
    def brought_name(self) -> Ints:
        """A mention by name among those, or -1."""
        named = np.where(self.discourse.words.name > 0, np.arange(self.discourse.size), -1).tolist()
        for number, parent in reversed(list(enumerate(self._parents.tolist()))):
            if parent >= 0 and named[parent] < 0:
                named[parent] = named[number]
        return np.array(named)

    @cached_property
    def salience(self) -> Doubles:
        """That of each mention's chain up to it, halved at every sentence."""
        latest: dict[int, tuple[float, int]] = {}
        totals = []
        weights, sentences = self.discourse.traits["salience"].tolist(), self.discourse.sentence.tolist()
        for first, weight, sentence in zip(self.chain.tolist(), weights, sentences, strict=False):
            total, then = latest.get(first, (0.0, sentence))
            totals.append(weight + total * 0.5 ** max(sentence - then, 0))
            latest[first] = totals[-1], sentence
        return np.array(totals)

    def latest(self, chain: Ints, before: Ints, among: np.ndarray | None = None) -> Ints:
        """The last member of each chain before each mention, or -1."""
        size = self.discourse.size
        members = np.concatenate([[-1], self._sorted if among is None else self._sorted[among[self._order]]])
        found = members[members.searchsorted(chain * size + before) - 1]
        return np.where(found // size == chain, found % size, -1)

    def keys(self, pairs: Pairs) -> Ints:
        """Equal for the pairs that would put one mention in one chain."""
        return pairs.anaphor * self.discourse.size + self.chain[pairs.antecedent]

    def options(self, scored: Scored) -> "ChainFeatures":
        """The likeliest chains for each mention, each represented by its likeliest member."""
        anaphor, probability = scored.pairs.anaphor, scored.probability
        option = np.unique(self.keys(scored.pairs), return_inverse=True)[1]
        total, best = np.bincount(option, probability), best_of_groups(probability, option)
        order = np.lexsort((-total, anaphor[best]))
        rank = total_before(np.ones_like(order), anaphor[best][order])
        keep = (rank < _MAX_CHAINS) & (total[order] >= _LEAST_PROBABILITY)
        total, best = total[order[keep]], best[order[keep]]
        features = ChainFeatures(self, scored.pairs.only(best))
        none = np.maximum(1 - np.bincount(anaphor, probability)[features.a], 1e-4)
        features.update(
            log_odds=np.log(total / none),
            probability=total,
            best_probability=probability[best],
            no_antecedent=none,
            rank=rank[keep],
        )
        return features


def _their(members: str, c: "ChainFeatures") -> Ints:
    return np.minimum(c.draft.so_far(_MEMBERS[members](c.discourse))[c["_last"]], 20)


def _our(members: str, c: "ChainFeatures") -> Ints:
    return np.minimum(c.draft.brought(_MEMBERS[members](c.discourse))[c.a], 20)


def _gender_match(members: str, c: "ChainFeatures") -> Ints:
    leaning = c.draft.brought(_GENDERS["pronoun"](c.discourse) + _GENDERS["noun"](c.discourse))[c.a]
    return (np.sign(leaning) * c.draft.so_far(_GENDERS[members](c.discourse))[c["_last"]]).clip(-5, 5)


def _holds_words(key: str, c: "ChainFeatures") -> Flags:
    keys, size = getattr(c.discourse.words, key), c.discourse.size
    held, first = np.unique(keys * size + c.draft.chain[:-1], return_index=True)
    wanted = keys[c.a] * size + c["_first"]
    place = np.minimum(held.searchsorted(wanted), len(held) - 1)
    return (held[place] == wanted) & (first[place] < c.a) & (keys[c.a] > 0)


def _holds(c: "ChainFeatures", tokens: Ints) -> Flags:
    mention = c.discourse.mention_at[tokens]
    return (c.draft.chain[mention] == c["_first"]) & (mention != c.a)


def _compare_names(name: str, measure: str, c: "ChainFeatures") -> Ints:
    """The name that the mention brings, and the chain's latest of this kind; -1 if either has none."""
    words, length = c.discourse.words, c.discourse.traits["name_length"]
    ours, theirs = c.draft.brought_name[c.a], c[f"_{name}"]
    shared = shared_counts(words.name_words, ours, words.name_words, theirs)
    if measure == "unshared":
        shared = np.minimum(length[ours], length[theirs]) - shared
    found = same(words.first_name, ours, theirs) if measure == "same_first" else shared
    return np.where((ours >= 0) & (theirs >= 0), found, -1)


def _same_chain(c: "ChainFeatures", ours: Ints, theirs: Ints) -> Ints:
    return np.where(np.minimum(ours, theirs) < 0, -1, c.draft.chain[ours] == c.draft.chain[theirs])


def _speaks_in_paragraph(step: int, c: "ChainFeatures") -> Flags:
    d, paragraph = c.discourse, c.syntax.paragraph
    speaker, spoken = np.full(len(c.syntax.parsed.paragraph_starts) + 3, -1), (d.speaker >= 0).nonzero()[0]
    speaker[paragraph[d.head[spoken]]] = c.draft.chain[d.speaker[spoken]]
    return speaker[paragraph[d.head[c.a]] + step] == c["_first"]


_RECIPES: dict[str, Callable[["ChainFeatures"], NDArray]] = {
    # Members of the chain
    "_best": lambda c: c.b,
    "_first": lambda c: c.draft.chain[c.b],
    "_last": lambda c: c.draft.latest(c["_first"], c.a),
    "_noun": lambda c: c.draft.latest(c["_first"], c.a, ~c.discourse.is_pronoun),
    "_name": lambda c: c.draft.latest(c["_first"], c.a, c.discourse.traits["name_length"] > 0),
    "_full_name": lambda c: c.draft.latest(c["_first"], c.a, c.discourse.traits["name_length"] > 1),
    "last_label": lambda c: c.discourse.traits["label"][c["_last"]],
    "last_kind": lambda c: c.discourse.traits["kind"][c["_last"]],
    "first_kind": lambda c: c.discourse.traits["kind"][c["_first"]],
    "first_determiner": lambda c: c.discourse.traits["determiner"][c["_first"]],
    "first_place": lambda c: c.discourse.traits["place_in_document"][c["_first"]],
    "first_in_chain": lambda c: c.discourse.traits["in_chain"][c["_first"]],
    # Distance and prominence
    "_sentences": lambda c: c.discourse.sentence[c.a] - c.discourse.sentence[c["_last"]],
    "_size": lambda c: c.draft.so_far(np.ones(c.discourse.size))[c["_last"]],
    "pair_sentences_apart": lambda c: c.apart(c.discourse.sentence, 100),
    "sentences_apart": lambda c: np.minimum(c["_sentences"], 100),
    "mentions_apart": lambda c: np.minimum(c.a - c["_last"], 500),
    "noun_sentences_apart": lambda c: np.where(
        c["_noun"] < 0, -1, c.discourse.sentence[c.a] - c.discourse.sentence[c["_noun"]]
    ),
    "chain_salience": lambda c: c.draft.salience[c["_last"]] * 0.5 ** c["_sentences"].clip(0, 30),
    "salience_share": lambda c: c["chain_salience"] / (np.bincount(c.a, c["chain_salience"])[c.a] + 1),
    "size_share": lambda c: c["_size"] / np.bincount(c.a, c["_size"])[c.a],
    "later_size": lambda c: np.minimum(np.bincount(c.draft.chain[:-1])[c["_first"]] - c["_size"], 20),
    # What each side holds
    **{f"their_{members}": partial(_their, members) for members in _MEMBERS},
    **{f"our_{members}": partial(_our, members) for members in _MEMBERS},
    **{f"{members}_gender_match": partial(_gender_match, members) for members in _GENDERS},
    **{f"holds_{key}": partial(_holds_words, key) for key in ("head", "core", "name")},
    **{
        f"{name}_{measure}": partial(_compare_names, name, measure)
        for name in ("name", "full_name")
        for measure in ("shared", "unshared", "same_first")
    },
    # Roles
    "_clause": lambda c: c.syntax.clause[c.discourse.head[c.a]],
    "_governor": lambda c: c.syntax.head[c.discourse.head[c.a]],
    "holds_subject": lambda c: _holds(c, c.syntax.subject[c["_clause"]]),
    "holds_higher_subject": lambda c: _holds(
        c, c.syntax.subject[c.syntax.clause[c.syntax.head[c["_clause"]]]]
    ),
    "holds_governor": lambda c: _holds(c, c["_governor"]) | _holds(c, c.syntax.head[c["_governor"]]),
    "same_possessor": lambda c: _same_chain(c, c.discourse.possessor[c.a], c.discourse.possessor[c.b]),
    "holds_speaker": lambda c: _same_chain(c, c.discourse.speaker[c.a], c.b),
    "same_speaker": lambda c: _same_chain(c, c.discourse.speaker[c.a], c.discourse.speaker[c.b]),
    **{
        f"speaks_{name}": partial(_speaks_in_paragraph, step)
        for step, name in enumerate(("two_before", "before", "here", "after"), start=-2)
    },
}


class ChainFeatures(TwoMentions):
    """`b` is the likeliest member of a chain."""

    recipes = _RECIPES
    draft: Draft

    def __init__(self, draft: Draft, pairs: Pairs) -> None:
        super().__init__(draft.discourse, pairs)
        self.draft = draft
