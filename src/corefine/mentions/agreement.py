"""Number, gender and semantic class, from the pronoun, the name, the Bergsma-Lin counts and WordNet."""

from collections import Counter, defaultdict
from dataclasses import replace

from corefine.lexicon import KnownName, Lexicon
from corefine.lexicon.gender import GenderCounts
from corefine.lexicon.titles import FEMININE_TITLES, GENDERED_TITLES, MASCULINE_TITLES, OFFICES, TITLES
from corefine.lexicon.word_lists import word_set
from corefine.mentions.markable import Markable
from corefine.mentions.names import is_name, name_extent, split_title
from corefine.mentions.pronouns import PRONOUNS, Person
from corefine.names import bare
from corefine.parse.syntax import Syntax
from corefine.parse.tags import NOUN_TAGS, PLURAL_TAGS

CLASS_OF_NAME_TYPE = {
    "PERSON": "person",
    "NORP": "person",
    "ORG": "organisation",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "DATE": "date",
    "TIME": "time",
    "MONEY": "money",
    "PERCENT": "quantity",
    "QUANTITY": "quantity",
    "EVENT": "event",
    "WORK_OF_ART": "work",
    "LAW": "work",
    "PRODUCT": "object",
    "LANGUAGE": "abstract",
}
_CERTAIN: dict[str, GenderCounts] = {
    "masculine": (1000, 0, 0, 0),
    "feminine": (0, 1000, 0, 0),
    "neuter": (0, 0, 1000, 0),
    "nonbinary": (0, 0, 0, 1000),
}
_PLURAL_WORDS = word_set("both many several few others people police some most")
_INDEFINITE_PEOPLE = word_set("someone somebody anyone anybody everyone everybody nobody")
_GENDER_SHARE = 0.85
_MASCULINE_NOUNS = MASCULINE_TITLES - {"count", "master"} | word_set(
    "man boy guy gentleman husband son dad daddy papa grandfather grandpa grandson nephew boyfriend lad "
    "fellow bridegroom groom widower stepfather stepson godfather monk friar schoolboy huntsman"
)
_FEMININE_NOUNS = FEMININE_TITLES - {"miss"} | word_set(
    "woman girl wife daughter mom mum mama grandmother grandma granddaughter niece girlfriend widow bride "
    "maid maiden lass stepmother stepdaughter godmother nun witch heroine landlady schoolgirl actress "
    "waitress hostess goddess heiress"
)
_ACTORS = ("person", "organisation", "place", "animal")
_CLASSES_OF_ROLES = word_set("person organisation place work animal")


def describe(syntax: Syntax, lexicon: Lexicon, markable: Markable) -> None:
    """Fill in everything but the span."""
    head = markable.head
    if markable.kind == "verb":
        markable.semantic_class = "event"
        return
    if markable.kind == "pronoun":
        pronoun = markable.pronoun = PRONOUNS[syntax.lowers[head]]
        markable.gender, markable.number = pronoun.gender, pronoun.number
        markable.gender_counts = _CERTAIN.get(pronoun.gender, _CERTAIN["nonbinary"])
        if pronoun.person != Person.THIRD or pronoun.family in ("he", "she", "ze"):
            markable.semantic_class = "person"
        return
    markable.number = _number(syntax, markable)
    if syntax.tags[head] in NOUN_TAGS or syntax.tags[head] == "VBG":
        markable.sense = lexicon.noun(syntax.lemmas[head])
    if is_name(syntax, head):
        markable.kind = "name"
        _describe_name(syntax, lexicon, markable, head)
    else:
        _describe_noun(syntax, lexicon, markable, head)
    if lexicon.lists_names and not markable.listed_name:
        _look_up_phrase(syntax, lexicon, markable)
    if markable.coordinated:
        markable.kind, markable.name, markable.listed_name = "nominal", (), ""
    else:
        _add_apposition(syntax, lexicon, markable)
        _add_definition(syntax, lexicon, markable)
    if markable.number == "plural" and (markable.kind != "name" or markable.coordinated):
        markable.gender_counts = _CERTAIN["nonbinary"]
    markable.gender = _gender(markable)


