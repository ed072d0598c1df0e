"""Recognise what corefine wrote, so that results kept among the documents are not read as documents.

A folder says itself which files are corefine's: in its manifest or, where it has none, in a claim.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from corefine.storage.manifest import MANIFEST_NAMES, write_json

REPORT_MARKER = ".corefine-report"
UNFINISHED = "unfinished.json"

# Release 0.1.0 put no patterns in its claims. These describe its folders and never change.
_FIRST_REPORT = ("index.html", "report.css", "*.js", "data/*.js")
_FIRST_UNFINISHED = (
    *(f"{table}/part-*.parquet" for table in ("documents", "mentions", "entities", "it", "errors")),
    "catalogue/*.parquet",
    "results.jsonl",
    "results.conllu",
)


def write_claim(path: Path, patterns: Iterable[str], details: dict[str, Any] | None = None) -> None:
    """Say that the files beside `path` that match `patterns` are corefine's."""
    write_json(path, {**(details or {}), "written_by": "corefine", "file_patterns": sorted(patterns)})


def own_files(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    """The files of the results, report, index or model in `folder`, which holds the files `names`."""
    for name in MANIFEST_NAMES.intersection(names):
        manifest = _read_object(folder / name)
        if "format_version" in manifest and isinstance(manifest.get("files"), dict):
            yield from (folder / listed for listed in (name, *manifest["files"]))
    patterns: list[str] = []
    if REPORT_MARKER in names:
        patterns += _read_object(folder / REPORT_MARKER).get("file_patterns", _FIRST_REPORT)
    if UNFINISHED in names and (claim := _read_object(folder / UNFINISHED)).get("written_by") == "corefine":
        patterns += [UNFINISHED, *claim.get("file_patterns", _FIRST_UNFINISHED)]
    for pattern in patterns:
        yield from folder.glob(pattern)


def _read_object(path: Path) -> dict[str, Any]:
    """Empty unless it starts as `write_json` does: a user's file of such a name may be huge."""
    try:
        with path.open(encoding="utf-8") as file:
            start = file.read(4)
            return json.loads(start + file.read()) if start == '{\n "' else {}
    except (OSError, ValueError):
        return {}
