"""The student's unlabelled text: passages of mixed length from the corpus, novels and science."""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from sources.github import GitHub
from sources.gold import LITBANK

from corefine.errors import CorefineError
from corefine.evaluate import datasets
from corefine.read.items import Document
from corefine.read.reader import read_documents
from corefine.read.streams import decode
from corefine.train.excerpts import SENTENCE_GAP

MILLIONS_OF_WORDS = {
    "allsides_news": 10,
    "wikipedia_recent": 8,
    "changelog_podcasts": 3,
    "au_pm_transcripts": 2.5,
    "oanc_part": 4.5,
    "wcxb_webpages": 2.8,
    "lesswrong_posts": 2.5,
    "congress_press": 1,
    "own": 34,
}
# Slimming reads far less, so it takes a little of many texts.
THOUSANDS_TO_RELEARN = {
    "allsides_news": 260,
    "wikipedia_recent": 300,
    "changelog_podcasts": 90,
    "au_pm_transcripts": 50,
    "oanc_part": 170,
    "wcxb_webpages": 110,
    "lesswrong_posts": 70,
    "congress_press": 20,
    "own": 1000,
}
THOUSANDS_OF_FICTION, THOUSANDS_OF_SCIENCE = 260, 110
FIRST_TEXTS, FIRST_PASSAGES = 6000, 12
AFTER_THE_ANNOTATED_OPENING = slice(30_000, 700_000)
# In words and marks. Some passages are one sentence, so that the student also learns short inputs.
FIRST_SIZES, LATER_SIZES = (300, 700, 1000), (8, 8, 25, 25, 90, 300, 700, 1000, 1000)
LONGEST_SENTENCE = 1500


def corpus_files(data: Path) -> dict[str, Path]:
    paths = {name: path for name in MILLIONS_OF_WORDS if (path := data / f"corpus/{name}.jsonl.zst").exists()}
    if not paths:
        raise CorefineError(f"{data} holds no corpus. Run `make data`.")
    return paths


def texts_in(path: Path) -> Iterator[str]:
    return (record.text for record in read_documents(path) if isinstance(record, Document))


def corpus_texts(data: Path) -> Iterator[str]:
    for name, path in corpus_files(data).items():
        texts, words = list(texts_in(path)), 0
        for text in random.Random(0).sample(texts, len(texts)):
            if words < MILLIONS_OF_WORDS[name] * 1e6:
                words += len(text.split())
                yield text


def relearning_passages(data: Path) -> list[str]:
    """For fiction and science, the training texts of LitBank and, if it is there, CRAFT join the corpus."""
    fiction = [document.text for document in datasets.litbank(data, "train")]
    science = list(texts_in(craft)) if (craft := data / "gold/craft/train.jsonl.gz").exists() else []
    # There is little fiction, so it is read again with other cuts.
    fiction += [text[len(text) // 5 :].partition(" ")[2] for text in fiction]
    sources = [(fiction, THOUSANDS_OF_FICTION), (science, THOUSANDS_OF_SCIENCE)]
    for name, path in corpus_files(data).items():
        sources.append((list(islice(texts_in(path), FIRST_TEXTS)), THOUSANDS_TO_RELEARN[name]))
    return [passage for texts, thousands in sources for passage in openings(texts, 1000 * thousands)]


def openings(texts: list[str], words: int) -> Iterator[str]:
    for text in random.Random(0).sample(texts, len(texts)):
        for passage in islice(passages([text]), FIRST_PASSAGES):
            yield passage
            if (words := words - len(passage.split())) <= 0:
                return


def novels(github: GitHub, data: Path) -> Iterator[str]:
    """Those of LitBank's training split, which it names by their numbers in Project Gutenberg."""
    numbers = {document.doc_id.split("_")[0] for document in datasets.litbank(data, "train")}
    for path, content in github.matching(LITBANK, r"original/(\d+)_.*\.txt"):
        if path[1] in numbers:
            paragraphs = re.split(r"\n\s*\n", decode(content)[AFTER_THE_ANNOTATED_OPENING].replace("_", ""))
            yield "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def passages(texts: Iterable[str]) -> Iterator[str]:
    """Whole sentences. Each line of a text is a paragraph."""
    chooser = random.Random(0)
    for text in texts:
        passage, size, wanted = "", 0, chooser.choice(FIRST_SIZES)
        for sentence in SENTENCE_GAP.split(re.sub(r"\s*\n\s*", "\n\n", text.strip())):
            if len(sentence) <= LONGEST_SENTENCE:
                passage, size = passage + sentence, size + len(re.findall(r"\w+|[^\w\s]", sentence))
            if size >= wanted:
                yield passage.strip()
                passage, size, wanted = "", 0, chooser.choice(LATER_SIZES)
        if size >= min(LATER_SIZES):
            yield passage.strip()
