"""The second pass: each mention against whole chains, as the first pass drew them."""

import numpy as np

from corefine.link.characters import Characters
from corefine.link.codes import Kind, Number
from corefine.link.comparisons import shared_counts
from corefine.link.discourse import Discourse
from corefine.link.links import Link, Linked
from corefine.link.pairs import Pairs, Scored, same
from corefine.mentions.pronouns import FAMILIES
from corefine.numeric.columns import Features, Ints, best_of_groups, total_before
from corefine.parse.tags import SUBJECTS

_MAX_CHAINS = 5
_LEAST_PROBABILITY = 0.008
_TRAITS = "kind family label class number quoted determiner in_chain anaphoric reflexive salience"


class Draft:
    def __init__(self, discourse: Discourse, cast: Characters, links: list[Link | None]) -> None:
        self.discourse, self.cast = discourse, cast
        size = discourse.size
        profile = _profiles(discourse)
        self._profile_names = list(profile)
        own = np.array(list(profile.values()), dtype=np.int32).T
        chain = Linked(discourse.markables, links).chain_numbers()
        parents = [link.antecedent if link else -1 for link in links]
        self.chain = np.array([*chain, -1])
        """The first mention of each mention's chain; index -1 gives -1."""
        self._order = np.argsort(chain, kind="stable")
        self._sorted = self.chain[self._order] * size + self._order
        self._so_far = np.empty_like(own)
        for column, counts in enumerate(own.T):
            in_order = counts[self._order]
            self._so_far[self._order, column] = total_before(in_order, self.chain[self._order]) + in_order
        # What a mention would bring along: itself and the later mentions that hang on it.
        self._brought = own
        self._brought_name = np.where(discourse.words.name > 0, np.arange(size), -1)
        for number in range(size - 1, -1, -1):
            if (parent := parents[number]) >= 0:
                self._brought[parent] += self._brought[number]
                if self._brought_name[parent] < 0:
                    self._brought_name[parent] = self._brought_name[number]
        self._salience = self._chain_salience(chain)

    def _chain_salience(self, chain: list[int]) -> np.ndarray:
        """The salience of each mention's chain up to it, halved at every sentence."""
        latest: dict[int, tuple[float, int]] = {}
        totals = []
        weights, sentences = self.discourse.traits["salience"].tolist(), self.discourse.sentence.tolist()
        for first, weight, sentence in zip(chain, weights, sentences, strict=True):
            total, then = latest.get(first, (0.0, sentence))
            totals.append(weight + total * 0.5 ** max(sentence - then, 0))
            latest[first] = totals[-1], sentence
        return np.array(totals)

    def latest(self, chain: Ints, before: Ints, among: np.ndarray | None = None) -> Ints:
        """The last member of each chain before each mention, or -1."""
        size = self.discourse.size
        members = np.append(-1, self._sorted if among is None else self._sorted[among[self._order]])
        found = members[members.searchsorted(chain * size + before) - 1]
        return np.where(found // size == chain, found % size, -1)

    def keys(self, pairs: Pairs) -> Ints:
        """Equal for the pairs that would put one mention in one chain."""
        return pairs.anaphor * self.discourse.size + self.chain[pairs.antecedent]

    def options(self, scored: Scored) -> tuple[Pairs, Features]:
        """The likeliest chains for each mention, each represented by its likeliest member."""
        anaphor, probability = scored.pairs.anaphor, scored.probability
        option = np.unique(self.keys(scored.pairs), return_inverse=True)[1]
        total, best = np.bincount(option, probability), best_of_groups(probability, option)
        order = np.lexsort((-total, anaphor[best]))
        rank = total_before(np.ones_like(order), anaphor[best][order])
        keep = (rank < _MAX_CHAINS) & (total[order] >= _LEAST_PROBABILITY)
        total, best = total[order[keep]], best[order[keep]]
        pairs = scored.pairs.only(best)
        none = np.maximum(1 - np.bincount(anaphor, probability)[pairs.anaphor], 1e-4)
        features = {
            "log_odds": np.log(total / none),
            "probability": total,
            "best_probability": probability[best],
            "no_antecedent": none,
            "rank": rank[keep],
        }
        return pairs, features | self._compare(pairs.anaphor, pairs.antecedent)

    def _compare(self, a: Ints, b: Ints) -> Features:
        discourse, chain = self.discourse, self.chain[b]
        traits, last = discourse.traits, self.latest(chain, a)
        theirs = dict(zip(self._profile_names, self._so_far[last].T, strict=True))
        ours = dict(zip(self._profile_names, self._brought[a].T, strict=True))
        sentences = discourse.sentence[a] - discourse.sentence[last]
        salience = self._salience[last] * 0.5 ** sentences.clip(0, 30)
        noun = self.latest(chain, a, ~discourse.is_pronoun)
        features = {
            **discourse.of_both(_TRAITS.split(), a, b),
            "pair_sentences_apart": np.minimum(discourse.sentence[a] - discourse.sentence[b], 100),
            "sentences_apart": np.minimum(sentences, 100),
            "mentions_apart": np.minimum(a - last, 500),
            "noun_sentences_apart": np.where(noun < 0, -1, discourse.sentence[a] - discourse.sentence[noun]),
            "last_label": traits["label"][last],
            "last_kind": traits["kind"][last],
            "first_kind": traits["kind"][chain],
            "first_determiner": traits["determiner"][chain],
            "first_place": traits["place_in_document"][chain],
            "first_in_chain": traits["in_chain"][chain],
            "chain_salience": salience,
            "salience_share": salience / (np.bincount(a, salience)[a] + 1),
            "size_share": theirs["size"] / np.bincount(a, theirs["size"])[a],
            "later_size": np.minimum(np.bincount(self.chain[:-1])[chain] - theirs["size"], 20),
        }
        for side, profile in (("their", theirs), ("our", ours)):
            features |= {f"{side}_{name}": np.minimum(profile[name], 20) for name in _PLAIN_COUNTS}
            features[f"{side}_he_or_she"] = np.minimum(profile["he"] + profile["she"], 20)
        for name, (one, other) in {"pronoun": ("he", "she"), "noun": ("masculine", "feminine")}.items():
            leaning = ours["he"] + ours["masculine"] - ours["she"] - ours["feminine"]
            features[f"{name}_gender_match"] = (np.sign(leaning) * (theirs[one] - theirs[other])).clip(-5, 5)
        if discourse.encoded:
            members = {"best": b, "last": last, "noun": noun, "first": chain}
            likeness, _ = discourse.encoded.compare(
                np.tile(a, len(members)), np.concatenate([*members.values()])
            )
            features |= {
                f"encoder_like_{name}": values
                for name, values in zip(members, np.split(likeness, len(members)), strict=True)
            }
        return features | self._words(a, chain) | self._roles(a, b, chain)

    def _words(self, a: Ints, chain: Ints) -> Features:
        words, size = self.discourse.words, self.discourse.size
        features = {}
        for name, keys in (("head", words.head), ("core", words.core), ("name", words.name)):
            held, first = np.unique(keys * size + self.chain[:-1], return_index=True)
            wanted = keys[a] * size + chain
            place = held.searchsorted(wanted).clip(max=len(held) - 1)
            features[f"holds_{name}"] = (held[place] == wanted) & (first[place] < a) & (keys[a] > 0)
        ours, length = self._brought_name[a], self.discourse.traits["name_length"]
        for name, among in (("name", length > 0), ("full_name", length > 1)):
            theirs = self.latest(chain, a, among)
            both = (ours >= 0) & (theirs >= 0)
            shared = shared_counts(words.name_words, ours, words.name_words, theirs)
            features[f"{name}_shared"] = np.where(both, shared, -1)
            features[f"{name}_unshared"] = np.where(
                both, np.minimum(length[ours], length[theirs]) - shared, -1
            )
            features[f"{name}_same_first"] = np.where(both, same(words.first_name, ours, theirs), -1)
        return features

    def _roles(self, a: Ints, b: Ints, chain: Ints) -> Features:
        discourse, syntax = self.discourse, self.discourse.syntax
        head, speaker, possessor = discourse.head[a], discourse.speaker, discourse.possessor
        clause = syntax.clause[head]

        def holds(tokens: Ints) -> np.ndarray:
            mention = discourse.mention_at[tokens]
            return (self.chain[mention] == chain) & (mention != a)

        paragraph_speaker = np.full(len(syntax.parsed.paragraph_starts) + 3, -1)
        spoken = np.flatnonzero(speaker >= 0)
        paragraph_speaker[syntax.paragraph[discourse.head[spoken]]] = self.chain[speaker[spoken]]
        paragraph = syntax.paragraph[head]
        both_known = (speaker[a] >= 0) & (speaker[b] >= 0)
        return {
            "holds_subject": holds(syntax.subject[clause]),
            "holds_higher_subject": holds(syntax.subject[syntax.clause[syntax.head[clause]]]),
            "holds_governor": holds(syntax.head[head]) | holds(syntax.head[syntax.head[head]]),
            "same_possessor": np.where(
                np.minimum(possessor[a], possessor[b]) < 0,
                -1,
                self.chain[possessor[a]] == self.chain[possessor[b]],
            ),
            "holds_speaker": np.where(speaker[a] < 0, -1, self.chain[speaker[a]] == chain),
            "same_speaker": np.where(both_known, self.chain[speaker[a]] == self.chain[speaker[b]], -1),
            **{
                f"speaks_{name}": paragraph_speaker[paragraph + step] == chain
                for name, step in _TURNS.items()
            },
        }


_TURNS = {"two_before": -2, "before": -1, "here": 0, "after": 1}
_PLAIN_COUNTS = [
    "size",
    "it",
    "they",
    "i",
    "we",
    "you",
    "names",
    "nominals",
    "plurals",
    "singulars",
    "people",
    "things",
    "subjects",
    "speakers",
]


def _profiles(discourse: Discourse) -> Features:
    traits, noun = discourse.traits, ~discourse.is_pronoun & ~discourse.is_verb
    return {
        "size": np.ones(discourse.size),
        **{
            name: discourse.family == FAMILIES[name] for name in ("he", "she", "it", "they", "i", "we", "you")
        },
        "masculine": noun & (discourse.gender > 0),
        "feminine": noun & (discourse.gender < 0),
        "names": traits["kind"] == Kind.NAME,
        "nominals": traits["kind"] == Kind.NOMINAL,
        "plurals": noun & (traits["number"] == Number.PLURAL),
        "singulars": noun & (traits["number"] == Number.SINGULAR),
        "people": noun & discourse.is_person,
        "things": noun & ~discourse.is_person,
        "subjects": discourse.syntax.has_label(SUBJECTS)[discourse.head],
        "speakers": traits["speaks"],
    }
