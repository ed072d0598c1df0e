"""The stretches of a text that have one speaker or writer each, and the names that the layout gives them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from corefine.names import may_be_one
from corefine.parse.syntax import Syntax
from corefine.source import SENDER_FIELD, Span
from corefine.voices.letters import Letter, find_letters
from corefine.voices.nameplates import (
    UNKNOWN,
    Nameplate,
    People,
    is_given_name,
    is_group,
    is_proper,
    name_of,
    nameplate,
    read_person,
)
from corefine.voices.sureness import Sign
from corefine.voices.threads import Mailbox, Message
from corefine.voices.transcripts import Placed, given_labels, speakers_labels, turn_stops


class Party(NamedTuple):
    person: int
    sign: Sign
    """What shows that it is this person."""


@dataclass(frozen=True, slots=True)
class Turn:
    """A speaker's turn, or a stretch of a mail or letter, in tokens. Its label is no part of it."""

    first: int
    stop: int
    speaker: Party
    hearer: Party | None
    """If the layout shows one."""
    is_written: bool
    head: int = -1
    """That of the speaker's name, or -1."""
    is_role: bool = False


def find_turns(syntax: Syntax) -> tuple[list[Turn], list[Nameplate]]:
    """Labels that came with the text are taken as they are, and no others are looked for. The sender of
    a mail is sure too, but its body is read like any text."""
    parsed = syntax.parsed
    is_mail = parsed.text.startswith(SENDER_FIELD) and [start for start, _ in parsed.speaker_labels] == [
        len(SENDER_FIELD)
    ]
    if parsed.speaker_labels and not is_mail:
        labels, letters = given_labels(syntax), []
    else:
        labels, letters = _either(syntax, speakers_labels(syntax), find_letters(syntax))
    if not labels and not letters:
        return [], []
    found = _Found(syntax)
    found.add_letters(letters, is_mail)
    found.add_transcript(labels, is_excerpt=bool(letters))
    return found.turns(), sorted(found.plates.values(), key=lambda plate: plate.first)


def _either(syntax: Syntax, labels: list[Placed], letters: list[Letter]) -> tuple[list[Placed], list[Letter]]:
    """A transcript may hold the words of a letter, and a letter an exchange. What opens first decides."""
    if not letters:
        return labels, letters
    greeted = {letter.salutation for letter in letters}
    named = [placed for placed in labels if placed.name and placed.label.name not in greeted]
    places = [letter.lines[0][0] for letter in letters if letter.lines]
    places += [letter.message.writer.name[0] for letter in letters if letter.message.writer]
    opening = min(places, default=len(syntax.parsed.text))
    if len(named) > 1 and next(placed for placed in labels if placed.name).label.start < opening:
        return labels, []
    # "Ann: can you drive?" and "Tom: can you cook?" call people; they are labels only if one comes back.
    is_exchange = len(named) > len({placed.name for placed in named}) > 1
    return [placed for placed in labels if is_exchange and placed.label.name not in greeted], letters


