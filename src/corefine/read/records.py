"""What JSONL, CSV and Parquet share: finding the columns and making a document of a row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

from corefine.errors import CorefineError
from corefine.read.items import Document, ReadError, ReadOptions
from corefine.read.streams import OpenFile
from corefine.read.subtokens import from_subtokens
from corefine.source import Source, Span

NESTED_COLUMNS = ("turns", "sentences", "speakers", "subtoken_map", "sentence_map", "metadata")
_NAMED_FIELDS = ("title", "author", "date", "url")
_MAX_LISTED = 30


class Columns(NamedTuple):
    """As the file spells them. Without a text column, the words are under `turns` or `sentences`."""

    text: str | None
    doc_id: str | None


def find_column(names: Iterable[str], wanted: str) -> str | None:
    """The exact name, or else the same one in another letter case or with spaces around it."""
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    best = [name for name in alike if name == wanted] or alike
    if len(best) > 1:
        raise ReadError(f"{len(best)} columns are called {wanted!r}; rename all but one")
    return best[0] if best else None


def find_columns(names: list[str], options: ReadOptions) -> Columns:
    text, doc_id = find_column(names, options.text_column), find_column(names, options.id_column)
    if text is None and "turns" not in names and "sentences" not in names:
        raise missing_column(names, options.text_column, "--text-column")
    if doc_id is None and options.id_column != ReadOptions().id_column:
        raise missing_column(names, options.id_column, "--id-column")
    return Columns(text, "doc_key" if doc_id is None and "doc_key" in names else doc_id)


def missing_column(names: list[str], wanted: str, option: str) -> ReadError:
    shown = ", ".join(repr(name[:30]) for name in names[:10]) or "none"
    return ReadError(f"no column {wanted!r} (found: {shown}); name the right one with {option}")


def make_document(file: OpenFile, number: int, row: Mapping[Any, Any], columns: Columns) -> Document:
    doc_id = row.get(columns.doc_id)
    name = f"{file.name}:{number}" if doc_id is None or doc_id == "" else str(doc_id)
    fields = plain_fields({key: value for key, value in row.items() if key not in columns})
    try:
        return file.document(record_source(row, columns.text), fields, name)
    except CorefineError as error:
        raise ReadError(str(error)) from error


def record_source(row: Mapping[Any, Any], text_column: str | None) -> Source:
    source, mentions = _words_of(row, text_column), row.get("mentions")
    spans = list(filter(None, map(_as_span, mentions))) if isinstance(mentions, list) else []
    if not spans:
        return source
    if source.sentences and not row.get(text_column):
        tokens = list(chain.from_iterable(source.sentences))
        spans = [
            _in_characters(span, tokens, row.get("subtoken_map") or range(len(tokens))) for span in spans
        ]
    return replace(source, mentions=tuple(spans))


def _as_span(mention: Any) -> Any:
    """None for what is another kind of mention, such as a tweet's "@ann"."""
    match mention:
        case {"start": start, "end": end} | [int(start), end] | [int(start), end, str()]:
            return [start, end]
    return None


def _in_characters(mention: list[Any], tokens: list[Span], token_of: Sequence[int]) -> Span:
    """In a record of tokens, a mention is its first and last token, as a member of `clusters` is."""
    match mention:
        case [int(first), int(last)] if 0 <= first <= last < len(token_of) and token_of[last] < len(tokens):
            return tokens[token_of[first]][0], tokens[token_of[last]][1]
    raise ReadError(
        f"the mention {mention!r:.40} is not a first and a last token from 0 to {len(token_of) - 1}"
    )


def _words_of(row: Mapping[Any, Any], text_column: str | None) -> Source:
    text, turns, sentences = row.get(text_column), row.get("turns"), row.get("sentences")
    if not text and isinstance(turns, list) and turns:
        return Source.from_turns(turns)
    if not text and isinstance(sentences, list) and (sentences or text_column is None):
        if row.get("subtoken_map"):
            return from_subtokens(row)
        return Source.from_sentences(sentences, row.get("speakers") or None)
    if isinstance(text, str):
        return _with_tokens(Source(text), sentences) if isinstance(sentences, list) else Source(text)
    if text_column is None:
        raise ReadError("no text, and no list of 'turns' or 'sentences'; name a column with --text-column")
    found = "null" if text is None else f"of type {type(text).__name__}"
    raise ReadError(f"{text_column!r} is {found}, not a string")


def _with_tokens(source: Source, sentences: list[Any]) -> Source:
    """The record's tokens count if its text has them all, in order."""
    placed, end = [], 0
    for words in sentences:
        spans = []
        for word in words if isinstance(words, list) else [None]:
            if not isinstance(word, str) or not word or (start := source.text.find(word, end)) < 0:
                return source
            end = start + len(word)
            spans.append((start, end))
        placed.append(tuple(spans))
    return replace(source, sentences=tuple(placed))


def plain_fields(row: Mapping[Any, Any]) -> dict[str, str]:
    """Strings, numbers, dates and short lists of strings, with those under `metadata`, as in Dolma."""
    fields = dict(_plain(row))
    if isinstance(nested := row.get("metadata"), dict):
        for key, value in _plain(nested):
            fields[f"metadata.{key}" if fields.get(key) not in (None, "", value) else key] = value
    return fields


def _plain(row: Mapping[Any, Any]) -> Iterator[tuple[str, str]]:
    for key, value in row.items():
        usual = key.strip().lower()
        name = usual if usual in _NAMED_FIELDS and usual not in row else key
        if isinstance(value, bool):
            yield name, str(value).lower()
        elif isinstance(value, date):
            yield name, value.isoformat()
        elif isinstance(value, str | int | float | Decimal):
            yield name, str(value)
        elif isinstance(value, list) and len(value) <= _MAX_LISTED and key not in NESTED_COLUMNS:
            yield name, "; ".join(item for item in value if isinstance(item, str))
