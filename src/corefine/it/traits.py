"""What the model sees of the syntax and words around an *it*. Training and inference both call this."""

import math
import re

from corefine.it.context import Context
from corefine.it.paper.candidates import Construction
from corefine.it.paper.clauses import WH_WORDS, Clause
from corefine.it.paper.complements import skip_asides
from corefine.it.paper.matrix import BE
from corefine.parse.tags import ADJECTIVE_TAGS, FINITE_TAGS, NOUN_TAGS

MEASURES = ("clause_distance", "clause_verb_distance", "last_distance", "tokens_left", "predicate_length")

_OBJECTS = frozenset({"dobj", "attr", "acomp", "ccomp", "xcomp", "oprd", "dative"})
_DIGIT = re.compile(r"\d")
_GAPS = frozenset({"stranded", "relative object", "preposition", "nothing"})
_DEGREES = frozenset({"so", "such", "too", "enough", "than", "first", "only", "until", "same"})
_OPEN_CLASSES = NOUN_TAGS | ADJECTIVE_TAGS | {"CD", "VB", "VBN", "VBG", "RB"}


def key_tokens(reading: Construction) -> list[int]:
    """The tokens whose context vectors the model reads: *it*, the verb, the predicate, and the
    clause's marker, verb and next word. -1 where there is none."""
    context, matrix, clause = reading.context, reading.matrix, reading.focus
    predicate = matrix.predicate.content_word if matrix.predicate else 0
    marker, verb = (clause.marker, clause.verb) if clause else (0, 0)
    return [context.tokens[at] for at in (context.it, matrix.verb, predicate, marker, verb, verb + 1)]


def key_words(reading: Construction) -> tuple[str, str]:
    """The words whose static vectors the model reads: the verb and the predicate."""
    context, matrix = reading.context, reading.matrix
    verb = "" if context.words[matrix.verb] in BE else context.words[matrix.verb]
    return verb, context.words[matrix.predicate.content_word] if matrix.predicate else ""


def measures(reading: Construction) -> list[float]:
    matrix, clause = reading.matrix, reading.focus
    predicate = matrix.predicate
    return [
        clause.marker - matrix.stop if clause else math.nan,
        clause.verb - clause.marker if clause and clause.verb else math.nan,
        reading.clauses[-1].marker - matrix.stop if clause else math.nan,
        reading.context.end - matrix.stop,
        predicate.stop - predicate.start if predicate else math.nan,
    ]


def traits(reading: Construction) -> list[str]:
    """Named facts, and those pairs of facts that decide together."""
    context, matrix, clause = reading.context, reading.matrix, reading.focus
    it, words, tags, deps = context.it, context.words, context.tags, context.deps
    role = "subject" if matrix.role == "question" else matrix.role
    verb = "be" if words[matrix.verb] in BE else context.lemmas[matrix.verb].lower()
    verb = f"{role}:{verb}{'+passive' if matrix.passive else ''}{words[matrix.particle]}"
    copular = "be" if verb == "subject:be" else f"{role}{matrix.passive}"
    predicate = matrix.predicate
    kinds = "+".join([phrase.kind for phrase in matrix.complements])
    head = words[predicate.head] if predicate else ""
    after = _shape(context, matrix.stop)
    link = _link(context, clause) if clause else "none"
    near = f"{link}:{min(_distance(reading, clause), 3)}" if clause else "none"
    found = [
        f"role={matrix.role}",
        f"it_dep={deps[it]}",
        f"candidate={reading.extraposed is not None}",
        f"verb={verb}",
        f"verb_dep={deps[matrix.verb]}",
        f"frame={copular} {kinds}",
        f"frame_link={copular} {kinds} {near}",
        f"verb_kinds={verb} {kinds}",
        f"verb_link={verb} {near}",
        f"verb_kinds_link={verb} {kinds} {link}",
        f"verb_after={verb} {head} {after}",
        f"link={link}",
        f"near={near}",
        f"after={after}",
        f"after2={after} {_shape(context, matrix.stop + 1)}",
        f"w-1={words[it - 1]}",
        f"w+1={words[it + 1]}",
        f"w-2={words[it - 2]} {words[it - 1]}",
        f"w+2={words[it + 1]} {words[it + 2]}",
        f"w+3={words[it + 1]} {words[it + 2]} {words[it + 3]}",
        f"around={context.lemmas[it - 1]} {words[it + 1]}",
        f"around_verb={_shape(context, it - 1)} {verb} {after}",
        f"t-1={tags[it - 1]}",
        f"t+2={tags[it + 1]} {tags[it + 2]}",
    ]
    found += [f"auxiliary={words[at]}" for at in matrix.auxiliaries]
    found += [f"between={words[at]}" for at in range(it + 1, min(matrix.stop, it + 7)) if at != matrix.verb]
    if matrix.negated:
        found.append("negated")
    if matrix.excessive:
        found.append("too")
    if matrix.fronted:
        found.append("fronted")
    found += [f"wh_before={word} {verb} {kinds}" for word in words[it - 3 : it] if word in WH_WORDS]
    if predicate:
        digits = _DIGIT.sub("0", words[predicate.start])[:5] if tags[predicate.start] == "CD" else ""
        opener = _shape(context, predicate.start)
        found += [
            f"head={head}",
            f"modified={words[predicate.head - 1]} {head}",
            f"head_link={head} {link}",
            f"verb_head={verb} {head}",
            f"content={words[predicate.content_word]}",
            f"ending={predicate.kind} {head[-3:]}",
            f"digits={copular} {digits}",
            f"head_tag={tags[predicate.head]} {deps[predicate.head]}",
            f"opener={copular} {opener} {link}",
        ]
    if clause:
        found += _clause_traits(reading, clause, f"{copular} {kinds}")
        found += [
            f"also={_link(context, other)} {kinds} {_attachment(reading, other)}"
            for other in reading.clauses
            if other is not clause
        ]
    return found


