"""What tells how often a chosen link is right. The rankers' own probabilities run high: they were given
credit for a mention with a wrong edge, and a chosen link is the best of several guesses."""

import numpy as np

from corefine.link.discourse import Discourse
from corefine.link.links import Link
from corefine.link.pairs import Pairs, same
from corefine.numeric.columns import Features

_TRAITS = (
    "kind family class quoted determiner in_chain anaphoric tokens_before_head tokens_after_head "
    "span_past_parse cuts_name coordinated has_appos"
)


def score_features(discourse: Discourse, links: list[Link | None]) -> tuple[Pairs, Features]:
    """For the links that the model made."""
    made = [(number, link) for number, link in enumerate(links) if link and link.method == "model"]
    a = np.array([number for number, _ in made], dtype=np.int64)
    b = np.array([link.antecedent for _, link in made], dtype=np.int64)
    own = np.array([link.score if link else -1 for link in links])
    features = {
        "probability": own[a],
        "b_probability": own[b],
        "sentences_apart": np.minimum(discourse.sentence[a] - discourse.sentence[b], 30),
        "same_name": same(discourse.words.name, a, b),
        "same_head": same(discourse.words.head, a, b),
        **discourse.of_both(_TRAITS.split(), a, b),
    }
    if discourse.encoded:
        features["encoder_likeness"] = discourse.encoded.compare(a, b)[0]
    return Pairs(a, b), features