def describe_as_noun(syntax: Syntax, lexicon: Lexicon, markable: Markable) -> None:
    """For a word that was taken for a name."""
    markable.kind, markable.name, markable.name_tokens, markable.title = "nominal", (), (0, 0), ""
    markable.semantic_class, markable.role = "unknown", -1
    _describe_noun(syntax, lexicon, markable, markable.head)
    markable.gender = _gender(markable)


def describe_as_person(markable: Markable, name: str) -> None:
    """For a name of one word that was taken for something else, and so shows no gender."""
    markable.kind, markable.name, markable.name_tokens = "name", (name,), (markable.head, markable.head + 1)
    markable.semantic_class, markable.read_class, markable.sense = "person", "person", None
    markable.gender, markable.gender_counts = "unknown", (5, 5, 0, 0)


def _number(syntax: Syntax, markable: Markable) -> str:
    tag, word = syntax.tags[markable.head], syntax.lowers[markable.head]
    if markable.coordinated or tag in PLURAL_TAGS or word in _PLURAL_WORDS:
        return "plural"
    if tag in NOUN_TAGS or word == "one" or syntax.name_types[markable.head] == "DATE":
        return "singular"
    return "plural" if tag == "CD" else "unknown"


def _describe_noun(syntax: Syntax, lexicon: Lexicon, markable: Markable, head: int) -> None:
    lemma = syntax.lemmas[head]
    if lemma in _INDEFINITE_PEOPLE:
        markable.semantic_class = "person"
    elif syntax.name_types[head] in ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY"):
        markable.semantic_class = CLASS_OF_NAME_TYPE[syntax.name_types[head]]
    elif markable.sense:
        markable.semantic_class = markable.sense.semantic_class
    markable.semantic_class = _as_read(markable, markable.semantic_class)
    markable.gender_counts = _noun_counts(lexicon, syntax.lowers[head])


def _as_read(markable: Markable, semantic_class: str) -> str:
    """The encoder sees the context, so it overrules the word lists on who and what can act. They know more
    classes of things than it does."""
    read = markable.read_class
    if not read or not (read in _ACTORS or semantic_class in (*_ACTORS, "unknown")):
        return semantic_class
    return "work" if read == "abstract" and markable.name else read


def _noun_counts(lexicon: Lexicon, word: str) -> GenderCounts:
    if word in _FEMININE_NOUNS or word.endswith("woman"):
        return _CERTAIN["feminine"]
    if word in _MASCULINE_NOUNS:
        return _CERTAIN["masculine"]
    # That a pilot is mostly called *he* says nothing of the pilot at hand.
    masculine, feminine, neuter, plural = lexicon.gender_counts(word)
    either = (masculine + feminine) // 2
    return either, either, neuter, plural


def _describe_name(syntax: Syntax, lexicon: Lexicon, markable: Markable, head: int) -> None:
    start, end = markable.name_tokens = name_extent(syntax, head, markable.first, markable.stop)
    markable.title, name = split_title(syntax.lowers[start:end])
    markable.name = name
    semantic_class = CLASS_OF_NAME_TYPE.get(syntax.name_types[head], "unknown")
    if semantic_class != "person" and _looks_personal(lexicon, name, syntax.name_types[head]):
        semantic_class = "person"
    if semantic_class == "unknown" and markable.sense and (len(name) > 1 or name[0] in TITLES):
        semantic_class = markable.sense.semantic_class
    semantic_class = _as_read(markable, semantic_class)
    if markable.title and semantic_class not in ("place", "organisation"):
        semantic_class = "person"
    if markable.semantic_class != "person":
        markable.semantic_class = semantic_class
    markable.gender_counts = _name_counts(lexicon, markable)
    if markable.role < 0 and semantic_class == "person":
        markable.role = _role_before_name(syntax, lexicon, markable)
    if listed := lexicon.name(" ".join(syntax.words[start:end])) or _listed_without_title(lexicon, markable):
        _describe_as_listed(markable, listed)


