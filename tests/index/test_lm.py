import gzip

import pyarrow as pa
import pytest

from corefine.errors import CorefineError
from corefine.index.engines.lm import MODEL_FILE, LanguageModel, build_lm, import_lm

SENTENCES = [
    f"it {verb} {adjective} that the {noun} sails ."
    for verb, adjective in [("is", "clear"), ("was", "odd"), ("'s", "clear")]
    for noun in ("boat", "ferry", "yacht")
]
ARPA = """\\data\\
ngram 1=5
ngram 2=1

\\1-grams:
-3\t<unk>\t0
-99\t<s>\t0
-1\t</s>\t0
-0.5\tthe\t-0.25
-1.5\tboat\t-0.125

\\2-grams:
-0.75\tthe boat

\\end\\
"""


def estimate(folder, sentences=SENTENCES, memory=64 << 20):
    batch = pa.record_batch({"tokens": sentences})
    build_lm([batch[:0], batch[:1], batch[1:]], folder, memory=memory)
    return LanguageModel(folder)


def test_a_phrase_with_no_hits_scores_by_its_parts(tmp_path):
    score = estimate(tmp_path).score
    assert score("it is clear that") > score("it is odd that") > score("that odd is it") > score("a b c d")
    assert score("It’s CLEAR") == score("it 's clear")
    assert [path.name for path in tmp_path.iterdir()] == [MODEL_FILE]


@pytest.mark.parametrize("sentences", [["it"], ["it rains", "it rains"], SENTENCES])
def test_probabilities_sum_to_one_however_small_the_corpus(tmp_path, sentences):
    model = estimate(tmp_path, sentences)
    words = {*" ".join(sentences).split(), "unseen"}
    after_it = sum(10 ** (model.score(f"it {word}") - model.score("it")) for word in words)
    sentence_end = 10 ** (model._model.score("it", bos=False) - model.score("it"))
    assert after_it + sentence_end == pytest.approx(1, abs=1e-4)


def test_the_memory_budget_does_not_change_the_model(tmp_path):
    estimate(tmp_path / "small", memory=1)
    estimate(tmp_path / "large", memory=1 << 30)
    assert (tmp_path / "small" / MODEL_FILE).read_bytes() == (tmp_path / "large" / MODEL_FILE).read_bytes()


def test_a_build_that_is_interrupted_leaves_no_model(tmp_path):
    def batches():
        yield pa.record_batch({"tokens": SENTENCES})
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_lm(batches(), tmp_path, memory=1)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "data",
    [
        ARPA.encode(),
        gzip.compress(ARPA.encode()),
        ARPA.replace("\n", "\r\n").encode(),
        ARPA.replace("the", "THE").replace("boat", "BOAT").encode(),
    ],
    ids=["plain", "gzip", "crlf", "capitals"],
)
def test_an_arpa_file_gives_its_own_scores(tmp_path, data):
    (tmp_path / "own").write_bytes(data)
    assert import_lm(tmp_path / "own", tmp_path / "lm", memory=1)["order"] == 2
    score = LanguageModel(tmp_path / "lm").score
    assert score("The boat") == -0.5 - 0.75
    assert score("boat the") == -1.5 - 0.125 - 0.5


def test_a_binary_model_is_taken_as_it_is(tmp_path):
    expected = estimate(tmp_path / "own").score("it is odd")
    assert import_lm(tmp_path / "own" / MODEL_FILE, tmp_path / "lm", memory=1)["order"] == 4
    assert LanguageModel(tmp_path / "lm").score("it is odd") == expected


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "must be an ARPA file"),
        (b"It is clear that this is prose.\n", "must be an ARPA file"),
        (ARPA[:90].encode(), "must be an ARPA file"),
        (gzip.compress(ARPA.encode())[:-9], "damaged gzip"),
    ],
    ids=["empty", "prose", "truncated", "truncated gzip"],
)
def test_a_file_that_is_no_model_is_refused(tmp_path, data, message):
    (tmp_path / "own").write_bytes(data)
    with pytest.raises(CorefineError, match=message):
        import_lm(tmp_path / "own", tmp_path / "lm", memory=1)
    assert list((tmp_path / "lm").iterdir()) == []


def test_a_truncated_binary_is_refused(tmp_path):
    estimate(tmp_path)
    (tmp_path / "cut").write_bytes((tmp_path / MODEL_FILE).read_bytes()[:300])
    with pytest.raises(CorefineError, match="damaged"):
        import_lm(tmp_path / "cut", tmp_path / "lm", memory=1)
