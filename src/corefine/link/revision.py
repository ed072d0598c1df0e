"""The last word on links, in a model that a user has taught.

The rankers' links have passed through rules of wording by now: of names, defined terms, signatures and
speakers. This forest may move any mention that they placed, so that what was taught wins over a rule. Only
what the user's list of names says stays as it is. No shipped model has one.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from corefine.link.analysis import Analysis
from corefine.link.candidates import GROUPS, candidate_pairs
from corefine.link.learned import LearnedLinker, blocks_of
from corefine.link.links import Link, Linked, Utterance
from corefine.link.pair_features import PairFeatures
from corefine.link.pairs import Pairs, Scored
from corefine.mentions.pronouns import FAMILIES
from corefine.numeric.columns import Doubles, Flags, Ints, best_of_groups, expand_ranges, softmax_with_none

FOREST = "revision"
_METHODS = {"model": 1, "speaker": 2, "definition": 3}
# Before any tree, an option weighs its ranker's probability and a little more. The link that stands
# outweighs all others together, so a forest that has learned nothing changes nothing.
_LEAST_WEIGHT, _STANDING_WEIGHT = 0.01, 2.5
# Only many marks against that very kind of link outweigh a mail's header or a given turn.
_CERTAIN_WEIGHT = 500.0
_NEAR_NAMES = 4
_SUREST = 0.99


class Standing:
    """The chains of one document as they stand, and what else each mention could refer to."""

    def __init__(self, linker: LearnedLinker, analysis: Analysis, linked: Linked) -> None:
        self.linker, self.linked = linker, linked
        self.discourse = linker.view(analysis, linked.markables)
        self.chain = np.array(linked.chain_numbers())
        self.antecedent = np.array([link.antecedent if link else -1 for link in linked.links])
        self.score = np.array([link.score if link else -1 for link in linked.links])
        self.method = np.array([_METHODS.get(link.method, 0) if link else -1 for link in linked.links])
        self.is_certain = (self.method == 0) | ((self.method > 1) & (self.score == 1))
        self.listed = np.zeros_like(self.chain)
        """For each chain, its entry in the user's list of names."""
        np.maximum.at(self.listed, self.chain, self.discourse.words.listed_name)

    @cached_property
    def plate_person(self) -> Ints:
        """Whom a label, header, greeting or signature names, counted from 1."""
        person = np.zeros(self.discourse.syntax.size + 1, dtype=np.int64)
        for plate in self.discourse.voices.nameplates:
            person[plate.first : plate.stop] = plate.person + 1
        return person[self.discourse.head]

    def party(self, role: str) -> Ints:
        """The `speaker` or `hearer` of each mention's turn, counted as `plate_person`; else -1."""
        voices = self.discourse.voices
        people = [party.person + 1 if (party := getattr(turn, role)) else -1 for turn in voices.turns]
        return np.array([*people, -1])[voices.turn[self.discourse.head]]

    def in_chain(self, flags: Flags) -> Ints:
        return np.bincount(self.chain, flags)[self.chain]

    def options(self, wanted: Flags | None = None) -> Iterator["Options"]:
        """Of the `wanted` mentions, or of all."""
        discourse, size = self.discourse, self.discourse.size
        self.linker.judge_mentions([discourse])
        ranked = Scored.joined([self.linker.rank(group, [discourse])[0] for group in GROUPS])
        linked = np.flatnonzero(self.antecedent >= 0)
        pairs = ranked.pairs.union(Pairs(linked, self.antecedent[linked]), size)
        every = np.ones(size, dtype=bool)
        for more in (*(candidate_pairs(discourse, group, every) for group in GROUPS), self._near_names()):
            pairs = pairs.union(more, size)
        a, b = pairs.anaphor, pairs.antecedent
        ours, theirs = self.listed[self.chain[a]], self.listed[self.chain[b]]
        is_barred = (discourse.words.listed_name[a] > 0) | (self.antecedent[a] < 0)
        is_barred &= (ours > 0) & (theirs > 0) & (ours != theirs)
        is_ahead_in_own = (b > a) & (self.chain[a] == self.chain[b])
        pairs = pairs.only(~((self.method[a] == 0) | is_barred | is_ahead_in_own))
        pairs = pairs if wanted is None else pairs.only(wanted[pairs.anaphor])
        by_code = dict(zip(_codes(ranked.pairs, size), ranked.probability.tolist(), strict=True))
        for block in blocks_of(pairs):
            own = pairs.only(block)
            yield Options(self, own, np.array([by_code.get(code, 0.0) for code in _codes(own, size)]))

    def _near_names(self) -> Pairs:
        """A pronoun may stand for a name after it too, such as a signature."""
        names = np.flatnonzero((self.discourse.words.name > 0) | (self.plate_person > 0))
        names = names[~self.discourse.is_pronoun[names]]
        pronouns = np.flatnonzero(self.discourse.is_pronoun)
        at = names.searchsorted(pronouns)
        owner, place = expand_ranges((at - _NEAR_NAMES).clip(min=0), (at + _NEAR_NAMES).clip(max=len(names)))
        return Pairs(pronouns[owner], names[place])


