"""The clauses that follow the matrix clause of an *it*, by the kinds of the paper's Table 1."""

from dataclasses import dataclass
from typing import Literal

from corefine.it.context import Context
from corefine.it.paper.complements import CONJUNCTIONS, is_gerund_as_noun, read_phrase, skip_asides
from corefine.it.paper.matrix import BE, Matrix
from corefine.parse.tags import ADJECTIVE_TAGS, ADVERB_TAGS, FINITE_TAGS, NOUN_TAGS, VERB_TAGS

ClauseKind = Literal[
    "infinitive", "for-infinitive", "gerund", "conjunction", "bare", "relative", "comparison"
]

WH_WORDS = frozenset({"whether", "how", "why", "what", "where", "when", "who", "which", "if"})
_RELATIVES = frozenset({"that", "who", "which", "whom", "whose"})
_STOPS = frozenset({";", ".", "?", "!", "because", "although", "unless", "whereas", "while"})
_SUBORDINATORS = frozenset({"as", "until", "after", "before", "since", "once", "than"})
_SUBJECT_STARTS = NOUN_TAGS | {"PRP", "DT", "EX", "PRP$", "CD", "JJ"}
_CLAUSE_MARKS = frozenset({",", ":", ".", "``", "''", "WDT", "WP", "WP$", "WRB", "TO"})
_FARTHEST_MARKER = 25
_FARTHEST_VERB = 30


@dataclass(frozen=True, slots=True)
class Clause:
    """A relative clause suggests a cleft, and a comparison ("as if") an idiom; the rest, extraposition."""

    kind: ClauseKind
    marker: int
    """Its *to*, its conjunction, or else its first word."""
    verb: int
    """Its first verb. 0 if none was found."""

    @property
    def finite(self) -> bool:
        return self.kind not in ("infinitive", "for-infinitive", "gerund")


def find_clauses(context: Context, matrix: Matrix) -> tuple[Clause, ...]:
    """Scan on from the predicate, up to the first finite clause that is no aside."""
    words, tags = context.words, context.tags
    clauses: list[Clause] = []
    at = matrix.stop
    subordinate = not _SUBORDINATORS.isdisjoint(words[matrix.verb : at])
    if bare := _bare_clause(context, matrix) or _parsed_bare_clause(context, matrix):
        clauses.append(bare)
        at, subordinate = bare.verb + 1, True
    elif not matrix.complements and words[skip_asides(context, at)] == "because":
        # A cleft: "It is because we care that we speak".
        at, subordinate = skip_asides(context, at) + 1, True
    while at < min(context.end, matrix.stop + _FARTHEST_MARKER) and (not _ends_search(context, at)):
        if words[at] in (",", "(", "--", "—", "–", "-"):
            after = skip_asides(context, at)
            if after > at and words[after] in ("to", "that", "for", "whether", "who", "which"):
                at = after
        clause = _clause_at(context, matrix, at)
        if clause:
            clauses.append(clause)
            if len(clauses) == 3 or (clause.kind == "conjunction" and words[at] == "that"):
                break
            at = max(at, clause.verb)
        elif tags[at] in FINITE_TAGS and not subordinate and not _belongs_to_matrix(context, matrix, at):
            break
        subordinate = subordinate or words[at] in _SUBORDINATORS or bool(clause and clause.finite)
        at += 1
    return tuple(clauses)


def _belongs_to_matrix(context: Context, matrix: Matrix, verb: int) -> bool:
    """As in "it was proposed and *agreed* that" and "it is an insult to people we *trust* that"."""
    if verb == matrix.stop + 1 and context.tags[matrix.stop] == "CC":
        return not matrix.complements
    return context.deps[verb] == "relcl" and context.heads[verb] >= matrix.stop - 1


def _ends_search(context: Context, at: int) -> bool:
    """*While* is a noun in "it took a while"."""
    return context.words[at] in _STOPS and context.words[at - 1] not in ("a", "worth")


