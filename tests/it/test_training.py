import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import corefine
from corefine.encode.encoder import Encoder
from corefine.errors import CorefineError
from corefine.evaluate.it_gold import GoldIt
from corefine.it.classifier import ItClassifier
from corefine.it.traits import MEASURES
from corefine.storage.shipped import model_part
from corefine.train.it import train_it

VERSION_1 = Path(__file__).parent.parent / "fixtures" / "v1" / "it-model"
VERSION_2 = VERSION_1.parent.parent / "v2" / "it-model"
THINGS = "boat mill road barn gate roof pump cart wall well lamp door shed pier raft kiln"


def example(text, label):
    start = text.lower().index("it ")
    return GoldIt(text, start, start + 2, label)


@pytest.fixture(scope="module")
def examples():
    """*Rained* is labelled against English, so that only a model that learned from these can agree."""
    frames = {
        "It is clear that the {} is old.": "extraposition",
        "It is wise to sell the {}.": "nonreferential",
        "It stands behind the {}.": "other_expletive",
        "It rained on the {}.": "referential",
        "We put it near the {}.": "referential",
    }
    return [
        example(frame.format(thing), label) for thing in THINGS.split() for frame, label in frames.items()
    ]


@pytest.fixture(scope="module")
def trained(tmp_path_factory, examples, starter, small_index):
    folder = tmp_path_factory.mktemp("model")
    assert train_it(examples, [starter, small_index], folder / "it") == len(examples)
    return folder


def test_a_model_learns_its_own_data(decide, starter, trained):
    text = "It is clear that the van is old. It stands behind the van. It rained on the van."
    labels = [decision.label for decision in decide(text, ItClassifier(starter, trained))]
    assert labels == ["extraposition", "other_expletive", "referential"]


def test_the_same_data_gives_the_same_bytes(tmp_path, examples, starter, small_index, trained):
    train_it(examples, [starter, small_index], tmp_path)
    assert (tmp_path / "model.json").read_bytes() == (trained / "it" / "model.json").read_bytes()


def test_labels_without_kinds_are_enough(tmp_path, decide, examples, starter):
    coarse = [e if e.label == "referential" else replace(e, label="nonreferential") for e in examples]
    train_it(coarse, [starter], tmp_path / "it")
    decisions = decide("It stands behind the van. It rained on the van.", ItClassifier(starter, tmp_path))
    assert [decision.probability > 0.5 for decision in decisions] == [True, False]


@pytest.mark.parametrize("chosen", [slice(20), slice(3, None, 5)])
def test_too_little_data_is_refused(tmp_path, examples, starter, chosen):
    with pytest.raises(CorefineError, match="too few to train on"):
        train_it(examples[chosen] * (1 if chosen.step is None else 4), [starter], tmp_path / "it")
    assert not (tmp_path / "it").exists()


def test_a_model_trained_with_the_encoder_reads_it(tmp_path, decide, examples, starter, trained):
    encoder = Encoder(model_part(None, "encoder"))
    train_it(examples, [starter], tmp_path / "it", encoder=encoder)
    classifier = ItClassifier(starter, tmp_path)
    assert classifier.encoder.checksum == encoder.checksum and ItClassifier(starter, trained).encoder is None
    # The user's labels count for more than the encoder's English.
    text = "It stands behind the van. It rained on the van."
    assert [decision.label for decision in decide(text, classifier)] == ["other_expletive", "referential"]


def test_a_version_1_model_opens(decide, starter):
    classifier = ItClassifier(starter, VERSION_1)
    decisions = decide("It is clear that the van is old. It rained on the van.", classifier)
    assert [d.label for d in decisions] == ["extraposition", "referential"] and classifier.encoder is None


def test_a_version_2_model_opens(decide, starter):
    (decision,) = decide("It is clear that the van is old.", ItClassifier(starter, VERSION_2))
    assert (decision.label, decision.probability) == ("extraposition", pytest.approx(0.97, abs=0.02))
    assert "The encoder reads" in decision.reason


@pytest.mark.parametrize("fast", [False, True])
def test_a_version_3_model_opens(fast):
    finder = corefine.load_it_finder(model=VERSION_1.parent.parent / "v3" / "it-model", fast=fast)
    [decisions] = finder.stream(["It stands behind the van. It rained on the van."])
    assert [decision.label for decision in decisions] == ["other_expletive", "referential"]


def test_fast_refuses_a_model_that_reads_the_encoder():
    with pytest.raises(CorefineError, match="Leave out --fast"):
        corefine.load(model=VERSION_2, fast=True)


def test_such_a_model_serves_beside_a_coreference_model_that_does_not(tmp_path):
    shutil.copytree(VERSION_2 / "it", tmp_path / "it")
    shutil.copytree(VERSION_1.parent / "coref-model" / "coref", tmp_path / "coref")
    (decision,) = corefine.load(model=tmp_path)("It was nearly midnight.").it
    assert "The encoder reads it as referring to nothing" in decision.reason


def test_a_folder_with_only_the_other_half_falls_back(tmp_path, starter):
    (tmp_path / "coref").mkdir()
    assert ItClassifier(starter, tmp_path).checksum == ItClassifier(starter).checksum


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "format version 99"),
        ({"indicators": 3}, "the unknown feature 'trait_10'"),
        ({"scaling": [1]}, "do not fit together"),
        ({"rule": [{"tokens": 5}]}, "constants cannot be read"),
    ],
)
def test_a_changed_manifest_is_refused(tmp_path, starter, change, message):
    manifest = shutil.copytree(VERSION_1, tmp_path / "model") / "it" / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(CorefineError, match=message):
        ItClassifier(starter, tmp_path / "model")


def test_a_model_whose_features_have_other_names_is_refused(starter, monkeypatch):
    monkeypatch.setattr("corefine.it.model.MEASURES", MEASURES[1:])
    with pytest.raises(CorefineError, match=f"the unknown feature {MEASURES[0]!r}"):
        ItClassifier(starter, VERSION_1)


def test_missing_and_truncated_models_are_refused(tmp_path, starter):
    with pytest.raises(CorefineError, match=r"There is no model of 'it' at .*absent"):
        ItClassifier(starter, tmp_path / "absent")
    (shutil.copytree(VERSION_1, tmp_path / "model") / "it" / "trees.txt").write_text("tree")
    with pytest.raises(CorefineError, match=r"trees\.txt is truncated"):
        ItClassifier(starter, tmp_path / "model")
