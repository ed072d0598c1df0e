"""The numbers that stand for categories in the traits of a mention. Stored models rely on them."""

from enum import IntEnum

from corefine.lexicon import SEMANTIC_CLASSES


class Kind(IntEnum):
    NAME = 0
    NOMINAL = 1
    PRONOUN = 2
    VERB = 3


class Number(IntEnum):
    SINGULAR = 0
    UNKNOWN = 1
    PLURAL = 2


CLASS_CODES = {name: number for number, name in enumerate(SEMANTIC_CLASSES)}
