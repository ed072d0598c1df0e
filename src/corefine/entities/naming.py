"""What an entity is called, and what kind of thing it is."""

from collections import Counter
from dataclasses import dataclass

from corefine.entities.short_forms import as_written, has_article, name_tokens, short_tokens
from corefine.entities.usual_name import Use, usual_name
from corefine.lexicon.titles import TITLES
from corefine.mentions.markable import Markable
from corefine.names import initials
from corefine.parse.syntax import Syntax
from corefine.parse.tags import NOUN_TAGS

_OFTEN, _FULL_NAME_SHARE, _HABIT_SHARE = 5, 0.02, 0.15


@dataclass(frozen=True, slots=True)
class Naming:
    source: Markable
    """The mention that gives the name: a pronoun only if the chain has nothing else."""
    name: str
    aliases: tuple[str, ...]
    semantic_class: str
    is_he_or_she: bool


def name_chain(syntax: Syntax, chain: list[Markable]) -> Naming:
    is_he_or_she = any(m.pronoun and m.gender in ("masculine", "feminine") for m in chain)
    named = [markable for markable in chain if markable.name]
    # The tagger takes some odd words for names. One of those does not name a chain that has other nouns.
    is_slip = (
        len(named) == 1 and syntax.words[named[0].name_tokens[1] - 1].islower() and not named[0].listed_name
    )
    if named and not (is_slip and sum(_has_noun(syntax, markable) for markable in chain) > _OFTEN):
        spellings = [as_written(syntax, name_tokens(syntax, markable)) for markable in named]
        best = _best_name(syntax, named, spellings) if len(named) > 1 else 0
        source, name = named[best], named[best].listed_name or spellings[best]
    else:
        source, spellings = _best_description(syntax, chain, is_he_or_she), []
        name = as_written(syntax, short_tokens(syntax, source))
    aliases = _aliases(name, spellings)
    return Naming(source, name, aliases, _semantic_class(syntax, source, chain), is_he_or_she)


def _aliases(name: str, spellings: list[str]) -> tuple[str, ...]:
    """Not "sir", "a Quaker", or another form with a possessive ending."""
    forms = dict.fromkeys([name, *spellings])
    return tuple(
        form
        for form in list(forms)[1:]
        if form not in TITLES
        and not form.startswith(("a ", "an "))
        and not (form.endswith(("'s", "’s")) and form[:-2] in forms)
    )


def _best_name(syntax: Syntax, named: list[Markable], spellings: list[str]) -> int:
    """A full form of the commonest name that the text uses often, so that one stray mention does not rename
    a long chain."""
    commonest = Counter(markable.name for markable in named).most_common(1)[0][0]
    forms = [(spelling, has_article(syntax, m)) for spelling, m in zip(spellings, named, strict=True)]
    words, uses, uses_of_form = set(commonest), Counter(spellings), Counter(forms)

    has_full_name_in_lower_case = any(
        len(markable.name) > 1 and not spelling.isupper()
        for markable, spelling in zip(named, spellings, strict=True)
    )
    starts = syntax.parsed.starts[[name_tokens(syntax, markable)[0] for markable in named]].tolist()
    is_person = any(markable.semantic_class == "person" for markable in named)
    strays = usual_name(syntax.parsed.text, list(map(Use, spellings, starts)), is_person).strays

    def merit(number: int) -> tuple[int, ...]:
        markable, spelling = named[number], spellings[number]
        is_full, share = len(markable.name) > 1, uses[spelling] / len(named)
        # A text gives a full name once and then shortens it, but a title must be its habit.
        is_introduced = is_full and (number == 0 or uses[spelling] >= _OFTEN or share >= _FULL_NAME_SHARE)
        return (
            spelling not in strays or bool(markable.listed_name),
            is_introduced or share >= _HABIT_SHARE or bool(markable.listed_name),
            words <= set(markable.name) or (initials(markable.name),) == commonest,
            bool(markable.listed_name),
            not spelling.isupper() or (is_full and not has_full_name_in_lower_case),
            is_full,
            # "Dr Okafor" rather than "Okafor", but "Helen Okafor" rather than "Dr Helen Okafor".
            bool(markable.title) != is_full,
            uses[spelling],
            uses_of_form[forms[number]],
            forms[number][1],
        )

    return max(range(len(named)), key=merit)


def _best_description(syntax: Syntax, chain: list[Markable], is_one_person: bool) -> Markable:
    """The first mention that has a noun, which is where a text says most about a thing. In a long
    chain, the first with its commonest noun."""
    if len(chain) == 1:
        return chain[0]
    nouns = [m for m in chain if (not is_one_person if m.coordinated else _has_noun(syntax, m))]
    if not nouns:
        return next((markable for markable in chain if not markable.pronoun), chain[0])
    first = nouns[0]
    if len(nouns) >= _OFTEN:
        [(commonest, uses)] = Counter(syntax.lemmas[markable.head] for markable in nouns).most_common(1)
        first = next(m for m in nouns if uses < _OFTEN or syntax.lemmas[m.head] == commonest)
    if len(nouns) > 1 and syntax.tags[first.head] == "NN" and syntax.child(first.head, ("det", "poss")) < 0:
        # A headline leaves out its articles.
        lemma = syntax.lemmas[first.head]
        return next(
            (m for m in nouns if (syntax.lowers[m.first], syntax.lemmas[m.head]) == ("the", lemma)), first
        )
    return first


def _has_noun(syntax: Syntax, markable: Markable) -> bool:
    return syntax.tags[markable.head] in NOUN_TAGS and not markable.pronoun


def _semantic_class(syntax: Syntax, source: Markable, chain: list[Markable]) -> str:
    if len(chain) == 1 or (source.listed_name and source.semantic_class != "unknown"):
        return source.semantic_class
    if source.semantic_class != "unknown" and not source.name:
        return source.semantic_class
    # *He* and *she* outvote the name recogniser, but not for a ship ("the Marigold") or "the dog".
    nouns = {markable.semantic_class for markable in chain if markable.kind == "nominal"}
    is_thing = "animal" in nouns or (bool(source.name) and has_article(syntax, source))
    votes: Counter[str] = Counter()
    for markable in chain:
        if markable.semantic_class != "unknown" and not (markable.pronoun and is_thing):
            votes[markable.semantic_class] += 2 if markable.kind == "name" or markable.is_participant else 3
    return votes.most_common(1)[0][0] if votes else "unknown"
