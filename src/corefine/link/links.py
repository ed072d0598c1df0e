"""What every linking method returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from corefine.mentions.markable import Markable

CORRECTED = "correction"
"""The method of a link that a user made."""
DOUBTED_CONFIDENCE = 0.43
"""How often a doubted pronoun does stay in its chain: 36 of 83 in the dev sets of OntoGUM and LitBank."""


@dataclass(frozen=True, slots=True)
class Link:
    antecedent: int
    """The index of an earlier markable."""
    score: float
    """The probability that the two corefer."""
    method: str


@dataclass(frozen=True, slots=True)
class Utterance:
    """A quotation or a labelled turn, in tokens. The speaker and addressee are indexes of markables."""

    first: int
    stop: int
    speaker: int | None
    addressee: int | None
    confidence: float | None
    addressee_confidence: float | None
    labelled: bool


@dataclass(frozen=True, slots=True)
class Linked:
    """The mentions of a document, each with its link if it has one."""

    markables: list[Markable]
    links: list[Link | None]
    utterances: tuple[Utterance, ...] = ()
    vouched: Mapping[int, int] = field(default_factory=dict)
    """For each mention that a user has linked, the other one, which may follow it."""
    doubted: tuple[int, ...] = ()
    """Pronouns whose link a user's correction of a pronoun before them has put in doubt."""

    def chains(self) -> list[list[int]]:
        """Singletons too, in the order of their first mentions."""
        chains: list[list[int]] = []
        chain_of: list[list[int]] = []
        for number, link in enumerate(self.links):
            if link is None:
                chains.append([])
            chain_of.append(chain_of[link.antecedent] if link else chains[-1])
            chain_of[-1].append(number)
        return chains

    def regrouped(self, groups: Sequence[int], moved: Mapping[int, float]) -> "Linked":
        """One chain for each value of `groups`. `moved` gives the score of each mention that was placed by
        who speaks; the others keep their links wherever these stay within a chain."""
        latest: dict[int, int] = {}
        latest_noun: dict[int, int] = {}
        links: list[Link | None] = []
        for number, (group, link) in enumerate(zip(groups, self.links, strict=True)):
            if group not in latest:
                link = None
            elif number in moved:
                link = Link(latest_noun.get(group, latest[group]), moved[number], "speaker")
            elif link is None:
                link = Link(latest[group], moved.get(latest[group], 1.0), "speaker")
            elif groups[link.antecedent] != group:
                link = replace(link, antecedent=latest[group])
            links.append(link)
            latest[group] = number
            if not self.markables[number].pronoun:
                latest_noun[group] = number
        return replace(self, links=links)

    def chain_numbers(self) -> list[int]:
        """For each mention, the first mention of its chain."""
        firsts: list[int] = []
        for number, link in enumerate(self.links):
            firsts.append(firsts[link.antecedent] if link else number)
        return firsts

    def without_singletons_but(self, keep: list[bool]) -> "Linked":
        """Drop the markables that are in no chain, unless `keep` or the user says otherwise."""
        linked = {link.antecedent for link in self.links if link}
        linked |= {number for number, markable in enumerate(self.markables) if markable.given}
        kept = [number for number, link in enumerate(self.links) if link or number in linked or keep[number]]
        new_number = {old: new for new, old in enumerate(kept)}
        links = (self.links[number] for number in kept)
        return Linked(
            [self.markables[number] for number in kept],
            [link and Link(new_number[link.antecedent], link.score, link.method) for link in links],
        )
