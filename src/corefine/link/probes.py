"""Linear read-outs of the parser's own vectors, which trees cannot use well one number at a time."""

import numpy as np
from numpy.typing import NDArray

from corefine.link.discourse import Discourse

PROBES = ("chain", "anaphor", "he", "it", "they", "participant", "repeat", "renaming")
"""Whether a mention is in a chain; has an antecedent; shares a chain with each kind of pronoun; and, for a
noun, has an antecedent if its head has occurred before, and if it has not."""


def probe_inputs(discourse: Discourse, block: slice) -> NDArray[np.float32]:
    head, first = discourse.head[block], discourse.first[block]
    tensor, vectors, word = (
        np.asarray(discourse.syntax.parsed.doc.tensor),
        discourse.word_vectors,
        discourse.word,
    )
    # A noun speaks for itself; of a pronoun, the predicate says more.
    pronoun = discourse.is_pronoun[block, None]
    predicate = vectors[word[discourse.predicate[block]]]
    return np.hstack(
        [
            tensor[head] * np.float32(0.1),
            tensor[first] * np.float32(0.1),
            vectors[word[head]],
            predicate * pronoun,
            np.ones((len(head), 1), dtype=np.float32),
        ]
    )