class _Found:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax, self._text, self._people = syntax, syntax.parsed.text, People()
        self.plates: dict[Span, Nameplate] = {}
        self._turns: list[Turn] = []
        self._owner = np.full(syntax.size, -1)

    def turns(self) -> list[Turn]:
        """One for each unbroken stretch."""
        for plate in self.plates.values():
            self._owner[plate.first : plate.stop] = -1
        edges = np.flatnonzero(np.diff(self._owner, prepend=-1, append=-1)).tolist()
        return [
            replace(self._turns[self._owner[first]], first=first, stop=stop)
            for first, stop in zip(edges, edges[1:], strict=False)
            if self._owner[first] >= 0
        ]

    def _name(self, span: Span, person: int, sign: Sign, is_name: bool = True) -> Party:
        if plate := nameplate(self._syntax, span, person, sign.chance, is_name):
            self.plates.setdefault(span, plate)
        return Party(person, sign)

    def _add(self, turn: Turn, name: Span | None, stretches: list[tuple[int, int]]) -> None:
        plate = self.plates.get(name) if name else None
        for first, stop in stretches:
            self._owner[first:stop] = len(self._turns)
        self._turns.append(replace(turn, head=plate.head, is_role=plate.is_role) if plate else turn)

    def add_transcript(self, labels: list[Placed], is_excerpt: bool) -> None:
        if not labels:
            return
        is_lone = sum(bool(placed.name) for placed in labels) == 1
        for placed, stop in zip(labels, turn_stops(self._syntax, labels, is_excerpt), strict=True):
            label, hearer = placed.label, None
            sign = Sign.LONE_LABEL if is_lone else Sign.LABEL
            if label.shape == "given" or (label.is_timed and not is_lone):
                sign = Sign.STRUCTURE
            if not placed.name or UNKNOWN & set(placed.name):
                # Only the file can tell that one whose name is all emoji comes back.
                is_slot = sign == Sign.STRUCTURE and label.name[0] == label.name[1]
                person = (
                    self._people.exactly(self._text[slice(*label.place)])
                    if is_slot
                    else self._people.someone()
                )
            elif sign == Sign.STRUCTURE:
                person = self._people.exactly(self._text[slice(*label.place)].casefold())
            else:
                person = self._people.named(read_person(self._text, label.name))
            speaker = self._name(label.name, person, sign) if placed.name else Party(person, sign)
            if label.hearer and not is_group(to := self._text[slice(*label.hearer)]) and to.lower() != "me":
                hearer = self._name(label.hearer, self._people.exactly(to.casefold()), sign)
            # What only may be a label is kept among the words.
            first = placed.stop if placed.name or label.shape == "given" else placed.first
            self._owner[placed.first : first] = -1
            self._add(Turn(first, stop, speaker, hearer, False), label.name, [(first, stop)])

    def add_letters(self, letters: list[Letter], is_mail: bool) -> None:
        messages = list(dict.fromkeys(letter.message for letter in letters))
        people = self._number_mailboxes(messages)
        writers: dict[Message | None, Party] = {}
        signs = {message: Sign.HEADER for message in messages}
        if is_mail:
            signs[
                next(
                    message
                    for message in messages
                    if message.writer or message.recipients or message is messages[-1]
                )
            ] = Sign.STRUCTURE
        for message in messages:
            for box in filter(None, [message.writer, *message.recipients]):
                if not is_group(self._text[slice(*box.name)]):
                    self._name(box.name, people[box], signs[message])
        speakers = [self._writer(letter, people, signs[letter.message]) for letter in letters]
        for letter, speaker in zip(letters, speakers, strict=True):
            writers.setdefault(letter.message, speaker)
        answered = {message.around: message for message in reversed(messages) if message.is_answered}
        for letter, speaker in zip(letters, speakers, strict=True):
            message = letter.message
            around = (
                message.around
                if message.is_answered and message.around and len(message.around.recipients) < 2
                else None
            )
            other = answered.get(message) or around
            hearer = self._reader(letter, people, signs[message], writers.get(other) if other else None)
            if hearer and hearer.person == speaker.person:
                hearer = None
            name = message.writer.name if letter.is_own and message.writer else letter.signature
            self._add(Turn(0, 0, speaker, hearer, True), name, self._stretches(letter))

    def _stretches(self, letter: Letter) -> list[tuple[int, int]]:
        """Lines with only a margin between them are one."""
        stretches: list[Span] = []
        for start, end in letter.lines:
            if (
                stretches
                and start - stretches[-1][1] < 99
                and not self._text[stretches[-1][1] : start].strip("> \t\r\n")
            ):
                start = stretches.pop()[0]
            stretches.append((start, end))
        return [self._syntax.parsed.tokens_at(*stretch) for stretch in stretches]

    def _number_mailboxes(self, messages: list[Message]) -> dict[Mailbox, int]:
        """One address is one person, unless several names share it. Fuller names go first."""
        boxes = [box for message in messages for box in [message.writer, *message.recipients] if box]
        named = {
            box: read_person(self._text, box.name) for box in boxes if "@" not in self._text[slice(*box.name)]
        }
        people = {
            box: self._people.named(named[box])
            for box in sorted(named, key=lambda box: -len(named[box].words))
        }
        owners: dict[str, set[int]] = {}
        for box, person in people.items():
            owners.setdefault(box.address, set()).add(person)
        for box in boxes:
            known = owners.get(box.address, set())
            people.setdefault(box, min(known) if len(known) == 1 else self._people.exactly(box.address))
        return people

    def _agrees(self, span: Span, box: Mailbox) -> bool:
        """A pet name or "Mum" contradicts no header; another given name or surname does."""
        name, full = read_person(self._text, span), read_person(self._text, box.name)
        if may_be_one(name, full) or not name.words or not full.words:
            return True
        is_in_address = any(word[:4] in box.address.partition("@")[0] for word in name.words)
        is_weighty = len(name.words) > 1 or bool(name.titles) or is_given_name(name.words[0])
        return is_in_address or not is_weighty or not is_proper(name_of(self._text[slice(*span)]))

    def _someone_called(self, span: Span, sign: Sign, person: int | None = None) -> Party:
        is_name = is_proper(name_of(self._text[slice(*span)]))
        if person is None:
            person = self._people.named(read_person(self._text, span)) if is_name else self._people.someone()
        return self._name(span, person, sign, is_name)

    def _writer(self, letter: Letter, people: dict[Mailbox, int], sign: Sign) -> Party:
        box, signature = letter.message.writer if letter.is_own else None, letter.signature
        if box and signature and not self._agrees(signature, box):
            # Many may write from "Front Desk".
            is_shared = not is_given_name(read_person(self._text, box.name).words[0])
            return (
                self._someone_called(signature, Sign.SIGNATURE)
                if is_shared
                else Party(people[box], Sign.DISPUTED)
            )
        signed = signature and self._someone_called(signature, Sign.SIGNATURE, people[box] if box else None)
        return Party(people[box], sign) if box else signed or Party(self._people.someone(), Sign.SIGNATURE)

    def _reader(
        self, letter: Letter, people: dict[Mailbox, int], sign: Sign, other: Party | None
    ) -> Party | None:
        """`other` wrote the message that this one answers, or the answer to it."""
        boxes, salutation = letter.message.recipients if letter.is_own else [], letter.salutation
        sole = boxes[0] if len(boxes) == 1 and boxes[0] and boxes[0].name in self.plates else None
        if letter.is_to_many:
            return None
        if salutation and sole and self._agrees(salutation, sole):
            self._someone_called(salutation, Sign.SALUTATION, people[sole])
        elif salutation:
            return self._someone_called(salutation, Sign.DISPUTED if sole else Sign.SALUTATION)
        if sole:
            return Party(people[sole], sign)
        return Party(other.person, Sign.REPLY) if other and letter.is_own and not boxes else None
