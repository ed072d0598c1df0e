"""The three places where the pipeline heeds corrections: the mentions, the label of *it*, and the chains."""

from dataclasses import replace

import numpy as np

from corefine.corrections.fitting import crosses, fit
from corefine.link.analysis import Analysis
from corefine.link.links import Linked
from corefine.overrule.chains import Redrawing
from corefine.overrule.speakers import Verdict, respoken
from corefine.parse.syntax import Syntax
from corefine.source import Source, Span
from corefine.source.correction import SUBJECTS


def with_corrected_mentions(source: Source) -> Source:
    """Only the corrections that stand remain, and what they name is a mention, found or not."""
    if not source.corrections:
        return source
    usable, _ = fit(source.corrections, source.text)
    spans = [span for each in usable for span in each.mention_spans()]
    named = np.reshape(spans, (-1, 2))
    given = [span for span in source.mentions if not crosses(span, named)]
    return replace(source, corrections=tuple(usable), mentions=(*given, *spans))


def with_corrected_it(analysis: Analysis, source: Source) -> Analysis:
    """An *it* that the user has linked refers to something."""
    if not source.corrections:
        return analysis
    linked = {span for each in source.corrections if each.confirms for span in each.mention_spans()}
    decisions = {
        token: replace(it, label="referential", probability=0.0, reason="A correction links it.")
        if it.label != "referential" and (it.start, it.end) in linked
        else it
        for token, it in analysis.it.items()
    }
    return replace(analysis, it=decisions)


def with_corrected_chains(syntax: Syntax, linked: Linked, source: Source) -> Linked:
    if not source.corrections:
        return linked
    numbers = {(markable.first, markable.stop): n for n, markable in enumerate(linked.markables)}

    def mention_at(span: Span) -> int:
        return numbers[syntax.parsed.tokens_at(*span)]

    chains = Redrawing(syntax, linked)
    apart: list[tuple[int, int]] = []
    verdicts: list[Verdict] = []
    for each in source.corrections:
        mentions = list(map(mention_at, each.mention_spans()))
        if SUBJECTS[each.kind] == "quotation":
            verdicts.append((each.subject, mentions[0] if mentions else None, each.kind == "speaker"))
        elif each.kind == "not_same_as":
            chains.untie(*mentions)
            chains.part(*mentions)
            apart.append((mentions[0], mentions[1]))
        elif each.other:
            chains.link(*mentions)
        else:
            chains.unlink(*mentions)
    utterances = respoken(syntax, linked, chains, verdicts, {mention for pair in apart for mention in pair})
    # A later line may have brought two together again, without saying that they are one.
    for pair in apart:
        chains.part(*pair)
    return replace(chains.linked(), utterances=utterances)
