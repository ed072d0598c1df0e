"""The cores of common noun phrases, such as "sea wall" in "two sea walls", and which of them are key."""

import math
import re
from collections import Counter
from functools import lru_cache

from corefine.lexicon.word_lists import word_set
from corefine.names import fold

Phrases = dict[str, list[tuple[str, int, int]]]
"""A document's phrases: for each key, the spelling, id and number of mentions of each chain."""

_MIN_KEY_PHRASES = 20
_MENTIONS_PER_KEY_PHRASE = 100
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


@lru_cache(maxsize=10_000)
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


def choose_key_phrases(
    phrases: Phrases, n_mentions: int, spread: Counter[str], n_documents: int
) -> list[str]:
    """By TF-IDF, with more weight for a phrase of several words. `spread` counts each key's documents."""
    ranked = [
        (
            -sum([size for _, _, size in chains])
            * (math.log1p(n_documents / spread[key]) * (1.5 if " " in key else 1)),
            key,
        )
        for key, chains in phrases.items()
    ]
    wanted = max(_MIN_KEY_PHRASES, n_mentions // _MENTIONS_PER_KEY_PHRASE)
    return [key for _, key in sorted(ranked)[:wanted]]
