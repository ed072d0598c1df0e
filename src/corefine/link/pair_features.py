"""What the models may know of a mention (`a`, the anaphor) and an earlier one (`b`).

Stored models name these, so none may go or change its meaning. A name that opens with `_` is a step that
several features share.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon.word_lists import word_set
from corefine.link.comparisons import dot_products, shared_counts, tree_paths
from corefine.link.discourse import Discourse
from corefine.link.pairs import Pairs, same
from corefine.mentions.pronouns import FAMILIES
from corefine.numeric.columns import Flags, Floats, Ints, LazyColumns, running_total, total_before
from corefine.parse.syntax import LABELS, Syntax

# The column of `Discourse.gender_shares` for each family of pronouns.
_SHARE_OF_FAMILY = np.full(len(FAMILIES) + 1, 3)
_SHARE_OF_FAMILY[[FAMILIES[family] for family in ("he", "she", "it", "this")]] = 0, 1, 2, 2
_REPLIES = word_set("yeah yes no oh okay ok right well mhm hm thank thanks")


class TwoMentions(LazyColumns):
    """`a_` or `b_` before the name of a trait gives it for that side."""

    recipes: ClassVar[Mapping[str, Callable[[Any], NDArray]]] = {}

    def __init__(self, discourse: Discourse, pairs: Pairs) -> None:
        self.discourse, self.syntax, self.pairs = discourse, discourse.syntax, pairs
        self.a, self.b = pairs.anaphor, pairs.antecedent
        self._sides = {"a_": self.a, "b_": self.b}

    def compute(self, name: str) -> NDArray:
        if recipe := self.recipes.get(name) or self.discourse.own_features.get(name):
            return recipe(self)
        return self.discourse.traits[name[2:]][self._sides[name[:2]]]

    def apart(self, places: Ints, most: int) -> Ints:
        return np.minimum(places[self.a] - places[self.b], most)

    def same_words(self, key: str, other_key: str | None = None) -> Flags:
        words = self.discourse.words
        return same(getattr(words, key), self.a, self.b, getattr(words, other_key or key))


def _between(flags: str, p: TwoMentions) -> NDArray:
    """How many nearer candidates have the flag."""
    return total_before(p[flags], p.a)


def _same_trait(name: str, p: TwoMentions) -> Flags:
    return p[f"a_{name}"] == p[f"b_{name}"]


def _similarity(p: TwoMentions, tokens: Ints, other_tokens: Ints) -> Floats:
    vectors, word = p.discourse.word_vectors, p.discourse.word
    return dot_products(vectors, word[tokens], vectors, word[other_tokens])


def _commands(syntax: Syntax, governor: Ints, token: Ints) -> Flags:
    return (syntax.left_edge[governor] <= token) & (token <= syntax.right_edge[governor])


def _rank(p: TwoMentions) -> Ints:
    is_verb = p.discourse.is_verb[p.b]
    return np.where(is_verb, total_before(is_verb, p.a), total_before(~is_verb, p.a))


_Recipes = dict[str, Callable[[TwoMentions], NDArray]]
_POSITION: _Recipes = {
    "_head_a": lambda p: p.discourse.head[p.a],
    "_head_b": lambda p: p.discourse.head[p.b],
    "_governor_a": lambda p: p.syntax.head[p["_head_a"]],
    "_governor_b": lambda p: p.syntax.head[p["_head_b"]],
    "_clause_a": lambda p: p.syntax.clause[p["_head_a"]],
    "_subject": lambda p: p.syntax.subject[p["_clause_a"]],
    "_predicate_a": lambda p: p.discourse.predicate[p.a],
    "_predicate_b": lambda p: p.discourse.predicate[p.b],
    "_branches": lambda p: tree_paths(p.syntax.head, p.discourse.depths, p["_head_a"], p["_head_b"]),
    "_paragraphs": lambda p: p.syntax.paragraph[p["_head_a"]] - p.syntax.paragraph[p["_head_b"]],
    "a_branch": lambda p: p.syntax.label[p["_branches"][0]],
    "b_branch": lambda p: p.syntax.label[p["_branches"][1]],
    "a_steps": lambda p: p.discourse.depths[p["_head_a"]] - p.discourse.depths[p["_branches"][0]],
    "b_steps": lambda p: p.discourse.depths[p["_head_b"]] - p.discourse.depths[p["_branches"][1]],
    "mentions_apart": lambda p: np.minimum(p.a - p.b, 500),
    "tokens_apart": lambda p: np.minimum(p.discourse.first[p.a] - p.discourse.stop[p.b], 2000),
    "sentences_apart": lambda p: p.apart(p.discourse.sentence, 100),
    "paragraphs_apart": lambda p: np.minimum(p["_paragraphs"], 30),
    "rank": _rank,
    "nested": lambda p: (p.discourse.first[p.b] <= p["_head_a"]) & (p["_head_a"] < p.discourse.stop[p.b]),
    "same_governor": lambda p: p["_governor_a"] == p["_governor_b"],
    "same_clause": lambda p: p["_clause_a"] == p.syntax.clause[p["_head_b"]],
    "governs": lambda p: (
        (p["_governor_a"] == p["_head_b"]) + 2 * (p.syntax.head[p["_governor_a"]] == p["_head_b"])
    ),
    "commands": lambda p: _commands(p.syntax, p["_governor_b"], p["_head_a"]),
    "commanded": lambda p: _commands(p.syntax, p["_governor_a"], p["_head_b"]),
    "is_own_subject": lambda p: p.syntax.role_bearer[p["_subject"]] == p.syntax.role_bearer[p["_head_b"]],
    "is_higher_subject": lambda p: (
        p.syntax.subject[p.syntax.clause[p.syntax.head[p["_clause_a"]]]] == p["_head_b"]
    ),
    "like_own_subject": lambda p: (
        (p["_subject"] >= 0) & same(p.discourse.words.head, p.discourse.mention_at[p["_subject"]], p.b)
    ),
    "coarguments": lambda p: p.discourse.coargument[p.a] == p.discourse.head[p.b],
    **{f"same_{name}": partial(_same_trait, name) for name in ("role", "label", "class", "determiner")},
    "same_tense": partial(_same_trait, "clause_tag"),
    "same_predicate": lambda p: (
        p.syntax.lemma_hash[p["_predicate_a"]] == p.syntax.lemma_hash[p["_predicate_b"]]
    ),
    "predicate_similarity": lambda p: _similarity(p, p["_predicate_a"], p["_predicate_b"]),
    "predicate_fit": lambda p: _similarity(p, p["_predicate_a"], p["_head_b"]),
    "context_similarity": lambda p: (
        dot_products(p.syntax.contexts, p["_head_a"], p.syntax.contexts, p["_head_b"])
        / (p.discourse.context_length[p.a] * p.discourse.context_length[p.b])
    ),
}


def _signs_between(signs: Callable[[Discourse], Flags], p: TwoMentions) -> Ints:
    """Of a change of speaker."""
    totals = running_total(signs(p.discourse))
    return totals[p["_head_a"]] - totals[p["_head_b"] + 1]


def _words(words: str) -> Callable[[Discourse], Flags]:
    return lambda discourse: discourse.syntax.has_word(word_set(words))


def _replies(discourse: Discourse) -> Flags:
    syntax = discourse.syntax
    return syntax.has_word(_REPLIES) & (syntax.sentence_starts[syntax.sentence] == np.arange(syntax.size + 1))


def _like_speaker(p: TwoMentions, one: Ints, other: Ints) -> Flags:
    speaker = p.discourse.speaker[one]
    return (speaker >= 0) & same(p.discourse.words.head, speaker, other)


def _same_owner(p: TwoMentions, owner: Ints, if_so: int, if_unknown: int) -> Ints:
    ours, theirs = owner[p.a], owner[p.b]
    return np.where(
        np.minimum(ours, theirs) < 0, if_unknown, if_so * same(p.discourse.words.head, ours, theirs)
    )


_SPEECH: _Recipes = {
    "_quotations": lambda p: p.discourse.quotation[np.array([p.a, p.b])],
    "quotations_apart": lambda p: np.where(
        p["_quotations"].min(axis=0) < 0, -1, np.subtract(*p["_quotations"])
    ),
    "is_speaker": lambda p: (p.discourse.speaker[p.a] == p.b) + 2 * (p.discourse.speaker[p.b] == p.a),
    "like_speaker": lambda p: _like_speaker(p, p.a, p.b) + 2 * _like_speaker(p, p.b, p.a),
    "same_speaker": lambda p: _same_owner(p, p.discourse.speaker, 2, 1),
    "questions_between": partial(_signs_between, _words("?")),
    "replies_between": partial(_signs_between, _replies),
    "quote_marks_between": partial(_signs_between, _words('"')),
    "i_between": partial(_signs_between, _words("i me my")),
    "you_between": partial(_signs_between, _words("you your")),
    "vocatives_between": partial(_signs_between, lambda discourse: discourse.voices.vocative),
    "colons_between": partial(_signs_between, _words(":")),
    "odd_paragraphs": lambda p: p["_paragraphs"] % 2,
    "alike": lambda p: p["_same_family"] & np.equal(*(p["_quotations"] < 0)),
    "alike_between": partial(_between, "alike"),
}


def _like_groups(p: TwoMentions) -> Ints:
    """Candidates with one head stand in for Lappin and Leass's equivalence classes."""
    words = p.discourse.words
    key = np.where(words.last_name[p.b] > 0, words.last_name[p.b], words.head[p.b])
    return np.unique(p.a * (key.max(initial=0) + 1) + key, return_inverse=True)[1]


