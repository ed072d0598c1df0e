"""Print how often a search over chunks puts the right one first, with BM25 and with a dense retriever.

Usage: python tools/chunks/score.py DATA

The dense retriever is sentence-transformers/all-MiniLM-L6-v2. Its ONNX copy comes from Hugging Face.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

import corefine
from corefine.encode.vocabulary import Vocabulary
from corefine.evaluate.gold_questions import read_questions
from corefine.evaluate.markdown import markdown_table
from corefine.evaluate.retrieval_scores import INDEXED, best_by_bm25, figure_name, score_retrieval
from corefine.rewrite.policy import MIN_CONFIDENCE

CHUNK_CHARS = 400
DENSE_MODEL = "Xenova/all-MiniLM-L6-v2"
# As sentence-transformers runs it: at most this many pieces, their mean, and the cosine.
MAX_PIECES = 256
COLLECTIONS = {"xquad": "Articles", "fairytaleqa": "Tales"}
COLUMNS = ["Plain", "Title and plain", "`text`", "`search_text`"]


class DenseRetriever:
    def __init__(self) -> None:
        self._vocabulary = Vocabulary.load(Path(hf_hub_download(DENSE_MODEL, "tokenizer.json")))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(hf_hub_download(DENSE_MODEL, "onnx/model.onnx"), options)
        self._vector = cache(self._embed)

    def __call__(self, passages: list[str], questions: list[str]) -> list[int | None]:
        asked, held = (np.array(list(map(self._vector, texts))) for texts in (questions, passages))
        return (asked @ held.T).argmax(axis=1).tolist()

    def _embed(self, text: str) -> np.ndarray:
        opening, closing = self._vocabulary.enclosing_ids
        ids = np.array([[opening, *self._vocabulary.pieces(text)[: MAX_PIECES - 2], closing]])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    documents = list(read_questions(parser.parse_args().data / "gold/questions/dev.jsonl.gz"))
    retrievers = {"BM25": best_by_bm25, "all-MiniLM-L6-v2": DenseRetriever()}
    resolutions = list(corefine.load().stream(document.text for document in documents))
    rows = []
    for name, retriever in retrievers.items():
        figures = score_retrieval(documents, resolutions, CHUNK_CHARS, MIN_CONFIDENCE, retriever)
        for collection, title in COLLECTIONS.items():
            cells = (f"{figures[figure_name(collection, indexed)]:.1f}" for indexed in INDEXED)
            rows.append([f"{title}, {name}", *cells])
    print(markdown_table(["", *COLUMNS], rows))


if __name__ == "__main__":
    main()