def _clause_at(context: Context, matrix: Matrix, at: int) -> Clause | None:
    words, tags = context.words, context.tags
    word = words[at]
    if word == "to":
        verb = skip_asides(context, at + 1)
        if not _is_infinitive(context, at, verb) or words[at - 2 : at] in (["in", "order"], ["so", "as"]):
            return None
        has_subject = "for" in words[max(matrix.stop - 4, context.it) : at]
        return Clause("for-infinitive" if has_subject else "infinitive", at, verb)
    if tags[at] == "VBG" or is_gerund_as_noun(context, at):
        return Clause("gerund", at, at) if _is_gerund(context, matrix, at) else None
    if word == "like" or (word == "as" and words[at + 1] in ("if", "though")):
        verb = _finite_verb(context, at + 1) if words[at + 1] not in (",", "to") else 0
        return Clause("comparison", at, verb) if verb and at <= matrix.stop + 1 else None
    if word not in WH_WORDS and word not in _RELATIVES:
        return None
    verb = _finite_verb(context, at + 1)
    # The tagger often takes a present-tense verb for a noun, so a clear conjunction is enough.
    opens_clause = verb or (at + 3 < context.end and (at == matrix.stop or tags[at] == "IN"))
    if word == "that" and (not opens_clause or (tags[at] == "DT" and tags[at - 1] in ("IN", "TO"))):
        return None
    if word in _RELATIVES and _is_relative(context, matrix, at):
        return Clause("relative", at, verb)
    return Clause("conjunction", at, verb) if opens_clause or words[at + 1] == "to" else None


def _is_infinitive(context: Context, to: int, verb: int) -> bool:
    tags = context.tags
    if tags[verb] in ("VB", "VBP") or (tags[to] == "TO" and context.deps[to] == "aux"):
        return True
    # A verb tagged as a noun: "is it OK to holiday there".
    return (
        tags[verb] == "NN"
        and tags[to - 1] in ADJECTIVE_TAGS
        and tags[verb + 1] in ("DT", "PRP", "PRP$", "IN")
    )


def _is_gerund(context: Context, matrix: Matrix, at: int) -> bool:
    between = context.tags[matrix.stop : at]
    if context.tags[at - 1] in ("IN", "DT", "CC", "PRP$", "HYPH") or context.deps[at] in ("amod", "prep"):
        return False
    return len(between) <= 4 and VERB_TAGS.isdisjoint(between)


def _is_relative(context: Context, matrix: Matrix, at: int) -> bool:
    word, predicate = context.words[at], matrix.predicate
    if word == "that":
        following = at + 1 + (context.tags[at + 1] in ADVERB_TAGS)
        mistagged = context.tags[at] == "IN" and context.tags[following + 1] in NOUN_TAGS | {"VBG"}
        return (
            context.tags[following] in FINITE_TAGS
            and not mistagged
            and context.words[following] not in ("had", "should", "were")
        )
    # "It is unclear who won" asks a question; "it was Ann who won" does not.
    asks = predicate is None or predicate.kind == "adjective" or context.words[matrix.verb] not in BE
    between = context.words[matrix.stop : at]
    return not asks or len(between) > 2 or "," in between[-1:] or "for" in between


def _finite_verb(context: Context, start: int) -> int:
    for at in range(start, min(context.end, start + _FARTHEST_VERB)):
        tag = context.tags[at]
        if tag in FINITE_TAGS or (
            tag in ("VB", "VBN") and context.deps[at] in ("ccomp", "relcl", "advcl", "acl")
        ):
            return at
        if tag == "VB" and context.words[at - 1] != "to":
            return at
    return 0


def _bare_clause(context: Context, matrix: Matrix) -> Clause | None:
    """A full clause with no conjunction: "It's a shame their meeting never took place"."""
    start = matrix.stop
    while context.tags[start] in ADVERB_TAGS:
        start += 1
    if context.tags[start] not in _SUBJECT_STARTS or context.words[start] == "that":
        return None
    subject = read_phrase(context, start)
    at = subject.stop if subject else start + 1
    while context.tags[at] == "IN" and (attached := read_phrase(context, at)):
        at = attached.stop
    verb = skip_asides(context, at + (context.words[at] in ("either", "all", "both")))
    mistagged = (
        context.tags[verb] == "VBN" and context.tags[start] == "DT" and context.tags[start - 1] == "NN"
    )
    return Clause("bare", start, verb) if context.tags[verb] in FINITE_TAGS or mistagged else None


def _parsed_bare_clause(context: Context, matrix: Matrix) -> Clause | None:
    """One whose subject is too long for the tags to tell, but which the parser found."""
    if matrix.role == "object" and not matrix.complements:
        return None
    for at in range(matrix.stop, min(context.end, matrix.stop + _FARTHEST_MARKER)):
        if context.tags[at] in _CLAUSE_MARKS or context.words[at] in CONJUNCTIONS:
            return None
        if context.tags[at] in FINITE_TAGS:
            main = context.heads[at] if context.deps[at] in ("aux", "auxpass") else at
            attached = context.deps[main] == "ccomp" and context.it - 2 < context.heads[main] < matrix.stop
            return Clause("bare", matrix.stop, at) if attached else None
    return None
