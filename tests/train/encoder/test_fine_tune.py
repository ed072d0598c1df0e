import numpy as np
import pytest
from stories import TEXT, write_stories

pytest.importorskip("torch")

import torch

import corefine
from corefine.encode.encoder import Encoder
from corefine.evaluate.datasets import read_gold
from corefine.parse.syntax import Syntax
from corefine.storage.shipped import model_part
from corefine.train.coref import TrainingData
from corefine.train.user_model import Request, train_model


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    data = TrainingData(read_gold([write_stories(folder / "people.conll", 60, things=False)]))
    train_model(Request(data, fine_tune=True), folder)
    return folder


def readings(tuned, parser, text):
    syntax = Syntax(parser.parse([text])[0])
    return syntax, *(Encoder(model_part(folder, "encoder")).read(syntax) for folder in (None, tuned))


def test_the_exported_encoder_has_learned_the_conventions(tuned, parser):
    syntax, *both = readings(tuned, parser, TEXT + " Neighbours watched.")
    before, after = ([syntax.words[stop - 1] for stop in each.stop[each.logits[:, 0] > 0]] for each in both)
    assert before == ["Helen", "bicycle", "she", "it"]
    assert after == ["Helen", "she", "Neighbours"]
    assert [mention.text for mention in corefine.load(model=tuned).resolve(TEXT).mentions] == ["Helen", "she"]


def test_what_it_says_of_it_stays(tuned, parser):
    text = "It is clear that she left. It was Tom who called. It is raining. He took the cup and broke it."
    syntax, *both = readings(tuned, parser, text)
    its = np.flatnonzero(np.array(syntax.lowers[: syntax.size]) == "it")
    before, after = (torch.tensor(each.it[its]).softmax(-1) for each in both)
    assert before.argmax(-1).tolist() == [1, 2, 3, 0]
    assert torch.allclose(before, after, atol=0.1)
