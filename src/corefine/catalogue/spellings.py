"""The keys under which the catalogue files a written name. `corefine.names` takes the name apart."""

from dataclasses import dataclass
from functools import lru_cache

from corefine import names
from corefine.lexicon.titles import COURTESIES
from corefine.names import fold


@dataclass(frozen=True, slots=True)
class Name:
    spelling: str
    """As written, without article or possessive. Only a name of one word keeps its title."""
    key: str
    is_surname: bool
    """One word after Mr, Dr or the like."""
    parts: names.Name


@lru_cache(maxsize=20_000)
def read_name(text: str, is_person: bool) -> Name:
    parts = names.read_name(text, is_person)
    if not is_person:
        return Name(parts.spelling, " ".join(parts.words), False, parts)
    if COURTESIES.issuperset(parts.words):
        return read_name(text, False)
    spelling, words = parts.spelling, fold(parts.spelling)
    is_lone = bool(parts.title) and len(spelling.split()) == 1 + bool(parts.generation)
    if is_lone:
        written = names.read_name(text, False).spelling.split()
        title = next((word for word in written if "".join(fold(word)) == parts.title), parts.title)
        spelling = f"{title} {spelling}"
        words = words if parts.title in COURTESIES else [parts.title, *words]
    surname = len(words) - 1 - bool(parts.generation)
    key = " ".join(word[0] if 0 < place < surname else word for place, word in enumerate(words))
    return Name(spelling, key, is_lone and parts.title in COURTESIES, parts)


def literal_key(text: str) -> str:
    """The key of a name with its title."""
    return read_name(text, False).key or " ".join(fold(text))


def search_key(name: Name) -> str:
    """Only the title tells Mr Musgrove from Mrs Musgrove."""
    return " ".join(fold(name.spelling)) if name.is_surname else name.key
