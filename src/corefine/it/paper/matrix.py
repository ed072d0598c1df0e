"""The matrix clause of an *it*: its verb and what completes the verb ("It *is* | *a shame* | that ...")."""

from dataclasses import dataclass
from typing import Literal

from corefine.it.context import Context
from corefine.it.paper.complements import Phrase, read_phrase, skip_asides
from corefine.lexicon.word_lists import word_set
from corefine.parse.tags import ADJECTIVE_TAGS, ADVERB_TAGS, FINITE_TAGS, SUBJECTS, VERB_TAGS

Role = Literal["subject", "question", "object", "oblique", "fragment"]

BE = frozenset({"is", "was", "'s", "s", "be", "been", "being", "were", "are", "ai"})
_HAVE = frozenset({"has", "had", "have", "'ve", "'d", "'s", "having"})
_DO = frozenset({"does", "did", "do"})
_NEGATIONS = frozenset({"not", "n't", "nt", "never"})
_SUBJECTS = SUBJECTS | {"expl"}
# These pass their subject on to their infinitive: in "it seems to be hard to ..." the matrix verb is *be*.
_RAISING = word_set(
    """appear appears appeared seem seems seemed seeming tend tends tended going gon has have had got used
    ought need needs needed begin begins began begun beginning start starts started starting continue
    continues continued cease ceases ceased prove proves proved proven proving happen happens happened
    out expected supposed bound likely unlikely sure certain said thought believed considered found
    estimated meant about"""
)
_ALSO_MATRIX = frozenset({"sure", "certain", "found", "considered", "thought", "out"})


@dataclass(slots=True)
class Matrix:
    role: Role
    verb: int = 0
    """The last verb of the chain, or the verb whose object *it* is. 0 if there is none."""
    auxiliaries: tuple[int, ...] = ()
    passive: bool = False
    particle: int = 0
    complements: tuple[Phrase, ...] = ()
    """The predicate comes last: "took | me | a week"."""
    fronted: bool = False
    """The predicate comes before *it*: "how hard it is"."""
    negated: bool = False
    excessive: bool = False
    """The predicate has *too*."""
    stop: int = 0

    @property
    def predicate(self) -> Phrase | None:
        return self.complements[-1] if self.complements else None


def find_matrix(context: Context) -> Matrix:
    it, words, tags = context.it, context.words, context.tags
    following = skip_asides(context, it + 1)
    before = it - 2 if words[it - 1] in _NEGATIONS else it - 1
    if _is_inverted(context, before, following):
        matrix = _follow_verbs(context, "question", before, it + 1)
    elif _is_subject(context, following):
        first = following + 1 if words[following] == "to" else following
        matrix = _follow_verbs(context, "subject", first, first + 1)
    elif tags[it - 1] in VERB_TAGS or words[it - 1] == "worth":
        matrix = Matrix("object", it - 1, stop=it + 1)
    else:
        governed = tags[it - 1] in ("IN", "TO", "RP") and tags[it - 2] in VERB_TAGS
        matrix = Matrix("oblique", it - 2, stop=it + 1) if governed else Matrix("fragment", stop=it + 1)
    if matrix.role not in ("oblique", "fragment"):
        _read_complements(context, matrix)
    inner = words[min(it, before + 1) : matrix.predicate.head if matrix.predicate else matrix.stop]
    matrix.negated = not _NEGATIONS.isdisjoint(inner)
    matrix.excessive = "too" in inner[-2:]
    return matrix


def _is_inverted(context: Context, before: int, following: int) -> bool:
    word, tags = context.words[before], context.tags
    if context.words[following] in ("is", "was", "'s", "has") or tags[following] in ("MD", "VBZ"):
        return False
    if word in ("is", "was", "isnt", "wasnt", "were", "ai"):
        return tags[following] != "VBD" or context.heads[context.it] == before
    if tags[before] == "MD" or word in _DO:
        return tags[following] in ("VB", "VBP") or (
            context.deps[context.it] in _SUBJECTS and context.heads[context.it] == following
        )
    return word in ("has", "had", "'s") and context.words[following] in (
        "been",
        "become",
        "occurred",
        "taken",
    )


def _is_subject(context: Context, following: int) -> bool:
    it, word, tag = context.it, context.words[following], context.tags[following]
    if word == "to":
        return context.words[following + 1] in ("be", "become", "seem", "appear", "take")
    if word in ("'s", "be", "being") and following == it + 1:
        return True
    if context.deps[it] in _SUBJECTS:
        return (
            tag in FINITE_TAGS or tag == "VB" or (tag in VERB_TAGS and context.tags[it - 1] not in VERB_TAGS)
        )
    return tag in FINITE_TAGS and context.deps[it] not in ("dobj", "pobj")


def _follow_verbs(context: Context, role: Role, verb: int, stop: int) -> Matrix:
    """Go down the chain of auxiliaries, modals and raising predicates."""
    words, tags = context.words, context.tags
    auxiliaries: list[int] = []
    passive = False
    while True:
        word, following = words[verb], skip_asides(context, stop)
        tag = tags[following]
        if tag in VERB_TAGS and _takes_verb(context, verb, following):
            passive = word in BE and tag in ("VBN", "VBD") and not _is_perfect(context, verb, following)
        elif infinitive := _raised_infinitive(context, verb, following):
            following, passive = infinitive, False
        else:
            return Matrix(role, verb, tuple(auxiliaries), passive, stop=stop)
        auxiliaries.append(verb)
        verb, stop = following, following + 1


