"""What the whole text shows of a word with a capital: "Hush!" is no name, and "said Sunday" makes one.

The tagger and the name recogniser see one sentence, where a capital may mark a start, a heading or stress.
"""

import re
from collections import Counter, defaultdict
from functools import cached_property

import numpy as np

from corefine.lexicon import Lexicon
from corefine.lexicon.titles import TITLES
from corefine.lexicon.word_lists import word_set
from corefine.mentions.agreement import describe_as_noun, describe_as_person
from corefine.mentions.markable import Markable
from corefine.mentions.names import split_title
from corefine.mentions.pronouns import PRONOUNS
from corefine.parse.syntax import Syntax
from corefine.parse.tags import NOUN_TAGS, PROPER_TAGS

_ARGUMENTS = word_set("nsubj nsubjpass dobj dative pobj poss")
_NUMERAL = re.compile(r"(?:[IVXLC]+|\d+)\.?")
_LONGEST_HEADING = 15
_STRESSED_WORDS = _CAPITALISED_WORDS = 5
_ONLY_PEOPLE_DO = word_set(
    "said says asked asks replied answered cried told laughed smiled nodded thought thinks knew knows spoke"
)
_BEFORE_DATES = word_set("on in last next this that every each since until till early late one a")
_ACTS_OF_A_PERSON, _SHARE_OF_ACTS = 3, 0.2


def reread_capitals(syntax: Syntax, lexicon: Lexicon, markables: list[Markable]) -> None:
    uses = defaultdict(list)
    for markable in markables:
        if markable.kind == "name" and not markable.listed_name:
            uses[tuple(syntax.words[slice(*markable.name_tokens)])].append(markable)
    habits = _Habits(syntax, lexicon)
    for words, alike in uses.items():
        if habits.is_no_name(words, alike):
            for markable in alike:
                describe_as_noun(syntax, lexicon, markable)
        elif words[1:] in uses and habits.is_epithet(words[0]):
            for markable in (each for each in alike if each.semantic_class == "person"):
                start, end = markable.name_tokens = markable.name_tokens[0] + 1, markable.name_tokens[1]
                markable.title, markable.name = split_title(syntax.lowers[start:end])
    for markable, semantic_class in _speaking_creatures(syntax, markables):
        markable.semantic_class = markable.read_class = semantic_class
    for markable in _people_named_as_dates(syntax, markables):
        describe_as_person(markable, syntax.lowers[markable.head])


class _Habits:
    """How one text uses capitals."""

    def __init__(self, syntax: Syntax, lexicon: Lexicon) -> None:
        self._syntax, self._lexicon = syntax, lexicon

    def is_no_name(self, words: tuple[str, ...], uses: list[Markable]) -> bool:
        is_person = all(markable.semantic_class == "person" for markable in uses)
        capitalised = sum(self._attested[word.lower()] for word in words)
        if words[-1].islower():
            # In a text typed without capitals this shows nothing, nor in "Ban Ki-moon" or "Lee et al."
            is_telling = len(self._attested) >= _CAPITALISED_WORDS and {"-", "et"}.isdisjoint(words)
            return is_person and is_telling and capitalised < len(words)
        if capitalised or not self._lower_case:
            return False
        syntax, heads = self._syntax, [markable.head for markable in uses]
        # A speaker's label is written as a heading is.
        if any(syntax.words[markable.name_tokens[1]] == ":" for markable in uses):
            return False
        if len(uses) == 1 and self._is_heading(*uses[0].name_tokens):
            is_plain = all(_NUMERAL.fullmatch(word) or self._is_ordinary(word) for word in words)
            return is_plain and not self._is_given_name(words[0])
        if len(words) > 1 or any(syntax.lowers[head - 1] == "the" for head in heads):
            return False
        [word] = words
        if word.isupper():
            is_stressed = word.lower() in self._lower_case or word.lower() in PRONOUNS
            return is_stressed and not all(map(self._opens_line, heads)) and (is_person or self._stresses)
        is_exclaimed = all(
            syntax.labels[head] not in _ARGUMENTS
            or (syntax.words[head - 1] == '"' and syntax.words[head + 1] in ("!", ",", "?"))
            for head in heads
        )
        return is_exclaimed and self._is_ordinary(word) and not self._is_given_name(word)

    def is_epithet(self, word: str) -> bool:
        """As is the first word of "Happy Ann!"."""
        lower = word.lower()
        is_plain = lower in self._lower_case and lower not in self._attested and lower not in TITLES
        return is_plain and not word.islower() and self._lexicon.noun(lower) is None

    @cached_property
    def _attested(self) -> Counter[str]:
        """How often each word has a capital where only a name would."""
        words, opens_paragraph = self._syntax.words, set(self._syntax.parsed.paragraph_starts.tolist())
        return Counter(
            word.lower()
            for token, word in enumerate(words)
            if word[:1].isupper()
            and not word.isupper()
            and (words[token - 1].isalpha() or words[token - 1] == "," or words[token - 1].istitle())
            and token not in opens_paragraph
        )

    @cached_property
    def _lower_case(self) -> set[str]:
        return {word for word in set(self._syntax.words) if word.islower()}

    @cached_property
    def _stresses(self) -> bool:
        """Whether it often writes a lone word in capitals that is plainly no name."""
        syntax, words = self._syntax, self._syntax.words
        lone = {
            word
            for token, word in enumerate(words)
            if len(word) > 1
            and word.isupper()
            and words[token - 1].islower()
            and not words[token + 1].isupper()
            and syntax.tags[token] not in NOUN_TAGS
            and word.lower() in self._lower_case
        }
        return len(lone) >= _STRESSED_WORDS

    def _opens_line(self, token: int) -> bool:
        parsed = self._syntax.parsed
        return token == 0 or "\n" in parsed.text[parsed.ends[token - 1] : parsed.starts[token]]

    def _is_heading(self, start: int, end: int) -> bool:
        """A paragraph in capitals, or "Chapter 4" at the start of one."""
        syntax = self._syntax
        first, stop = syntax.paragraph[:-1].searchsorted(syntax.paragraph[start] + np.arange(2)).tolist()
        if stop - first <= _LONGEST_HEADING and " ".join(syntax.words[first:stop]).isupper():
            return True
        is_numbered = start == first and any(map(_NUMERAL.fullmatch, syntax.words[start : start + 2]))
        return is_numbered and (end == stop or self._opens_line(end) or not syntax.words[end].islower())

    def _is_ordinary(self, word: str) -> bool:
        sense = self._lexicon.noun(word.lower())
        return word.lower() in self._lower_case or (sense is not None and not sense.is_instance)

    def _is_given_name(self, word: str) -> bool:
        """The phrases that start with one are mostly taken up by *he*, or mostly by *she*."""
        counts = self._lexicon.gender_counts(f"{word.lower()} !")
        return max(counts[:2]) > 0.5 * (sum(counts) + 5)


