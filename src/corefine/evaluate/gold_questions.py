"""Documents with questions, each of which marks the stretch that answers it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corefine.evaluate.gold import filled_lines, malformed
from corefine.read.items import ReadError
from corefine.read.jsonl import parse_json


@dataclass(frozen=True, slots=True)
class Question:
    question: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class QuestionedDocument:
    collection: str
    """The documents of one collection are searched together."""
    title: str
    text: str
    questions: list[Question]


def is_questions(first_line: str) -> bool:
    try:
        row = parse_json(first_line.encode())
    except ReadError:
        return False
    return isinstance(row, dict) and "questions" in row


def read_questions(path: Path) -> Iterator[QuestionedDocument]:
    for number, line in filled_lines(path):
        try:
            yield _document(parse_json(line.encode()))
        except ReadError as error:
            raise malformed(path, number, str(error).removesuffix(".")) from error


def _document(row: Any) -> QuestionedDocument:
    if not isinstance(row, dict) or not isinstance(text := row.get("text"), str):
        raise ReadError("a record needs the string `text`")
    asked = row.get("questions") or []
    questions = [_question(each, len(text)) for each in (asked if isinstance(asked, list) else [asked])]
    return QuestionedDocument(str(row.get("set") or ""), str(row.get("title") or ""), text, questions)


def _question(given: Any, length: int) -> Question:
    match given:
        case {"question": str(question), "start": int(start), "end": int(end)} if 0 <= start < end <= length:
            return Question(question, start, end)
    raise ReadError(
        f"{given!r:.60} needs a `question`, and the `start` and `end` of its answer, from 0 to {length}"
    )
