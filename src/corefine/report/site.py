"""Write a report: one page, and the data that it loads as it is needed.

Data files are scripts, because a page opened from a disk may run a script but may not fetch a file.
"""

import re
import shutil
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import orjson

from corefine.catalogue import store
from corefine.errors import CorefineError
from corefine.storage.own_files import REPORT_MARKER, write_claim
from corefine.storage.staging import Staging
from corefine.tables.by_document import DocumentRows, read_document_rows
from corefine.tables.folder import Results, open_results
from corefine.workers.progress import SILENT, Progress

_ASSETS = Path(__file__).parent / "assets"
_DATA_FILE = re.compile(r"(summary|entities|phrases|(texts|entities|phrases)-\d+)\.js")
_WORK_FOLDER = ".unfinished-report"
_CHARS_PER_FILE = 200_000
_ENTRIES_PER_FILE = 500
_OPENING_CHARS = 120

# The page's scripts take these columns by position.
_COLUMNS = {
    "documents": ["source", "text"],
    "mentions": ["start", "end", "entity_id", "kind", "antecedent_id", "score", "method"],
    "entities": ["name", "aliases", "semantic_class"],
    "it": ["start", "end", "label", "probability", "reason", "queries"],
}


def write_report(out: Path, folder: Path, *, force: bool = False, progress: Progress = SILENT) -> int:
    """Returns the number of documents."""
    results = open_results(out)
    catalogue = store.open_catalogue(results) if results.run["command"] == "resolve" else None
    staging = Staging(folder, _WORK_FOLDER, REPORT_MARKER, _report_files, last="index.html")
    staging.recover()
    _check_output(folder, force)
    with staging.open() as staged:
        n_documents = _write_all_data(results, catalogue, staged / "data", progress)
        assets = list(_ASSETS.iterdir())
        for asset in assets:
            shutil.copyfile(asset, staged / asset.name)
        write_claim(staged / REPORT_MARKER, ["data/*.js", *(asset.name for asset in assets)])
        staging.commit()
    return n_documents


def _write_all_data(
    results: Results, catalogue: store.Catalogue | None, data: Path, progress: Progress
) -> int:
    data.mkdir()
    documents = list(_write_texts(results, data, progress))
    if catalogue:
        numbers = {doc_id: number for number, (doc_id, *_) in enumerate(documents)}
        for section in (store.ENTITIES, store.PHRASES):
            _write_section(catalogue, section, numbers, data)
    summary = {
        "title": results.folder.resolve().name,
        "hasCatalogue": catalogue is not None,
        "entriesPerFile": _ENTRIES_PER_FILE,
        "rows": results.run["rows"],
        "documents": documents,
        "errors": [list(row.values()) for row in results.read("errors").to_pylist()],
    }
    _write_data(data, "summary", summary.items())
    return len(documents)


def _check_output(folder: Path, force: bool) -> None:
    if folder.is_file():
        raise CorefineError(f"{folder} is a file, and a report is a folder. Choose another -o.")
    if not folder.exists() or all(path.name == _WORK_FOLDER for path in folder.iterdir()):
        return
    if not (folder / REPORT_MARKER).exists():
        raise CorefineError(f"{folder} holds files that are not a corefine report. Choose another -o.")
    if not force:
        raise CorefineError(
            f"{folder} already holds a report. Choose another -o, or add --force to replace it."
        )


def _report_files(folder: Path) -> Iterator[Path]:
    """The page first, so that a report with parts missing cannot be opened."""
    assets = sorted(_ASSETS.iterdir(), key=lambda asset: asset.suffix != ".html")
    yield from (folder / asset.name for asset in assets)
    yield from (file for file in folder.glob("data/*.js") if _DATA_FILE.fullmatch(file.name))


def _write_texts(results: Results, data: Path, progress: Progress) -> Iterator[list]:
    """Yields each document's line in the list: its id, opening words, size, file and place in that file."""
    progress.start("Writing the report", results.run["rows"]["documents"], "documents")
    for file, group in groupby(
        _with_file_numbers(read_document_rows(results, _COLUMNS)), lambda pair: pair[0]
    ):
        texts = []
        for place, (_, document) in enumerate(group):
            texts.append([[list(row.values()) for row in document.rows[table]] for table in _COLUMNS])
            text = document.rows["documents"][0]["text"]
            opening = " ".join(text[:_OPENING_CHARS].split())
            yield [document.doc_id, opening, len(text.split()), file, place]
            progress.advance(1)
        _write_data(data, f"texts-{file}", texts)


def _with_file_numbers(documents: Iterable[DocumentRows]) -> Iterator[tuple[int, DocumentRows]]:
    file = size = 0
    for document in documents:
        length = len(document.rows["documents"][0]["text"])
        if size and size + length > _CHARS_PER_FILE:
            file, size = file + 1, 0
        size += length
        yield file, document


def _write_section(
    catalogue: store.Catalogue, section: store.Section, numbers: dict[str, int], data: Path
) -> None:
    columns = ("name", "aliases", "semantic_class", "n_documents", "n_mentions")
    entries = catalogue.rows(section.entries)
    _write_data(data, section.name, ([entry[column] for column in columns] for entry in entries))
    occurrences = catalogue.rows(section.occurrences)
    for file, rows in groupby(occurrences, lambda row: row["catalogue_id"] // _ENTRIES_PER_FILE):
        found = (
            [row["catalogue_id"], numbers[row["doc_id"]], row["entity_ids"][0], row["n_mentions"]]
            for row in rows
        )
        _write_data(data, f"{section.name}-{file}", found)


def _write_data(data: Path, name: str, items: Iterable[Any]) -> None:
    with (data / f"{name}.js").open("wb") as file:
        file.write(b'receive("%s", [\n' % name.encode())
        file.writelines(orjson.dumps(item) + b",\n" for item in items)
        file.write(b"]);\n")
