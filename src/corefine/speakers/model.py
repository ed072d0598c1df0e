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
_TOLD = 6.0


@dataclass(frozen=True)
class SpeakerModel:
    forests: Mapping[str, Forest]

    def speakers(self, options: Options, evidence: Evidence) -> Beliefs:
        moves = np.stack([self.forests[move].score(evidence.setting) for move in MOVES], axis=1)
        scores = evidence.prior + self.forests["speaker"].score(evidence.features)
        return decode_exchange(options.speech, options.chain, options.scene.speeches.opens, scores, moves)

    def addressees(self, options: Options, evidence: Evidence, speakers: Beliefs) -> Doubles:
        features = addressee_features(options, evidence, speakers)
        return softmax_with_none(
            features["tag_prior"] + self.forests["addressee"].score(features), options.speech
        )


def addressee_features(options: Options, evidence: Evidence, speakers: Beliefs) -> Features:
    """The trees add to `tag_prior`. A tag that names its hearer, or none, all but settles it."""
    shares = options.at(speakers.speaks, options.around)
    is_hearer = evidence.features["told_here"]
    told = np.where(options.is_told[options.speech], np.where(is_hearer, _TOLD, -_TOLD), is_hearer)
    return evidence.features | {
        **{f"speaks_{name}": row for name, row in zip(STEP_NAMES, shares, strict=True)},
        "spoke_last": speakers.spoke_last,
        "spoke_last_after": options.at(speakers.spoke_last, options.around[2]),
        "tag_prior": np.where(options.to_self[options.speech], -_TOLD, told),
    }


@cache
def load_speaker_model(folder: Path = SPEAKER_MODEL_FOLDER) -> SpeakerModel:
    manifest = SPEAKER_MODEL_FORMAT.open(folder, checksums=True)
    return SpeakerModel({Path(name).stem: Forest.load(folder / name) for name in manifest["files"]})
