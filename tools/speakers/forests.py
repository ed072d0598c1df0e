"""Train the trees that choose speakers and addressees."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from speakers.lessons import Lesson
from speakers.material import UNKNOWN

from corefine.numeric.columns import Doubles, Features, as_matrix
from corefine.numeric.trees import Forest
from corefine.speakers.exchange import decode_exchange
from corefine.speakers.model import MOVES, SPEAKER_MODEL_FORMAT, SpeakerModel, addressee_features
from corefine.train.boosting import Booster, Choices

_TREES: dict[str, Any] = {
    "learning_rate": 0.05,
    "num_leaves": 8,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.3,
    "extra_trees": True,
}
_SCHEDULE = [
    ("speaker", 30), ("stays", 60), ("returns", 60), ("speaker", 80), ("stays", 80), ("returns", 80),
    ("speaker", 280),
]  # fmt: skip
"""Forests and their rounds. Each is grown afresh while the other two stand still."""
_ADDRESSEE_ROUNDS = 180


class _Exchanges:
    """The speeches of all lessons as one sequence, with their scores so far."""

    def __init__(self, lessons: list[Lesson]) -> None:
        firsts = np.cumsum([0, *(lesson.scene.speeches.size for lesson in lessons)])
        speech = np.concatenate(
            [one.options.speech + first for one, first in zip(lessons, firsts, strict=False)]
        )
        chain = np.concatenate([lesson.options.chain for lesson in lessons])
        opens = np.concatenate([lesson.scene.speeches.opens for lesson in lessons])
        right = np.concatenate([lesson.right(lesson.speakers) for lesson in lessons])
        is_open = np.concatenate([lesson.speakers for lesson in lessons]) == UNKNOWN
        self._decode = partial(decode_exchange, speech, chain, opens)
        self._barred = np.where(right | is_open[speech], 0, -np.inf)
        self._may_be_unknown = is_open | (np.bincount(speech, right, len(opens)) == 0)
        self._prior = np.concatenate([lesson.evidence.prior for lesson in lessons])
        self._scores, self._moves = np.zeros(len(right)), np.zeros((len(opens), len(MOVES)))

    def slopes(self, forest: str, scores: Doubles, _: object) -> tuple[Doubles, Doubles]:
        """Of the negative logarithm of the probability of all true speakers, with `scores` from `forest`."""

        def own(of_options: Doubles, of_moves: Doubles) -> Doubles:
            return of_options if forest == "speaker" else of_moves[:, MOVES.index(forest)]

        own(self._scores, self._moves)[:] = scores
        free = self._decode(self._prior + self._scores, self._moves)
        true = self._decode(self._prior + self._scores + self._barred, self._moves, self._may_be_unknown)
        predicted = own(free.speaks, free.moves)
        return predicted - own(true.speaks, true.moves), predicted * (1 - predicted) + 1e-3


def train_speakers(lessons: Sequence[Lesson], booster: Booster) -> dict[str, str]:
    quoted = [lesson for lesson in lessons if lesson.has_options]
    exchanges, forests = _Exchanges(quoted), {}
    features = _joined([lesson.evidence.features for lesson in quoted])
    setting = _joined([lesson.evidence.setting for lesson in quoted])
    for name, rounds in _SCHEDULE:
        names = list(features if name == "speaker" else setting)
        rows, slopes = (
            as_matrix(features if name == "speaker" else setting, names),
            partial(exchanges.slopes, name),
        )
        forests[name] = booster.fit(names, rows, np.zeros(len(rows)), rounds, objective=slopes, **_TREES)
    model = SpeakerModel({name: Forest(text) for name, text in forests.items()})
    addressees = Choices.joined([_addressee_choices(lesson, model) for lesson in quoted])
    return forests | {"addressee": booster.rank(addressees, _ADDRESSEE_ROUNDS, "tag_prior", **_TREES)}


def _joined(parts: list[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _addressee_choices(lesson: Lesson, model: SpeakerModel) -> Choices:
    options, evidence = lesson.options, lesson.evidence
    features = addressee_features(options, evidence, model.speakers(options, evidence))
    choices = Choices.of(features, options.speech, lesson.right(lesson.addressees))
    return choices.only(lesson.addressees[options.speech] != UNKNOWN)


def save_speaker_model(folder: Path, forests: Mapping[str, str], details: dict[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    paths = {folder / f"{name}.txt": text for name, text in forests.items()}
    for path, text in paths.items():
        path.write_text(text, encoding="utf-8")
    SPEAKER_MODEL_FORMAT.seal(folder, paths, details)
