"""How often each sign of who speaks, or is spoken to, is right. `tools/speakers/score.py` counts them."""

from enum import StrEnum


class Sign(StrEnum):
    STRUCTURE = "given, or in the file's structure"
    LABEL = "a label in an exchange"
    LONE_LABEL = "a label that stands alone"
    HEADER = "a pasted header or attribution"
    SIGNATURE = "a signature"
    SALUTATION = "a salutation"
    DISPUTED = "a header that the message contradicts"
    REPLY = "the other side of a reply"
    OTHER_OF_TWO = "the other of two speakers"
    NEIGHBOUR = "the next or last of several speakers"
    CALLED = "a speaker who is called by name"
    DEFINITION = "a contract's definition"

    @property
    def chance(self) -> float:
        return _CHANCES[self]


_CHANCES = {
    Sign.STRUCTURE: 1.0,
    Sign.LABEL: 0.99,
    Sign.LONE_LABEL: 0.7,
    Sign.HEADER: 0.98,
    Sign.SIGNATURE: 0.96,
    Sign.SALUTATION: 0.97,
    Sign.DISPUTED: 0.5,
    Sign.REPLY: 0.9,
    Sign.OTHER_OF_TWO: 0.95,
    Sign.NEIGHBOUR: 0.75,
    Sign.CALLED: 0.94,
    Sign.DEFINITION: 0.965,
}
