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
    CALLED = "a speaker who is called by name"
    DEFINITION = "a contract's definition"

    @property
    def chance(self) -> float:
        return _CHANCES[self]


_CHANCES = {
    Sign.STRUCTURE: 1.0,
    Sign.LABEL: 0.96,
    Sign.LONE_LABEL: 0.545,
    Sign.HEADER: 0.98,
    Sign.SIGNATURE: 0.974,
    Sign.SALUTATION: 0.944,
    Sign.DISPUTED: 0.632,
    Sign.REPLY: 0.857,
    Sign.OTHER_OF_TWO: 0.966,
    Sign.NEIGHBOUR: 0.778,
    Sign.CALLED: 0.824,
    Sign.DEFINITION: 0.957,
}
