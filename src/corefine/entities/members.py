"""The entities that a plural entity consists of."""

from collections import defaultdict

from corefine.entities.naming import Naming
from corefine.entities.short_forms import conjuncts_of
from corefine.lexicon.word_lists import word_set
from corefine.mentions.markable import Markable
from corefine.parse.syntax import Syntax
from corefine.parse.tags import SUBJECTS

_SENTENCES_BACK = 2
_MENTIONS_BACK = 30
_PAIR_WORDS = word_set("both two pair couple duo")
_PARTICIPANT_LABELS = word_set("nsubj nsubjpass dobj dative pobj conj")


def find_members(
    syntax: Syntax,
    markables: list[Markable],
    chains: list[list[int]],
    entity_of: list[int],
    namings: list[Naming],
) -> list[tuple[int, ...]]:
    entity_at = {m.head: entity for m, entity in zip(markables, entity_of, strict=True) if not m.coordinated}
    members = []
    for entity, (chain, naming) in enumerate(zip(chains, namings, strict=True)):
        found: list[int] = []
        coordination = next((markables[n] for n in chain if markables[n].coordinated), None)
        if coordination and not (naming.is_he_or_she or naming.source.name):
            heads = conjuncts_of(syntax, coordination)
            # "Standard & Poor" is one thing.
            is_one_name = (
                syntax.name_types[heads[0]] == "ORG"
                and syntax.inside_name[heads[0] + 1 : heads[-1] + 1].all()
            )
            found = [entity_at[head] for head in heads if head in entity_at and not is_one_name]
        elif _names_no_member(syntax, markables[chain[0]]) and _names_no_member(syntax, naming.source):
            found = _split_antecedent(syntax, markables, chain[0], entity_of, namings)
        distinct = sorted(set(found) - {entity})
        members.append(tuple(distinct) if len(distinct) > 1 else ())
    return members


def _names_no_member(syntax: Syntax, markable: Markable) -> bool:
    """*They*, or a phrase such as "the couple" that says no more."""
    if markable.pronoun:
        return markable.pronoun.family == "they" and not markable.pronoun.reflexive
    return (
        syntax.lowers[markable.head] in _PAIR_WORDS
        and syntax.lowers[markable.first] == "the"
        and syntax.lowers[markable.head + 1] != "of"
    )


def _takes_part(syntax: Syntax, markable: Markable) -> bool:
    """In "she was known as a poet", the poet is nobody new."""
    label = syntax.labels[markable.head]
    return label in _PARTICIPANT_LABELS and (label, syntax.lowers[markable.first - 1]) != ("pobj", "as")


def _split_antecedent(
    syntax: Syntax, markables: list[Markable], plural: int, entity_of: list[int], namings: list[Naming]
) -> list[int]:
    """The people of the nearest sentences, if they are two or three and nothing else could be *they*."""
    head, lowers = markables[plural].head, syntax.lowers
    is_pair = not _PAIR_WORDS.isdisjoint(lowers[head : head + 2]) or (
        head > 1 and lowers[head - 1] == "of" and lowers[head - 2] in _PAIR_WORDS
    )
    # A *them* with no antecedent is most often things, and "they say" means people at large.
    if not (is_pair or syntax.labels[head] in SUBJECTS or syntax.labels[head] == "poss"):
        return []
    if lowers[head + 1] == "say":
        return []
    sentence = reached = syntax.sentence[head]
    people: defaultdict[int, set[int]] = defaultdict(set)
    for number in range(plural - 1, max(plural - _MENTIONS_BACK, 0) - 1, -1):
        markable, naming = markables[number], namings[entity_of[number]]
        here, label = syntax.sentence[markable.head], syntax.labels[markable.head]
        if sentence - here > _SENTENCES_BACK or (here < reached and len(people) > 1):
            break
        reached = here
        if markable.stop > head:
            continue
        if markable.is_participant or '"' in lowers[markable.stop : head]:
            # Those who talk with each other are not *they* to each other.
            return []
        if markable.number == "plural" or naming.semantic_class == "organisation":
            competes = naming.semantic_class == "person" or label == "dobj" or here == sentence
            if label in SUBJECTS or (competes and not is_pair):
                return []
        elif naming.semantic_class == "person" and _takes_part(syntax, markable):
            people[entity_of[number]].add(syntax.clause[markable.head])
    if not 2 <= len(people) <= (2 if is_pair else 3):
        return []
    # "The senator" may be one of the others over again, unless the two meet in one clause.
    for entity, clauses in people.items():
        source = namings[entity].source
        meets_another = any(clauses & others for other, others in people.items() if other != entity)
        if not (source.name or (source.sense and (meets_another or is_pair))):
            return []
    return list(people)
