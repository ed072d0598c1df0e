"""From the probabilities of candidate antecedents to chains."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corefine.lexicon.word_lists import word_set
from corefine.link.codes import Number
from corefine.link.discourse import Discourse
from corefine.link.links import Link
from corefine.link.pair_features import are_coarguments
from corefine.link.pairs import Pairs

EAGERNESS = 1.6
"""F1 is highest when a link is made at somewhat less than even odds."""
_SEVERAL = word_set("both all each two three")


@dataclass(frozen=True, slots=True)
class Scored:
    pairs: Pairs
    probability: NDArray[np.float64]

    def only(self, keep: np.ndarray | slice) -> "Scored":
        return Scored(self.pairs.only(keep), self.probability[keep])

    @classmethod
    def joined(cls, parts: list["Scored"]) -> "Scored":
        anaphor = np.concatenate([part.pairs.anaphor for part in parts])
        antecedent = np.concatenate([part.pairs.antecedent for part in parts])
        return cls(Pairs(anaphor, antecedent), np.concatenate([part.probability for part in parts]))


@dataclass(slots=True)
class _Chain:
    """What no later mention may contradict. Each fact is 0 until a member settles it."""

    gender: int
    number: int
    listed_name: int
    name_words: tuple[str, ...]
    """Of the names of people."""

    def has_other_name(self, other: "_Chain") -> bool:
        return bool(self.name_words and other.name_words) and set(other.name_words).isdisjoint(
            self.name_words
        )

    def admits(self, other: "_Chain") -> bool:
        other_name = self.listed_name and other.listed_name and self.listed_name != other.listed_name
        return not (self.gender * other.gender < 0 or self.number * other.number < 0 or other_name)

    def absorb(self, other: "_Chain") -> None:
        self.gender, self.number = self.gender or other.gender, self.number or other.number
        self.listed_name = self.listed_name or other.listed_name
        self.name_words += tuple(word for word in other.name_words if word not in self.name_words)


def decode(discourse: Discourse, scored: Scored) -> list[Link | None]:
    """Each mention joins the chain whose members are most probable together, if that, times EAGERNESS,
    is more probable than having no antecedent. A name on the user's list always joins its earlier aliases."""
    scored = scored.only(np.lexsort((-scored.probability, scored.pairs.anaphor)))
    pairs = scored.pairs
    antecedents, probabilities = pairs.antecedent.data, scored.probability.data
    needed = ((1 - np.bincount(pairs.anaphor, scored.probability, discourse.size)) / EAGERNESS).tolist()
    bounds = pairs.anaphor.searchsorted(np.arange(discourse.size + 1)).tolist()
    chains, barred = _single_chains(discourse), _barred_antecedents(discourse)
    latest_listed: dict[int, int] = {}
    links: list[Link | None] = [None] * discourse.size
    for anaphor, (start, stop) in enumerate(pairwise(bounds)):
        own = chains[anaphor]
        totals: dict[int, list] = {}
        for place in range(start, stop):
            totals.setdefault(id(chains[antecedents[place]]), [0.0, antecedents[place]])[0] += probabilities[
                place
            ]
        for total, antecedent in sorted(totals.values(), reverse=True):
            chain = chains[antecedent]
            # Two names of one person need more evidence than a pronoun that lies between them.
            if not discourse.markables[antecedent].name and chain.has_other_name(own):
                continue
            is_barred = barred[anaphor] >= 0 and chains[barred[anaphor]] is chain
            if total > needed[anaphor] and chain.admits(own) and not is_barred:
                links[anaphor] = Link(antecedent, min(total, 1.0), "model")
                break
        if own.listed_name:
            if own.listed_name in latest_listed:
                links[anaphor] = Link(latest_listed[own.listed_name], 1.0, "names")
            latest_listed[own.listed_name] = anaphor
        if link := links[anaphor]:
            chains[anaphor] = chains[link.antecedent]
            chains[anaphor].absorb(own)
    return links


def _single_chains(discourse: Discourse) -> list[_Chain]:
    words, he_or_she = discourse.words, discourse.is_pronoun & (discourse.gender != 0)
    # A name only suggests a gender; a pronoun or a noun such as *widow* states it.
    is_stated = (words.name == 0) | (words.listed_name > 0)
    gender = discourse.gender * is_stated
    one_person = he_or_she | (
        discourse.is_person & (words.name > 0) & (discourse.traits["number"] == Number.SINGULAR)
    )
    # *They* alone may be one person; "they both" may not.
    several = discourse.is_pronoun & discourse.syntax.has_word(_SEVERAL)[discourse.stop]
    several &= discourse.traits["number"] == Number.PLURAL
    names = (m.name if m.semantic_class == "person" else () for m in discourse.markables)
    facts = zip(
        gender.tolist(), (1 * several - one_person).tolist(), words.listed_name.tolist(), names, strict=True
    )
    return [_Chain(*settled) for settled in facts]


def _barred_antecedents(discourse: Discourse) -> list[int]:
    """In "she trusts her", *her* is not the subject."""
    subject = discourse.mention_at[discourse.syntax.subject[discourse.syntax.head[discourse.head]]]
    free = discourse.is_pronoun & ~discourse.is_participant & (discourse.traits["reflexive"] == 0)
    return np.where(
        free & are_coarguments(discourse, np.arange(discourse.size), subject), subject, -1
    ).tolist()
