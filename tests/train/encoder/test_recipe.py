from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from stories import TEXT

pytest.importorskip("torch")

import torch
from encoder import recipe
from encoder.recipe import Recipe, Teacher, build_encoder
from toy_encoders import toy_lessons, write_base

from corefine.encode.encoder import Encoder
from corefine.encode.folder import TOKENIZER, stored_framing
from corefine.encode.inputs import MAX_WIDTH, READ_SCHEMES, Framing, split_words
from corefine.encode.passage import Passage
from corefine.encode.vocabulary import Vocabulary
from corefine.parse.syntax import Syntax
from corefine.storage.shipped import model_part
from corefine.train.encoder.batches import Batcher
from corefine.train.encoder.export import export_encoder, import_encoder
from corefine.train.encoder.scores import link, mention_logits

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(scope="module")
def built(tmp_path_factory, documents):
    folder = tmp_path_factory.mktemp("recipe")
    bases = {kind: write_base(folder / kind, kind) for kind in ("bert", "roberta", "modernbert")}
    teachers = Teacher(bases["modernbert"], 2e-3, 120), Teacher(bases["roberta"], 2e-3, 120)
    made = SimpleNamespace(folder=folder / "encoder", work=folder / "work")
    made.recipe = Recipe(teachers, bases["bert"], rate=2e-3, passes=12, batch_chars=300, workers=0)

    def export(network, *others):
        made.network = network
        export_encoder(network, *others)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recipe, "export_encoder", export)
        texts = [document.text for document in documents]
        build_encoder(made.recipe, lambda: toy_lessons(documents), lambda: texts, made.work, made.folder)
    return made


def test_the_student_learns_what_only_its_teachers_were_shown(built, documents, parser):
    encoder, syntax = Encoder(built.folder), Syntax(parser.parse([documents[0].text])[0])
    reading = encoder.read(syntax)
    found = np.flatnonzero(reading.logits[:, 0] > 0)
    spans = [syntax.parsed.offsets(reading.first[span], reading.stop[span]) for span in found]
    assert spans == sorted(span for cluster in documents[0].clusters for span in cluster)
    same, _ = encoder.compare(reading, found[[2, 2, 3, 3]], found[[0, 1, 0, 1]])
    assert (same > 0).tolist() == [True, False, False, True]


def test_a_rerun_keeps_the_teachers_and_their_labels(built, tmp_path, monkeypatch):
    exported = []
    monkeypatch.setattr(recipe, "export_encoder", lambda *arguments: exported.append(arguments[2]))
    build_encoder(replace(built.recipe, passes=1), pytest.fail, pytest.fail, built.work, tmp_path)
    assert exported == [tmp_path]


@torch.no_grad()
def assert_runs_as_defined(folder, network, syntax, tolerance):
    """Within `tolerance` on average, since the graphs round their activations."""
    encoder = Encoder(folder)
    reading, passage = (
        encoder.read(syntax),
        Passage.of(syntax, np.arange(syntax.size), syntax.parsed.paragraph_starts),
    )
    *inputs, keys = Batcher(Vocabulary.load(folder / TOKENIZER), stored_framing(folder))([passage.words])
    _, first, width, *_ = reading.words
    chosen = torch.tensor(first * MAX_WIDTH + width - 1)
    words, it = network.eval().words(*inputs)
    links = link(network, words, keys, chosen[None], torch.full((1, len(chosen)), 99.0))
    later, earlier = np.tril_indices(len(chosen), -1)
    same, score = encoder.compare(reading, later, earlier)
    for exported, defined in (
        (reading.it, it[0, passage.word_of_token]),
        (reading.logits, mention_logits(network, words, keys, range(READ_SCHEMES))[:, 0, chosen].T),
        (reading.classes, links.classes[0]),
        (same, links.same[0, later, earlier]),
        (score, links.antecedents[0, later, earlier + 1]),
    ):
        assert np.abs(exported - defined.numpy()).mean() < tolerance * exported.std()


def test_the_export_runs_as_the_network_does(built, parser):
    assert_runs_as_defined(built.folder, built.network, Syntax(parser.parse([f"{TEXT} " * 15])[0]), 0.05)


def test_the_shipped_graphs_run_as_the_network_does(parser):
    text = "\n\n".join((EXAMPLES / name).read_text() for name in ("marie-curie.txt", "night-ferry.txt"))
    assert len(split_words(text).keys) > Framing().core
    folder = model_part(None, "encoder")
    assert_runs_as_defined(folder, import_encoder(folder), Syntax(parser.parse([text])[0]), 0.08)


@torch.no_grad()
def test_a_text_is_read_alike_alone_and_in_a_batch(built):
    batcher = Batcher(Vocabulary.load(built.folder / TOKENIZER), Framing(core=20, left=4, right=2))
    texts = [split_words(f"{TEXT} " * 5), split_words(TEXT)]
    together, alone = (built.network.eval().words(*batcher(each)[:-1])[0] for each in (texts, texts[1:]))
    assert torch.allclose(together[1, : alone.shape[1]], alone[0], atol=1e-4)
