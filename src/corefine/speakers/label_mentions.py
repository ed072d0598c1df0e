"""Make each speaker's label one mention of a person, whatever the parser made of it."""

from dataclasses import replace

import numpy as np

from corefine.lexicon.titles import GENDERED_TITLES, MASCULINE_TITLES
from corefine.mentions.markable import Markable
from corefine.mentions.names import bare, split_title
from corefine.parse.syntax import Syntax
from corefine.voices.turns import ANSWERERS, QUESTIONERS, Turn


def with_label_mentions(
    syntax: Syntax, turns: list[Turn], markables: list[Markable]
) -> tuple[list[Markable], list[int], list[int]]:
    """The mentions in the order of the text, the old number of each or -1, and the number of each label."""
    label_firsts = np.array([turn.name_first for turn in turns])
    held: dict[int, int] = {}
    spans: dict[tuple[int, int], tuple[Markable, int]] = {}
    for number, (markable, place) in enumerate(
        zip(
            markables,
            (label_firsts.searchsorted([m.head for m in markables], "right") - 1).tolist(),
            strict=True,
        )
    ):
        first = turns[place].name_stop if place >= 0 else 0
        if markable.head < first:
            held.setdefault(place, number)
            continue
        # The parser may run a phrase across a label.
        if place >= 0 and markable.head >= turns[place].first:
            first = turns[place].first
        stop = turns[place + 1].name_first if place + 1 < len(turns) else syntax.size
        if markable.first < first or markable.stop > stop:
            markable = _cut(syntax, markable, max(markable.first, first), min(markable.stop, stop))
        spans.setdefault((markable.first, -markable.stop), (markable, number))
    for place, turn in enumerate(turns):
        origin = held.get(place, -1)
        spans[turn.name_first, -turn.name_stop] = (
            _label(syntax, turn, markables[origin] if origin >= 0 else None),
            origin,
        )
    order = {span: number for number, span in enumerate(sorted(spans))}
    labels = [order[turn.name_first, -turn.name_stop] for turn in turns]
    return [spans[span][0] for span in order], [spans[span][1] for span in order], labels


def _cut(syntax: Syntax, markable: Markable, first: int, stop: int) -> Markable:
    cut = replace(markable, first=first, stop=stop)
    if not first <= cut.apposition < stop:
        cut.apposition = -1
    if cut.name:
        start, end = cut.name_tokens = max(cut.name_tokens[0], first), min(cut.name_tokens[1], stop)
        cut.title, cut.name = split_title(syntax.lowers[start:end])
    return cut


def _label(syntax: Syntax, turn: Turn, found: Markable | None) -> Markable:
    span = (turn.name_first, turn.name_stop)
    label = Markable(*span, turn.head, False, "nominal", semantic_class="person", number="singular")
    words = syntax.lowers[slice(*span)]
    if not turn.is_known or bare("".join(words)) in QUESTIONERS | ANSWERERS:
        return label
    label.kind, label.name_tokens = "name", span
    label.title, label.name = split_title(words)
    if label.title in GENDERED_TITLES:
        label.gender = "masculine" if label.title in MASCULINE_TITLES else "feminine"
    elif found and found.gender != "neuter" and not turn.is_role:
        label.gender = found.gender
    label.listed_name = found.listed_name if found else ""
    return label
