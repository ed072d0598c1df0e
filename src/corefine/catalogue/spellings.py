"""When two spellings are one name, and when one name is a short form of another."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from corefine.lexicon.nicknames import full_names
from corefine.lexicon.titles import COURTESIES, GENERATIONS, LEGAL_FORMS, OFFICE_GRADES, OFFICES, TITLES
from corefine.lexicon.word_lists import word_set

# A party serves as a title does: "Democrat Ann Lee".
_OFFICES = OFFICES | word_set("democrat republican")
# King, Earl and the like are also names, so they count as titles only where they come first.
_RANKS = TITLES - COURTESIES - OFFICES - OFFICE_GRADES
_TITLE_WORDS = COURTESIES | _OFFICES | OFFICE_GRADES | word_set("majority minority former")
_LINKS = word_set("of the and for on in at")
_POSSESSIVE = re.compile(r"['’][sS]?$")
_BRACKETS = re.compile(r"[\[\]]")
_JOINERS = re.compile(r"['’\u0300-\u036f]|(?<=\b\w)\.(?=\w\b)")


@dataclass(frozen=True, slots=True)
class Name:
    spelling: str
    """As written, without article or possessive. Only a surname keeps its title."""
    key: str
    is_surname: bool = False
    """One word after Mr, Dr or the like."""


def fold(text: str) -> list[str]:
    """The words of `text` without case, accents or punctuation: "U.S." and "US" are alike."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.lower().split()
    plain = _JOINERS.sub("", unicodedata.normalize("NFKD", text.replace("&", " and ")).casefold())
    return re.findall(r"\w+[+#]*", plain)


@lru_cache(maxsize=10_000)
def read_name(text: str, is_person: bool) -> Name:
    words = _POSSESSIVE.sub("", _BRACKETS.sub("", unicodedata.normalize("NFC", text)).strip()).split()
    if len(words) > 1 and words[0].lower() == "the":
        words = words[1:]
    if is_person:
        return _person(words)
    folded = fold(" ".join(words))
    while len(folded) > 1 and folded[-1] in LEGAL_FORMS | {"and"}:
        folded.pop()
    return Name(" ".join(words), " ".join(folded))


def literal_key(text: str) -> str:
    """The key of a name with its title."""
    return read_name(text, False).key or " ".join(fold(text))


def search_key(name: Name) -> str:
    """Only the title tells Mr Musgrove from Mrs Musgrove."""
    return literal_key(name.spelling) if name.is_surname else name.key


def _person(words: list[str]) -> Name:
    plain = ["".join(fold(word)) for word in words]
    last = len(plain) - 1 - (len(plain) > 2 and plain[-1] in GENERATIONS)
    titles = (
        place + 1
        for place, word in enumerate(plain[:last])
        if word in COURTESIES or word in _OFFICES or (word in _RANKS and place == 0 and last > 1)
    )
    start = max(titles, default=0)
    alone = start > 0 and start == len(words) - 1 and bool(plain[start])
    if alone and plain[start - 1] in _OFFICES:
        start, alone = start - 1, False
    parts = fold(" ".join(words[start:]))
    surname = len(parts) - 1 - (len(parts) > 1 and parts[-1] in GENERATIONS)
    initials = [part[0] if 0 < place < surname else part for place, part in enumerate(parts)]
    return Name(" ".join(words[start - alone :]), " ".join(initials), alone)


def is_only_a_title(name: Name) -> bool:
    return len(name.key) < 2 or _TITLE_WORDS.issuperset(fold(name.spelling))


def implied_forms(full: str, mentions: list[str]) -> set[str]:
    """Other names of a person: "President Joseph R. Biden" gives "Joseph Biden", "President Biden"."""
    whole = full.split()
    pairs = (pair for mention in mentions for pair in pairwise(fold(mention)))
    offices = {word for word, following in pairs if word in _OFFICES and following == whole[0]}
    return {_without_middle_names(whole), *(f"{office} {whole[-1]}" for office in offices)}


def is_short_for(short: str, full: str, semantic_class: str) -> bool:
    """Whether a text that introduced `full` might go on to say `short`."""
    part, whole = short.split(), full.split()
    is_one_of_the_names = semantic_class == "person" and len(part) == 1 < len(whole) and short in whole
    return is_one_of_the_names or identifies(short, full, semantic_class)


def identifies(short: str, full: str, semantic_class: str) -> bool:
    """Whether `short` says enough to stand for `full` in a text that never gives `full`."""
    part, whole = short.split(), full.split()
    if semantic_class == "person":
        return _is_familiar(part, whole) or (len(part) < len(whole) and short == _without_middle_names(whole))
    # Harvard is Harvard University, but Mexico is not Mexico City.
    is_its_start = semantic_class != "place" and len(part) < len(whole) and part == whole[: len(part)]
    return is_its_start or is_acronym(short, full)


def is_acronym(short: str, full: str) -> bool:
    words = full.split()
    spelled = ("".join(word[0] for word in words), "".join(word[0] for word in words if word not in _LINKS))
    return len(short) > 1 and short in spelled


def _is_familiar(part: list[str], whole: list[str]) -> bool:
    """Such as "Joe Biden" or "President Biden" for "Joseph Biden"."""
    if (
        len(part) != 2
        or len(whole) < 2
        or part[1] != whole[-1]
        or part[0] == whole[0]
        or whole[0] in _OFFICES
    ):
        return False
    return part[0] in _OFFICES or whole[0].startswith(part[0]) or whole[0] in full_names(part[0])


def _without_middle_names(whole: list[str]) -> str:
    return " ".join([whole[0], *whole[1:][-2 if whole[-1] in GENERATIONS else -1 :]])
