"""Tell what kind of annotation a file holds, and read those that mark only some mentions."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from corefine.corrections import SUBJECTS
from corefine.errors import CorefineError
from corefine.evaluate import datasets
from corefine.evaluate.gold_corrections import Marking, add_corrections
from corefine.evaluate.gold_jsonlines import PARTIAL, read_partial_jsonlines
from corefine.evaluate.gold_questions import is_questions
from corefine.evaluate.gold_quotations import LITBANK_QUOTATIONS
from corefine.evaluate.hard_cases import read_hard_cases
from corefine.evaluate.marks import MarkedDocument, marks_of_numbers
from corefine.read.items import ReadError
from corefine.read.jsonl import parse_json
from corefine.source import Source

CHAINS, CASES, CORRECTIONS, SOME_CHAINS = "chains", "marked cases", "corrections", "some chains"
PARTIAL_KINDS = (CASES, CORRECTIONS, SOME_CHAINS)


def kind_of(path: Path) -> str:
    if path.name.lower().endswith(".tar.gz"):
        has_speakers = any(name.startswith(LITBANK_QUOTATIONS) for name in datasets.read_archive(path))
        return "LitBank's speakers" if has_speakers else "LitBank"
    line = datasets.first_line(path).lstrip()
    if not line.startswith("{"):
        if "Pronoun-offset" in line.split("\t"):
            return "GAP"
        return "Winogender" if line.startswith("sentid\t") else CHAINS
    with suppress(ReadError):
        if (record := parse_json(line.encode())).get(PARTIAL) is True:
            return SOME_CHAINS
        if record.keys() & {"clusters", "mentions"}:
            return CHAINS
    if is_questions(line):
        return "questions"
    keys = {"quotations": "PDNC", "marked": CASES} | dict.fromkeys(SUBJECTS.values(), CORRECTIONS)
    return next((kind for key, kind in keys.items() if f'"{key}"' in line), CHAINS)


def read_marks(paths: Sequence[Path], documents: Sequence[Path] = ()) -> Marking:
    """Files of any of PARTIAL_KINDS. `documents` are where the texts of corrections lie."""
    if documents and CORRECTIONS not in map(kind_of, paths):
        raise CorefineError("--documents gives the texts of a corrections file, and none was named.")
    marking = Marking()
    for path in paths:
        if (kind := kind_of(path)) == CORRECTIONS:
            add_corrections(marking, path, documents)
        elif kind == SOME_CHAINS:
            marking.documents += read_partial_jsonlines(path)
        else:
            for case in read_hard_cases(path):
                origin = f"{path.name}, line {case.line}"
                marks = tuple(marks_of_numbers(case.marks, origin))
                marking.documents.append(MarkedDocument(origin, Source(case.text), marks))
    marking.documents = [document for document in marking.documents if document.marks]
    return marking
