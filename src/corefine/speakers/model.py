"""The shipped trees that choose speakers and addressees. They serve every coreference model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from corefine.numeric.columns import Doubles, Features, softmax_with_none
from corefine.numeric.trees import Forest
from corefine.speakers.evidence import Evidence
from corefine.speakers.exchange import Beliefs, decode_exchange
from corefine.speakers.options import STEP_NAMES, Options
from corefine.storage.manifest import StoredFormat
from corefine.storage.shipped import PACKAGE_DATA

SPEAKER_MODEL_FOLDER = PACKAGE_DATA / "models" / "speakers"
SPEAKER_MODEL_FORMAT = StoredFormat("model of speakers", "model.json", 1, "make train")

MOVES = ("stays", "returns")
_PAUSE_TOKENS = 40


@dataclass(frozen=True)
class SpeakerModel:
    forests: Mapping[str, Forest]

    def speakers(self, options: Options, evidence: Evidence) -> Beliefs:
        moves = np.stack([self.forests[move].score(evidence.setting) for move in MOVES], axis=1)
        scores = evidence.prior + self.forests["speaker"].score(evidence.features)
        return decode_exchange(options.speech, options.chain, options.scene.speeches.opens, scores, moves)

    def addressees(self, options: Options, evidence: Evidence, speakers: Beliefs) -> Doubles:
        scores = self.forests["addressee"].score(addressee_features(options, evidence, speakers))
        # The trees learn only from speeches with a *you* or a vocative. The rest answer the other of two.
        returns = np.append(speakers.moves[:, MOVES.index("returns")], 0)[options.around[2:4]].max(axis=0)
        is_talk = (evidence.features["dialogue"] > 0) & (evidence.features["gap"] < _PAUSE_TOKENS)
        is_silent = (
            np.bincount(options.speech, options.count_around(options.scene.addresses)[2])[options.speech] == 0
        )
        answered = speakers.spoke_last * returns * (is_talk & is_silent)
        return np.maximum(softmax_with_none(scores, options.speech), answered)


def addressee_features(options: Options, evidence: Evidence, speakers: Beliefs) -> Features:
    shares = options.at(speakers.speaks, options.around)
    speaks = {f"speaks_{name}": row for name, row in zip(STEP_NAMES, shares, strict=True)}
    spoke_last = options.at(speakers.spoke_last, options.around[2:4])
    return evidence.features | speaks | {"spoke_last": spoke_last[0], "spoke_last_after": spoke_last[1]}


@cache
def load_speaker_model(folder: Path = SPEAKER_MODEL_FOLDER) -> SpeakerModel:
    manifest = SPEAKER_MODEL_FORMAT.open(folder, checksums=True)
    return SpeakerModel({Path(name).stem: Forest.load(folder / name) for name in manifest["files"]})
