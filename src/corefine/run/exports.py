"""The files that a run can write beside its tables. Each is the bytes of one document after another."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from corefine.read.items import Document
from corefine.tables.corefud import renumbered
from corefine.tables.original import ORIGINAL, original_of
from corefine.tables.rows import record_of

Answers = Mapping[int, tuple[Document, Any]]
"""What the engine said of each document, by its number in the input."""


@dataclass(frozen=True)
class Export:
    file_name: str
    write: Callable[[Answers], Iterator[bytes]]
    relabel: Callable[[bytes, dict[str, Any], int], bytes]
    """Give a document that an update keeps its new columns and number."""


def json_line(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)


def _write_jsonl(answers: Answers) -> Iterator[bytes]:
    for document, answer in answers.values():
        yield json_line(record_of(document, answer))


def _relabel_jsonl(line: bytes, columns: dict[str, Any], _: int) -> bytes:
    return json_line(orjson.loads(line) | columns) if columns else line


def _write_jsonlines(answers: Answers) -> Iterator[bytes]:
    for document, resolution in answers.values():
        sentences = [[document.text[start:end] for start, end in tokens] for tokens in resolution.sentences]
        record = {"doc_key": document.doc_id, "sentences": sentences, "clusters": resolution.token_clusters}
        yield json_line(record | {ORIGINAL: original_of(document, resolution)})


def _relabel_jsonlines(line: bytes, columns: dict[str, Any], number: int) -> bytes:
    return _relabel_jsonl(line, {"doc_key": columns["doc_id"]} if "doc_id" in columns else {}, number)


def _write_corefud(answers: Answers) -> Iterator[bytes]:
    """A resolution keeps no syntax, so the texts are parsed again."""
    from corefine.parse.parser import load_parser
    from corefine.tables.treebank import corefud_of

    for number, (document, resolution) in answers.items():
        [parsed] = load_parser().parse([document.as_source()], entities=False)
        lines = corefud_of(document.doc_id, number, resolution, parsed, document.conllu)
        # In ASCII, since CoNLL-U allows no control character and only composed accents.
        original = json.dumps(original_of(document, resolution), separators=(",", ":"))
        yield lines.replace("\n# newpar\n", f"\n# {ORIGINAL} = {original}\n# newpar\n", 1).encode()


def _relabel_corefud(lines: bytes, columns: dict[str, Any], number: int) -> bytes:
    return renumbered(lines.decode(), number, columns.get("doc_id")).encode()


EXPORTS = {
    "jsonl": Export("results.jsonl", _write_jsonl, _relabel_jsonl),
    "jsonlines": Export("results.jsonlines", _write_jsonlines, _relabel_jsonlines),
    "corefud": Export("results.conllu", _write_corefud, _relabel_corefud),
}
