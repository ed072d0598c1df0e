"""Who wrote each letter, and to whom: by its headers first, then by its signature and salutation."""

from collections import defaultdict
from collections.abc import Iterator

from corefine.lexicon.name_words import is_given_name
from corefine.names import may_be_one
from corefine.source import Span
from corefine.voices.letters import Letter
from corefine.voices.nameplates import is_group, is_proper, name_of, read_person
from corefine.voices.people import Party, People
from corefine.voices.sureness import Sign
from corefine.voices.threads import Mailbox, Message


class Correspondents:
    def __init__(self, people: People, letters: list[Letter], has_true_headers: bool) -> None:
        self._people, self._text, self._letters = people, people.text, letters
        self._has_true_headers = has_true_headers
        self._messages = list(dict.fromkeys(letter.message for letter in letters))
        self._party_of: dict[Mailbox | None, Party] = dict(self._mailboxes())

    def __iter__(self) -> Iterator[tuple[Party, Party | None]]:
        """The writer and the reader of each letter."""
        writers = list(map(self._writer, self._letters))
        own: dict[Message | None, Party] = {
            letter.message: writer
            for letter, writer in zip(self._letters, writers, strict=True)
            if letter.is_own
        }
        answers = {message.around: message for message in reversed(self._messages) if message.is_answered}
        for letter, writer in zip(self._letters, writers, strict=True):
            message, around = letter.message, letter.message.around
            is_private = message.is_answered and around and len(around.recipients) < 2
            reader = self._reader(letter, own.get(answers.get(message) or (around if is_private else None)))
            yield writer, reader if reader and reader.person != writer.person else None

    def _mailboxes(self) -> Iterator[tuple[Mailbox, Party]]:
        """Those of single people. An address alone is the one person who has it elsewhere."""
        signs = {
            box: Sign.STRUCTURE if self._has_true_headers and message.start == 0 else Sign.HEADER
            for message in self._messages
            for box in [message.writer, *message.recipients]
            if box and not is_group(self._text[slice(*box.name)])
        }
        names = {
            box: read_person(self._text, box.name) for box in signs if "@" not in self._text[slice(*box.name)]
        }
        # Fuller names go first, so that the shorter find them.
        persons = {
            box: self._people.named(names[box])
            for box in sorted(names, key=lambda box: -len(names[box].words))
        }
        owners = defaultdict(set)
        for box, person in persons.items():
            owners[box.address].add(person)
        for box, sign in signs.items():
            known = {persons[box]} if box in persons else owners[box.address]
            yield (
                box,
                self._people.at(
                    box.name, min(known) if len(known) == 1 else self._people.exactly(box.address), sign
                ),
            )

    def _writer(self, letter: Letter) -> Party:
        box = letter.message.writer if letter.is_own else None
        sender, signature = self._party_of.get(box), letter.signature and letter.signature.name
        if not (box and sender):
            return (
                self._called(signature, Sign.SIGNATURE)
                if signature
                else Party(self._people.someone(), Sign.SIGNATURE)
            )
        if signature and self._agrees(signature, box):
            self._called(signature, Sign.SIGNATURE, sender)
        elif signature:
            # Many may write from "Front Desk".
            is_shared = not is_given_name(read_person(self._text, box.name).words[0])
            return (
                self._called(signature, Sign.SIGNATURE) if is_shared else sender._replace(sign=Sign.DISPUTED)
            )
        return sender

    def _reader(self, letter: Letter, other: Party | None) -> Party | None:
        """`other` wrote the message that this one answers, or the answer to it."""
        boxes, salutation = letter.message.recipients if letter.is_own else [], letter.salutation
        box = boxes[0] if len(boxes) == 1 else None
        recipient = self._party_of.get(box)
        if salutation and salutation.is_to_many:
            return None
        if salutation and salutation.name:
            if not (box and recipient and self._agrees(salutation.name, box)):
                return self._called(salutation.name, Sign.SALUTATION)
            self._called(salutation.name, Sign.SALUTATION, recipient)
        return other._replace(sign=Sign.REPLY) if other and letter.is_own and not boxes else recipient

    def _called(self, span: Span, sign: Sign, known: Party | None = None) -> Party:
        is_name = is_proper(name_of(self._text[slice(*span)]))
        if known:
            return self._people.at(span, known.person, sign, is_name)
        person = self._people.named(read_person(self._text, span)) if is_name else self._people.someone()
        return self._people.at(span, person, sign, is_name)

    def _agrees(self, span: Span, box: Mailbox) -> bool:
        """Initials, "Mum" and a name that the address holds do not contradict a header."""
        name, full = read_person(self._text, span), read_person(self._text, box.name)
        if not (name.words and full.words and is_proper(name_of(self._text[slice(*span)]))):
            return True
        are_initials = len(name.words[0]) < 4 and name.words[0][0] == full.words[0][0]
        is_in_address = any(word[:4] in box.address.partition("@")[0] for word in name.words if len(word) > 2)
        return may_be_one(name, full) or is_in_address or (are_initials and not is_given_name(name.words[0]))
