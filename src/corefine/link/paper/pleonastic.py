"""The rows of the `it` table under the paper's method."""

from corefine.it.context import find_contexts
from corefine.link.paper.lappin_leass import pleonastic_tokens
from corefine.parse.syntax import Syntax
from corefine.results import ItDecision


def pleonastic_decisions(syntax: Syntax) -> dict[int, ItDecision]:
    """By token. The test knows only an *it* that stands for a later clause, and so has one label."""
    pleonastic, decisions = pleonastic_tokens(syntax), {}
    for context in find_contexts(syntax):
        token = context.token
        is_empty = token in pleonastic
        decisions[token] = ItDecision(
            *context.place,
            "extraposition" if is_empty else "referential",
            float(is_empty),
            reason=f"Lappin and Leass: {'one' if is_empty else 'none'} of their pleonastic constructions.",
        )
    return decisions
