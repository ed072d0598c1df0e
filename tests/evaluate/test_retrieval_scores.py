import json

import pytest
from annotated import annotated

from corefine import CorefineError, Resolution
from corefine.evaluate.retrieval_scores import best_by_bm25
from corefine.evaluate.scoring import ChainOptions, score_files

STORY = annotated("", "[Odette|p1] sails.\n\n[Tom|p2] paints.\n\n[She|p1] paints boats.")
TEXT = STORY.document.text
OTHERS = [{"text": words} for words in ("Rain fell.", "Bells rang.", "Dogs bark.", "Snow came.")]


def resolve(texts):
    for text in texts:
        rows = (STORY.mentions, STORY.entities) if text == TEXT else ((), ())
        yield Resolution(text, text, *map(tuple, rows), ())


def scored(tmp_path, *records):
    path = tmp_path / "questions.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    return score_files([path], {"model": resolve}, ChainOptions(chunk_size=18)).figures["model"]


def test_a_name_for_a_pronoun_finds_the_answer(tmp_path):
    questions = [
        {"question": "What does Odette paint?", "start": TEXT.index("boats"), "end": len(TEXT)},
        {"question": "Who sails?", "start": 0, "end": 6},
    ]
    figures = scored(tmp_path, {"text": TEXT, "questions": questions}, *OTHERS)
    assert figures["first result right with plain"] == 50
    assert figures["first result right with search_text"] == 100


def test_the_same_place_in_another_document_is_wrong_unless_the_sets_differ(tmp_path):
    asked = {"text": "Dogs sleep a lot.", "questions": [{"question": "Do dogs bark?", "start": 0, "end": 4}]}
    assert scored(tmp_path, asked, *OTHERS)["first result right with plain"] == 0
    assert scored(tmp_path, asked | {"set": "pets"}, *OTHERS)["pets, first result right with plain"] == 100


def test_a_question_is_only_words():
    assert best_by_bm25(["a b", "c NOT d", "e"], ['"NOT" (d*', "?", "z"]) == [1, None, None]


@pytest.mark.parametrize(
    ("questions", "message"),
    [([], "holds no question"), ([{"question": "Who?", "start": 0, "end": 99}], "line 1.*from 0 to 3")],
)
def test_bad_questions_are_refused(tmp_path, questions, message):
    with pytest.raises(CorefineError, match=message):
        scored(tmp_path, {"text": "Hi.", "questions": questions})
