"""What the text itself shows of who speaks each token and who is spoken to."""

from dataclasses import dataclass

import numpy as np

from corefine.numeric.columns import Flags, Ints
from corefine.parse.syntax import Syntax
from corefine.voices.nameplates import Nameplate
from corefine.voices.quotations import Quote, find_quotations
from corefine.voices.turns import Turn, find_turns
from corefine.voices.vocatives import loose_nouns


@dataclass(frozen=True, slots=True)
class Voices:
    """Each array has a value for every token."""

    quotes: list[Quote]
    turns: list[Turn]
    quotation: Ints
    """The number of the innermost quotation around the token, or -1."""
    turn: Ints
    """The number of the turn whose words hold the token, or -1."""
    speaker: Ints
    """A first guess at the head of the phrase that names who speaks the token, or -1."""
    vocative: Flags
    nameplates: list[Nameplate]
    """In the order of the text."""


def read_voices(syntax: Syntax) -> Voices:
    (turns, nameplates), quotes = find_turns(syntax), find_quotations(syntax)
    quotation, turn, speaker = np.full((3, syntax.size + 1), -1)
    vocative = loose_nouns(syntax)
    for number, labelled in enumerate(turns):
        turn[labelled.first : labelled.stop] = number
        speaker[labelled.first : labelled.stop] = labelled.head
    for plate in nameplates:
        vocative[plate.first : plate.stop] = False
    guesses: list[int] = []
    for number, quote in enumerate(quotes):
        guesses.append(_first_guess(syntax, quote, quotes, guesses))
        quotation[quote.first : quote.stop] = number
        speaker[quote.first : quote.stop] = guesses[-1]
    return Voices(quotes, turns, quotation, turn, speaker, vocative, nameplates)


def _first_guess(syntax: Syntax, quote: Quote, quotes: list[Quote], guesses: list[int]) -> int:
    """The subject of its own tag, or else the speaker of the speech that it goes on with."""
    for tag in (quote.after, quote.before):
        if tag.subject >= 0:
            return tag.subject
    if quote.previous < 0:
        return -1
    # In a text that has lost its paragraph breaks, only a tag between the two shows that they are one.
    previous = quotes[quote.previous]
    same_paragraph = syntax.paragraph[previous.stop - 1] == syntax.paragraph[quote.first]
    follows_tag = syntax.sentence[quote.first - 1] == syntax.sentence[previous.after.verb]
    goes_on = quote.runs_on or (same_paragraph and previous.stop < quote.first and follows_tag)
    return guesses[quote.previous] if goes_on else -1
