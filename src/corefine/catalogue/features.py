"""What the trees read, in training and in use."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from corefine import names
from corefine.catalogue import crawl_counts as kinds
from corefine.catalogue.bearers import TRAITS, words_of
from corefine.catalogue.forms import ENTRY_CLASSES, Form, is_abbreviated, is_short_word, word_bag
from corefine.catalogue.knowledge import Knowledge
from corefine.lexicon.titles import COURTESIES
from corefine.names.words import LINKS

Values = dict[str, float]

_CLASS_FEATURES = [f"class_{name}" for name in ENTRY_CLASSES]
_NO_SENSE = 9
_FAR_COMMONER = 2
_STRAY_PRONOUNS, _MANY_DOCUMENTS = 2, 5


def name_features(form: Form, knowledge: Knowledge) -> Values:
    """Is this a name at all?"""
    spelling, parts, crawl = form.spelling, form.parts, knowledge.crawl
    words, written = parts.words, spelling.split()
    ordinary = [
        knowledge.ordinariness(word)
        for word in words
        if len(word) > 1 and word.isalpha() and word not in LINKS
    ] or [0.0]
    is_lone = len(words) == 1
    sense = knowledge.lexicon.noun(words[-1])
    masculine, feminine, neuter, plural = knowledge.lexicon.gender_counts(words_of(parts))
    first_name = sum(knowledge.lexicon.gender_counts(f"{words[0]} !")[:2])
    return {
        **dict(zip(_CLASS_FEATURES, form.classes, strict=True)),
        **dict(zip(TRAITS, form.traits, strict=True)),
        "words": len(words),
        "characters": len(spelling),
        "capitals": spelling.isupper(),
        "first_in_lower_case": spelling[0].islower(),
        "last_in_lower_case": written[-1].islower(),
        "lower_case_words": sum(word.islower() and word not in LINKS for word in written),
        "inner_capital": any(not word.isupper() and word[1:] != word[1:].lower() for word in written),
        "digits": sum(map(str.isdigit, spelling)),
        "marks": sum(not (char.isalnum() or char in " .-'’&") for char in spelling),
        "hyphen": "-" in spelling,
        "repeats_a_word": len(set(words)) < len(words),
        "only_titles": parts.is_only_a_title,
        "first_letters": len(words[0]),
        "last_letters": len(words[-1]),
        "ends_in_a_number": words[-1].isdigit(),
        "courtesy": parts.title in COURTESIES,
        "in_wordnet": bool(form.senses),
        "instance": form.is_instance,
        "last_lexname": sense.lexname if sense else 0,
        "last_instance": bool(sense and sense.is_instance),
        "seen_as_person": masculine + feminine,
        "seen_as_thing": neuter + plural,
        "first_name": first_name,
        "crawl_name": form.in_crawl,
        "crawl_capitals": crawl.get(kinds.CAPITALS, words[0]) / (form.in_crawl + 1) if is_lone else -1,
        "crawl_usual": crawl.get(kinds.USUAL, words_of(parts)) / (form.in_crawl + 2),
        "crawl_without_first": 0 if is_lone else crawl.get(kinds.NAME, " ".join(words[1:])),
        "crawl_without_last": 0 if is_lone else crawl.get(kinds.NAME, " ".join(words[:-1])),
        "crawl_first_ordinary": ordinary[0],
        "crawl_last_ordinary": ordinary[-1],
        "crawl_least_ordinary": min(ordinary),
        "crawl_most_ordinary": max(ordinary),
    }


def spread_features(form: Form, of_name: Values) -> Values:
    """For a form that several documents have: does it mean the same in each?"""
    return of_name | {
        "gender": abs(form.gender),
        "has_fuller": bool(form.fuller),
        "shared_neighbours": form.shared_neighbours,
        "shared_descriptions": form.shared_descriptions,
    }


class _Relation(NamedTuple):
    same_words: bool
    may_be_one: bool
    acronym: bool
    abbreviation: bool
    same_bag: bool
    ending: bool
    synonym: int
    """The sum of the places of the first sense that both have."""


def pair_features(form: Form, others: list[Form], knowledge: Knowledge) -> Iterator[tuple[Form, Values]]:
    """For each of `others` that `form` could be."""
    related = [(other, relation) for other in others if (relation := _relation(form, other))]
    # Forms that have the same words are no rivals.
    documents: dict[tuple[str, ...], int] = {}
    for other, relation in related:
        if (relation.may_be_one or relation.acronym or relation.abbreviation) and not relation.same_words:
            documents[other.parts.words] = documents.get(other.parts.words, 0) + other.n_documents
    for other, relation in related:
        own = documents.get(other.parts.words, 0)
        rivalry = {
            "rivals": len(documents) - bool(own),
            "share_among_rivals": own / sum(documents.values()) if own else -1,
        }
        yield other, relation._asdict() | rivalry | _comparison(form, other, knowledge)


def must_differ(form: Form, other: Form) -> bool:
    """By their words, or because a he is neither a she nor a place."""
    if _is_slip(form, other) or _is_slip(other, form):
        return False
    for one, two in ((form, other), (other, form)):
        if one.gender and (two.gender == -one.gender or two.classes[ENTRY_CLASSES.index("place")] > 0.5):
            return True
    return names.must_differ(*_read_alike(form, other))


def _is_slip(rare: Form, usual: Form) -> bool:
    """A stray pronoun, against both the given name and many documents: one *he* for Hillary Clinton."""
    return (
        rare.gender * rare.given_gender < -0.5
        and rare.gender == -usual.gender
        and rare.parts.words == usual.parts.words
        and rare.trait("he_or_she") <= _STRAY_PRONOUNS
        and rare.n_documents * _MANY_DOCUMENTS <= usual.n_documents
    )


def are_rivals(form: Form, other: Form) -> bool:
    """Two full names that cannot be one, though a shorter name may fit both."""
    if form.parts.words == other.parts.words and other.n_documents * _FAR_COMMONER < form.n_documents:
        # One stray "she" must not put every mention of a well-known man in doubt.
        return False
    return min(len(form.parts.words), len(other.parts.words)) > 1 and not _relation(form, other)


def _read_alike(form: Form, other: Form) -> tuple[names.Name, names.Name]:
    """The parser's class may be wrong, so two are read as people if one is."""
    is_person = form.is_person or other.is_person
    return names.read_name(form.spelling, is_person), names.read_name(other.spelling, is_person)


