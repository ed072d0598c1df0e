"""The five queries of Musilek, "Using the Web as Aid in Natural Language Processing", section 3.

A pattern is slots separated by spaces; `|` separates a slot's alternatives and `_` the words of one.
Whatever goes beyond the paper is marked "Ours".
"""

from functools import lru_cache

from corefine.index.patterns import literal
from corefine.it.context import Context
from corefine.it.paper.candidates import Construction
from corefine.it.paper.clauses import WH_WORDS, Clause
from corefine.it.paper.complements import Phrase
from corefine.it.paper.matrix import BE, Matrix
from corefine.lexicon.inflection import present_and_past
from corefine.parse.tags import ADJECTIVE_TAGS, ADVERB_TAGS, NOUN_TAGS

OTHER_PRONOUNS = "which|this|who|he"
COPULA = "is|was|'s"
PRPS = "its|my|our|his|her|their|your"
PRP = "me|you|him|her|it|us|them"
DT_INDEFINITE = "a|an|no|any"
DT_SINGULAR = "the|this|that"
DT_PLURAL = "the|these|those"
SUBJECT_STUB = "the|a|this"
OBJECT_STUB = f"the|a|an|this|these|those|some|any|all|{PRPS}|me|you|him|it|us|them"

_OBJECT_TAGS = NOUN_TAGS | {"DT", "PDT", "PRP", "PRP$", "CD", "$"}

quote = lru_cache(maxsize=1 << 14)(literal)


def build_queries(reading: Construction, clause: Clause) -> dict[str, str]:
    """The patterns, each under the name of its count. Only a clause that is not finite has all five."""
    context = reading.context
    it, others = subjects(reading)
    phrase = verb_phrase(reading)
    simplified = simplified_clause(context, clause)
    queries = {
        # (1) what + verb phrase + copula + stub
        "n_w": join("what", phrase or _verb_forms(context, reading.matrix), "is|was", stub(context, clause)),
        # (2) pronoun + verb phrase + simplified extraposed clause
        "n_it": join(it, phrase, simplified),
        "n_others": join(others, phrase, simplified),
    }
    if not clause.finite:
        # The stepped-down version of (2), at the end of section 3.2.
        queries["n_it_step"] = join(it, phrase, "to")
        queries["n_others_step"] = join(others, phrase, "to")
    return queries


def stub(context: Context, clause: Clause) -> str:
    """Section 3.1: *to* for an infinitive or gerund, else the conjunction, or *that* if there is none."""
    if not clause.finite:
        return "to"
    conjunction = "that" if clause.kind == "bare" else quote(context.words[clause.marker])
    # Ours: a question can be extraposed ("it is unclear if") but a condition cannot ("it is fine if").
    # Only a predicate that takes questions has hits with *whether*.
    return "whether" if conjunction in ("if", "when") else conjunction


def simplified_clause(context: Context, clause: Clause) -> str:
    """Table 1."""
    match clause.kind:
        case "infinitive" | "for-infinitive":
            return join("to", quote(context.words[clause.verb]), _after_verb(context, clause.verb))
        case "gerund":
            return join(quote(context.words[clause.verb]), _after_verb(context, clause.verb))
        case _:
            return join(stub(context, clause), SUBJECT_STUB)


def _after_verb(context: Context, verb: int) -> str:
    """The stub of an infinitive or gerund: its clause's conjunction, its object, or nothing."""
    at = verb + 1
    particle = ""
    if context.tags[at] == "RP":
        particle, at = quote(context.words[at]), at + 1
    word, tag = context.words[at], context.tags[at]
    if word in WH_WORDS or (word == "that" and tag == "IN"):
        return join(particle, word, SUBJECT_STUB)
    has_object = tag in _OBJECT_TAGS or context.deps[at] == "amod"
    return join(particle, OBJECT_STUB if has_object else "")


def subjects(reading: Construction) -> tuple[str, str]:
    """What starts the query with *it*, and what starts the one with the other pronouns."""
    context, matrix = reading.context, reading.matrix
    if matrix.role in ("subject", "question") or _is_small_clause(matrix):
        return "it", OTHER_PRONOUNS
    # Ours: any other object stays after its verb or preposition ("take it that", "owe it to them to").
    before = quote(context.words[context.it - 1])
    return join(before, "it"), join(before, "this")