def _codes(pairs: Pairs, size: int) -> list[int]:
    return (pairs.anaphor * size + pairs.antecedent).tolist()


def _of_side(name: str, side: str, options: "Options") -> NDArray:
    return getattr(options.standing, name)[getattr(options, side)]


def _is_party(role: str, options: "Options") -> Flags:
    return options.standing.party(role)[options.a] == options.standing.plate_person[options.b]


def _same_in_chain(key: str, options: "Options") -> Flags:
    """Whether the other's chain has a mention with the anaphor's words."""
    words, chain = getattr(options.discourse.words, key), options.standing.chain
    held = chain * (words.max() + 1) + words
    return (words[options.a] > 0) & np.isin((held - words)[options.b] + words[options.a], held)


_RECIPES: dict[str, Callable[[Any], NDArray]] = {
    **{f"{side}_{name}": partial(_of_side, name, side) for side in "ab" for name in ("score", "method")},
    **{f"chain_has_{key}": partial(_same_in_chain, key) for key in ("head", "core", "name")},
    "b_is_speaker": partial(_is_party, "speaker"),
    "b_is_hearer": partial(_is_party, "hearer"),
    "b_on_plate": lambda o: o.standing.plate_person[o.b] > 0,
    "same_chain": lambda o: o.standing.chain[o.a] == o.standing.chain[o.b],
    "a_chain_size": lambda o: np.bincount(o.standing.chain)[o.standing.chain[o.a]],
    "b_chain_size": lambda o: np.bincount(o.standing.chain)[o.standing.chain[o.b]],
    "b_chain_names": lambda o: o.standing.in_chain(o.discourse.words.name > 0)[o.b],
    "b_chain_speaks": lambda o: o.standing.in_chain(o.discourse.family == FAMILIES["i"])[o.b],
    "chain_probability": lambda o: o.by_chain(o["probability"]),
    "any_probability": lambda o: np.bincount(o.a, o["probability"])[o.a],
    "turns_apart": lambda o: o.apart(o.discourse.voices.turn[o.discourse.head], 5),
    "a_in_turn": lambda o: o.discourse.voices.turn[o.discourse.head[o.a]] >= 0,
    "b_in_turn": lambda o: o.discourse.voices.turn[o.discourse.head[o.b]] >= 0,
    "b_from_end": lambda o: np.minimum(o.discourse.size - o.b, 10),
}


class Options(PairFeatures):
    """Pairs of a mention and one whose chain it might join. Having no antecedent scores 0."""

    recipes = PairFeatures.recipes | _RECIPES
    standing: Standing

    def __init__(self, standing: Standing, pairs: Pairs, probability: Doubles) -> None:
        super().__init__(standing.discourse, pairs)
        self.standing = standing
        stands = standing.antecedent[self.a] == self.b
        self.update(probability=probability, stands=stands)
        of_none = (1 - self["any_probability"]).clip(min=0) + _LEAST_WEIGHT
        of_none += _STANDING_WEIGHT * (standing.antecedent[self.a] < 0)
        weight = np.where(standing.is_certain[self.a], _CERTAIN_WEIGHT, _STANDING_WEIGHT)
        self.start = np.log((probability + _LEAST_WEIGHT + weight * stands) / of_none)

    def by_chain(self, values: NDArray) -> NDArray:
        """The sum over all of a mention's options in the same chain."""
        key = np.unique(self.a * self.discourse.size + self.standing.chain[self.b], return_inverse=True)[1]
        return np.bincount(key, values)[key]


