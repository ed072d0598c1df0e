"""In a transcript, the labels of one speaker are one chain, with that speaker's *I* and the others' *you*."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np

from corefine.link.links import Link, Linked, Utterance
from corefine.parse.syntax import Syntax
from corefine.speakers.generic_you import means_hearer
from corefine.speakers.label_mentions import with_label_mentions
from corefine.speakers.regrouping import Regrouping
from corefine.speakers.scene import Form
from corefine.voices.layout import Voices
from corefine.voices.turns import Turn

_NAMED = 0.99
"""The score of a name in the text that only one speaker bears."""
_GUESSED = 0.75
"""The score of an addressee that only the order of turns picks out of several."""


def link_turns(syntax: Syntax, voices: Voices, linked: Linked) -> Linked:
    turns = voices.turns
    linked, labels = _with_labels(syntax, linked, turns)
    transcript = _Transcript(Regrouping(syntax, voices, linked), turns, labels)
    transcript.join_third_persons()
    transcript.place_speakers()
    transcript.place_hearers(transcript.place_vocatives())
    return replace(transcript.regrouping.linked(), utterances=transcript.utterances())


def _with_labels(syntax: Syntax, linked: Linked, turns: list[Turn]) -> tuple[Linked, list[int]]:
    """The same chains with one mention for each label, and the numbers of those mentions."""
    markables, origins, labels = with_label_mentions(syntax, turns, linked.markables)
    chain_of = linked.chain_numbers()
    place: dict[int, int] = {}
    latest: dict[int, int] = {}
    links: list[Link | None] = [None] * len(origins)
    for number, origin in enumerate(origins):
        if origin >= 0:
            if (link := linked.links[origin]) and chain_of[origin] in latest:
                links[number] = replace(link, antecedent=place.get(link.antecedent, latest[chain_of[origin]]))
            place[origin] = latest[chain_of[origin]] = number
    return Linked(markables, links), labels


class _Transcript:
    """A speaker is a group of `regrouping`."""

    def __init__(self, regrouping: Regrouping, turns: list[Turn], labels: list[int]) -> None:
        self.regrouping, self._scene, self._turns, self._labels = regrouping, regrouping.scene, turns, labels
        groups = {turn.speaker: regrouping.new_group() for turn in turns}
        self._speakers = [groups[turn.speaker] for turn in turns]
        self._label_of = dict(zip(self._speakers[::-1], labels[::-1], strict=True))
        self._roles = {groups[turn.speaker] for turn in turns if turn.is_role}
        self._addressees = _neighbouring_speakers(self._scene.syntax, turns, self._speakers)
        self._sureness = 1.0 if len(groups) == 2 else _GUESSED
        self._is_own = (self._scene.turn >= 0) & (self._scene.quotation < 0)

    def join_third_persons(self) -> None:
        """A chain that speaks of a speaker joins that speaker."""
        scene = self._scene
        bearers: defaultdict[str, set[int]] = defaultdict(set)
        linked_to = defaultdict(set)
        for label, speaker in zip(self._labels, self._speakers, strict=True):
            linked_to[int(scene.chain[label])].add(speaker)
            for word in scene.markables[label].name:
                bearers[word].add(speaker)
        speaks_of = (scene.form < Form.I) & (scene.is_person | (scene.form == Form.NAME))
        speaks_of[self._labels] = False
        members = defaultdict(list)
        for mention in np.flatnonzero(speaks_of).tolist():
            members[int(scene.chain[mention])].append(mention)
        for chain, mentions in members.items():
            names = Counter(name for mention in mentions if (name := scene.markables[mention].name))
            name = names.most_common(1)[0][0] if names else ()
            found = set.intersection(*(bearers[word] for word in name)) if name else set()
            if len(found) != 1 and scene.is_person[mentions].any():
                found = {speaker for speaker in linked_to[chain] if self._may_be_called(speaker, name)}
            if len(found) == 1:
                self._join(mentions, found.pop())

    def _may_be_called(self, speaker: int, name: tuple[str, ...]) -> bool:
        own = self._scene.markables[self._label_of[speaker]].name
        return not name or speaker in self._roles or set(own) <= set(name)

    def _join(self, mentions: list[int], speaker: int) -> None:
        scene = self._scene
        titled = [mention for mention in mentions if scene.markables[mention].title]
        if (scene.gender[titled] * scene.gender[self._label_of[speaker]] < 0).any():
            return
        for mention in mentions:
            if scene.form[mention] == Form.NAME:
                self.regrouping.move(mention, speaker, _NAMED)
            # Nobody calls himself *he*.
            elif scene.turn[mention] < 0 or self._speakers[scene.turn[mention]] != speaker:
                self.regrouping.groups[mention] = speaker

    def place_speakers(self) -> None:
        scene = self._scene
        for label, speaker in zip(self._labels, self._speakers, strict=True):
            self.regrouping.move(label, speaker, 1.0)
        for mention in np.flatnonzero(self._is_own & (scene.form == Form.I)).tolist():
            self.regrouping.move(mention, self._speakers[scene.turn[mention]], 1.0)

    def place_vocatives(self) -> dict[int, int]:
        """The group that each sentence calls by name. The last speaker so called is the turn's addressee."""
        scene, called = self._scene, {}
        for mention in np.flatnonzero(self._is_own & scene.vocative).tolist():
            turn, group = int(scene.turn[mention]), self.regrouping.groups[mention]
            addressee = self._addressees[turn]
            if group in self._label_of and group != self._speakers[turn]:
                self._addressees[turn] = group
            elif addressee is not None and (scene.form[mention] == Form.NOUN or addressee in self._roles):
                self.regrouping.move(mention, addressee, self._sureness)
                continue
            if group != self._speakers[turn]:
                called[int(scene.syntax.sentence[scene.head[mention]])] = group
        return called

    def place_hearers(self, called: dict[int, int]) -> None:
        scene = self._scene
        yous = np.flatnonzero(self._is_own & (scene.form == Form.YOU))
        for mention, chance in zip(yous.tolist(), means_hearer(scene, yous), strict=True):
            turn, sentence = int(scene.turn[mention]), int(scene.syntax.sentence[scene.head[mention]])
            hearer = called.get(sentence, self._addressees[turn])
            if hearer is None or not chance:
                self.regrouping.set_apart(mention, (scene.chain[mention], turn))
            else:
                self.regrouping.move(
                    mention, hearer, chance * (1.0 if sentence in called else self._sureness)
                )

    def utterances(self) -> tuple[Utterance, ...]:
        known: dict[int | None, int] = {
            speaker: label
            for turn, speaker, label in zip(self._turns, self._speakers, self._labels, strict=True)
            if turn.is_known
        }
        return tuple(
            Utterance(turn.first, turn.stop, known.get(by), known.get(to), 1.0 if by in known else None, True)
            for turn, by, to in zip(self._turns, self._speakers, self._addressees, strict=True)
            if turn.first < turn.stop
        )


def _neighbouring_speakers(syntax: Syntax, turns: list[Turn], speakers: list[int]) -> list[int | None]:
    """A question is put to whoever speaks next, and anything else answers whoever spoke last."""
    before, after = _previous_others(speakers), _previous_others(speakers[::-1])[::-1]
    asks = ("?" in syntax.words[max(turn.first, turn.stop - 3) : turn.stop] for turn in turns)
    return [
        following if previous is None or (is_question and following is not None) else previous
        for previous, following, is_question in zip(before, after, asks, strict=True)
    ]


def _previous_others(speakers: list[int]) -> list[int | None]:
    others: list[int | None] = [None]
    for previous, speaker in pairwise(speakers):
        others.append(others[-1] if speaker == previous else previous)
    return others
