"""Give each quotation its speaker, once the chains are drawn."""

from dataclasses import replace

import numpy as np

from corefine.link.links import Linked, Utterance
from corefine.numeric.columns import group_starts
from corefine.parse.syntax import Syntax
from corefine.speakers.speech import read_speech


def with_speakers(syntax: Syntax, linked: Linked) -> Linked:
    speech = read_speech(syntax)
    at = {markable.head: number for number, markable in enumerate(linked.markables)}
    firsts = group_starts(speech.quotation)
    utterances = (
        Utterance(first, stop, at.get(int(speech.speaker[first])), None, None, False)
        for first, stop in zip(firsts.tolist(), np.append(firsts[1:], syntax.size).tolist(), strict=True)
        if speech.quotation[first] >= 0
    )
    return replace(linked, utterances=tuple(utterances))
