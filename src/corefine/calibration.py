"""Make the score of every link the probability that it is right, once nothing will move it any more.

The rankers' own scores run high: they were given credit for a mention with a wrong edge, and a chosen link
is the best of several guesses. A link that the user or the file's structure made stays certain, and one
that a contract's definition made keeps the rate that was counted for those.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from corefine.link.analysis import Analysis
from corefine.link.discourse import Discourse
from corefine.link.learned import LearnedLinker
from corefine.link.links import Link, Linked
from corefine.link.pair_features import TwoMentions
from corefine.link.pairs import Pairs
from corefine.numeric.columns import logistic

FOREST = "score"
_BY_SPEAKER = "by_speaker"
# A link that a label or a signature made owes nothing to the words of its two mentions.
_OF_LAYOUT = ("probability", _BY_SPEAKER, "in_turn", "a_family")
_HIGHEST = 0.9999

_RECIPES: dict[str, Callable[["LinkFeatures"], NDArray]] = {
    "_scores": lambda f: np.array([link.score if link else -1 for link in f.links]),
    "probability": lambda f: f["_scores"][f.a],
    "b_probability": lambda f: f["_scores"][f.b],
    _BY_SPEAKER: lambda f: np.array([bool(link and link.method == "speaker") for link in f.links])[f.a],
    "in_turn": lambda f: f.discourse.voices.turn[f.discourse.head[f.a]] >= 0,
    "sentences_apart": lambda f: f.apart(f.discourse.sentence, 30),
    "same_name": lambda f: f.same_words("name"),
    "same_head": lambda f: f.same_words("head"),
}


class LinkFeatures(TwoMentions):
    recipes = _RECIPES
    links: list[Link | None]

    def __init__(self, discourse: Discourse, links: list[Link | None], numbers: list[int]) -> None:
        antecedents = [link.antecedent if link else -1 for link in links]
        super().__init__(discourse, Pairs(np.array(numbers), np.array(antecedents)[numbers]))
        self.links = links

    def compute(self, name: str) -> NDArray:
        column = super().compute(name)
        if name.startswith("_") or name in _OF_LAYOUT or not len(self.discourse.voices.nameplates):
            return column
        return np.where(self[_BY_SPEAKER] & self["in_turn"], np.nan, column)


def link_features(
    linker: LearnedLinker, analysis: Analysis, linked: Linked, speakers: bool = True
) -> LinkFeatures | None:
    """For the links that are guesses, if there are any."""
    guessed = [
        number
        for number, link in enumerate(linked.links)
        if link and (link.method == "model" or (speakers and link.method == "speaker" and link.score < 1))
    ]
    return (
        LinkFeatures(linker.view(analysis, linked.markables), list(linked.links), guessed)
        if guessed
        else None
    )


def calibrated(linker: LearnedLinker, analyses: Sequence[Analysis], linked: Sequence[Linked]) -> list[Linked]:
    """A model of format version 1 may have no calibrator, and one of version 2 has seen no speaker's link."""
    if (forest := linker.forests.get(FOREST)) is None:
        return list(linked)
    speakers = _BY_SPEAKER in forest.feature_names
    features = [link_features(linker, *each, speakers) for each in zip(analyses, linked, strict=True)]
    for each, _, scores in forest.score_each(each for each in features if each is not None):
        for number, score in zip(each.a.tolist(), logistic(scores).tolist(), strict=True):
            if link := each.links[number]:
                each.links[number] = Link(link.antecedent, min(round(score, 4), _HIGHEST), link.method)
    return [
        old if new is None else replace(old, links=new.links)
        for old, new in zip(linked, features, strict=True)
    ]
