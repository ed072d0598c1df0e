"""The keys under which the catalogue files names, and which short forms may stand for a key."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from corefine import names
from corefine.lexicon.titles import COURTESIES, GENERATIONS, OFFICE_GRADES, OFFICES, PARTIES
from corefine.lexicon.word_lists import word_set
from corefine.names import fold

_OFFICES = OFFICES | PARTIES
_TITLE_WORDS = COURTESIES | _OFFICES | OFFICE_GRADES | word_set("majority minority former")


@dataclass(frozen=True, slots=True)
class Name:
    spelling: str
    """As written, without article or possessive. Only a name of one word keeps its title."""
    key: str
    is_surname: bool = False
    """One word after Mr, Dr or the like."""


@lru_cache(maxsize=10_000)
def read_name(text: str, is_person: bool) -> Name:
    whole, name = names.read_name(text, False), names.read_name(text, True)
    if not is_person or COURTESIES.issuperset(name.words):
        return Name(whole.spelling, " ".join(whole.words))
    spelling, words = name.spelling, fold(name.spelling)
    is_lone = bool(name.title) and len(spelling.split()) == 1 + bool(name.generation)
    if is_lone:
        title = next(word for word in whole.spelling.split() if "".join(fold(word)) == name.title)
        spelling = f"{title} {spelling}"
        words = words if name.title in COURTESIES else [name.title, *words]
    surname = len(words) - 1 - bool(name.generation)
    key = " ".join(word[0] if 0 < place < surname else word for place, word in enumerate(words))
    return Name(spelling, key, is_lone and name.title in COURTESIES)


def literal_key(text: str) -> str:
    """The key of a name with its title."""
    return read_name(text, False).key or " ".join(fold(text))


def search_key(name: Name) -> str:
    """Only the title tells Mr Musgrove from Mrs Musgrove."""
    return literal_key(name.spelling) if name.is_surname else name.key


def is_only_a_title(name: Name) -> bool:
    return len(name.key) < 2 or _TITLE_WORDS.issuperset(fold(name.spelling))


def implied_forms(full: str, mentions: list[str]) -> set[str]:
    """Other names of a person: "President Joseph R. Biden" gives "Joseph Biden", "President Biden"."""
    whole = full.split()
    pairs = (pair for mention in mentions for pair in pairwise(fold(mention)))
    offices = {word for word, following in pairs if word in _OFFICES and following == whole[0]}
    without_middle_names = " ".join([whole[0], *whole[1:][-2 if whole[-1] in GENERATIONS else -1 :]])
    return {without_middle_names, *(f"{office} {whole[-1]}" for office in offices)}


def is_short_for(short: str, full: str, semantic_class: str) -> bool:
    """Whether a text that introduced `full` might go on to say `short`."""
    part, whole = short.split(), full.split()
    is_one_of_the_names = semantic_class == "person" and len(part) == 1 < len(whole) and short in whole
    return is_one_of_the_names or identifies(short, full, semantic_class)


def identifies(short: str, full: str, semantic_class: str) -> bool:
    """Whether `short` says enough to stand for `full` in a text that never gives `full`."""
    part, whole = (names.read_name(key, semantic_class == "person") for key in (short, full))
    if semantic_class == "place":
        # Harvard is Harvard University, but Mexico is not Mexico City.
        return names.is_acronym(part, whole)
    if semantic_class == "person":
        has_surname = part.words[-1:] == whole.words[-1:] and part.generation == whole.generation
        if not (has_surname and (part.given or part.title in _OFFICES)):
            return False
    return names.is_short_for(part, whole)


def is_acronym(short: str, full: str) -> bool:
    return names.is_acronym(names.read_name(short, False), names.read_name(full, False))
