"""A shard is one input file, or several small ones. It is read in chunks, and each chunk becomes a run."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from corefine.index.building.chunks import Chunk, index_chunk
from corefine.index.building.resources import Resources
from corefine.index.building.workspace import Workspace
from corefine.read.inputs import STANDARD_INPUT
from corefine.read.items import Document, ReadOptions
from corefine.read.reader import read_documents
from corefine.storage.files import published
from corefine.workers.batches import batched_by_size
from corefine.workers.garbage import keep_freed_memory
from corefine.workers.pool import IN_THIS_THREAD, Pool, open_pool
from corefine.workers.progress import SILENT, Progress

CHUNK_CHARS = 12_000_000
_DOCUMENT_CHARS = 200
"""What a document costs in memory besides its text."""
_SHARD_BYTES = 8 << 20
_MAX_SHARED_SPEEDUP = 3
"""Reading is a third of the work on a shard, and is not shared."""


@dataclass(frozen=True)
class Shard:
    number: int
    files: list[Path]
    size: int
    workspace: Workspace
    options: ReadOptions
    keep_text: bool

    @property
    def marker(self) -> Path:
        return self.workspace.shards / f"{self.number}.json"

    @property
    def can_be_sent(self) -> bool:
        """Only the main process can read standard input or a pipe."""
        return all(path != STANDARD_INPUT and path.is_file() for path in self.files)

    def report(self) -> dict[str, Any]:
        """What a finished shard found: its `runs`, `sources`, `skipped` records and `tally`."""
        return json.loads(self.marker.read_text())


def file_size(path: Path) -> int:
    return 0 if path == STANDARD_INPUT else path.stat().st_size


def plan_shards(
    files: list[Path], workspace: Workspace, options: ReadOptions, keep_text: bool
) -> list[Shard]:
    files = [path if path == STANDARD_INPUT else path.absolute() for path in files]
    return [
        Shard(number, group, sum(map(file_size, group)), workspace, options, keep_text)
        for number, group in enumerate(batched_by_size(files, file_size, _SHARD_BYTES))
    ]


def index_shard(shard: Shard, pool: Pool = IN_THIS_THREAD, progress: Progress = SILENT) -> Shard:
    """Read the shard here, and index its chunks on `pool`."""
    keep_freed_memory()
    report: dict[str, Any] = {"runs": [], "sources": [], "skipped": []}

    def documents() -> Iterator[Document]:
        for path in shard.files:
            count = 0
            for record in read_documents(path, shard.options):
                if isinstance(record, Document):
                    count += 1
                    yield record
                else:
                    report["skipped"].append(asdict(record))
            report["sources"].append({"file": path.name, "bytes": file_size(path), "documents": count})

    def chunks() -> Iterator[Chunk]:
        for batch in batched_by_size(documents(), lambda it: len(it.text) + _DOCUMENT_CHARS, CHUNK_CHARS):
            report["runs"].append(f"{shard.number}-{len(report['runs'])}")
            yield Chunk(report["runs"][-1], batch, shard.workspace, shard.keep_text)
            progress.advance(len(batch))
            del batch  # Or it would be held while the next is read.

    report["tally"] = sum(pool.map_unordered(index_chunk, chunks()), Counter())
    with published(shard.marker, racing=True) as path:
        path.write_text(json.dumps(report))
    return shard


def index_shards(shards: list[Shard], pool: Pool, resources: Resources, progress: Progress) -> None:
    """Each worker takes whole shards. One that would keep a worker busy alone is shared out in chunks."""
    pending = [shard for shard in shards if not shard.marker.exists()]
    total = sum(shard.size for shard in pending)
    n_workers = pool.size if resources.scheduler else resources.processes
    whole = []
    for shard in pending:
        if shard.size * min(max(2, n_workers), _MAX_SHARED_SPEEDUP) > total or not shard.can_be_sent:
            progress.start(f"Indexing {shard.files[-1].name}", None, "documents")
            index_shard(shard, pool, progress)
        else:
            whole.append(shard)
    if not whole:
        return
    progress.start("Indexing", sum(shard.size for shard in whole), "bytes")
    if n_workers == 1:
        for shard in whole:
            progress.advance(index_shard(shard, pool).size)
        return
    with nullcontext(pool) if resources.scheduler else open_pool(min(n_workers, len(whole))) as workers:
        for shard in workers.map_unordered(index_shard, sorted(whole, key=lambda shard: -shard.size)):
            progress.advance(shard.size)
