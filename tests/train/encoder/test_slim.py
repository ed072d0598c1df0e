import copy

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from encoder import slim as slimming
from encoder.pretrained import Model
from encoder.slim import Slimming, slim
from toy_encoders import write_base

from corefine.encode.encoder import Encoder
from corefine.encode.folder import stored_framing
from corefine.encode.inputs import Framing, split_words
from corefine.train.encoder.export import export_encoder, import_encoder, replace_weights
from corefine.train.encoder.outliers import mark_outliers
from corefine.train.encoder.surgery import blocks, cost, cut, top_layers

PLAN = Slimming((0.7, 0.4), 200, 2500, 60, 2e-3, Framing(40, 6, 2, 5))


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """Its blocks have a say in its answers, which the small weights of a new BERT do not give them."""
    torch.manual_seed(0)
    model = Model.pretrained(write_base(tmp_path_factory.mktemp("base"), "bert"), 0.0)
    for block in blocks(model.network.eval()):
        for linear in (*block.openings, block.closing):
            linear.weight.data *= 6
    return model


@pytest.fixture(scope="module")
def batch(toy, documents):
    return toy.batcher([split_words(document.text) for document in documents])


def sizes(network):
    return [block.closing.in_features for block in blocks(network)]


@torch.no_grad()
def distance(network, other, batch):
    return float((network.words(*batch[:-1])[0] - other.words(*batch[:-1])[0]).square().mean())


def test_the_cut_takes_what_does_nothing_or_what_others_can_do(toy, batch):
    whole = copy.deepcopy(toy.network)
    attention, neurons = blocks(whole)
    attention.closing.weight.data[:, :32] = 0
    for weights in neurons.openings[0].parameters():
        weights.data[160:] = weights.data[:160]
    network = copy.deepcopy(whole)
    cut(network, [batch], cost(whole) - 4 * 32 - 32)
    assert sizes(network) == [32, 288]
    assert distance(network, whole, batch) < 1e-4


def test_each_block_keeps_one_unit(toy, batch):
    network = copy.deepcopy(toy.network)
    cut(network, [batch], 0)
    assert sizes(network) == [32, 32]


def test_more_layers_are_tuned_where_they_are_thin(toy, batch):
    network = copy.deepcopy(toy.network)
    layers = network.encoder.encoder.layer
    layers.extend(copy.deepcopy(layers[0]) for _ in range(3))
    network.encoder.config.num_hidden_layers = 4
    assert top_layers(network, 1) == 1
    cut(network, [batch], 0)
    assert top_layers(network, 1) == 3


def test_a_slimmed_encoder_relearns_and_is_stored_with_its_sizes_and_windows(
    toy, batch, documents, tmp_path, monkeypatch
):
    # Exporting takes seconds, so the uncut one is handed over as it is.
    monkeypatch.setattr(slimming, "import_encoder", lambda _: copy.deepcopy(toy.network))
    toy.batcher.vocabulary.save(tmp_path / "tokenizer.json")
    (tmp_path / "model.json").write_text('{"format_version": 1, "files": {}, "base": "toy"}')
    texts = [document.text for document in documents]
    monkeypatch.setattr(slimming, "_BATCH_CHARS", 300)
    slim(tmp_path, texts, tmp_path / "slim", PLAN)
    stored, only_cut = import_encoder(tmp_path / "slim").eval(), copy.deepcopy(toy.network)
    cut(only_cut, [batch], 0.4 * cost(only_cut))
    assert sizes(stored) == sizes(only_cut) == [32, 96]
    assert distance(stored, toy.network, batch) < 0.7 * distance(only_cut, toy.network, batch)
    assert stored_framing(tmp_path / "slim") == PLAN.framing


def test_a_huge_input_does_not_blur_the_others(toy, batch, documents, tmp_path):
    network = copy.deepcopy(toy.network)
    _, neurons = blocks(network)
    neurons.openings[0].bias.data[0], neurons.closing.weight.data[:, 0] = 300, 0
    words = split_words(documents[0].text)

    def error(folder):
        [(found, _)] = Encoder(folder).read_windows(words, Framing())
        return np.square(found - network.words(*toy.batcher([words])[:-1])[0][0].numpy(force=True)).mean()

    mark_outliers(network, [batch])
    export_encoder(network, toy.batcher, tmp_path / "marked", {})
    replace_weights(tmp_path / "marked", import_encoder(tmp_path / "marked"), tmp_path / "tuned")
    neurons.closing.input_scale.fill_(1)
    replace_weights(tmp_path / "marked", network, tmp_path / "plain")
    assert max(error(tmp_path / "marked"), error(tmp_path / "tuned")) < error(tmp_path / "plain") / 10