def _look_up_phrase(syntax: Syntax, lexicon: Lexicon, markable: Markable) -> None:
    """A listed alias may be a whole phrase, as "the Captain" and "the supplier" are."""
    first, stop = markable.first, markable.stop - (syntax.tags[markable.stop - 1] == "POS")
    if listed := lexicon.name(" ".join(syntax.words[first:stop])):
        markable.kind, markable.name_tokens = "name", (first, stop)
        markable.name = markable.name or split_title(syntax.lowers[first:stop])[1]
        _describe_as_listed(markable, listed)


def _describe_as_listed(markable: Markable, listed: KnownName) -> None:
    markable.listed_name = listed.name
    markable.semantic_class = listed.semantic_class or markable.semantic_class
    markable.gender_counts = _CERTAIN.get(listed.gender or "", markable.gender_counts)


def _listed_without_title(lexicon: Lexicon, markable: Markable) -> KnownName | None:
    """ "Mrs. Obama" is not the man who is listed as Obama, and "Dr. Ford" is not the firm."""
    listed = lexicon.name(" ".join(markable.name).title())
    if not listed or not markable.title:
        return listed
    if (listed.semantic_class or "person") not in ("person", "animal"):
        return None
    if markable.title not in GENDERED_TITLES:
        return listed
    # Where the list gives no gender, its given name or its own title may.
    title, words = split_title(listed.name.lower().split())
    own = replace(markable, title=title, name=words, semantic_class="person")
    is_telling = len(words) > 1 or title in GENDERED_TITLES
    own.gender_counts = _name_counts(lexicon, own) if is_telling else (0, 0, 0, 0)
    titled = "masculine" if markable.title in MASCULINE_TITLES else "feminine"
    return listed if (listed.gender or _gender(own)) in (titled, "unknown") else None


def _looks_personal(lexicon: Lexicon, name: tuple[str, ...], name_type: str) -> bool:
    """The recogniser misses or mistakes many names of people; the pronouns that follow them do not."""
    counts = lexicon.gender_counts(" ".join(name))
    if sum(counts) < 5 and (len(name) == 1 or (len(name) == 2 and not name_type)):
        counts = lexicon.gender_counts(f"{name[0]} !")
    return counts[0] + counts[1] > (0.7 if name_type else 0.6) * (sum(counts) + 1)


def _name_counts(lexicon: Lexicon, markable: Markable) -> GenderCounts:
    name = markable.name
    word = markable.title or " ".join(name)
    if word in GENDERED_TITLES:
        return _CERTAIN["masculine" if word in MASCULINE_TITLES else "feminine"]
    if own := lexicon.own_gender_counts(" ".join(name)):
        return own
    whole = lexicon.gender_counts(" ".join(name))
    if markable.semantic_class == "person" or len(name) == 1:
        part = lexicon.gender_counts(f"{name[0]} !")
    else:
        part = lexicon.gender_counts(f"! {name[-1]}")
    if sum(whole) >= 20 and (len(name) > 1 or markable.semantic_class != "person"):
        return whole
    return whole[0] + part[0], whole[1] + part[1], whole[2] + part[2], whole[3] + part[3]


def _role_before_name(syntax: Syntax, lexicon: Lexicon, markable: Markable) -> int:
    start, end = markable.name_tokens
    for token in range(end - 2, max(markable.first, start - 1) - 1, -1):
        if bare(syntax.lowers[token]) == markable.title:
            return token
        if (
            token < start
            and (sense := lexicon.noun(syntax.lemmas[token]))
            and sense.semantic_class == "person"
        ):
            return token
    return -1


def _add_apposition(syntax: Syntax, lexicon: Lexicon, markable: Markable) -> None:
    other = syntax.child(markable.head, ("appos",))
    if markable.kind != "name" and not (markable.head < other < markable.stop and is_name(syntax, other)):
        other = _closing_name(syntax, markable)
    if not markable.head < other < markable.stop:
        return
    if markable.kind == "name":
        if not is_name(syntax, other):
            markable.role = markable.apposition = other
    elif is_name(syntax, other):
        noun_counts, first = markable.gender_counts, markable.first
        markable.role, markable.first = (
            markable.head,
            max(markable.head + 1, min(syntax.left_edges[other], _name_start(syntax, other))),
        )
        _describe_name(syntax, lexicon, markable, other)
        markable.first, markable.apposition = first, other
        if noun_counts in _CERTAIN.values():
            markable.gender_counts = noun_counts