def _speaking_creatures(syntax: Syntax, markables: list[Markable]) -> list[tuple[Markable, str]]:
    """After "said the Cat", the Cat is what the noun says, whatever the name recogniser took it for."""
    creatures = [
        (markable, markable.sense.semantic_class)
        for markable in markables
        if markable.kind == "name"
        and markable.sense
        and markable.sense.semantic_class in ("animal", "person")
        and markable.number == "singular"
        and not markable.listed_name
    ]
    speakers = {
        syntax.words[m.head]
        for m, _ in creatures
        if syntax.words[m.first] == "the"
        and syntax.words[m.first - 1] in _ONLY_PEOPLE_DO
        and syntax.words[m.first - 2] == '"'
    }
    return [
        (m, kind)
        for m, kind in creatures
        if syntax.words[m.head] in speakers and m.semantic_class != "person"
    ]


def _people_named_as_dates(syntax: Syntax, markables: list[Markable]) -> list[Markable]:
    """A day or a month that speaks is a person wherever it does not say when."""
    alone = [
        markable
        for markable in markables
        if markable.stop - markable.first == 1 + (syntax.tags[markable.stop - 1] == "POS")
        and syntax.tags[markable.head] in PROPER_TAGS
        and syntax.words[markable.head].istitle()
        and not markable.listed_name
    ]
    dates = {syntax.words[markable.head] for markable in alone if markable.semantic_class == "date"}
    alone = [m for m in alone if syntax.words[m.head] in dates and not _says_when(syntax, m.head)]
    uses = Counter(syntax.words[markable.head] for markable in alone)
    acts = Counter(syntax.words[markable.head] for markable in alone if _acts(syntax, markable.head))
    people = {word for word, n in acts.items() if n >= min(_ACTS_OF_A_PERSON, _SHARE_OF_ACTS * uses[word])}
    return [markable for markable in alone if syntax.words[markable.head] in people]


def _says_when(syntax: Syntax, token: int) -> bool:
    is_modifier = syntax.labels[token] in ("compound", "nmod") or syntax.words[token + 1][:1].isdigit()
    return is_modifier or syntax.lowers[token - 1] in _BEFORE_DATES


def _acts(syntax: Syntax, token: int) -> bool:
    """The verb stands right beside it, and no other noun could be the subject."""
    for verb, before in ((token + 1, token - 1), (token - 1, token - 2)):
        if syntax.words[verb] in _ONLY_PEOPLE_DO and syntax.child(verb, ("nsubj", "nsubjpass")) in (
            -1,
            token,
        ):
            # Neither "a statement Friday said" nor "Lee said Friday".
            return syntax.tags[before] not in NOUN_TAGS if verb > token else syntax.words[before] == '"'
    return False
