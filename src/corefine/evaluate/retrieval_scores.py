"""How often a search over chunks puts the right one first."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing

from corefine.chunks import Chunk, chunk
from corefine.evaluate.gold_questions import QuestionedDocument
from corefine.results import Resolution

Retriever = Callable[[list[str], list[str]], list[int | None]]
"""Takes passages and questions, and gives the number of each question's best passage."""

INDEXED: dict[str, Callable[[QuestionedDocument, Chunk], str]] = {
    "plain": lambda document, passage: document.text[passage.start : passage.end],
    "title and plain": lambda document, passage: f"{document.title}\n{INDEXED['plain'](document, passage)}",
    "text": lambda _, passage: passage.text,
    "search_text": lambda _, passage: passage.search_text,
}
"""What a search may hold of each chunk."""


def best_by_bm25(passages: list[str], questions: list[str]) -> list[int | None]:
    """SQLite's FTS5 ranks the passages that have any word of the question, with Porter's stemmer."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE passages USING fts5(words, content = '', tokenize = porter)")
        database.executemany("INSERT INTO passages (rowid, words) VALUES (?, ?)", enumerate(passages))

        def best(question: str) -> int | None:
            any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question)) or '""'
            found = database.execute("SELECT rowid FROM passages(?) ORDER BY rank, rowid LIMIT 1", [any_word])
            return next((number for (number,) in found), None)

        return list(map(best, questions))


def score_retrieval(
    documents: Sequence[QuestionedDocument],
    resolutions: Iterable[Resolution],
    size: int,
    min_confidence: float,
    retriever: Retriever = best_by_bm25,
    indexed: Iterable[str] = tuple(INDEXED),
) -> dict[str, float]:
    """In percent. The first result is right if it is a chunk of the question's document that overlaps the
    answer. All ways of indexing have the same cuts."""
    chunks: defaultdict[str, list[tuple[QuestionedDocument, Chunk]]] = defaultdict(list)
    for document, resolution in zip(documents, resolutions, strict=True):
        cut = chunk(resolution, size, min_confidence=min_confidence, title=document.title)
        chunks[document.collection] += ((document, passage) for passage in cut)
    figures = {}
    for collection, passages in chunks.items():
        asked = [(d, question) for d in documents if d.collection == collection for question in d.questions]
        for name in indexed if asked else ():
            best = retriever([INDEXED[name](*each) for each in passages], [q.question for _, q in asked])
            right = 0
            for (document, question), number in zip(asked, best, strict=True):
                if number is not None and passages[number][0] is document:
                    right += (
                        passages[number][1].start < question.end and question.start < passages[number][1].end
                    )
            figures[figure_name(collection, name)] = 100 * right / len(asked)
    return figures


def figure_name(collection: str, indexed: str) -> str:
    return f"{collection + ', ' if collection else ''}first result right with {indexed}"
