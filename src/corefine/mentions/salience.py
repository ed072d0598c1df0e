"""The salience factors of Lappin and Leass (1994, Table 1)."""

import numpy as np

from corefine.numeric.columns import Ints
from corefine.parse.syntax import Syntax
from corefine.parse.tags import NOMINAL_TAGS, SUBJECTS

SENTENCE_RECENCY = 100
SUBJECT = 80
EXISTENTIAL = 70
DIRECT_OBJECT = 50
INDIRECT_OR_OBLIQUE = 40
HEAD_NOUN = 80
NON_ADVERBIAL = 50
PROMINENT = SENTENCE_RECENCY + EXISTENTIAL + HEAD_NOUN + NON_ADVERBIAL
"""The least weight of a subject, or of what "there is", that lies in no larger phrase."""
# These two depend on the pronoun, and hold only while it is being resolved.
PARALLELISM = 35
CATAPHORA = -175


def salience_factors(syntax: Syntax) -> dict[str, Ints]:
    """For each factor, the weight that it gives to a noun phrase headed by each token."""
    role = syntax.role_bearer
    governor = syntax.head[role]
    noun = syntax.has_tag(NOMINAL_TAGS)
    preposition_of_verb = syntax.has_label("prep agent dative") & ~noun[syntax.head]
    # An adverbial phrase counts as set off when it opens its clause or follows a comma.
    set_off = preposition_of_verb & (
        (np.arange(syntax.size + 1) < syntax.head) | syntax.has_tag(",")[syntax.left_edge - 1]
    )
    oblique = syntax.has_label("pobj")[role] & (preposition_of_verb & ~set_off)[governor]
    return {
        "recency": np.full(syntax.size + 1, SENTENCE_RECENCY),
        "subject": SUBJECT * syntax.has_label(SUBJECTS)[role],
        "existential": EXISTENTIAL
        * (syntax.has_label("attr")[role] & syntax.has_child(syntax.has_label("expl"))[governor]),
        "direct_object": DIRECT_OBJECT * syntax.has_label("dobj")[role],
        "oblique": INDIRECT_OR_OBLIQUE * (syntax.has_label("dative")[role] | oblique),
        "head_noun": HEAD_NOUN * (syntax.count_above(noun)[role] == 0),
        "non_adverbial": NON_ADVERBIAL * (syntax.count_above(set_off) == 0),
    }