def _closing_name(syntax: Syntax, markable: Markable) -> int:
    """The last word of a name that ends the phrase and says who it is, wherever the parse attached it: "the
    reviewer Ann Lee", "the mayor of Rome, Ann Lee". Or -1."""
    last = markable.stop - 1 - (syntax.tags[markable.stop - 1] == "POS")
    if last <= markable.head or not is_name(syntax, last) or syntax.tags[markable.head] != "NN":
        return -1
    before = _name_start(syntax, last) - 1
    are_people = markable.semantic_class == "person" and syntax.name_types[last] == "PERSON"
    return last if before == markable.head or (are_people and syntax.words[before] == ",") else -1


def _name_start(syntax: Syntax, last: int) -> int:
    return name_extent(syntax, last, 0, last + 1)[0]


def _add_definition(syntax: Syntax, lexicon: Lexicon, markable: Markable) -> None:
    """In "Tarn is a village", the noun says what Tarn is, and more surely than the name recogniser."""
    verb = syntax.heads[markable.head]
    if markable.name and syntax.labels[markable.head] == "nsubj" and syntax.lemmas[verb] == "be":
        noun = syntax.child(verb, ("attr",))
        if syntax.tags[noun] != "NN" or syntax.child(verb, ("neg",)) >= 0:
            return
        markable.role, sense = noun, lexicon.noun(syntax.lemmas[noun])
        is_indefinite = syntax.lowers[syntax.left_edges[noun]] in ("a", "an")
        is_open = not (markable.listed_name or markable.title)
        if is_indefinite and is_open and sense and sense.semantic_class in _CLASSES_OF_ROLES:
            is_human = sum(markable.gender_counts[:2]) > 0.7 * sum(markable.gender_counts)
            if markable.semantic_class != "person" or not is_human:
                markable.semantic_class = sense.semantic_class


def _gender(markable: Markable) -> str:
    masculine, feminine, neuter, _ = markable.gender_counts
    if markable.semantic_class not in ("person", "animal", "unknown"):
        return "neuter"
    singular = masculine + feminine + (0 if markable.semantic_class == "person" else neuter)
    for gender, count in (("masculine", masculine), ("feminine", feminine)):
        if count >= _GENDER_SHARE * (singular + 0.5):
            return gender
    return "neuter" if markable.semantic_class != "person" and neuter >= 0.8 * (singular + 1) else "unknown"


def share_between_names(markables: list[Markable]) -> None:
    """A one-word name takes its class and gender from the latest fuller form: "Curie" after "Marie Curie".

    A name that the recogniser classes in several ways takes its commonest class, and keeps its last role.
    """
    named = [markable for markable in markables if markable.name and not markable.listed_name]
    votes: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for markable in named:
        if markable.semantic_class != "unknown":
            votes[markable.name][markable.semantic_class] += (
                3 if markable.role >= 0 or markable.read_class else 1
            )
    fuller: dict[str, Markable] = {}
    roles: dict[tuple[str, ...], int] = {}
    for markable in named:
        markable.role = roles[markable.name] = (
            markable.role if markable.role >= 0 else roles.get(markable.name, -1)
        )
        if votes[markable.name]:
            markable.semantic_class = votes[markable.name].most_common(1)[0][0]
        gendered_title = markable.title in GENDERED_TITLES
        if markable.semantic_class == "person" and (len(markable.name) > 1 or gendered_title):
            fuller[markable.name[0]] = fuller[markable.name[-1]] = markable
        elif (
            len(markable.name) == 1
            and markable.number == "singular"
            and markable.name[0] in fuller
            and (markable.semantic_class == "person" or markable.read_class in ("", "person"))
        ):
            markable.semantic_class, full = "person", fuller[markable.name[0]]
            # An office that the fuller form did not have may be a relative's.
            if markable.title not in OFFICES or full.role >= 0:
                markable.gender_counts = full.gender_counts
            markable.role = max(markable.role, full.role)
        markable.gender = _gender(markable)
