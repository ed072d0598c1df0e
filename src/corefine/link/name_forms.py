"""The distinct forms of name in a document, and which mention uses which."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corefine.lexicon.titles import COURTESIES
from corefine.lexicon.word_lists import word_set
from corefine.link.codes import Number
from corefine.link.discourse import Discourse
from corefine.mentions.finder import stands_alone
from corefine.mentions.markable import Markable
from corefine.mentions.names import is_namesake, written_name
from corefine.names import Name, read_name
from corefine.numeric.columns import Flags, Ints
from corefine.parse.syntax import Syntax

_LEAST_IN_CHAIN = 0.1
_NAMESAKE_TOKENS = 200
_JOINTS = word_set("of and for")


class NameForms(NamedTuple):
    names: list[Name]
    of_mention: Ints
    """The number of each mention's form, or -1."""
    namesakes: set[int]
    """The forms such as "another Ann Lee"."""
    is_doubtful: Flags
    """The mentions soon after a namesake, which may mean either bearer."""


def name_forms(discourse: Discourse) -> NameForms:
    syntax = discourse.syntax
    likely = (discourse.traits["in_chain"] > 0.5).tolist()
    singular = (discourse.traits["number"] != Number.PLURAL).tolist()
    numbers: dict[tuple[Name, bool], int] = {}
    of_mention, is_doubtful = np.full(discourse.size, -1), np.zeros(discourse.size, dtype=bool)
    doubted_until: dict[str, int] = {}
    for mention, m in enumerate(discourse.markables):
        if not m.name or m.listed_name or not (likely[mention] or stands_alone(syntax, m)):
            continue
        name = read_name(written_name(syntax, m), singular[mention] and _is_personal(syntax, m))
        if not name.words:
            continue
        is_other = is_namesake(syntax, m)
        if is_other:
            doubted_until |= dict.fromkeys(name.words, m.first + _NAMESAKE_TOKENS)
        is_doubtful[mention] = all(m.first < doubted_until.get(word, 0) for word in name.words)
        form = replace(name, titles=name.titles[-1:], legal_form="")
        of_mention[mention] = numbers.setdefault((form, is_other), len(numbers))
    namesakes = {number for (_, is_other), number in numbers.items() if is_other}
    return NameForms(_with_generations([name for name, _ in numbers]), of_mention, namesakes, is_doubtful)


def _with_generations(names: list[Name]) -> list[Name]:
    """A text gives a name whole and then shortens it. So where "Amos Vane Jr." comes after "Amos Vane", the
    suffix is there to tell two men apart. So it is where "Vane Jr." keeps it and "Senator Vane" does not."""
    later: dict[tuple[str, ...], set[str]] = {}
    for name in names:
        if name.generation and name.given and (not name.title or name.title in COURTESIES):
            later.setdefault(name.words, set()).add(name.generation)
    kept = {name.words[0]: {name.generation} for name in names if name.generation and len(name.words) == 1}
    seen: set[tuple[str, ...]] = set()
    for number, name in enumerate(names):
        if name.generation:
            seen.add(name.words)
            continue
        others = None if name.words in seen else later.get(name.words)
        if name.title and name.title not in COURTESIES:
            others = others or kept.get(name.words[-1])
        if others:
            names[number] = replace(name, generation="jr" if others == {"sr"} else "sr")
    return names


def plain_uses(discourse: Discourse) -> Flags:
    """A name that is the whole mention and refers. The models judge the rest: "Lee et al.", "the Lee
    prize", "a man named Lee"."""
    syntax, traits = discourse.syntax, discourse.traits
    name_stop = np.array([markable.name_tokens[1] for markable in discourse.markables])
    is_whole = discourse.stop <= name_stop + syntax.has_tag("POS")[name_stop]
    is_whole |= (traits["in_chain"] > 0.5) & ~syntax.has_child(syntax.has_label("conj cc"))[discourse.head]
    argument = syntax.has_label("nsubj nsubjpass dobj dative pobj poss")[syntax.role_bearer[discourse.head]]
    argument &= ~syntax.has_label("appos")[discourse.head]
    argument &= traits["in_chain"] > _LEAST_IN_CHAIN
    modifier = syntax.has_label("compound nmod amod")[discourse.head]
    return is_whole & (argument | ((traits["in_chain"] > 0.5) & (discourse.is_person | ~modifier)))


def whole_uses(discourse: Discourse) -> Flags:
    """A name that heads its mention and modifies nothing, and is not "a Romeo"."""
    syntax, head = discourse.syntax, discourse.head
    is_excepted = (
        syntax.has_label("compound nmod amod")[head] | syntax.has_word(word_set("a an"))[discourse.first]
    )
    return ~is_excepted & np.array([m.kind == "name" for m in discourse.markables])


def _is_personal(syntax: Syntax, markable: Markable) -> bool:
    """Not "an Italian", nor "Ann Lee of Acme", whose last word is no surname."""
    is_joined = not markable.title and not _JOINTS.isdisjoint(syntax.lowers[slice(*markable.name_tokens)])
    return (
        markable.semantic_class in ("person", "animal")
        and syntax.name_types[markable.head] != "NORP"
        and not is_joined
    )
