"""How well a text's quotations are given to their speakers, and a novel's names to its characters."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from corefine.evaluate.gold_quotations import GoldQuotation, Novel
from corefine.evaluate.metrics import Tally, score_document
from corefine.results import Quotation, Resolution
from corefine.source import Span

_SURE = 0.5


class _NovelTally(NamedTuple):
    names: Tally
    right: int
    quotations: int
    right_addressees: int
    sure_addressees: int


def score_speakers(
    gold: Iterable[list[GoldQuotation]], resolutions: Iterable[Resolution]
) -> dict[str, float]:
    """B-cubed over the annotated quotations, grouped by speaker. One that has no speaker stands alone."""
    total = Tally()
    for quotations, resolution in zip(gold, resolutions, strict=True):
        speakers = [found and found.speaker_id for found in _counterparts(quotations, resolution)]
        total += _b_cubed([quotation.speaker for quotation in quotations], speakers)
    return {
        "Speakers, B-cubed F1": 100 * total.f1,
        "Speakers, B-cubed precision": 100 * total.precision,
        "Speakers, B-cubed recall": 100 * total.recall,
    }


def score_novels(novels: Sequence[Novel], resolutions: Iterable[Resolution]) -> dict[str, float]:
    """Over major and intermediate characters: all novels pooled, then each if there are several."""
    tallies = [_tally(novel, resolution) for novel, resolution in zip(novels, resolutions, strict=True)]
    names, *counts = zip(*tallies, strict=True)
    figures = _figures("", _NovelTally(sum(names, Tally()), *map(sum, counts)))
    if len(novels) > 1:
        for novel, tally in zip(novels, tallies, strict=True):
            figures |= _figures(f"{novel.title}: ", tally)
    return figures


def _figures(prefix: str, tally: _NovelTally) -> dict[str, float]:
    return {
        f"{prefix}Names, B-cubed precision": 100 * tally.names.precision,
        f"{prefix}Names, B-cubed recall": 100 * tally.names.recall,
        f"{prefix}Quotations, right character": 100 * tally.right / max(tally.quotations, 1),
        f"{prefix}Sure addressees, right character": 100
        * tally.right_addressees
        / max(tally.sure_addressees, 1),
        f"{prefix}Sure addressees, share of quotations": 100
        * tally.sure_addressees
        / max(tally.quotations, 1),
    }


def _tally(novel: Novel, resolution: Resolution) -> _NovelTally:
    uses = _uses_of_names(novel)
    entities = _entities_at(list(uses), resolution)
    main = {character.name for character in novel.characters if not character.is_minor}
    votes: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
    for character, entity in zip(uses.values(), entities, strict=True):
        votes[entity][character] += 1
    # An entity stands for the character whose names it holds most often.
    character_of: dict[int | None, str] = {
        entity: count.most_common(1)[0][0] for entity, count in votes.items() if entity is not None
    }
    quotations = [quotation for quotation in novel.quotations if quotation.speaker in main]
    pairs = zip(quotations, _counterparts(quotations, resolution), strict=True)
    matched = [(gold, found) for gold, found in pairs if found]
    right = sum(character_of.get(found.speaker_id) == gold.speaker for gold, found in matched)
    addressees = [
        character_of.get(found.addressee_id) in gold.addressees
        for gold, found in matched
        if (found.addressee_confidence or 0) > _SURE
    ]
    scored = [pair for pair in zip(uses.values(), entities, strict=True) if pair[0] in main]
    names = _b_cubed([character for character, _ in scored], [entity for _, entity in scored])
    return _NovelTally(names, right, len(quotations), sum(addressees), len(addressees))


def _uses_of_names(novel: Novel) -> dict[Span, str]:
    """The longest alias at each place, unless several characters share it."""
    owners = defaultdict(set)
    for character in novel.characters:
        for alias in (character.name, *character.aliases):
            if words := alias.removeprefix("The ").removeprefix("the ").split():
                owners[" ".join(words)].add(character.name)
    longest_first = (
        re.escape(alias).replace(r"\ ", r"\s+") for alias in sorted(owners, key=len, reverse=True)
    )
    uses = {}
    for match in re.finditer(rf"(?<![^\W_])(?:{'|'.join(longest_first)})(?![^\W_])", novel.text):
        if len(characters := owners[" ".join(match[0].split())]) == 1:
            [uses[match.span()]] = characters
    return uses


def _entities_at(uses: list[Span], resolution: Resolution) -> list[int | None]:
    """The entity of the mention that fits each use best, among those whose head is a word of it."""
    mentions = resolution.mentions
    starts, ends = np.array([(mention.start, mention.end) for mention in mentions]).reshape(-1, 2).T
    entities = []
    for start, end in uses:
        near = (mentions[number] for number in np.flatnonzero((starts < end) & (ends > start)).tolist())
        fits = [
            (abs(mention.start - start) + abs(mention.end - end), mention.entity_id)
            for mention in near
            if mention.head in resolution.text[start:end]
        ]
        entities.append(min(fits)[1] if fits else None)
    return entities


def _counterparts(quotations: list[GoldQuotation], resolution: Resolution) -> list[Quotation | None]:
    """The quotation found that is most like the longest part of each annotated one."""
    found = resolution.quotations
    starts, ends = np.array([(quotation.start, quotation.end) for quotation in found]).reshape(-1, 2).T
    counterparts = []
    for quotation in quotations:
        start, end = max(quotation.spans, key=lambda span: span[1] - span[0], default=(0, 0))
        shared = np.minimum(ends, end) - np.maximum(starts, start)
        likeness = shared / (np.maximum(ends, end) - np.minimum(starts, start))
        counterparts.append(found[int(likeness.argmax())] if (shared > 0).any() else None)
    return counterparts


def _b_cubed(gold: Sequence[Hashable], predicted: Sequence[Hashable]) -> Tally:
    return score_document(_grouped(gold), _grouped(predicted), singletons=True).b_cubed


def _grouped(labels: Sequence[Hashable]) -> list[list[int]]:
    groups = defaultdict(list)
    for number, label in enumerate(labels):
        groups[(number,) if label is None else label].append(number)
    return list(groups.values())
