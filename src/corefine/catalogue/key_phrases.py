"""The core of a common noun phrase: "sea wall" from "the town's two sea walls, which failed"."""

import re
from functools import lru_cache

from corefine.catalogue.spellings import fold
from corefine.lexicon.word_lists import word_set

_MAX_WORDS = 3
_NOT_DESCRIPTIVE = word_set(
    "a an the this that these those my your his her its our their whose which what some any no every each "
    "all both either neither another other such same own many much more most few fewer less several one two "
    "three four five six seven eight nine ten hundred thousand million billion first second third last next "
    "only very so too as and or but of in on at to for with than about just even"
)
_VAGUE_NOUNS = word_set(
    "thing way lot kind sort part number bit couple one other people something anything nothing everything "
    "someone anyone everyone somebody anybody everybody nobody fact case time point rest"
)
_NOT_WORD = re.compile(r"[^\w-]")
_PLURAL_S = re.compile(r"(?<=\w\w[^su])s$")
_WORD = re.compile(r"[^\W\d_][\w-]*")


def core_phrase(text: str, head: str) -> str:
    """The head noun and the words that describe it on its left, or nothing if that says nothing."""
    end = f" {_NOT_WORD.sub(' ', text)} ".find(f" {head} ") + len(head)
    if end < len(head) or len(head) < 2 or not _WORD.fullmatch(head):
        return ""
    kept: list[str] = []
    for word in reversed(text[:end].split()[-_MAX_WORDS:]):
        word = word.lstrip("\"'“‘([")
        if not _WORD.fullmatch(word) or word.lower() in _NOT_DESCRIPTIVE:
            break
        kept.insert(0, word)
    phrase = " ".join(kept)
    return "" if phrase_key(phrase) in _VAGUE_NOUNS else phrase


@lru_cache(maxsize=10_000)
def phrase_key(phrase: str) -> str:
    """Alike for a regular singular and plural. It need not be a word."""
    key = _PLURAL_S.sub("", " ".join(fold(phrase)))
    if key.endswith(("he", "se", "xe")):
        return key[:-1]
    return f"{key[:-2]}y" if key.endswith("ie") else key
