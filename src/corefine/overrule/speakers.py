"""Quotations with the speakers that a user gave them, and the *I* and *you* that follow from those."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from corefine.corrections.fitting import crosses
from corefine.link.links import Linked, Utterance
from corefine.overrule.chains import Redrawing
from corefine.parse.syntax import Syntax
from corefine.source.correction import Words

Verdict = tuple[Words, int | None, bool]
"""A quotation, a mention, and whether that is its speaker."""


def respoken(
    syntax: Syntax, linked: Linked, chains: Redrawing, verdicts: Sequence[Verdict], parted: set[int]
) -> tuple[Utterance, ...]:
    """`linked` is as the models left it, and `chains` has the corrected links. The user has said of the
    `parted` mentions what they are not, so no speaker takes them along. Nor does one take an *I* that the
    user has linked to a noun."""
    utterances = list(linked.utterances)
    numbers = {_core(syntax, each.first, each.stop): number for number, each in enumerate(utterances)}
    models = dict(enumerate(utterances))
    for words, mention, speaks in verdicts:
        first, stop = syntax.parsed.tokens_at(*words.span)
        if (core := _core(syntax, first, stop)) not in numbers and speaks:
            numbers[core] = len(utterances)
            utterances.append(Utterance(first, stop, None, None, None, None, False))
        if (number := numbers.get(core)) is not None:
            utterances[number] = _judged(utterances[number], mention, speaks, chains.groups)
    old_groups = linked.chain_numbers()
    for number, mentions in _participants(syntax, linked, utterances).items():
        now, before = utterances[number], models.get(number)
        for family, party in (("i", "speaker"), ("you", "addressee")):
            old, new = before and getattr(before, party), getattr(now, party)
            following = [
                mention
                for mention in mentions[family]
                if not (mention in chains.said or mention in parted)
                and all(linked.markables[each].is_participant for each in chains.tied([mention]))
                and (old_groups[mention] == old_groups[old] if isinstance(old, int) else family == "i")
            ]
            if new is not None and family == "i" and now is not before:
                for mention in following:
                    chains.tie(mention, new)
            elif new is not None or old is not None:
                chains.move(chains.tied(following), None if new is None else chains.groups[new])
    return tuple(sorted(_nested(utterances, len(models)), key=lambda each: (each.first, -each.stop)))


def _nested(utterances: list[Utterance], n_found: int) -> Iterator[Utterance]:
    """Without those that cross a later one that the user made. The user's follow the first `n_found`."""
    spans = np.reshape([(each.first, each.stop) for each in utterances], (-1, 2))
    for number, each in enumerate(utterances):
        if not crosses((each.first, each.stop), spans[max(number, n_found) :]):
            yield each


def _judged(said: Utterance, mention: int | None, speaks: bool, groups: list[int]) -> Utterance:
    def is_that(party: int | None) -> bool:
        return party is not None and mention is not None and groups[party] == groups[mention]

    if not speaks:
        return replace(said, speaker=None, confidence=None) if is_that(said.speaker) else said
    if is_that(said.addressee):
        said = replace(said, addressee=None, addressee_confidence=None)
    return replace(said, speaker=mention, confidence=None if mention is None else 1.0)


def _core(syntax: Syntax, first: int, stop: int) -> tuple[int, int]:
    """A quotation is the same one with its marks or without."""
    words = [token for token in range(first, stop) if any(map(str.isalnum, syntax.words[token]))]
    return (words[0], words[-1] + 1) if words else (first, stop)


def _participants(
    syntax: Syntax, linked: Linked, utterances: list[Utterance]
) -> dict[int, defaultdict[str, list[int]]]:
    """The pronouns of each utterance by their family, without those of one inside it."""
    innermost = np.full(syntax.size, -1)
    for number, each in sorted(enumerate(utterances), key=lambda pair: pair[1].first - pair[1].stop):
        innermost[each.first : each.stop] = number
    found: dict[int, defaultdict[str, list[int]]] = {}
    for mention, markable in enumerate(linked.markables):
        if markable.pronoun and markable.is_participant and (number := int(innermost[markable.head])) >= 0:
            found.setdefault(number, defaultdict(list))[markable.pronoun.family].append(mention)
    return found
