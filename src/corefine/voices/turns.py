"""The stretches of a text that have one speaker or writer each, and the names that the layout gives them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from corefine.parse.syntax import Syntax
from corefine.source import SENDER_FIELD, Span
from corefine.voices.correspondents import Correspondents
from corefine.voices.letters import Letter, find_letters
from corefine.voices.nameplates import UNKNOWN, Nameplate, is_group, read_person
from corefine.voices.people import Party, People
from corefine.voices.sureness import Sign
from corefine.voices.transcripts import Placed, given_labels, speakers_labels, turn_stops

_MARGIN = re.compile(r"[>\s]*")


@dataclass(frozen=True, slots=True)
class Turn:
    """A speaker's turn, or a stretch of a mail or letter, in tokens. Its label is no part of it."""

    first: int
    stop: int
    speaker: Party
    hearer: Party | None
    """If the layout shows one."""
    is_written: bool

    @property
    def head(self) -> int:
        """That of the speaker's name, or -1."""
        return self.speaker.plate.head if self.speaker.plate else -1


def find_turns(syntax: Syntax) -> tuple[list[Turn], list[Nameplate]]:
    """Labels that came with the text are taken as they are, and no others are looked for. The headers of
    a mail file are sure too, but its body is read like any text."""
    text, given = syntax.parsed.text, syntax.parsed.speaker_labels
    is_mail = len(given) == 1 and given[0][0] == len(SENDER_FIELD) and text.startswith(SENDER_FIELD)
    letters: list[Letter] = []
    if given and not is_mail:
        labels = given_labels(syntax)
    else:
        labels, letters = _either(speakers_labels(syntax), find_letters(syntax))
    if not labels and not letters:
        return [], []
    people = People(syntax)
    turns = [
        Turn(*syntax.parsed.tokens_at(*stretch), writer, reader, True)
        for letter, (writer, reader) in zip(letters, Correspondents(people, letters, is_mail), strict=True)
        for stretch in _stretches(text, letter.lines)
    ]
    turns += _spoken(syntax, people, labels, is_excerpt=bool(letters)) if labels else []
    plates = sorted(people.plates.values(), key=lambda plate: plate.first)
    plates = [
        plate
        for before, plate in pairwise([None, *plates])
        if plate and (not before or before.stop <= plate.first)
    ]
    return _apart(syntax, turns, [*plates, *(placed for placed in labels if placed.name)]), plates


def _either(labels: list[Placed], letters: list[Letter]) -> tuple[list[Placed], list[Letter]]:
    """A transcript may hold the words of a letter, and a letter an exchange. What opens first decides."""
    if not (labels and letters):
        return labels, letters
    greeted = {letter.salutation.name for letter in letters if letter.salutation}
    named = [placed for placed in labels if placed.name and placed.label.name not in greeted]
    openings = [letter.message.start for letter in letters if letter.message.is_mail]
    openings += [letter.lines[0][0] for letter in letters if letter.lines]
    if len(named) > 1 and labels[0].label.start < min(openings, default=0):
        return labels, []
    # "Ann: can you drive?" and "Tom: can you cook?" call people; they are labels only if one comes back.
    is_exchange = len(named) > len({placed.name for placed in named}) > 1
    return named if is_exchange else [], letters


def _stretches(text: str, lines: list[Span]) -> list[Span]:
    """Lines with only a margin between them are one."""
    stretches: list[Span] = []
    for start, end in lines:
        goes_on = stretches and _MARGIN.fullmatch(text, stretches[-1][1], start)
        stretches.append((stretches.pop()[0] if goes_on else start, end))
    return stretches


def _spoken(syntax: Syntax, people: People, labels: list[Placed], is_excerpt: bool) -> Iterator[Turn]:
    text, is_lone = people.text, sum(bool(placed.name) for placed in labels) == 1
    for placed, stop in zip(labels, turn_stops(syntax, labels, is_excerpt), strict=True):
        label, hearer = placed.label, None
        is_sure = label.shape == "given" or (label.is_timed and not is_lone)
        sign = Sign.STRUCTURE if is_sure else Sign.LONE_LABEL if is_lone else Sign.LABEL
        if UNKNOWN & set(placed.name) or not (placed.name or is_sure):
            person = people.someone()
        elif is_sure:
            person = people.exactly(text[slice(*label.place)].casefold())
        else:
            person = people.named(read_person(text, label.name))
        speaker = people.at(label.name, person, sign) if placed.name else Party(person, sign)
        if label.hearer and (to := text[slice(*label.hearer)].casefold()) != "me" and not is_group(to):
            hearer = people.at(label.hearer, people.exactly(to), sign)
        # What only may be a label stays among the words.
        yield Turn(placed.stop if placed.name or is_sure else placed.first, stop, speaker, hearer, False)


def _apart(syntax: Syntax, turns: list[Turn], names: list[Nameplate | Placed]) -> list[Turn]:
    """In the order of the text. Where they overlap the later holds, and none holds a name or a label."""
    owner = np.full(syntax.size, -1)
    for number, turn in enumerate(turns):
        owner[turn.first : turn.stop] = number
    for name in names:
        owner[name.first : name.stop] = -1
    edges = np.flatnonzero(np.diff(owner, prepend=-1, append=-1)).tolist()
    return [
        replace(turns[owner[first]], first=first, stop=stop)
        for first, stop in pairwise(edges)
        if owner[first] >= 0
    ]
