"""Chains in JSON lines. A record has one of three shapes:

- `sentences`, and `clusters` of inclusive offsets among all their tokens;
- `text`, and `clusters` of offsets in characters, the end left out;
- `text`, and `mentions` with their `entity_id`, as in `results.jsonl`.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from corefine.errors import CorefineError
from corefine.evaluate.gold import (
    GoldDocument,
    checked_span,
    clusters_in_order,
    filled_lines,
    gold_document,
    in_original,
    malformed,
)
from corefine.evaluate.marks import MarkedDocument, marks_of_numbers
from corefine.read.items import ReadError
from corefine.read.jsonl import parse_json
from corefine.source import Source, Span
from corefine.tables.original import ORIGINAL, with_given_labels

PARTIAL = "partial"
"""True in a record whose clusters are only some of the text's."""


def is_jsonlines(first_line: str) -> bool:
    keys = ('"sentences"', '"clusters"', '"mentions"')
    return first_line.lstrip().startswith("{") and any(key in first_line for key in keys)


def read_jsonlines(path: Path, response: bool) -> Iterator[GoldDocument]:
    for number, document, is_partial in _records(path, response):
        if is_partial:
            raise malformed(path, number, f"it is `{PARTIAL}`, so it belongs in a file of such records only")
        yield document


def read_partial_jsonlines(path: Path) -> Iterator[MarkedDocument]:
    for number, document, is_partial in _records(path, False):
        if not is_partial:
            raise malformed(path, number, f"the first record is `{PARTIAL}`, so this one must be too")
        numbers = {span: entity for entity, cluster in enumerate(document.clusters, 1) for span in cluster}
        marks = marks_of_numbers(numbers, f"{path.name}, line {number}")
        yield MarkedDocument(document.doc_id, document.source, tuple(marks))


def _records(path: Path, response: bool) -> Iterator[tuple[int, GoldDocument, bool]]:
    for number, line in filled_lines(path):
        try:
            row = parse_json(line.encode())
            if not isinstance(row, dict):
                raise ReadError("not a JSON object")
            doc_id = str(row.get("doc_key") or row.get("doc_id") or row.get("id") or f"{path.name}:{number}")
            # Many systems write `predicted_clusters` beside the gold ones.
            key = "predicted_clusters" if response and "predicted_clusters" in row else "clusters"
            yield number, _document(doc_id, row, key), row.get(PARTIAL) is True
        except (ReadError, CorefineError) as error:
            raise malformed(path, number, str(error).removesuffix(".")) from error


def _document(doc_id: str, row: dict[str, Any], key: str) -> GoldDocument:
    text, given = row.get("text"), row.get(key)
    if "sentences" in row and isinstance(given, list):
        source = Source.from_sentences(row["sentences"])
        clusters = _clusters(given, partial(_between_tokens, list(chain.from_iterable(source.sentences))))
        document = gold_document(doc_id, source, clusters, [""] * len(clusters))
        return in_original(document, row[ORIGINAL]) if ORIGINAL in row else document
    if isinstance(text, str) and isinstance(given, list):
        return GoldDocument(doc_id, "", text, _clusters(given, partial(_without_margin, text)), [])
    if isinstance(text, str) and isinstance(row.get("mentions"), list):
        return _result(doc_id, text, row["mentions"], row.get("quotations") or [])
    raise ReadError(f"a record needs the lists `sentences` and `{key}`, or a `text` and the list `{key}`")


def _result(doc_id: str, text: str, mentions: list[object], quotations: list[object]) -> GoldDocument:
    entity_of: dict[Span, int] = {}
    for mention in mentions:
        match mention:
            case {"start": start, "end": end, "entity_id": int(entity)}:
                entity_of.setdefault(checked_span([start, end], text), entity)
            case _:
                raise ReadError(f"the mention {mention!r:.40} needs a `start`, an `end` and an `entity_id`")
    rows = (row for row in quotations if isinstance(row, dict) and isinstance(row.get("start"), int))
    labels = with_given_labels(text, [(row["start"], row.get("confidence")) for row in rows]).speaker_labels
    return GoldDocument(doc_id, "", text, clusters_in_order(entity_of), [], speaker_labels=labels)


def _clusters(given: list[object], span_of: Callable[[object], Span]) -> list[list[Span]]:
    entity_of: dict[Span, int] = {}
    for entity, mentions in enumerate(given):
        for mention in mentions if isinstance(mentions, list) else [mentions]:
            entity_of.setdefault(span_of(mention), entity)
    return clusters_in_order(entity_of)


def _between_tokens(tokens: list[Span], mention: object) -> Span:
    match mention:
        case [int(first), int(last)] if 0 <= first <= last < len(tokens):
            return tokens[first][0], tokens[last][1]
    raise ReadError(f"{mention!r:.40} is not a first and a last token from 0 to {len(tokens) - 1}")


def _without_margin(text: str, mention: object) -> Span:
    """A selection with the mouse often takes a space along."""
    start, end = checked_span(mention, text)
    words = text[start:end]
    if words.isspace():
        raise ReadError(f"{mention!r:.40} holds only white space")
    return end - len(words.lstrip()), start + len(words.rstrip())
