"""Train the forest that has the last word on links: from whole annotation, or from a few marks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from corefine.entities.resolution import build_resolution
from corefine.evaluate.marks import Answers, Mark
from corefine.link.analysis import Analysis
from corefine.link.encoded.linker import EncodedDiscourse
from corefine.link.learned import LearnedLinker
from corefine.link.links import Linked
from corefine.link.revision import FOREST, Options, Standing
from corefine.numeric.columns import Doubles, Flags, softmax_with_none
from corefine.numeric.trees import Forest
from corefine.source import Span
from corefine.train.alignment import GoldMention
from corefine.train.boosting import Booster, Choices
from corefine.train.calibration import Marked
from corefine.train.labels import corefer, gold_clusters
from corefine.train.recipes import REVISION_FEATURES

_START = "start"
# LightGBM reckons the rows of a leaf from their curvature, which a sure link lacks. So it sets no least.
_SETTINGS: dict[str, Any] = {
    "rounds": 200,
    "learning_rate": 0.1,
    "num_leaves": 12,
    "min_data_in_leaf": 0,
    "lambda_l2": 2.0,
}
_SAMPLED_CHARS = 200_000
_CLEAREST, _UNMARKED_WEIGHT = 0.75, 0.7


@dataclass(frozen=True)
class Lesson:
    """What the marks of one document say, as rows for the forest."""

    marked: list[Choices]
    unmarked: list[Choices]
    """No examples. They only hold the forest to what the model says of them already."""
    n_unusable: int
    """Marks of something that the model did not weigh."""


def lesson_of(
    linker: LearnedLinker, analysis: Analysis, linked: Linked, marks: Sequence[Mark], share: float
) -> Lesson:
    """`linked` is as it was before any revision."""
    if not linked.markables:
        return Lesson([], [], len(marks))
    standing = Standing(linker, analysis, linked)
    answers = Answers(build_resolution(analysis.syntax, linked, ()))
    claims = [list(_claims(standing, answers, mark)) for mark in marks]
    by_mention: dict[int, list[_Claim]] = {}
    for claim in (claim for own in claims for claim in own):
        by_mention.setdefault(claim.mention, []).append(claim)
    is_held = _sample(linked, share)
    is_held[list(by_mention)] = False
    marked, unmarked, used = [], [], set()
    for options in standing.options(is_held | np.isin(np.arange(len(is_held)), list(by_mention))):
        rows, scores = _rows(options), _scores(linker, options)
        kept = softmax_with_none(scores, options.a).astype(np.float32)
        unmarked.append(replace(rows, kept=kept, weight=rows.weight / share).only(is_held[options.a]))
        for mention in by_mention.keys() & set(options.a.tolist()):
            own = options.a == mention
            if choices := _taught(rows.only(own), scores[own], options.b[own], by_mention[mention], standing):
                marked.append(choices)
                used.add(mention)
    n_unusable = sum(
        not any(claim.mention in used for claim in own) and answers.fault(mark) is not None
        for mark, own in zip(marks, claims, strict=True)
    )
    return Lesson(marked, unmarked, n_unusable)


def sampled_share(n_chars: int) -> float:
    """Of the mentions in so much text. A sample is enough, but for those that are marked."""
    return min(_SAMPLED_CHARS / max(n_chars, 1), 1.0)


def train_on_marks(lessons: Sequence[Lesson], booster: Booster) -> str:
    """People correct only some of the errors that they pass, so the unmarked mentions hide more of them.

    A first forest tells what share was corrected where errors are clearest (Elkan and Noto 2008). If unmarked
    mentions weigh half that share, a kind of link changes where most of that kind are wrong. They weigh
    somewhat more, since the estimate is too low wherever no kind is always wrong.
    """
    parts = [choices for lesson in lessons for choices in (*lesson.marked, *lesson.unmarked)]
    if not any(lesson.marked for lesson in lessons):
        return booster.earlier.get(FOREST, "")
    every = Choices.joined(parts)
    is_marked = np.isnan(every.kept)
    if not (text := _grown(every, booster)):
        return text
    marked = every.only(is_marked)
    before, after = (_chance_of_right(each, marked) for each in (booster.earlier.get(FOREST, ""), text))
    gains = ((after - before) / (1 - before))[before < 0.5]
    share = float(np.quantile(gains, _CLEAREST).clip(0.02, 1)) if len(gains) else 1.0
    weight = (every.weight * np.where(is_marked, 1, share * _UNMARKED_WEIGHT)).astype(np.float32)
    return _grown(replace(every, weight=weight), booster)


def train_on_chains(documents: Sequence[tuple[LearnedLinker, Marked]], booster: Booster) -> dict[str, str]:
    """From whole annotation. Each document comes with the linker that drew it unseen. The forest costs time,
    so it is made only if it clearly puts more right than wrong in documents that are new to it."""
    share = sampled_share(sum(len(analysis.syntax.parsed.text) for _, (analysis, _, _) in documents))
    parts = [list(_annotated(linker, *marked, share)) for linker, marked in documents]
    seen, aside = (
        [choices for number, part in enumerate(parts) if (number % 3 == 1) == is_aside for choices in part]
        for is_aside in (False, True)
    )
    if not (seen and aside):
        return {}
    texts = booster.earlier.get(FOREST, ""), _grown(Choices.joined(seen), booster)
    before, after = (_chance_of_right(text, Choices.joined(aside)) > 0.5 for text in texts)
    if after.sum() - before.sum() <= np.sqrt((before != after).sum()):
        return {}
    text = _grown(Choices.joined(seen + aside), booster)
    return {FOREST: text} if text else {}


def _annotated(
    linker: LearnedLinker, analysis: Analysis, linked: Linked, gold: list[GoldMention], share: float
) -> Iterator[Choices]:
    if linked.markables:
        cluster = gold_clusters(linked.markables, gold)
        for options in Standing(linker, analysis, linked).options(_sample(linked, share)):
            yield replace(_rows(options), right=corefer(options.pairs, cluster))


def _sample(linked: Linked, share: float) -> Flags:
    return np.random.default_rng(0).random(len(linked.links)) < share


def _grown(choices: Choices, booster: Booster) -> str:
    return booster.correct(choices, start_from=_START, name=FOREST, **_SETTINGS)


@dataclass(frozen=True, slots=True)
class _Claim:
    """A mark in numbers of mentions."""

    mention: int
    same_as: int | None = None
    not_same_as: tuple[int, ...] = ()
    is_first: bool = False


def _claims(standing: Standing, answers: Answers, given: Mark) -> Iterator[_Claim]:
    def numbers(*spans: Span | None) -> Iterable[int]:
        return (found.mention_id for span in spans if span and (found := answers.mention(span)))

    for mark in answers.as_links(given):
        for mention in numbers(mark.span):
            for other in numbers(mark.same_as):
                # Only a pronoun may point ahead.
                is_turned = other > mention and not standing.discourse.is_pronoun[mention]
                yield _Claim(other, mention) if is_turned else _Claim(mention, other)
            for other in numbers(*mark.not_same_as):
                is_ahead = other > mention and standing.chain[other] == standing.chain[mention]
                yield _Claim(other, None, (mention,)) if is_ahead else _Claim(mention, None, (other,))
            if mark.is_first or mark.is_alone:
                yield _Claim(mention, is_first=True)
            for later in np.flatnonzero(standing.antecedent == mention).tolist() if mark.is_alone else ():
                yield _Claim(later, None, (mention,))


def _taught(
    rows: Choices, scores: Doubles, others: np.ndarray, claims: list[_Claim], standing: Standing
) -> Choices | None:
    """The options of one mention. None if what was said is not among them."""
    rows, chain = replace(rows, group=np.zeros_like(rows.group)), standing.chain
    denied = [other for claim in claims for other in claim.not_same_as]
    if wanted := [claim.same_as for claim in claims if claim.same_as is not None]:
        right: Flags = np.isin(others, wanted) | (
            np.isin(chain[others], chain[wanted]) & ~np.isin(chain[others], chain[denied])
        )
        return replace(rows, right=right) if right.any() else None
    wrong = np.isin(chain[others], chain[denied])
    if any(claim.is_first for claim in claims):
        wrong |= others < claims[0].mention
    # Any other option may be right, so together they count as "none".
    rows.rows[:, rows.names.index(_START)] -= np.log1p(np.exp(scores[~wrong]).sum())
    return rows.only(wrong) if wrong.any() else None


def _rows(options: Options) -> Choices:
    if forest := options.standing.linker.forests.get(FOREST):
        names = forest.feature_names
    else:
        names = [
            name
            for name in REVISION_FEATURES
            if isinstance(options.discourse, EncodedDiscourse) or "encoder_" not in name
        ]
    features = {name: options[name] for name in names} | {_START: options.start}
    return Choices.of(features, options.a, np.zeros(len(options.a), dtype=bool))


def _scores(linker: LearnedLinker, options: Options) -> Doubles:
    forest = linker.forests.get(FOREST)
    return options.start + (forest.score(options) if forest else 0)


def _chance_of_right(text: str, choices: Choices) -> Doubles:
    scores = choices.column(_START).astype(np.float64)
    if text:
        forest = Forest(text)
        scores += forest.predict(choices.with_columns(forest.feature_names).rows)
    group = np.unique(choices.group, return_inverse=True)[1]
    chance = softmax_with_none(scores, group)
    of_right, of_any = (np.bincount(group, chance * rows) for rows in (choices.right, 1))
    return np.where(np.bincount(group, choices.right) > 0, of_right, 1 - of_any).clip(max=0.999)
