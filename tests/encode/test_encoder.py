import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corefine
from corefine.encode.encoder import Encoder
from corefine.encode.folder import TOKENIZER, stored_framing
from corefine.encode.inputs import Framing, split_pieces, split_words, windows
from corefine.encode.vocabulary import Vocabulary
from corefine.parse.syntax import Syntax
from corefine.storage.shipped import model_part

ROOT = Path(__file__).parents[2]
FOLDER = model_part(None, "encoder")
NO_PYTORCH = "sys.modules['torch'] = None"
PIECES = Vocabulary.load(FOLDER / TOKENIZER)


def chain_of(resolution, words, after=""):
    start = resolution.text.index(after + words) + len(after)
    [mention] = [m for m in resolution.mentions if (m.start, m.text) == (start, words)]
    return resolution.entities[mention.entity_id]


def loaded_by(code, home):
    program = f"import sys, json; {NO_PYTORCH}; import corefine; {code}; print(json.dumps(list(sys.modules)))"
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    return json.loads(
        subprocess.check_output([sys.executable, "-c", program], env=environment | {"HOME": home})
    )


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(["a", "Ann", "\n\n", "'", ". ", "qzxjkv", "\x07", "漢" * 40, " "]), max_size=80),
    st.sampled_from([0, 3]),
)
def test_each_word_is_answered_by_one_window_that_holds_it(parts, slack):
    words = split_words("Go " + "".join(parts))
    pieces = split_pieces(words, PIECES)
    cut = list(windows(words, PIECES, Framing(core=12, left=4, right=2, slack=slack)))
    assert (
        np.concatenate([window.ids[window.first] for window in cut]).tolist()
        == pieces.ids[pieces.first].tolist()
    )
    assert all(
        len(window.ids) <= 20 + 2 * slack and window.last.max() < len(window.ids) - 1 for window in cut
    )


@pytest.mark.parametrize(
    ("text", "slack", "answered", "context_after"),
    [
        ("We saw the old man. He saw us and ran off at once.", 3, 6, 0),
        ('We saw the "man." He saw us and ran off at once', 3, 7, 0),
        ("We saw the old man\n\nhe saw us and ran off at once.", 3, 6, 0),
        ("We saw the old Mr. Hill and he then ran off at once.", 3, 8, 2),
        ("We saw the old man. He saw us and ran off at once.", 0, 8, 2),
    ],
)
def test_a_window_ends_with_a_sentence_that_ends_nearby(text, slack, answered, context_after):
    first, _ = windows(split_words(text), PIECES, Framing(core=10, left=4, right=2, slack=slack))
    assert (len(first.first), len(first.ids) - 2) == (answered, answered + context_after)


def test_an_encoder_stored_without_windows_keeps_those_of_its_time(tmp_path):
    (tmp_path / "model.json").write_text('{"format_version": 1, "files": {}}')
    assert stored_framing(tmp_path) == Framing(core=320, left=48, right=16, slack=0)


def test_spans_are_found_across_the_ends_of_windows(parser):
    syntax = Syntax(parser.parse(["The old mayor of Rome lost her keys. " * 120])[0])
    reading = Encoder(FOLDER).read(syntax)
    found = set(zip(reading.first.tolist(), reading.stop.tolist(), strict=True))
    assert {(first, first + 5) for first in range(0, syntax.size, 9)} <= found


def test_meaning_decides_in_the_examples(resolver):
    curie, museum = (
        resolver((ROOT / "examples" / n).read_text()) for n in ("marie-curie.txt", "museum-news.txt")
    )
    assert chain_of(curie, "a woman").n_mentions == 1
    assert chain_of(curie, "she", "there, so ").name == "Marie Curie"
    assert chain_of(museum, "she", "letter that ").name == "Marie Curie"


def test_the_default_needs_no_pytorch_and_leaves_no_telemetry(tmp_path):
    modules = loaded_by("corefine.load().resolve('Ann lost it, she said.')", str(tmp_path))
    assert "onnxruntime" in modules
    assert list(tmp_path.rglob("*onnxruntime*")) == []


def test_fast_the_papers_and_a_version_1_model_run_without_the_encoder(tmp_path):
    old = str(ROOT / "tests/fixtures/v1/coref-model")
    choices = f"[dict(fast=True), dict(method='paper'), dict(model={old!r})]"
    code = f"[corefine.load(**chosen).resolve('Ann lost it, she said.') for chosen in {choices}]"
    assert "onnxruntime" not in loaded_by(code, str(tmp_path))


def test_fast_refuses_a_model_that_reads_the_encoder():
    with pytest.raises(corefine.CorefineError, match="reads the encoder"):
        corefine.load(model=FOLDER.parent, fast=True)
