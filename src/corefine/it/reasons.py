"""Say in plain words why an *it* got its label: what the counts said, and what the model said.

The report's it.js reads the clause, the counts and the encoder's view back from these words.
"""

import math
from collections.abc import Mapping

from corefine.it.context import Context
from corefine.it.paper.candidates import Construction
from corefine.it.paper.clauses import Clause
from corefine.it.paper.rule import Constants, deciding_counts, explain_rule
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
    "extraposition": "it stands in for a later clause",
    "cleft": "it opens a cleft, which puts one phrase in focus",
    "other_expletive": "it is the empty word of weather, time or an idiom",
}
_BACK_OFF = (("n_it_context", "n_they_context"), ("n_it_marker", "n_others_marker"))
_QUOTED_TOKENS = 16
_PAUSE_TAGS = frozenset({",", ":", ".", "-LRB-", "-RRB-"})


def rule_reason(
    reading: Construction, counts: Mapping[str, int], verdict: bool | None, constants: Constants
) -> str:
    said = counts_said(reading, counts, verdict, constants)
    return said if verdict is None else f"{said} By equation 3, {explain_rule(counts, constants)}."


def counts_said(
    reading: Construction, counts: Mapping[str, int], verdict: bool | None, constants: Constants
) -> str:
    if reading.extraposed is None:
        seen = [
            f" The index has such wording {_against(counts[ours], counts[others])}."
            for ours, others in _BACK_OFF
            if counts.get(ours) or counts.get(others)
        ]
        return (
            "The counts give no verdict, since the patterns find no clause for it to stand in for."
            + "".join(seen)
        )
    names = deciding_counts(counts, constants)
    found = [counts[name] for name in names]
    if names == ("n_w",):
        cause = f'the index has the same thought as "what ... is" {_times(*found)}'
    elif any(found):
        cause = f"the index has such wording {_against(*found)}"
    else:
        cause = "the index lacks such wording"
    question = f"Does it stand in for {_name(reading, reading.extraposed)}?"
    return f"{question} The counts say {'yes' if verdict else 'no'}: {cause}."


def model_said(label: ItLabel, empty: float, empty_by_encoder: float, verdict: bool | None) -> str:
    """The two chances are that *it* refers to nothing. The encoder's is NaN where it was not asked."""
    stance = "agrees with the counts" if verdict == (label == "extraposition") else "overrules the counts"
    finding = f"{_FINDINGS[label]} ({_percent(1 - empty if label == 'referential' else empty)})"
    decision = f"finds that {finding}" if verdict is None else f"{stance}: {finding}"
    if math.isnan(empty_by_encoder):
        return f"From the syntax and words, the model {decision}."
    what = "nothing" if empty_by_encoder > 0.5 else "something"
    sureness = _percent(max(empty_by_encoder, 1 - empty_by_encoder))
    read = f"The encoder reads it as referring to {what} ({sureness})."
    return f"{read} On all the evidence, the model {decision}."


def _against(with_it: int, with_others: int) -> str:
    return f'{_times(with_it)} with "it" and {_times(with_others)} with a pronoun that must refer'


def _times(count: int) -> str:
    return {0: "never", 1: "once"}.get(count, f"{count:,} times")


def _percent(chance: float) -> str:
    return "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _name(reading: Construction, clause: Clause) -> str:
    context = reading.context
    stop = _end_of(context, clause)
    shown = min(stop, clause.marker + _QUOTED_TOKENS)
    parsed = context.syntax.parsed
    start, end = parsed.offsets(context.tokens[clause.marker], context.tokens[shown - 1] + 1)
    words = " ".join(parsed.text[start:end].split())
    return f'{_CLAUSE_NAMES[clause.kind]} "{words}{" ..." * (shown < stop)}"'


def _end_of(context: Context, clause: Clause) -> int:
    """The first pause after its verb, or a conjunction that joins on to something before the clause."""
    for at in range(max(clause.marker, clause.verb) + 1, context.end):
        tag = context.tags[at]
        ends_quotation = tag == "''" and "``" not in context.tags[clause.marker : at]
        if tag in _PAUSE_TAGS or ends_quotation or (tag == "CC" and context.heads[at] < clause.marker):
            return at
    return context.end
