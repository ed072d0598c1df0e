import json
import shutil
from pathlib import Path

import pytest
from stories import TEXT

import corefine
from corefine.encode.folder import ENCODER_FORMAT

FIXTURES = Path(__file__).parent.parent / "fixtures"
V1_MODEL = FIXTURES / "v1" / "coref-model"


@pytest.mark.parametrize(
    "model", ["v1/coref-model", "v2/coref-model", "v3/coref-model", "v3/fast-model", "v4/taught-model"]
)
@pytest.mark.parametrize("method", ["model", "paper", "tree"])
def test_each_format_version_opens(model, method):
    chains = corefine.load(model=FIXTURES / model, method=method).resolve(TEXT).chains
    assert [[m.text for m in chain] for chain in chains] == [["Helen", "she"], ["a bicycle", "it"]]


def test_a_stored_model_keeps_what_marks_taught_it():
    mail = "From: Omar Haddad\nTo: Rita Gomez\nSubject: Ink\n\nDictated by Karl Weber.\n\nI have ordered ink."
    found = corefine.load(model=FIXTURES / "v4" / "taught-model").resolve(mail)
    assert ["Karl Weber", "I"] in [[mention.text for mention in chain] for chain in found.chains]


def test_a_model_is_read_with_its_own_encoder():
    model = FIXTURES / "v2" / "coref-model"
    assert corefine.load(model=model).provenance["encoder"] == ENCODER_FORMAT.checksum(model / "encoder")


def test_a_model_of_it_alone_keeps_its_encoder_from_the_shipped_trees(tmp_path, resolver):
    shutil.copytree(FIXTURES / "v2" / "it-model" / "it", tmp_path / "it")
    shutil.copytree(FIXTURES / "v2" / "coref-model" / "encoder", tmp_path / "encoder")
    loaded = corefine.load(model=tmp_path)
    assert loaded.provenance["encoder"] == resolver.provenance["encoder"]
    assert loaded.provenance["it_encoder"] == ENCODER_FORMAT.checksum(tmp_path / "encoder")
    text = "Helen bought a bicycle, and she rode to the lake."
    assert loaded.resolve(text).mentions == resolver.resolve(text).mentions
    text = "It seems odd, and it rains."
    assert [loaded.resolve(text).it] == list(corefine.load_it_finder(model=tmp_path).stream([text]))


def flip_a_byte(folder):
    data = bytearray((folder / "arrays.npz").read_bytes())
    data[500] ^= 1
    (folder / "arrays.npz").write_bytes(data)


def raise_the_version(folder):
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | {"format_version": 99}))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (flip_a_byte, "arrays.npz does not match its checksum"),
        (raise_the_version, "format version 99"),
        (lambda folder: (folder / "noun.txt").write_text("tree"), "noun.txt is truncated"),
        (lambda folder: (folder / "model.json").unlink(), "unfinished"),
    ],
)
def test_a_damaged_model_is_named(tmp_path, damage, message):
    shutil.copytree(V1_MODEL, tmp_path / "model")
    damage(tmp_path / "model" / "coref")
    with pytest.raises(corefine.CorefineError, match=message):
        corefine.load(model=tmp_path / "model")
