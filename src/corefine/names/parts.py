"""Take a written name apart."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from corefine.lexicon.titles import (
    COURTESIES,
    DEGREES,
    FEMININE_TITLES,
    GENERATIONS,
    LEGAL_FORMS,
    MASCULINE_TITLES,
    OFFICES,
    PARTICLES,
    PARTIES,
    TITLES,
)
from corefine.lexicon.word_lists import word_set
from corefine.names.words import count_titles, fold

# King, Earl and the like are also names, so they are titles only where nothing else comes before them.
_SURE_TITLES = COURTESIES | OFFICES | PARTIES
_TITLE_WORDS = TITLES | PARTIES | word_set("majority minority former")
_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi"
_ROMAN = {numeral: str(value) for value, numeral in enumerate(_NUMERALS.split(), start=1)}
_SUFFIXES = {"junior": "jr", "jnr": "jr", "senior": "sr", "snr": "sr", "2nd": "ii", "3rd": "iii", "4th": "iv"}
_LEGAL_SYNONYMS = {"incorporated": "inc", "corporation": "corp", "limited": "ltd"}
_POSSESSIVE = re.compile(r"['’](?:[sS]|ll)?$")
_BRACKETS = re.compile(r"[\[\]]")
_ASIDE = re.compile(r"""(?<=\s)(?:["“‘']([^"“”‘’']{1,30})["”’'](?=\s)|\(([^()]{1,30})\))""")
_DOTTED_INITIALS = re.compile(r"(?:[^\W\d]\.){2,}|(?:[^\W\d]\.)+[^\W\d]")


@dataclass(frozen=True, slots=True)
class Name:
    """All but `spelling` is folded. Two spellings with the same parts are equal."""

    words: tuple[str, ...]
    """What identifies the bearer: no article, title, generation, degree or legal form. Given names first."""
    is_person: bool
    titles: tuple[str, ...] = ()
    generation: str = ""
    """`jr`, `sr`, or a Roman numeral."""
    legal_form: str = ""
    n_given: int = field(default=0, compare=False)
    nickname: str = field(default="", compare=False)
    """As in: Rosa "Red" Dunmore."""
    spelling: str = field(default="", compare=False)
    """As written, without article, titles, degrees or possessive ending, and with the given names first."""

    @property
    def title(self) -> str:
        """The one nearest to the name, or ""."""
        return self.titles[-1] if self.titles else ""

    @property
    def given(self) -> tuple[str, ...]:
        """Given names and initials. A name of one word has none, though that word may be one."""
        return self.words[: self.n_given]

    @property
    def surname(self) -> tuple[str, ...]:
        """With its particles: ("van", "gogh")."""
        return self.words[self.n_given :] if self.is_person else ()

    @property
    def gender(self) -> int:
        """By the titles alone: 1 for masculine, -1 for feminine, and else 0."""
        return (not MASCULINE_TITLES.isdisjoint(self.titles)) - (not FEMININE_TITLES.isdisjoint(self.titles))

    @property
    def numbers(self) -> tuple[str, ...]:
        """The words that tell one of a series from the next: "Falcon 300X", "Speaker 2", "Rocky II"."""
        found = [word for word in self.words if any(map(str.isdigit, word))]
        if len(self.words) > 1 and not self.is_person and self.words[-1] in _ROMAN:
            found.append(_ROMAN[self.words[-1]])
        return tuple(found)

    @property
    def is_only_a_title(self) -> bool:
        """As is "the Duchess", who need not be the same woman throughout."""
        return _TITLE_WORDS.issuperset(self.words)


@lru_cache(maxsize=10_000)
def read_name(text: str, is_person: bool) -> Name:
    """Any text will do; one without a letter or digit gives a name without words."""
    written = _POSSESSIVE.sub("", _BRACKETS.sub("", unicodedata.normalize("NFC", text)).strip()).split()
    if len(written) > 1 and written[0].lower() == "the":
        written = written[1:]
    return (_person if is_person else _body)(" ".join(written))


def _body(text: str) -> Name:
    words, legal_form = fold(text), ""
    while len(words) > 1 and (words[-1] in LEGAL_FORMS or words[-1] == "and"):
        ending = words.pop()
        legal_form = legal_form or _LEGAL_SYNONYMS.get(ending, ending)
    return Name(tuple(words), False, legal_form=legal_form, spelling=text)


def _person(text: str) -> Name:
    aside = _ASIDE.search(text)
    nickname = " ".join(fold(aside[1] or aside[2])) if aside and aside.end() < len(text) else ""
    written, suffix = _in_speaking_order(_ASIDE.sub("", text))
    plain = ["".join(fold(word)) for word in written]
    start = max((place + 1 for place, word in enumerate(plain[:-1]) if word in _SURE_TITLES), default=0)
    # "Mr Earl Vane" has one title, and "General Sir Hugh" and "Lord Justice Vane" have two.
    start = start or count_titles(plain)
    titles = tuple(word for word in plain[:start] if word in TITLES or word in PARTIES)
    written, plain = written[start:], plain[start:]
    surname = max(len(written) - 1, 0)
    # A first word with a capital is more often a given name than a particle: "Al Vane".
    while surname and plain[surname - 1] in PARTICLES and (surname > 1 or written[0].islower()):
        surname -= 1
    given = [part for word in written[:surname] for part in _given_names(word)]
    words = (*given, *fold(" ".join(written[surname:])))
    spelling = " ".join([*written, *([suffix] if suffix else [])])
    return Name(
        words, True, titles, _generation(suffix), "", min(len(given), len(words) - 1), nickname, spelling
    )


def _in_speaking_order(text: str) -> tuple[list[str], str]:
    """From "Reed, Tom, Jr., PhD" to "Tom Reed" and "Jr."."""
    groups = [words for group in text.split(",") if (words := [word for word in group.split() if fold(word)])]
    suffix = ""
    for place, words in enumerate(groups):
        while words and (place or len(words) > 1):
            if _generation(words[-1]) and not _is_initial(words, place):
                suffix = words.pop()
            elif _is_degree(words[-1]) and sum(map(len, groups[: place + 1])) > 2:
                words.pop()
            else:
                break
    first, *others = [words for words in groups if words] or [[]]
    is_surname = all(word.lower() in PARTICLES for word in first[:-1])
    # After a whole name, a comma opens a description: "Tom Reed, Sales".
    return (others[0] + first if others and is_surname else first), suffix


def _is_initial(words: list[str], place: int) -> bool:
    """I, V and X are numerals only after a title and a name: "King George V", but "Reed, Tom V."."""
    return len(fold(words[-1])[0]) == 1 and (place > 0 or not count_titles(words[:-1]))


def _is_degree(word: str) -> bool:
    """Not the surname Ma."""
    return "".join(fold(word)) in DEGREES and (len(word) > 2 or word.isupper())


def _generation(word: str) -> str:
    plain = "".join(fold(word))
    plain = _SUFFIXES.get(plain, plain)
    return plain if plain in GENERATIONS or (plain in _ROMAN and word.isupper()) else ""


def _given_names(word: str) -> list[str]:
    return fold(word.replace(".", " ") if _DOTTED_INITIALS.fullmatch(word) else word)