def _takes_verb(context: Context, verb: int, following: int) -> bool:
    word, tag = context.words[verb], context.tags[following]
    if context.tags[verb] == "MD" or word in _DO:
        return tag in ("VB", "VBP") or (word == "'d" and tag == "VBN")
    if word in BE and tag == "VBG":
        # "It is troubling that" has an adjective, "it is going to" a verb.
        marked = context.words[following + 1] in ("to", "that", "how", "for", "when")
        return not marked or context.words[following] in _RAISING
    return tag in ("VBN", "VBD") and (word in BE or word in _HAVE)


def _is_perfect(context: Context, verb: int, participle: int) -> bool:
    return context.words[verb] == "'s" and context.lemmas[participle] in (
        "be",
        "become",
        "get",
        "take",
        "come",
    )


def _raised_infinitive(context: Context, verb: int, following: int) -> int:
    words = context.words
    raising = verb
    if words[following] != "to" and words[following] != "na":
        raising = following if words[following + 1] == "to" else following - 1
        following = raising + 1
    if words[following] not in ("to", "na") or words[raising] not in _RAISING or raising < verb:
        return 0
    infinitive = skip_asides(context, following + 1)
    if words[raising] in _ALSO_MATRIX and words[infinitive] not in ("be", "have"):
        return 0
    return infinitive if context.tags[infinitive] == "VB" else 0


def _read_complements(context: Context, matrix: Matrix) -> None:
    words, tags = context.words, context.tags
    if tags[matrix.stop] == "RP" or (words[matrix.stop] == "out" and words[matrix.stop + 1] != "of"):
        matrix.particle = matrix.stop
        matrix.stop += 1
    if tags[matrix.stop] == "VBG" and matrix.role != "object" and words[matrix.verb] not in BE:
        return
    first = _next_phrase(context, matrix.stop)
    if first is None or (first.kind == "preposition" and words[first.head] == "for"):
        fronted = _fronted_predicate(context) if matrix.role != "object" else None
        if fronted:
            matrix.complements, matrix.fronted = (fronted,), True
        return
    if first.kind == "preposition" and matrix.passive and words[first.head] != "as":
        return
    if first.kind == "preposition" and words[matrix.verb] in BE:
        # "It is by no means clear", "it is in my view a mistake": the predicate comes after.
        later = _next_phrase(context, first.stop)
        if later and later.kind in ("adjective", "noun") and tags[later.head] not in VERB_TAGS:
            first = later
    matrix.complements, matrix.stop = (first,), first.stop
    if tags[first.stop] == "VBG" or (words[matrix.verb] in BE and words[first.head] != "worth"):
        return
    second = read_phrase(context, first.stop if tags[first.stop] not in ADVERB_TAGS else first.stop + 1)
    if second is None or "preposition" in (first.kind, second.kind) or first.kind == "number":
        return
    if not _is_followed_by_verb(context, second):
        matrix.complements, matrix.stop = (first, second), second.stop


def _next_phrase(context: Context, at: int) -> Phrase | None:
    start = skip_asides(context, at)
    if (
        context.words[start] == "that"
        and context.words[start - 1] not in BE
        and _opens_clause(context, start)
    ):
        return None
    if context.words[start] == "as" and context.tags[start + 1] in ADJECTIVE_TAGS:
        start += 1
    if context.words[start - 2 : start] == ["kind", "of"] and context.tags[start] == "PRP":
        return Phrase("adjective", start - 2, start - 2, start - 1)
    if context.words[start - 1] == "up" and context.words[start] == "to":
        start -= 1
    phrase = read_phrase(context, start)
    return None if phrase is None or _is_followed_by_verb(context, phrase) else phrase


def _opens_clause(context: Context, that: int) -> bool:
    return context.tags[that] == "IN" or not FINITE_TAGS.isdisjoint(context.tags[that + 1 : that + 6])


def _is_followed_by_verb(context: Context, phrase: Phrase) -> bool:
    """In "it seems the plan failed", *the plan* is the next clause's subject."""
    if phrase.kind == "adjective" or (phrase.kind == "preposition" and context.words[phrase.head] != "like"):
        return False
    if context.words[phrase.head] in ("i", "we", "he", "she", "they"):
        return True
    following = phrase.stop + (context.tags[phrase.stop] in ADVERB_TAGS)
    return context.tags[following] in FINITE_TAGS and context.deps[phrase.content_word] not in (
        "attr",
        "dobj",
    )


def _fronted_predicate(context: Context) -> Phrase | None:
    for head in (context.it - 1, context.it - 2):
        degree = context.words[head - 2 : head]
        if context.tags[head] in ADJECTIVE_TAGS | ADVERB_TAGS and ("how" in degree or "however" in degree):
            return Phrase("adjective", head, head, head + 1)
    return None
