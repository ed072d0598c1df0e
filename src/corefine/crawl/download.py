"""From the name of a crawl to a folder of verified WET files."""

import gzip
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from corefine.crawl.transfer import NotFoundError, Server, TransferError, is_sound
from corefine.errors import CorefineError
from corefine.storage.locks import locked
from corefine.storage.manifest import sha256_of
from corefine.workers.progress import SILENT, Progress

# The folder's own records are hidden files, which `index build` passes over.
CHECKSUMS = ".sha256sums"
_WARC_START = b"WARC/"
_MAX_FAILURES_IN_A_ROW = 3
_CRAWL_ID = re.compile(r"CC-MAIN-[0-9]{4}-[0-9]{2}")
_WET_PATH = re.compile(r"(?:\w[\w.-]*/)*\w[\w.-]*\.gz", re.ASCII)


@dataclass
class Download:
    files: list[Path] = field(default_factory=list)
    """Every file asked for that is now whole on disk."""
    already_there: int = 0
    retries: int = 0
    set_aside: list[Path] = field(default_factory=list)
    """Where damaged files that were in the way are now."""
    failed: dict[str, str] = field(default_factory=dict)
    """The cause, by file name."""
    not_tried: int = 0


def download_crawl(
    crawl_id: str, n_files: int, folder: Path, *, skip: int = 0, server: Server, progress: Progress = SILENT
) -> Download:
    """Fetch `n_files` in the order of the crawl's listing. A second call fetches only what is missing."""
    crawl_id = crawl_id.strip().upper()
    if not _CRAWL_ID.fullmatch(crawl_id):
        raise CorefineError(f"{crawl_id!r} is not the name of a crawl. Give one like CC-MAIN-2025-33.")
    if urlsplit(server.base_url).scheme not in ("http", "https"):
        raise CorefineError(f"{server.base_url!r} is not a web address. Start it with https:// or http://.")
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / ".lock", f"Another download is writing to {folder}. Wait for it to end."):
        listed = _listing(crawl_id, folder, server)
        if skip + n_files > len(listed):
            raise CorefineError(
                f"{crawl_id} has {len(listed):,} files, not {skip + n_files:,}. Lower --files or --skip."
            )
        progress.start("Downloading", n_files, "files")
        return _fetch_all(listed[skip : skip + n_files], folder, server, progress)


def _listing(crawl_id: str, folder: Path, server: Server) -> list[tuple[str, str]]:
    """Each file's path on the server, and its name here."""
    copy = folder / ".wet.paths.gz"
    try:
        server.fetch(f"crawl-data/{crawl_id}/wet.paths.gz", copy)
    except NotFoundError as error:
        raise CorefineError(f"{server.base_url} has no crawl {crawl_id}. Check the name.") from error
    except TransferError as error:
        raise CorefineError(
            f"Could not list {crawl_id} at {server.base_url}: {error}. Check the network and try again."
        ) from error
    paths = list(dict.fromkeys(gzip.decompress(copy.read_bytes()).decode(errors="replace").split()))
    copy.unlink()
    for path in paths:
        if not _WET_PATH.fullmatch(path):
            raise CorefineError(
                f"The listing of {crawl_id} has {path[:80]!r}, no WET file. Check --base-url."
            )
    names = [PurePosixPath(path).name for path in paths]
    if len(set(names)) < len(names):
        # Segments may share file names.
        names = [path.replace("/", "_") for path in paths]
    return list(zip(paths, names, strict=True))


def _fetch_all(wanted: list[tuple[str, str]], folder: Path, server: Server, progress: Progress) -> Download:
    download = Download()
    checksums = _read_checksums(folder / CHECKSUMS)
    failures_in_a_row = 0
    for path, name in wanted:
        target = folder / name
        if failures_in_a_row == _MAX_FAILURES_IN_A_ROW:
            download.not_tried += 1
            continue
        if target.is_file() and _is_whole(target, checksums.get(name)):
            download.already_there += 1
            progress.advance(1)
        else:
            if target.exists():
                download.set_aside.append(target.replace(folder / f".{name}.damaged"))
            try:
                server.fetch(path, target, _WARC_START, progress)
            except TransferError as error:
                download.failed[name] = str(error)
                failures_in_a_row += 1
                continue
            failures_in_a_row = 0
            with (folder / CHECKSUMS).open("a", encoding="utf-8") as file:
                file.write(f"{sha256_of(target)}  {name}\n")
        download.files.append(target)
    download.retries = server.retried
    return download


def _read_checksums(path: Path) -> dict[str, str]:
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else []
    return {name: checksum for checksum, _, name in (line.partition("  ") for line in lines)}


def _is_whole(file: Path, checksum: str | None) -> bool:
    """A file that came some other way has no recorded checksum."""
    return sha256_of(file) == checksum if checksum else is_sound(file, _WARC_START)