def verb_phrase(reading: Construction) -> str:
    """Section 3.2: the matrix verb in two tenses, its particle, and each complement cut down."""
    context, matrix = reading.context, reading.matrix
    if matrix.role in ("subject", "question"):
        verb = _verb_forms(context, matrix)
    else:
        verb = COPULA if _is_small_clause(matrix) else ""
    return join(verb, _complements(reading))


def _is_small_clause(matrix: Matrix) -> bool:
    """Ours: "makes it easy to" is asked as "it is easy to"."""
    return matrix.predicate is not None and matrix.predicate.kind in ("adjective", "noun")


def _complements(reading: Construction) -> str:
    context, matrix = reading.context, reading.matrix
    rewritten = [rewrite(context, phrase) for phrase in matrix.complements]
    if len(rewritten) == 2 and matrix.complements[1].kind != "adjective":
        # Ours: "took the jury a week" is asked as "took (them) a week".
        rewritten[0] = f"{PRP}|"
    if matrix.predicate and matrix.predicate.kind == "adjective":
        # An adjective keeps only *not* and *too*.
        negated = matrix.negated and (context.words[matrix.verb] in BE or matrix.role == "object")
        rewritten[-1] = join("not|n't" if negated else "", "too" if matrix.excessive else "", rewritten[-1])
    return join(quote(context.words[matrix.particle]) if matrix.particle else "", *rewritten)


def _verb_forms(context: Context, matrix: Matrix) -> str:
    word = context.words[matrix.verb]
    if word in BE:
        return COPULA
    if matrix.passive:
        return join(COPULA, quote(word))
    return "|".join(map(quote, present_and_past(context.lemmas[matrix.verb].lower())))


def rewrite(context: Context, phrase: Phrase) -> str:
    """The list in section 3.2, by the structure of the phrase."""
    head = quote(context.words[phrase.head])
    match phrase.kind:
        case "adjective":
            return head
        case "noun":
            if _is_amount(context, phrase):
                return "a lot"
            determiners = _determiners(context, phrase)
            return join(determiners, _kept_adjective(context, phrase), head, _kept_of_phrase(context, phrase))
        case "name" | "pronoun":
            return PRP
        case "number":
            return "a lot"
        case "preposition":
            preposition = "up to" if head == "up" else head
            inner = phrase.inner
            if inner is None:
                return preposition
            if inner.kind != "noun":
                return join(preposition, rewrite(context, inner))
            # Ours: beside the possessives, the object's own determiners ("against the law").
            own = _determiners(context, inner)
            slot = PRPS if own == PRPS else f"{PRPS}|{own}"
            return join(preposition, slot, quote(context.words[inner.head]))


def _determiners(context: Context, phrase: Phrase) -> str:
    tags = context.tags[phrase.start : phrase.head]
    if "PRP$" in tags or "POS" in tags:
        return PRPS
    if "DT" not in tags:
        return ""
    if context.words[phrase.start + tags.index("DT")] not in ("the", "this", "that", "these", "those"):
        return DT_INDEFINITE
    if context.words[phrase.stop] == "of":
        return PRPS
    return DT_PLURAL if context.tags[phrase.head] == "NNS" else DT_SINGULAR


def _is_amount(context: Context, phrase: Phrase) -> bool:
    """A numeric value with its unit: "three days", "a few dollars"."""
    before = slice(phrase.start, phrase.head)
    counted = "CD" in context.tags[before] or not {"few", "several"}.isdisjoint(context.words[before])
    return counted and context.tags[phrase.head] == "NNS"


def _kept_adjective(context: Context, phrase: Phrase) -> str:
    """Ours: the adjective may be there or not, since "a good idea" extraposes and "an idea" does not."""
    before = phrase.head - 1
    return (
        f"{quote(context.words[before])}|"
        if before >= phrase.start and context.tags[before] in ADJECTIVE_TAGS
        else ""
    )


def _kept_of_phrase(context: Context, phrase: Phrase) -> str:
    """Ours: "the job of the state" becomes "its job", but "a waste of time" has no such form."""
    of, tags = phrase.stop, context.tags
    if context.words[of] == "of" and tags[of + 1] == "NN" and tags[of + 2] not in ADVERB_TAGS | {"NN", "NNS"}:
        return "" if _determiners(context, phrase) == PRPS else join("of", quote(context.words[of + 1]))
    return ""


def join(*slots: str) -> str:
    return " ".join(filter(None, slots))
