"""How often each sign of who speaks, or is spoken to, is right. `tools/speakers/score.py` counts them."""

from enum import StrEnum


class Sign(StrEnum):
    STRUCTURE = "given, or in the file's structure"
    LABEL = "a label in an exchange"
    LONE_LABEL = "a label that stands alone"
    HEADER = "a pasted header or attribution"
    SIGNATURE = "a signature"
    SALUTATION = "a salutation"
    DISPUTED = "a name that a signature or a vocative contradicts"
    REPLY = "the other side of a reply"
    OTHER_OF_TWO = "the other of two speakers"
    NEIGHBOUR = "the next or last of several speakers"
    CALLED = "someone who is called by name"
    DEFINITION = "a contract's definition"

    @property
    def chance(self) -> float:
        return _CHANCES[self]


_CHANCES = {
    Sign.STRUCTURE: 1.0,
    Sign.LABEL: 0.96,
    Sign.LONE_LABEL: 0.6,
    Sign.HEADER: 0.979,
    Sign.SIGNATURE: 0.977,
    Sign.SALUTATION: 0.947,
    Sign.DISPUTED: 0.533,
    Sign.REPLY: 0.857,
    Sign.OTHER_OF_TWO: 0.967,
    Sign.NEIGHBOUR: 0.778,
    Sign.CALLED: 0.619,
    Sign.DEFINITION: 0.962,
}