def _relation(form: Form, other: Form) -> _Relation | None:
    if any(is_short_word(a.spelling) and b.spelling.isupper() for a, b in ((form, other), (other, form))):
        return None
    one, two = _read_alike(form, other)
    short, long = sorted((one.words, two.words), key=len)
    shared = [p + other.senses.index(sense) for p, sense in enumerate(form.senses) if sense in other.senses]
    relation = _Relation(
        one.words == two.words and one.generation == two.generation,
        names.may_be_one(one, two) and (one.is_person or short[0] == long[0]),
        _is_acronym(form, other) or _is_acronym(other, form),
        _abbreviates(form, other) or _abbreviates(other, form),
        one.words != two.words and word_bag(one) == word_bag(two),
        len(short) < len(long) and long[-len(short) :] == short,
        min(shared, default=_NO_SENSE),
    )
    if not (shared or any(relation[:-1])) or must_differ(form, other):
        return None
    # A son has his father's name, so only a bare surname or a synonym may stand for a Jr.
    marked = [name for name in (one, two) if name.generation]
    is_plain = len(marked) != 1 or (len(short) == 1 < len(marked[0].words))
    return relation if is_plain or shared else None


def _is_acronym(short: Form, full: Form) -> bool:
    bodies = (names.read_name(form.spelling, False) for form in (short, full))
    return not is_short_word(short.spelling) and names.is_acronym(*bodies)