_AGREEMENT: _Recipes = {
    "_share": lambda p: _SHARE_OF_FAMILY[p.discourse.family[p.a]],
    "_agrees": lambda p: (p["agreement"] > 0.25) & ~p.discourse.is_participant[p.b],
    "_same_family": lambda p: p.discourse.family[p.a] == p.discourse.family[p.b],
    "_like": _like_groups,
    "number_gap": lambda p: p["a_number"] - p["b_number"],
    "gender_match": lambda p: p.discourse.gender[p.a] * p.discourse.gender[p.b],
    "agreement": lambda p: p.discourse.gender_shares[p.b, p["_share"]],
    "gender_odds": lambda p: np.where(
        p["_share"] < 2, p["agreement"] / p.discourse.gender_shares[p.b, :2].sum(axis=1), -1
    ),
    "agreeing_between": partial(_between, "_agrees"),
    "agreeing_subjects_between": lambda p: total_before(
        p["_agrees"] & (p["b_label"] <= LABELS["nsubjpass"]), p.a
    ),
    "agreeing_names_between": lambda p: total_before(p["_agrees"] & (p["b_name_length"] > 0), p.a),
    "agreeing_pronouns_between": partial(_between, "_same_family"),
    "other_pronouns_between": lambda p: total_before(~p["_same_family"] & p.discourse.is_pronoun[p.b], p.a),
    "like_mentions": lambda p: np.bincount(p["_like"])[p["_like"]],
    "agreeing_rivals": lambda p: np.bincount(p.a, p["_agrees"])[p.a],
    "likely_between": lambda p: total_before(p["agreement"] * p["b_in_chain"], p.a),
    "decayed_salience": lambda p: (
        p["b_salience"] * ~p.discourse.is_verb[p.b] * 0.5 ** p.apart(p.discourse.sentence, 20)
    ),
    "class_salience": lambda p: np.bincount(p["_like"], p["decayed_salience"])[p["_like"]],
    "salience_share": lambda p: (
        p["class_salience"] * p["_agrees"] / (np.bincount(p.a, p["decayed_salience"] * p["_agrees"])[p.a] + 1)
    ),
}


