"""The chains of jsonlines: `clusters` has inclusive offsets among all the tokens of `sentences`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from corefine.errors import CorefineError
from corefine.evaluate.gold import GoldDocument, filled_lines, gold_document, malformed
from corefine.read.items import ReadError
from corefine.read.jsonl import parse_json
from corefine.source import Source, Span


def is_jsonlines(first_line: str) -> bool:
    return first_line.lstrip().startswith("{") and '"sentences"' in first_line


def read_jsonlines(path: Path, response: bool) -> Iterator[GoldDocument]:
    """Many systems write `predicted_clusters` beside the gold ones, so a response's come first."""
    for number, line in filled_lines(path):
        try:
            row = parse_json(line.encode())
            if not isinstance(row, dict):
                raise ReadError("not a JSON object")
            key = "predicted_clusters" if response and "predicted_clusters" in row else "clusters"
            if "sentences" not in row or not isinstance(row.get(key), list):
                raise ReadError(f"a record needs the lists `sentences` and `{key}`")
            source = Source.from_sentences(row["sentences"])
            clusters = _clusters(row[key], list(chain.from_iterable(source.sentences)))
        except (ReadError, CorefineError) as error:
            raise malformed(path, number, str(error).removesuffix(".")) from error
        doc_id = str(row.get("doc_key") or row.get("id") or f"{path.name}:{number}")
        yield gold_document(doc_id, source, clusters, [""] * len(clusters))


def _clusters(given: list[object], tokens: list[Span]) -> list[list[Span]]:
    entity_of: dict[Span, int] = {}
    for entity, mentions in enumerate(given):
        for mention in mentions if isinstance(mentions, list) else [mentions]:
            match mention:
                case [int(first), int(last)] if 0 <= first <= last < len(tokens):
                    entity_of.setdefault((tokens[first][0], tokens[last][1]), entity)
                case _:
                    raise ReadError(
                        f"{mention!r:.40} is not a first and a last token from 0 to {len(tokens) - 1}"
                    )
    clusters: dict[int, list[Span]] = {}
    for span in sorted(entity_of):
        clusters.setdefault(entity_of[span], []).append(span)
    return list(clusters.values())