def _abbreviates(short: Form, full: Form) -> bool:
    if not is_abbreviated(short.spelling) or len(full.parts.words) > 1:
        return False
    letters = iter(full.parts.words[0])
    return len(short.spelling) < len(full.spelling) and all(
        letter in letters for letter in short.parts.words[0]
    )


def _comparison(form: Form, other: Form, knowledge: Knowledge) -> Values:
    crawl, parts = knowledge.crawl, _read_alike(form, other)
    (short, few), (long, many) = sorted(zip((form, other), parts, strict=True), key=lambda p: len(p[1].words))
    extra = [word for word in many.words if word not in few.words and word not in LINKS]
    together = crawl.get(kinds.TOGETHER, words_of(few), words_of(many))
    titled = crawl.get(kinds.NAME, f"{few.title} {words_of(few)}") if few.title else 0
    usual = crawl.get(kinds.USUAL, words_of(few))
    sense = knowledge.lexicon.noun(extra[-1]) if extra else None
    return {
        "is_fuller": form.fuller == words_of(parts[1]),
        "has_other_fuller": form.fuller not in ("", words_of(parts[1])),
        "linked": words_of(parts[0]) in other.linked or words_of(parts[1]) in form.linked,
        "is_shorter": short is form,
        "short_words": len(few.words),
        "extra_words": len(extra),
        "extra_letters": sum(map(len, extra)),
        "extra_lexname": sense.lexname if sense else 0,
        "extra_instance": bool(sense and sense.is_instance),
        "full_names": bool(few.given) and few.surname == many.surname and names.may_be_one(few, many),
        "same_spelling": form.spelling == other.spelling,
        "same_first": few.words[0] == many.words[0],
        "same_last": few.words[-1] == many.words[-1],
        "short_capitals": short.spelling.isupper(),
        "same_capitals": short.spelling.isupper() == long.spelling.isupper(),
        "short_instance": short.is_instance,
        "short_in_wordnet": bool(short.senses),
        "long_in_wordnet": bool(long.senses),
        "short_the": short.trait("the"),
        "long_the": long.trait("the"),
        "class_agreement": sum(a * b for a, b in zip(form.classes, other.classes, strict=True)),
        **{f"short_{name}": share for name, share in zip(ENTRY_CLASSES[:3], short.classes, strict=False)},
        **{f"long_{name}": share for name, share in zip(ENTRY_CLASSES[:3], long.classes, strict=False)},
        "gendered": abs(form.gender),
        "gender_agreement": form.gender * (other.gender or other.given_gender) * (not _is_slip(form, other)),
        "title": bool(few.title),
        "courtesy": few.title in COURTESIES,
        "title_describes": few.title in long.descriptions,
        "short_first_name": sum(knowledge.lexicon.gender_counts(f"{few.words[0]} !")[:2]),
        "descriptions": _overlap(form.descriptions, other.descriptions),
        "neighbours": _overlap(form.neighbours, other.neighbours),
        "documents_in_common": _overlap(form.documents, other.documents),
        "long_share": long.n_documents / (long.n_documents + short.n_documents),
        "crawl_short": short.in_crawl,
        "crawl_long": long.in_crawl,
        "crawl_long_to_short": (long.in_crawl + 1) / (short.in_crawl + 1),
        "crawl_together_of_short": together / (short.in_crawl + 2),
        "crawl_together_of_long": together / (long.in_crawl + 2),
        "crawl_together_of_usual": together / usual if usual else -1,
        "crawl_titled": crawl.get(kinds.NAME, f"{few.title} {words_of(many)}") / (titled + 2)
        if few.title
        else -1,
        "crawl_bracketed": crawl.get(kinds.BRACKETED, words_of(few), words_of(many)),
        "crawl_short_ordinary": min(map(knowledge.ordinariness, few.words)),
        "crawl_extra_name": crawl.get(kinds.NAME, " ".join(extra)) if extra else 0,
        "crawl_extra_ordinary": max(map(knowledge.ordinariness, extra), default=0),
    }


def _overlap(ours: Collection, theirs: Collection) -> float:
    return len(set(ours).intersection(theirs)) / len(ours) if ours else 0
