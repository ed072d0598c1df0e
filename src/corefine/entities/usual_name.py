"""What a document usually calls an entity. This reads only the text, so that stored results can ask too."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from corefine.lexicon.name_words import is_common_noun, is_personal_name
from corefine.lexicon.titles import PARTICLES
from corefine.names import fold, is_acronym, is_short_for, read_name, without_titles
from corefine.read.sentence_marks import is_heading

_OPENS_SENTENCE = re.compile(r"(?:\A|[\n.!?:|—–])[\s\"“‘'(\[*#-]*\Z")
_POSSESSOR = re.compile(r"['’]s?\s")
_OPENING_CHARS, _LINE_CHARS = 8, 200


class Use(NamedTuple):
    spelling: str
    start: int


class UsualName(NamedTuple):
    usual: str
    """The commonest spelling that is no stray."""
    full: str
    """The same name written out, if the text does that: "Helen Okafor" for "Okafor"."""
    strays: frozenset[str]
    """Spellings with words before the name that are no part of it: "Overwhelmed UPS", "Acme's Services"."""


def usual_name(text: str, uses: Sequence[Use], is_person: bool) -> UsualName:
    """`uses` are in the order of the text, and there is at least one."""
    counts = Counter(use.spelling for use in uses)
    if len(counts) == 1:
        return UsualName(uses[0].spelling, uses[0].spelling, frozenset())
    words = {
        spelling: tuple(fold(without_titles(spelling) if is_person else spelling)) for spelling in counts
    }
    # Capitals throughout are the style of a label or a headline.
    ranked = sorted(counts, key=lambda spelling: (spelling.isupper() and " " in spelling, -counts[spelling]))
    uses_of_words = Counter(words[use.spelling] for use in uses)
    introduction = next((use for use in uses if not _is_in_heading(text, use)), uses[0])

    def is_stray(spelling: str) -> bool:
        own = words[spelling]
        rest = max((own[cut:] for cut in range(1, len(own))), key=uses_of_words.__getitem__, default=own)
        if rest == own or uses_of_words[rest] < uses_of_words[own]:
            return False
        added = " ".join(spelling.split()[: -len(rest)]) + " "
        if _POSSESSOR.search(added) or (added.islower() and not is_person):
            return True
        if uses_of_words[own] > 1:
            return False
        [use] = (use for use in uses if use.spelling == spelling)
        if _is_in_heading(text, use):
            return True
        # Where a sentence opens, any word has a capital. Before a person's name, most are given names.
        return _opens_sentence(text, use.start) and not is_person

    def is_given_whole(spelling: str) -> bool:
        """A text gives a name whole and then shortens it. A longer name that comes later is most often
        something else: "Ansible Playbooks", "BBC One". But "the Bank" is short for a later name too."""
        is_spelled_out = is_acronym(read_name(usual, False), read_name(spelling, False))
        before = (text[max(use.start - 4, 0) : use.start].lower() for use in uses if use.spelling == usual)
        is_kind = words[spelling][-1:] == words[usual] and "the " in before
        return is_spelled_out or is_kind or spelling == introduction.spelling

    strays = frozenset(filter(is_stray, counts))
    usual, *others = (spelling for spelling in ranked if spelling not in strays)
    fuller = (
        spelling
        for spelling in others
        if lengthens(usual, spelling, is_person) and (is_person or is_given_whole(spelling))
    )
    return UsualName(usual, next(fuller, usual), strays)


def lengthens(short: str, full: str, is_person: bool) -> bool:
    """Whether `full` writes `short` out. "The Times" is short for "the New York Times" only in one text."""
    one, other = read_name(short, is_person), read_name(full, is_person)
    # Who writes "Vane" beside "Amos Vane Jr." may mean the father.
    if not (one.words and other.words) or (other.generation and not one.generation):
        return False
    if is_person:
        return is_short_for(one, other) and _is_personal(other.spelling, short)
    # Words before a name that can stand alone only describe its bearer: "Murine Fhit".
    is_kind = len(other.words) > 1 and one.words == other.words[-1:] and is_common_noun(one.words[0])
    return is_kind or is_short_for(one, other)


def _is_personal(full: str, short: str) -> bool:
    """Whether the words that `full` adds can be a person's: not in "Chapter 2 Margaret" or "Cara mia"."""
    added = [word for word in full.split() if word.lower() not in short.lower().split()]
    if any(word.isdigit() or (word.islower() and word not in PARTICLES) for word in added):
        return False
    opening = full.split()[0]
    return opening not in added or not is_common_noun(opening.lower()) or is_personal_name(opening.lower())


def _opens_sentence(text: str, start: int) -> bool:
    return bool(_OPENS_SENTENCE.search(text[max(start - _OPENING_CHARS, 0) : start]))


def _is_in_heading(text: str, use: Use) -> bool:
    """Or in a caption. Its line stands alone, which one of wrapped prose does not."""
    before, after = (
        text[max(use.start - _LINE_CHARS, 0) : use.start],
        text[use.start : use.start + _LINE_CHARS],
    )
    return is_heading(before.rpartition("\n\n")[2] + after.partition("\n\n")[0])
