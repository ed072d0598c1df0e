"""Write a report: one page with its scripts, and their data."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import orjson

from corefine.errors import CorefineError
from corefine.report.data import DATA_FILE, ReportData
from corefine.storage.own_files import REPORT_MARKER, write_claim
from corefine.storage.staging import Staging
from corefine.tables.folder import open_results
from corefine.workers.progress import SILENT, Progress

ASSETS = Path(__file__).parent / "assets"
_WORK_FOLDER = ".unfinished-report"


def write_report(out: Path, folder: Path, *, force: bool = False, progress: Progress = SILENT) -> int:
    """Returns the number of documents."""
    data = ReportData(open_results(out), progress)
    staging = Staging(folder, _WORK_FOLDER, REPORT_MARKER, _report_files, last="index.html")
    staging.recover()
    _check_output(folder, force)
    with staging.open() as staged:
        _write_data(data, staged / "data", progress)
        assets = list(ASSETS.iterdir())
        for asset in assets:
            shutil.copyfile(asset, staged / asset.name)
        write_claim(staged / REPORT_MARKER, ["data/*.js", *(asset.name for asset in assets)])
        staging.commit()
    return len(data.documents)


def _write_data(data: ReportData, folder: Path, progress: Progress) -> None:
    """As scripts, because a page opened from a disk may run a script but may not fetch a file."""
    folder.mkdir()
    names = data.names()
    progress.start("Writing the report", len(names), "files")
    for name in names:
        with (folder / f"{name}.js").open("wb") as file:
            file.write(b'receive("%s", [\n' % name.encode())
            file.writelines(orjson.dumps(item) + b",\n" for item in data.items(name))
            file.write(b"]);\n")
        progress.advance(1)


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
    assets = sorted(ASSETS.iterdir(), key=lambda asset: asset.suffix != ".html")
    yield from (folder / asset.name for asset in assets)
    yield from (file for file in folder.glob("data/*.js") if DATA_FILE.fullmatch(file.name))
