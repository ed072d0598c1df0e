"""Questions on articles and tales, in the form that `corefine score` reads."""

import csv
import io
import json
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from sources.github import GitHub

XQUAD = "google-deepmind/xquad/7d30520"
FAIRYTALEQA = "uci-soe/FairytaleQAData/a24ddc1"
_TALE_FILES = r"data-by-train-split/(?:section-stories|questions)/val/(.+)-(story|questions)\.csv"
_BREAK = "\n\n"


def question_rows(github: GitHub) -> Iterator[dict[str, Any]]:
    """Half of XQuAD's articles are left unseen, for independent checks."""
    yield from map(_article, json.loads(github.get(f"{XQUAD}/xquad.en.json"))["data"][::2])
    tables = {
        match.groups(): list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=None)))
        for match, content in github.matching(FAIRYTALEQA, _TALE_FILES)
    }
    for name in sorted({name for name, _ in tables}):
        yield _tale(name, tables[name, "story"], tables[name, "questions"])


def _article(article: dict[str, Any]) -> dict[str, Any]:
    text, starts = _joined([paragraph["context"] for paragraph in article["paragraphs"]])
    questions = []
    for start, paragraph in zip(starts, article["paragraphs"], strict=False):
        for asked in paragraph["qas"]:
            answer = asked["answers"][0]
            at = start + answer["answer_start"]
            questions.append({"question": asked["question"], "start": at, "end": at + len(answer["text"])})
    name = article["title"]
    return {"id": name, "set": "xquad", "title": name.replace("_", " "), "text": text, "questions": questions}


def _tale(name: str, sections: list[dict[str, str]], asked: list[dict[str, str]]) -> dict[str, Any]:
    """A question on several sections is left out."""
    text, starts = _joined([section["text"].strip() for section in sections])
    places = {
        section["section"]: {"start": start, "end": following - len(_BREAK)}
        for section, start, following in zip(sections, starts, starts[1:], strict=False)
    }
    questions = [
        {"question": row["question"], **places[row["cor_section"]]}
        for row in asked
        if row["cor_section"] in places
    ]
    title = name.replace("-", " ")
    return {"id": name, "set": "fairytaleqa", "title": title, "text": text, "questions": questions}


def _joined(parts: list[str]) -> tuple[str, list[int]]:
    """The text, and where each part starts; then its length."""
    ended = [part + _BREAK for part in parts]
    return "".join(ended), [0, *accumulate(map(len, ended))]