def _distance(reading: Construction, clause: Clause) -> int:
    """From the predicate to the clause, less any asides that follow the predicate."""
    after = skip_asides(reading.context, reading.matrix.stop)
    return clause.marker - (after if after <= clause.marker else reading.matrix.stop)


def _shape(context: Context, at: int) -> str:
    """A function word itself, or the tag of any other."""
    return context.tags[at] if context.tags[at] in _OPEN_CLASSES else context.words[at]


def _link(context: Context, clause: Clause) -> str:
    marked = clause.kind in ("conjunction", "relative", "comparison")
    return f"{clause.kind}:{context.words[clause.marker]}" if marked else clause.kind


def _clause_traits(reading: Construction, clause: Clause, frame: str) -> list[str]:
    context, matrix = reading.context, reading.matrix
    words, tags, marker = context.words, context.tags, clause.marker
    link = _link(context, clause)
    verb = _main_verb(context, clause.verb)
    attachment = _attachment(reading, clause)
    gap = _gap(context, verb) if verb else "no verb"
    group = link if clause.finite else "not finite"
    found = [
        f"attachment={link} {attachment}",
        f"frame_attachment={frame} {group} {attachment}",
        f"marker={link} {tags[marker]} {context.deps[marker]}",
        f"before_marker={group} {_shape(context, marker - 1)}",
        f"word_before_marker={words[marker - 1]} {words[marker]}",
        f"after_marker={group} {_shape(context, marker + 1)}",
        f"gap={group} {gap}",
        f"frame_gap={frame} {group} {gap}",
        f"shape_gap={_shape(context, verb + 1) if gap in _GAPS else ''} {frame} {group} {gap in _GAPS}",
        f"clause_verb={clause.finite} {context.lemmas[verb]}",
        f"clause_verb_gap={context.lemmas[verb]} {gap}",
        f"after_clause_verb={clause.finite} {_shape(context, verb + 1)}",
        f"after_clause_verb2={_shape(context, verb + 1)} {_shape(context, verb + 2)}",
    ]
    found += dict.fromkeys([f"skipped={_shape(context, at)}" for at in range(matrix.stop, marker)])
    found += [f"degree={word} {link}" for word in words[context.it : marker] if word in _DEGREES]
    if "it" in words[marker:]:
        found.append("it_again")
    if "it" in words[context.it + 1 : marker]:
        found.append("it_between")
    if not FINITE_TAGS.isdisjoint(tags[matrix.stop : marker]):
        found.append("verb_skipped")
    return found


def _main_verb(context: Context, verb: int) -> int:
    head = context.heads[verb]
    return head if verb and context.deps[verb] in ("aux", "auxpass") and head > verb else verb


def _attachment(reading: Construction, clause: Clause) -> str:
    """Where the parser hangs the clause, and as what."""
    context, matrix = reading.context, reading.matrix
    verb = _main_verb(context, clause.verb)
    head = context.heads[verb]
    if head == matrix.verb or head in matrix.auxiliaries:
        return f"{context.deps[verb]} verb"
    if matrix.predicate and head in (matrix.predicate.head, matrix.predicate.content_word):
        return f"{context.deps[verb]} predicate"
    return f"{context.deps[verb]} {'earlier' if head < context.it else 'later'}"


def _gap(context: Context, verb: int) -> str:
    """Is the clause whole? In "it is easy to use" and "it is a plan that we like", the object is missing."""
    deps, heads, marker_words = context.deps, context.heads, ("that", "which")
    for _ in range(3):
        children = context.children(verb)
        if any(deps[child] == "prep" and child not in heads for child in children):
            return "stranded"
        onward = [child for child in children if deps[child] == "xcomp" and child > verb]
        if not onward:
            break
        verb = onward[0]
    roles = {deps[child] for child in children if child > verb}
    if context.words[verb + 1] in WH_WORDS and context.words[verb + 1] not in ("if", "when"):
        return "object"
    if any(deps[child] in ("dobj", "pobj") and context.words[child] in marker_words for child in children):
        return "relative object" if roles.isdisjoint(_OBJECTS) else "two objects"
    if not roles.isdisjoint(_OBJECTS):
        return "object"
    if context.tags[verb] == "VBN" and any(deps[child] == "auxpass" for child in children):
        return "passive"
    return "preposition" if "prep" in roles else "nothing"
