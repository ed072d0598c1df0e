"""Say in a sentence or two why an *it* got its label."""

from collections.abc import Mapping

from corefine.it.paper.candidates import Reading
from corefine.it.paper.clauses import Clause
from corefine.it.paper.rule import Constants, explain_rule
from corefine.results import ItLabel

_CLAUSE_NAMES = {
    "infinitive": "the infinitive",
    "for-infinitive": "the for-infinitive",
    "gerund": "the gerund",
    "conjunction": "the clause",
    "bare": "the clause",
}
_FINDINGS: dict[ItLabel, str] = {
    "referential": "it refers to something",
    "extraposition": "it stands in for that clause",
    "cleft": "it opens a cleft, which puts one phrase in focus",
    "other_expletive": "it is the empty word of weather, time or an idiom",
}
_QUOTED_TOKENS = 4


def rule_reason(
    reading: Reading, counts: Mapping[str, int], verdict: bool | None, constants: Constants
) -> str:
    if reading.extraposed is None:
        return "It is no candidate for extraposition."
    return (
        f"It could stand in for {_name(reading, reading.extraposed)}. Equation 3 says "
        f"{'yes' if verdict else 'no'}: {explain_rule(counts, constants)}."
    )


def model_reason(by_rule: str, label: ItLabel, probability: float) -> str:
    sureness = 1 - probability if label == "referential" else probability
    finding = f"{_FINDINGS[label]} ({sureness:.0%})"
    return f"{by_rule} From the syntax, words and counts, the model finds that {finding}."


def _name(reading: Reading, clause: Clause) -> str:
    context = reading.context
    last = context.tokens[min(clause.marker + _QUOTED_TOKENS, context.end) - 1]
    opening = context.syntax.parsed.doc[context.tokens[clause.marker] : last + 1]
    return f'{_CLAUSE_NAMES[clause.kind]} "{opening.text} ..."'
