"""What JSONL, CSV and Parquet share: finding the columns and making a document of a row."""

from collections.abc import Iterable

from corefine.read.items import Document, ReadError, ReadOptions
from corefine.read.streams import OpenFile

Columns = tuple[str, str | None, str | None]
"""The names of the text, id and URL columns, as the file spells them."""


def find_column(names: Iterable[str], wanted: str) -> str | None:
    """The exact name, or else the same one in another letter case or with spaces around it."""
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    best = [name for name in alike if name == wanted] or alike
    if len(best) > 1:
        raise ReadError(f"{len(best)} columns are called {wanted!r}; rename all but one")
    return best[0] if best else None


def find_columns(names: list[str], options: ReadOptions) -> Columns:
    text, doc_id = find_column(names, options.text_column), find_column(names, options.id_column)
    if text is None:
        raise missing_column(names, options.text_column, "--text-column")
    if doc_id is None and options.id_column != ReadOptions().id_column:
        raise missing_column(names, options.id_column, "--id-column")
    return text, doc_id, "url" if "url" in names else None


def missing_column(names: list[str], wanted: str, option: str) -> ReadError:
    shown = ", ".join(repr(name[:30]) for name in names[:10]) or "none"
    return ReadError(f"no column {wanted!r} (found: {shown}); name the right one with {option}")


def make_document(file: OpenFile, number: int, text: object, doc_id: object, url: object) -> Document:
    if not isinstance(text, str):
        found = "null" if text is None else f"of type {type(text).__name__}"
        raise ReadError(f"{file.options.text_column!r} is {found}, not a string")
    name = f"{file.name}:{number}" if doc_id is None or doc_id == "" else str(doc_id)
    return Document(name, file.source, text, url if isinstance(url, str) else "")
