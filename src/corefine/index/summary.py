"""Say what an index holds."""

import json
from collections.abc import Iterator
from typing import Any

from corefine.index.store import Index
from corefine.index.table.checksums import verify_files
from corefine.index.table.layout import SKIPPED_FILE, SOURCES_FILE
from corefine.index.tokens import ANCHORS

_DOCUMENT_DROPS = ("unreadable", "not_english")


def headline(index: Index) -> str:
    manifest = index.manifest
    size = sum(file["bytes"] for file in manifest["files"].values())
    return (
        f"{manifest['tokens']:,} tokens in {manifest['sentences']:,} distinct sentences "
        f"from {manifest['documents']:,} documents, {size / 1e6:,.1f} MB"
    )


def drops(index: Index) -> Iterator[str]:
    for reason, count in index.manifest["drops"].items():
        unit = "record" if reason in _DOCUMENT_DROPS else "sentence"
        yield f"{reason}: {count:,} {unit}{'s' * (count != 1)}"


def skipped(index: Index) -> Iterator[str]:
    for row in _rows(index, SKIPPED_FILE):
        yield f"{row['source']}{', ' if row['record'] else ''}{row['record']}: {row['reason']}"


def describe(index: Index) -> Iterator[str]:
    manifest, pruning = index.manifest, index.pruning
    yield f"Index: {index.folder} (format version {manifest['format_version']}, checksum {index.checksum})"
    yield f"Corpus: {headline(index)}"
    yield f"Anchors: {', '.join(sorted(ANCHORS))}"
    yield f"Tokens kept: {index.before} before the anchor, {index.after} from it on"
    if pruning:
        yield f"Pruned: phrases of over {pruning['short']} tokens need {pruning['min_count']} occurrences"
    for name, key in (("Lucene", "lucene"), ("KenLM", "lm")):
        details = manifest.get(key) or {}
        yield f"{name}: {', '.join(f'{key} {value}' for key, value in details.items()) or 'none'}"
    yield "Dropped:"
    yield from (f"  {line}" for line in drops(index))
    yield "Sources:"
    for row in _rows(index, SOURCES_FILE):
        yield f"  {row['file']}: {row['bytes']:,} bytes, {row['documents']:,} documents"
    for number, line in enumerate(skipped(index)):
        yield f"  {line}" if number else f"Skipped:\n  {line}"


def _rows(index: Index, name: str) -> Iterator[dict[str, Any]]:
    if name not in index.manifest["files"]:
        return
    verify_files(index.folder, {name: index.manifest["files"][name]})
    with (index.folder / name).open("rb") as file:
        yield from map(json.loads, file)
