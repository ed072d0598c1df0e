"""Corpus evidence beyond the five queries, for where those are too sparse, as size-independent numbers."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from corefine.it.paper.candidates import Construction
from corefine.it.paper.matrix import BE
from corefine.it.paper.queries import OBJECT_STUB, join, quote, stub, subjects, verb_phrase
from corefine.lexicon.inflection import present_and_past

PAPER_COUNTS = ("n_w", "n_it", "n_others", "n_it_step", "n_others_step")
_BACK_OFF_COUNTS = (
    "n_it_phrase",
    "n_others_phrase",
    "n_it_marker",
    "n_others_marker",
    "n_it_clause",
    "n_verb",
    "n_verb_object",
    "n_it_context",
    "n_they_context",
)
COUNTS = PAPER_COUNTS + _BACK_OFF_COUNTS
_RATIOS = (
    ("n_others", "n_it"),
    ("n_others_step", "n_it_step"),
    ("n_others_phrase", "n_it_phrase"),
    ("n_others_marker", "n_it_marker"),
    ("n_it_marker", "n_it_phrase"),
    ("n_it_clause", "n_it_phrase"),
    ("n_it", "n_it_marker"),
    ("n_w", "n_it_marker"),
    ("n_verb_object", "n_verb"),
    ("n_they_context", "n_it_context"),
)
_ABOVE = [COUNTS.index(above) for above, _ in _RATIOS]
_BELOW = [COUNTS.index(below) for _, below in _RATIOS]
COUNT_FEATURES = (*(f"{name}_rate" for name in COUNTS), *(f"{a}_over_{b}" for a, b in _RATIOS))
FLUENCY_FEATURES = ("fluency_this", "fluency_he", "fluency_clause")

_SMOOTHING = 0.5


def back_off_queries(reading: Construction) -> dict[str, str]:
    """Shorter patterns than the paper's, and *it* against *they* or *this* in the same context."""
    context, clause = reading.context, reading.focus
    if clause is None:
        return _context_queries(reading)
    it, others = subjects(reading)
    phrase = verb_phrase(reading)
    marker = stub(context, clause) if clause.finite else "to|for"
    queries = {
        "n_it_phrase": join(it, phrase),
        "n_others_phrase": join(others, phrase),
        "n_it_marker": join(it, phrase, marker),
        "n_others_marker": join(others, phrase, marker),
        "n_it_clause": join(it, phrase, "to|that|whether|how"),
    }
    if not clause.finite:
        # How often the verb has an object tells whether one is missing here.
        lemma = context.lemmas[clause.verb].lower()
        forms = "|".join(map(quote, (lemma, *present_and_past(lemma))))
        queries["n_verb"] = f"he|they|who {forms}"
        queries["n_verb_object"] = f"he|they|who {forms} {OBJECT_STUB}"
    return queries


def _context_queries(reading: Construction) -> dict[str, str]:
    context, matrix = reading.context, reading.matrix
    words, it = context.words, context.it
    if matrix.role != "subject":
        before, after = quote(words[it - 1]), quote(words[it + 1])
        return {"n_it_context": join(before, "it", after), "n_they_context": join(before, "this", after)}
    head = quote(words[matrix.predicate.head]) if matrix.predicate else ""
    if words[matrix.verb] in BE or matrix.passive:
        head = quote(words[matrix.verb]) if matrix.passive else head
        return {"n_it_context": join("it is|was|'s", head), "n_they_context": join("they are|were|'re", head)}
    lemma = context.lemmas[matrix.verb].lower()
    present, past = map(quote, present_and_past(lemma))
    return {"n_it_context": f"it {present}|{past}", "n_they_context": f"they {quote(lemma)}|{past}"}


def count_features(counts: Sequence[Mapping[str, int]], n_tokens: int) -> NDArray[np.float32]:
    """Rates per token and ratios, in logarithms. A query that was not asked, or had no hit, says nothing."""
    table = np.array([[row.get(name, np.nan) for name in COUNTS] for row in counts], dtype=np.float32)
    table = table.reshape(len(counts), len(COUNTS))
    logs = np.log(table + _SMOOTHING)
    rates = np.where(table > 0, logs - np.log(max(n_tokens, 1)), np.nan)
    seen = table[:, _ABOVE] + table[:, _BELOW] > 0
    return np.hstack([rates, np.where(seen, logs[:, _ABOVE] - logs[:, _BELOW], np.nan)], dtype=np.float32)


def fluency_phrases(reading: Construction) -> list[str]:
    """For a language model: the text from *it* to the clause's verb, the same with two other pronouns,
    and, to tell how well the clause fits, the same with a full stop in its place."""
    context, clause = reading.context, reading.extraposed
    if clause is None:
        return []
    before = context.words[context.it - 1]
    matrix = " ".join(context.words[context.it + 1 : clause.marker])
    opening = " ".join(context.words[clause.marker : clause.marker + 2])
    return [
        *(f"{before} {pronoun} {matrix} {opening}" for pronoun in ("it", "this", "he")),
        f"{before} it {matrix} .",
    ]
