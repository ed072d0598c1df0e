"""The words of a name, in the form in which they are compared."""

import re
import unicodedata
from collections.abc import Sequence

from corefine.lexicon.titles import TITLES
from corefine.lexicon.word_lists import word_set

LINKS = word_set("of the and for on in at")
_JOINERS = re.compile(r"['’\u0300-\u036f]|(?<=\b\w)\.(?=\w\b)")


def fold(text: str) -> list[str]:
    """The words of `text` without case, accents or punctuation: "U.S." and "US" are alike."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.lower().split()
    plain = _JOINERS.sub("", unicodedata.normalize("NFKD", text.replace("&", " and ")).casefold())
    return re.findall(r"\w+[+#]*", plain)


def bare(word: str) -> str:
    return word.replace(".", "")


def count_titles(words: Sequence[str], titles: frozenset[str] = TITLES) -> int:
    """How many of the first words are titles. The last word is never one: "Mr King"."""
    count = 0
    while count < len(words) - 1 and bare(words[count]).lower() in titles:
        count += 1
    return count


def without_titles(text: str) -> str:
    """From "Prof. Sir Hugh Vane" to "Hugh Vane"."""
    words = text.split()
    return " ".join(words[count_titles(words) :])


def initials(words: Sequence[str]) -> str:
    """The acronym that a name of several words would have, or ""."""
    return "".join(word[:1] for word in words) if len(words) > 1 else ""


def acronyms(words: Sequence[str]) -> set[str]:
    """With the small words and without: "DOJ" and "FBI"."""
    return {initials(words), initials([word for word in words if word not in LINKS])} - {""}
