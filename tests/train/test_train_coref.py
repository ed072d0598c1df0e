import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import corefine
from corefine.evaluate.datasets import read_gold
from corefine.parse.syntax import Syntax
from corefine.train.alignment import place_clusters
from corefine.train.boosting import Booster
from corefine.train.coref import TrainingData, train_coref
from corefine.train.paper import paper_document

V1_MODEL = Path(__file__).parent.parent / "fixtures" / "v1" / "coref-model"
PEOPLE = [("Anna", "she"), ("Peter", "he"), ("Maria", "she"), ("David", "he"), ("Laura", "she")]
THINGS = ["boat", "lamp", "piano", "kite", "wagon", "clock"]
TEXT = "Helen bought a bicycle. Later she painted it."


def write_stories(path, n_documents, *, things=True):
    """With `things` off, only people are mentions, and a bystander is a singleton."""
    choose, lines = random.Random(0).choice, []
    for number in range(n_documents):
        (name, pronoun), thing = choose(PEOPLE), choose(THINGS)
        opening, closing, whole = ("(2", "2)", "(2)") if things else "---"
        sentences = [
            [(name, "(1)"), (choose(["bought", "found"]), "-"), ("a", opening), (thing, closing), (".", "-")],
            [("Later", "-"), (pronoun, "(1)"), (choose(["sold", "painted"]), "-"), ("it", whole), (".", "-")],
            [("Neighbours", "-" if things else "(3)"), ("watched", "-"), (".", "-")],
        ]
        lines.append(f"#begin document (story{number}); part 0")
        for sentence in sentences:
            lines += [f"story{number}\t0\t{i}\t{word}\t{mark}" for i, (word, mark) in enumerate(sentence)] + [
                ""
            ]
        lines.append("#end document")
    path.write_text("\n".join(lines) + "\n")
    return path


def chains(model, method="model"):
    return [
        [m.text for m in chain] for chain in corefine.load(model=model, method=method).resolve(TEXT).chains
    ]


def train(*arguments):
    command = [Path(sys.executable).with_name("corefine"), "train", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    ran = train(write_stories(folder / "stories.conll", 90), "-o", folder / "model")
    assert ran.returncode == 0, ran.stderr
    return folder


@pytest.mark.parametrize("method", ["model", "paper", "tree"])
def test_a_trained_model_resolves(trained, method):
    assert chains(trained / "model", method) == [["Helen", "she"], ["a bicycle", "it"]]


def test_the_same_seed_gives_the_same_bytes(trained, tmp_path):
    train_coref(TrainingData(read_gold([trained / "stories.conll"])), tmp_path, Booster(0))
    first, second = (folder / "coref" / "model.json" for folder in (trained / "model", tmp_path))
    assert first.read_bytes() == second.read_bytes()


def test_the_model_follows_the_conventions_of_its_data(tmp_path):
    stories = write_stories(tmp_path / "people.conll", 90, things=False)
    train_coref(TrainingData(read_gold([stories])), tmp_path, Booster())
    found = corefine.load(model=tmp_path).resolve(TEXT + " Neighbours watched.")
    assert [(m.text, m.entity_id) for m in found.mentions] == [("Helen", 0), ("she", 0), ("Neighbours", 1)]


def test_one_tiny_document_is_enough_to_train(tmp_path):
    train_coref(TrainingData(read_gold([write_stories(tmp_path / "one.conll", 1)])), tmp_path, Booster())
    assert corefine.load(model=tmp_path).resolve(TEXT).text == TEXT


def test_a_model_is_not_overwritten(trained):
    ran = train(trained / "stories.conll", "-o", trained / "model")
    assert ran.returncode == 1
    assert "--force" in ran.stderr


def test_a_malformed_file_is_refused_with_its_line(tmp_path):
    path = write_stories(tmp_path / "bad.conll", 2)
    path.write_text(path.read_text().replace("(1)", "(one", 1))
    ran = train(path, "-o", tmp_path / "model")
    assert ran.returncode == 1
    assert "bad.conll, line 2" in ran.stderr
    assert not (tmp_path / "model").exists()


def test_format_version_1_opens():
    assert chains(V1_MODEL) == [["Helen", "she"], ["a bicycle", "it"]]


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


def test_the_papers_labels_stay_with_their_markables(parser, resolver):
    text = "In her diary, Anna wrote that prices rose. That worried Anna."
    syntax = Syntax(parser.parse([text])[0])
    gold = place_clusters(syntax, [[match.span() for match in re.finditer("her|Anna", text)]])
    _, markables, clusters = paper_document(syntax, gold, resolver._finder)
    marked = [syntax.words[m.head] for m, cluster in zip(markables, clusters, strict=True) if cluster == 0]
    assert marked == ["her", "Anna", "Anna"]
