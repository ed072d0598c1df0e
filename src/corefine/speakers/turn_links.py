"""The names of one speaker or writer are one chain, with that person's *I* and the others' *you*."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np

from corefine.link.links import Linked, Utterance
from corefine.names import Name, NameIndex, may_be_one, read_name
from corefine.parse.syntax import Syntax
from corefine.speakers.generic_you import means_hearer
from corefine.speakers.label_mentions import with_nameplates
from corefine.speakers.regrouping import Regrouping
from corefine.speakers.scene import Form
from corefine.voices.layout import Voices
from corefine.voices.people import Party
from corefine.voices.sureness import Sign
from corefine.voices.turns import Turn

_NAMED = 0.99
"""The score of a name in the text that only one speaker bears."""


def link_turns(syntax: Syntax, voices: Voices, linked: Linked) -> Linked:
    linked, labels = with_nameplates(syntax, voices.nameplates, voices.turns, linked)
    if not linked.markables:
        return linked
    exchange = _Exchange(Regrouping(syntax, voices, linked), labels)
    exchange.join_third_persons()
    exchange.place_speakers()
    exchange.place_hearers(exchange.place_vocatives())
    return replace(exchange.regrouping.linked(), utterances=exchange.utterances())


class _Exchange:
    """Each person has a group of `regrouping`."""

    def __init__(self, regrouping: Regrouping, labels: list[int]) -> None:
        self.regrouping, self._scene = regrouping, regrouping.scene
        scene = self._scene
        self._turns, self._plates = (
            scene.voices.turns,
            dict(zip(labels, scene.voices.nameplates, strict=True)),
        )
        self._group: defaultdict[int, int] = defaultdict(regrouping.new_group)
        self._label_of: dict[int, int] = {}
        """The mention that names each person best."""
        for label in sorted(labels, key=self._rank):
            self._label_of.setdefault(self._plates[label].person, label)
        self._roles = {plate.person for plate in self._plates.values() if plate.is_role}
        self._hearers = _hearers(scene.syntax, self._turns)
        self._is_own = (scene.turn >= 0) & (scene.quotation < 0)

    def _rank(self, label: int) -> tuple[bool, int]:
        name = self._scene.markables[label].name
        return "@" in "".join(name), -len(name)

    def _name(self, mention: int) -> Name:
        markable = self._scene.markables[mention]
        return read_name(" ".join([markable.title, *markable.name]), is_person=True)

    def _speaker_of(self, mention: int) -> int | None:
        turn = self._scene.turn[mention]
        return self._turns[turn].speaker.person if turn >= 0 else None

    def join_third_persons(self) -> None:
        """A chain that speaks of a speaker or reader joins that person."""
        scene = self._scene
        index: NameIndex[int] = NameIndex()
        linked_to = defaultdict(set)
        for label, plate in self._plates.items():
            linked_to[int(scene.chain[label])].add(plate.person)
            index.add(self._name(label), plate.person)
        speaks_of = (scene.form < Form.I) & (scene.is_person | (scene.form == Form.NAME))
        speaks_of[list(self._plates)] = False
        members = defaultdict(list)
        for mention in np.flatnonzero(speaks_of).tolist():
            members[int(scene.chain[mention])].append(mention)
        for chain, mentions in members.items():
            names = [self._name(mention) for mention in mentions if scene.markables[mention].name]
            name = max(names, key=lambda name: (len(name.words), len(name.titles)), default=None)
            found = (
                {person for person in index.bearers(name) if self._says_no_more(name, person)}
                if name
                else set()
            )
            if len(found) != 1 and scene.is_person[mentions].any():
                found = {person for person in linked_to[chain] if self._may_be_called(person, name)}
            if len(found) == 1:
                self._join(mentions, found.pop(), name)

    def _says_no_more(self, name: Name, person: int) -> bool:
        return len(name.words) <= len(self._name(self._label_of[person]).words)

    def _may_be_called(self, person: int, name: Name | None) -> bool:
        return not name or person in self._roles or may_be_one(self._name(self._label_of[person]), name)

    def _join(self, mentions: list[int], person: int, name: Name | None) -> None:
        scene, label = self._scene, self._label_of[person]
        titled = [mention for mention in mentions if scene.markables[mention].title]
        if (scene.gender[titled] * scene.gender[label] < 0).any():
            return
        labels, is_fuller = scene.syntax.labels, bool(name and not self._says_no_more(name, person))
        others = any(self._may_speak_of(mention, person, is_fuller) for mention in mentions)
        is_given = any(
            labels[scene.head[mention]] in ("attr", "oprd", "appos", "ROOT") for mention in mentions
        )
        if not (others or is_given or (name and name.given and name == self._name(label))):
            return
        for mention in mentions:
            if scene.form[mention] == Form.NAME:
                self.regrouping.move(mention, self._group[person], _NAMED)
            # Nobody calls himself *he*.
            elif self._speaker_of(mention) != person:
                self.regrouping.groups[mention] = self._group[person]

    def _may_speak_of(self, mention: int, person: int, is_fuller: bool) -> bool:
        """ "I met Tom Baker" is of another Tom if Tom says it, or is told it."""
        turn = self._scene.turn[mention]
        hearer = self._hearers[turn] if turn >= 0 else None
        is_told = hearer and hearer.person == person and (is_fuller or self._turns[turn].is_written)
        is_told = is_told and hearer and hearer.sign != Sign.NEIGHBOUR and not self._scene.vocative[mention]
        return self._speaker_of(mention) != person and not is_told

    def place_speakers(self) -> None:
        scene = self._scene
        for label, plate in self._plates.items():
            self.regrouping.move(label, self._group[plate.person], plate.chance)
        for mention in np.flatnonzero(self._is_own & (scene.form == Form.I)).tolist():
            person, sign, _ = self._turns[scene.turn[mention]].speaker
            self.regrouping.move(mention, self._group[person], sign.chance)

    def place_vocatives(self) -> dict[int, int]:
        """The group that each sentence calls by name. The last speaker so called is the turn's addressee."""
        scene, called = self._scene, {}
        person_of = {self._group[person]: person for person in self._label_of}
        for mention in np.flatnonzero(self._is_own & scene.vocative).tolist():
            turn, group = int(scene.turn[mention]), self.regrouping.groups[mention]
            hearer, own = self._hearers[turn], self._group[self._turns[turn].speaker.person]
            if group in person_of and group != own:
                is_news = not hearer or hearer.person != person_of[group]
                if is_news and not (self._turns[turn].is_written or self._turns[turn].hearer):
                    self._hearers[turn] = Party(person_of[group], Sign.CALLED)
            elif hearer and (scene.form[mention] == Form.NOUN or hearer.person in self._roles):
                self.regrouping.move(
                    mention, self._group[hearer.person], min(hearer.sign.chance, Sign.CALLED.chance)
                )
                continue
            elif hearer and group != own and not self._turns[turn].hearer:
                # Someone is spoken to who has no label.
                self._hearers[turn] = Party(hearer.person, Sign.DISPUTED)
            if group != own:
                called[int(scene.syntax.sentence[scene.head[mention]])] = group
        return called

    def place_hearers(self, called: dict[int, int]) -> None:
        scene = self._scene
        yous = np.flatnonzero(self._is_own & (scene.form == Form.YOU))
        for mention, chance in zip(yous.tolist(), means_hearer(scene, yous), strict=True):
            turn, sentence = int(scene.turn[mention]), int(scene.syntax.sentence[scene.head[mention]])
            hearer = self._hearers[turn]
            group, sure = (self._group[hearer.person], hearer.sign.chance) if hearer else (None, 0.0)
            if sentence in called:
                sure = max(Sign.CALLED.chance, sure if called[sentence] == group else 0)
                group = called[sentence]
            if chance and group is not None:
                self.regrouping.move(mention, group, chance * sure)
            else:
                self.regrouping.set_apart(mention, (scene.chain[mention], turn))

    def utterances(self) -> tuple[Utterance, ...]:
        def known(party: Party | None) -> tuple[int | None, float | None]:
            label = self._label_of.get(party.person) if party else None
            is_known = party and label is not None and self._plates[label].is_known
            return (label, party.sign.chance) if party and is_known else (None, None)

        utterances = []
        for turn, hearer in zip(self._turns, self._hearers, strict=True):
            (by, by_chance), (to, to_chance) = known(turn.speaker), known(hearer)
            utterances.append(Utterance(turn.first, turn.stop, by, to, by_chance, to_chance, True))
        return tuple(utterances)


def _hearers(syntax: Syntax, turns: list[Turn]) -> list[Party | None]:
    """In talk, a question is put to whoever speaks next, and anything else answers whoever spoke last."""
    spoken = [number for number, turn in enumerate(turns) if not turn.is_written]
    speakers = [turns[number].speaker.person for number in spoken]
    before, after = _previous_others(speakers), _previous_others(speakers[::-1])[::-1]
    sign = Sign.OTHER_OF_TWO if len(set(speakers)) == 2 else Sign.NEIGHBOUR
    hearers = [turn.hearer for turn in turns]
    for number, previous, following in zip(spoken, before, after, strict=False):
        turn = turns[number]
        asks = "?" in syntax.words[max(turn.first, turn.stop - 3) : turn.stop]
        person = following if previous is None or (asks and following is not None) else previous
        if person is not None and not turn.hearer:
            hearers[number] = Party(person, sign)
    return hearers


def _previous_others(speakers: list[int]) -> list[int | None]:
    others: list[int | None] = [None]
    for previous, speaker in pairwise(speakers):
        others.append(others[-1] if speaker == previous else previous)
    return others
