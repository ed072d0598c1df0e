import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stories import TEXT, write_stories
from typer.testing import CliRunner

import corefine
from corefine.cli.train import app
from corefine.parse.syntax import Syntax
from corefine.storage import shipped
from corefine.train import user_model
from corefine.train.alignment import place_clusters
from corefine.train.held_out import Comparison
from corefine.train.paper import paper_document

CHAINS = [["Helen", "she"], ["a bicycle", "it"]]
QUICK = ("--fast", "--from-scratch")


def chains(model, method="model"):
    return [
        [m.text for m in chain] for chain in corefine.load(model=model, method=method).resolve(TEXT).chains
    ]


def train(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def stories(tmp_path_factory):
    return write_stories(tmp_path_factory.mktemp("gold") / "stories.conll", 60)


@pytest.fixture(scope="module")
def frozen(stories):
    """The model, and what the command said."""
    return stories.with_name("frozen"), train(stories, "-o", stories.with_name("frozen"), "--frozen")


@pytest.fixture(scope="module")
def fresh(stories):
    train(stories, "-o", stories.with_name("fresh"), *QUICK)
    return stories.with_name("fresh")


@pytest.mark.parametrize("method", ["model", "paper", "tree"])
def test_a_trained_model_resolves(frozen, fresh, method):
    assert chains(frozen[0], method) == chains(fresh, method) == CHAINS


def test_both_models_are_scored_on_held_out_documents(frozen):
    assert "on 54 documents" in frozen[1]
    assert "CoNLL F1 on 6 held-out documents: new model 100.0, shipped model 100.0.\nUse the" in frozen[1]


def test_a_few_documents_do_not_undo_what_the_shipped_model_knows(frozen, resolver):
    text = (Path(__file__).parents[2] / "examples" / "marie-curie.txt").read_text()
    ours, theirs = (
        {
            (mention.start, mention.end, chain[0].start)
            for chain in each.resolve(text).chains
            for mention in chain
        }
        for each in (corefine.load(model=frozen[0]), resolver)
    )
    assert len(ours & theirs) > 0.8 * len(ours | theirs)


def test_a_model_outlives_the_shipped_encoder(frozen, tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "it").symlink_to(shipped.model_part(None, "it"))
    (tmp_path / "models" / "encoder").symlink_to(
        Path(__file__).parents[1] / "fixtures/v2/coref-model/encoder"
    )
    monkeypatch.setattr(shipped, "PACKAGE_DATA", tmp_path)
    assert chains(frozen[0]) == CHAINS


def test_the_same_seed_gives_the_same_bytes(stories, fresh, tmp_path):
    command = Path(sys.executable).with_name("corefine")
    subprocess.run([command, "train", stories, "-o", tmp_path, *QUICK], check=True)
    assert contents(tmp_path) == contents(fresh)


@pytest.mark.parametrize("option", ["--frozen", "--fast"])
def test_the_model_follows_the_conventions_of_its_data(tmp_path, option):
    said = train(write_stories(tmp_path / "people.conll", 90, things=False), "-o", tmp_path, option)
    assert "CoNLL F1 with singletons on 9 held-out documents: new model 100.0" in said
    found = corefine.load(model=tmp_path).resolve(TEXT + " Neighbours watched.")
    assert [(m.text, m.entity_id) for m in found.mentions] == [("Helen", 0), ("she", 0), ("Neighbours", 1)]


def test_a_model_of_it_joins_the_model_that_is_there(frozen, tmp_path):
    rows = [
        {"text": f"It {words} {number} times.", "start": 0, "end": 2, "label": label}
        for number in range(60)
        for words, label in (("is clear that she left", "extraposition"), ("barked", "referential"))
    ]
    (tmp_path / "it.jsonl").write_text("\n".join(map(json.dumps, rows)))
    model = shutil.copytree(frozen[0], tmp_path / "model")
    assert "'it' on 12 held-out examples: new model 100.0" in train(
        "--it", tmp_path / "it.jsonl", "-o", model
    )
    before, after = (corefine.load(model=folder).provenance for folder in (frozen[0], model))
    assert [name for name in after if before[name] != after[name]] == ["it_model"]


def test_one_sentence_is_refused(tmp_path):
    with pytest.raises(corefine.CorefineError, match=r"link 2 of their mentions .* at least 50"):
        train(write_stories(tmp_path / "one.conll", 1), "-o", tmp_path / "model", "--frozen")
    assert not (tmp_path / "model").exists()


def test_a_malformed_file_is_refused_with_its_line(tmp_path):
    path = write_stories(tmp_path / "bad.conll", 2)
    path.write_text(path.read_text().replace("(1)", "(one", 1))
    with pytest.raises(corefine.CorefineError, match=r"bad\.conll, line 2"):
        train(path, "-o", tmp_path / "model")
    assert not (tmp_path / "model").exists()


class TestOutput:
    """The training itself is replaced by a copy of a trained model."""

    @pytest.fixture
    def output(self, frozen, fresh, tmp_path, monkeypatch):
        def copy(request, data, staged, progress):
            shutil.copytree(fresh / "coref", staged / "coref")

        monkeypatch.setattr(user_model, "_train_chains", copy)
        shutil.copytree(frozen[0], tmp_path / "model")
        (tmp_path / "model" / "coref" / "notes.txt").write_text("mine")
        return tmp_path / "model"

    def test_a_model_is_not_overwritten(self, stories, output):
        with pytest.raises(corefine.CorefineError, match="--force"):
            train(stories, "-o", output)

    def test_force_replaces_the_whole_model_and_nothing_else(self, stories, fresh, output):
        train(stories, "-o", output, "--fast", "--force")
        assert contents(output) == contents(fresh) | {Path("coref/notes.txt"): b"mine"}
        assert corefine.load(model=output).provenance == corefine.load(model=fresh).provenance

    def test_the_old_model_stays_when_training_fails(self, stories, output, monkeypatch):
        def fail(*_, **__):
            raise MemoryError

        before = contents(output)
        monkeypatch.setattr(user_model, "compare_chains", fail)
        with pytest.raises(MemoryError):
            train(stories, "-o", output, "--fast", "--force")
        assert contents(output) == before

    def test_a_file_of_the_users_is_not_taken_for_the_record(self, stories, output):
        (output / "model.json").write_text(json.dumps({"mine": True}))
        with pytest.raises(corefine.CorefineError, match="would be lost"):
            train(stories, "-o", output, "--fast", "--force")

    def test_a_worse_model_is_not_recommended(self, stories, output, monkeypatch):
        worse = Comparison("CoNLL F1", 6, "document", 60.0, 70.0)
        monkeypatch.setattr(user_model, "compare_chains", lambda *_, **__: worse)
        said = train(stories, "-o", output, "--fast", "--force")
        assert "new model 60.0, shipped model 70.0. The new model is worse." in said
        assert "--model" not in said


def test_the_papers_labels_stay_with_their_markables(parser, resolver):
    text = "In her diary, Anna wrote that prices rose. That worried Anna."
    syntax = Syntax(parser.parse([text])[0])
    gold = place_clusters(syntax, [[match.span() for match in re.finditer("her|Anna", text)]])
    _, markables, clusters = paper_document(syntax, gold, resolver._method.linker.finder)
    marked = [syntax.words[m.head] for m, cluster in zip(markables, clusters, strict=True) if cluster == 0]
    assert marked == ["her", "Anna", "Anna"]
