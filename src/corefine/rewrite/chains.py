"""A linked document as columns: all that the rewriter reads."""

from functools import cached_property

import numpy as np

from corefine.entities.short_forms import as_written, name_tokens
from corefine.link.analysis import Encoding
from corefine.link.encoded.mentions import EncodedMentions
from corefine.link.links import Linked, Utterance
from corefine.numeric.columns import Flags, Ints
from corefine.parse.syntax import Syntax
from corefine.results import Resolution
from corefine.rewrite.forms import apostrophe_of
from corefine.voices.layout import Voices
from corefine.voices.marks import marked_stretches


class Chains:
    """Arrays have an item for each mention, of which there must be at least one."""

    def __init__(
        self,
        syntax: Syntax,
        voices: Voices,
        linked: Linked,
        resolution: Resolution,
        encoding: Encoding | None = None,
    ) -> None:
        self.syntax, self.linked, self.resolution = syntax, linked, resolution
        self.voices = voices
        self.markables = markables = linked.markables
        self.size = len(markables)
        self.encoded = EncodedMentions(encoding, markables) if encoding else None
        self.entity = np.array([mention.entity_id for mention in resolution.mentions])
        self.head, self.first, self.stop = np.array([(m.head, m.first, m.stop) for m in markables]).T
        self.is_pronoun, self.is_participant, self.is_name, self.is_verb = np.array(
            [(bool(m.pronoun), m.is_participant, bool(m.name), m.kind == "verb") for m in markables]
        ).T
        self.is_noun = ~(self.is_pronoun | self.is_verb)
        self.apostrophe = apostrophe_of(resolution.text)
        self.in_chain = np.bincount(self.entity)[self.entity] > 1

    def of_entity(self, values: np.ndarray) -> np.ndarray:
        """For each mention, the sum of `values` over its chain."""
        return np.bincount(self.entity, values)[self.entity]

    def class_of(self, mention: int) -> str:
        return self.resolution.entities[self.entity[mention]].semantic_class

    @cached_property
    def is_he_or_she(self) -> Flags:
        """Its chain holds one of the two."""
        gendered = np.array([m.gender in ("masculine", "feminine") for m in self.markables])
        return self.of_entity(self.is_pronoun & gendered) > 0

    @cached_property
    def entity_has_name(self) -> Flags:
        return self.of_entity(self.is_name) > 0

    @cached_property
    def nouns_so_far(self) -> Ints:
        """A count of the nouns of each chain, which means something as a difference within one chain."""
        order, counts = np.argsort(self.entity, kind="stable"), np.empty_like(self.entity)
        counts[order] = np.cumsum(self.is_noun[order])
        return counts

    @cached_property
    def spellings(self) -> list[str]:
        """The proper name of each mention in a chain, or ""."""
        return [
            markable.listed_name or as_written(self.syntax, name_tokens(self.syntax, markable)) if has else ""
            for markable, has in zip(self.markables, (self.is_name & self.in_chain).tolist(), strict=True)
        ]

    @cached_property
    def has_full_name(self) -> Flags:
        """It spells the name of its entity."""
        names = (self.resolution.entities[entity].name for entity in self.entity.tolist())
        return np.array([spelling == name for spelling, name in zip(self.spellings, names, strict=True)])

    @cached_property
    def quotation(self) -> Ints:
        """A number for the innermost pair of quotation marks around each mention, or -1. Titles and scare
        quotes count, since they too are somebody's exact words."""
        starts = self.syntax.parsed.starts
        stretches = [
            starts.searchsorted(stretch[:2]).tolist() for stretch in marked_stretches(self.syntax.parsed)
        ]
        spoken = [(said.first, said.stop) for said in self.linked.utterances if not said.labelled]
        numbers = np.full(self.syntax.size, -1)
        for number, (first, stop) in enumerate([*spoken, *stretches]):
            numbers[first:stop] = number
        return numbers[self.head]

    @cached_property
    def utterances(self) -> list[Utterance | None]:
        """The innermost quotation or labelled turn around each mention."""
        known, numbers = [*self.linked.utterances, None], np.full(self.syntax.size, -1)
        for number, utterance in enumerate(self.linked.utterances):
            numbers[utterance.first : utterance.stop] = number
        return [known[number] for number in numbers[self.head].tolist()]

    @cached_property
    def speaker(self) -> Ints:
        """The mention that names who says each mention, or -1."""
        return np.array(
            [-1 if not said or said.speaker is None else said.speaker for said in self.utterances]
        )

    @cached_property
    def is_stated(self) -> Flags:
        """An *I*, *we* or *you* that the document's layout or a definition explains: one in a labelled turn,
        a letter or a message, or the "we" of a contract."""
        is_labelled = np.array([bool(said and said.labelled) for said in self.utterances])
        return self.is_participant & (is_labelled | self.is_defined)

    @cached_property
    def is_defined(self) -> Flags:
        """Its link rests on a definition, such as `Acme Ltd ("we")`."""
        return self.is_participant & [
            bool(link and link.method == "definition") for link in self.linked.links
        ]

    @cached_property
    def anchor(self) -> Ints:
        """The first mention that is no pronoun on the way back along each mention's links, or -1."""
        anchors = [link.antecedent if link else -1 for link in self.linked.links]
        is_pronoun = self.is_pronoun.tolist()
        for number, antecedent in enumerate(anchors):
            if antecedent >= 0 and is_pronoun[antecedent]:
                anchors[number] = anchors[antecedent]
        return np.array(anchors)

    @cached_property
    def stated_name(self) -> Ints:
        """The mention by which the document names each stated pronoun, or -1: a label, a signature, or the
        party of a definition. A turn's label does not say who *we* are."""
        found = np.full(self.size, -1)
        for mention in np.flatnonzero(self.is_stated).tolist():
            said, options = self.utterances[mention], []
            if said and said.labelled and self.markables[mention].number != "plural":
                options += [said.speaker, said.addressee]
            if self.is_defined[mention] and self.anchor[mention] >= 0:
                options.append(int(self.anchor[mention]))
            own = (n for n in options if n is not None and self.entity[n] == self.entity[mention])
            found[mention] = next((n for n in own if self.is_name[n]), -1)
        return found

    @cached_property
    def vouched_noun(self) -> Ints:
        """The noun that a user's links lead to from each mention, or -1. As for any source, only a name
        says more than a description does, or can stand for a speaker or hearer."""
        found, vouched = np.full(self.size, -1), self.linked.vouched
        for mention, other in vouched.items():
            seen = {mention}
            while self.is_pronoun[other] and other in vouched and other not in seen:
                seen.add(other)
                other = vouched[other]
            takes_any = self.is_pronoun[mention] and not self.is_participant[mention]
            if (self.is_noun if takes_any else self.is_name)[other]:
                found[mention] = other
        return found
