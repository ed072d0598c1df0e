"""The test for pleonastic *it* of Lappin and Leass (1994): partly syntactic, partly lexical.

Reconstructed from the published description: its two word classes, with their negations, comparatives
and superlatives, in its seven constructions, which auxiliaries and *not* may vary.
"""

from corefine.it.context import find_contexts
from corefine.it.paper.candidates import Construction, read_it
from corefine.it.paper.matrix import BE
from corefine.lexicon.word_lists import word_set
from corefine.parse.syntax import Syntax

_MODAL_ADJECTIVES = word_set(
    """necessary possible certain likely important good useful advisable convenient sufficient economical
    easy desirable difficult legal unnecessary impossible uncertain unlikely unimportant useless inadvisable
    inconvenient insufficient uneconomical undesirable illegal better best easier easiest"""
)
_COGNITIVE_VERBS = frozenset({"recommend", "think", "believe", "know", "anticipate", "assume", "expect"})


def pleonastic_tokens(syntax: Syntax) -> set[int]:
    """The index of each token *it* that the test takes to refer to nothing."""
    contexts = find_contexts(syntax)
    return {context.token for context in contexts if _is_pleonastic(read_it(context))}


def _is_pleonastic(reading: Construction) -> bool:
    context, matrix, clause = reading.context, reading.matrix, reading.focus
    if clause is None:
        return False
    verb = context.lemmas[matrix.verb]
    predicate = context.words[matrix.predicate.head] if matrix.predicate else ""
    to_vp = clause.kind in ("infinitive", "for-infinitive")
    that_s = clause.kind == "bare" or context.words[clause.marker] == "that"
    if matrix.role == "object":
        # NP makes/finds it Modaladj (for NP) to VP
        return verb in ("make", "find") and predicate in _MODAL_ADJECTIVES and to_vp
    if context.words[matrix.verb] in BE:
        return (
            # It is Modaladj that S; It is Modaladj (for NP) to VP
            (predicate in _MODAL_ADJECTIVES and (that_s or to_vp))
            # It is time to VP
            or (predicate == "time" and to_vp)
            # It is thanks to NP that S
            or (predicate == "thanks" and that_s)
        )
    if matrix.passive:
        # It is Cogv-ed that S
        return verb in _COGNITIVE_VERBS and that_s
    # It seems/appears/means/follows (that) S
    return verb in ("seem", "appear", "mean", "follow") and not predicate and that_s