def revised(linker: LearnedLinker, analysis: Analysis, linked: Linked) -> Linked:
    if (forest := linker.forests.get(FOREST)) is None or not linked.markables:
        return linked
    standing = Standing(linker, analysis, linked)
    moves: dict[int, tuple[int, float]] = {}
    for options, _, scores in forest.score_each(standing.options()):
        moves |= chosen_moves(options, scores)
    return moved(standing, moves) if moves else linked


def chosen_moves(options: Options, scores: Doubles) -> dict[int, tuple[int, float]]:
    """The mentions that leave their chains: each with the mention that it joins or -1, and how likely."""
    a, b, standing = options.a, options.b, options.standing
    probability = softmax_with_none(options.start + scores, a)
    total, none = options.by_chain(probability), 1 - np.bincount(a, probability)[a]
    best = best_of_groups(total + 1e-6 * probability, a)
    target = np.where(total > none, b, -1)[best]
    stays = np.where(target < 0, standing.antecedent[a[best]] < 0, options["same_chain"][best])
    chosen = zip(
        target.tolist(), np.maximum(total, none)[best].clip(max=_SUREST).round(4).tolist(), strict=True
    )
    return {
        mention: move for mention, move, stay in zip(a[best].tolist(), chosen, stays, strict=True) if not stay
    }


def moved(standing: Standing, moves: dict[int, tuple[int, float]]) -> Linked:
    """A pronoun follows its antecedent. Other mentions stay, unless a noun that opens their chain moves."""
    linked, is_pronoun = standing.linked, standing.discourse.is_pronoun
    tie = np.arange(len(linked.links))
    anchor = tie.copy()
    """For each mention, one that is still in the chain that it was in; -1 if there is none yet."""
    heir: dict[int, int] = {}
    for mention, earlier in enumerate(standing.antecedent.tolist()):
        chain, behind = int(standing.chain[mention]), anchor[earlier] if earlier >= 0 else -1
        if mention in moves:
            tie[mention] = moves[mention][0] if moves[mention][0] >= 0 else mention
            anchor[mention] = behind if earlier >= 0 or is_pronoun[mention] else mention
        elif earlier >= 0 and is_pronoun[mention] and not standing.is_certain[mention]:
            tie[mention], anchor[mention] = earlier, mention if behind == earlier else behind
        elif earlier >= 0:
            tie[mention] = behind if behind >= 0 else heir.setdefault(chain, mention)
    graph = coo_array((np.ones(len(tie)), (np.arange(len(tie)), tie)), shape=(len(tie), len(tie)))
    groups = connected_components(graph, directed=False)[1]
    return replace(linked, links=_links(linked, groups, moves), utterances=_respoken(standing, moves))


def _links(linked: Linked, groups: Ints, moves: dict[int, tuple[int, float]]) -> list[Link | None]:
    links: list[Link | None] = [None] * len(groups)
    ahead = {groups[mention]: score for mention, (target, score) in moves.items() if target > mention}
    for previous, mention in pairwise(np.argsort(groups, kind="stable").tolist()):
        if groups[previous] != groups[mention]:
            continue
        link = linked.links[mention]
        if mention in moves:
            link = Link(*moves[mention], "model")
        link = link or Link(previous, ahead.get(groups[mention], 0.0), "model")
        holds = 0 <= link.antecedent < mention and groups[link.antecedent] == groups[mention]
        links[mention] = link if holds else replace(link, antecedent=previous)
    return links


def _respoken(standing: Standing, moves: dict[int, tuple[int, float]]) -> tuple[Utterance, ...]:
    """Whoever an *I* now stands for is the speaker of the words around it."""
    discourse, utterances = standing.discourse, list(standing.linked.utterances)
    firsts, stops = np.array([(each.first, each.stop) for each in utterances]).reshape(-1, 2).T
    for mention, (target, score) in moves.items():
        if discourse.family[mention] == FAMILIES["i"] and target >= 0:
            head = discourse.head[mention]
            for place in np.flatnonzero((firsts <= head) & (head < stops))[-1:]:
                utterances[place] = replace(utterances[place], speaker=target, confidence=score)
    return tuple(utterances)