def _shared(ours: str, theirs: str, side: str, p: TwoMentions) -> Ints:
    """How many in a row of the table `ours`, for the mention on `side`, are in the other's of `theirs`."""
    one, other = (p.a, p.b) if side == "a" else (p.b, p.a)
    return shared_counts(getattr(p.discourse.words, ours), one, getattr(p.discourse.words, theirs), other)


def _extra(table: str, side: str, p: TwoMentions) -> Ints:
    rows = getattr(p.discourse.words, table)[getattr(p, side)]
    return (rows > 0).sum(axis=1) - p[f"{side}_shared_{table}"]


def _same_words(key: str, p: TwoMentions) -> Flags:
    return p.same_words(key)


_KEYS = ("head", "text", "core", "name", "first_name", "last_name", "name_stem", "title")
_MODIFIERS = [(table, side) for table in ("before", "after") for side in "ab"]
_MATCHING: _Recipes = {
    **{f"same_{key}": partial(_same_words, key) for key in _KEYS},
    "same_heads_between": partial(_between, "same_head"),
    "same_cores_between": partial(_between, "same_core"),
    "same_class_between": partial(_between, "same_class"),
    "same_head_word": lambda p: p.syntax.lower_hash[p["_head_a"]] == p.syntax.lower_hash[p["_head_b"]],
    "same_possessor": lambda p: _same_owner(p, p.discourse.possessor, 1, -1),
    "shared_names": partial(_shared, "name_words", "name_words", "a"),
    "a_other_names": lambda p: p["a_name_length"] - p["shared_names"],
    "b_other_names": lambda p: p["b_name_length"] - p["shared_names"],
    "acronym": lambda p: p.same_words("acronym", "initials") | p.same_words("initials", "acronym"),
    "homeland": lambda p: p.same_words("homeland", "head") | p.same_words("head", "homeland"),
    "role": lambda p: p.same_words("head", "role") + 2 * p.same_words("role", "head"),
    "role_similarity": lambda p: np.where(
        p.discourse.role[p.b] < 0, -1, _similarity(p, p["_head_a"], p.discourse.role[p.b])
    ),
    "a_head_in_b": partial(_shared, "head_row", "content", "a"),
    "b_head_in_a": partial(_shared, "head_row", "content", "b"),
    "derived": lambda p: _shared("verbs", "head_row", "a", p) + p.same_words("likest_verb", "head"),
    "synonyms": partial(_shared, "synsets", "synsets", "a"),
    "a_is_hypernym": partial(_shared, "synsets", "hypernyms", "a"),
    "b_is_hypernym": partial(_shared, "first_synset", "hypernyms", "b"),
    "shared_hypernyms": partial(_shared, "hypernyms", "hypernyms", "a"),
    "head_similarity": lambda p: _similarity(p, p["_head_a"], p["_head_b"]),
    "similar_between": lambda p: total_before(p["head_similarity"] > 0.55, p.a),
    "length_gap": lambda p: p.apart(p.discourse.stop - p.discourse.first, p.syntax.size),
    **{f"{side}_shared_{table}": partial(_shared, table, "content", side) for table, side in _MODIFIERS},
    **{f"{side}_extra_{table}": partial(_extra, table, side) for table, side in _MODIFIERS},
}


class PairFeatures(TwoMentions):
    recipes = _POSITION | _SPEECH | _AGREEMENT | _MATCHING
