"""Cut the input into batches. They depend on nothing but the input, so any number of workers agree."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain

from corefine.read.items import Document, ReadOptions, Unreadable
from corefine.run.advice import Advice
from corefine.run.entries import Entry, Kept, approximate_size, read_entries
from corefine.run.ledger import Input
from corefine.run.update import Update
from corefine.workers.batches import batched_by_size

BATCH_CHARS = 40_000
# The text that makes a worker worth starting: about a second of work.
CHARS_PER_WORKER = {"resolve": 60_000, "it": 200_000}
# An update may go far before it finds work, and what is read ahead stays in memory.
_MOST_RECORDS_AHEAD = 100_000


@dataclass(frozen=True, slots=True)
class Position:
    """How far into the input a batch ends."""

    batches: int = 0
    records: int = 0
    chars: int = 0
    renamed_ids: int = 0
    sha256: str = ""
    """Of all records so far, which tells a resumed run whether even standard input is the same."""
    approximate_bytes: int = 0


@dataclass(frozen=True, slots=True)
class Batch:
    entries: dict[int, Entry]
    """By their number in the input, from 1."""
    end: Position

    @property
    def work(self) -> dict[int, Document | Unreadable]:
        return {n: entry.record for n, entry in self.entries.items() if not isinstance(entry.record, Kept)}

    @property
    def chars_of_work(self) -> int:
        return sum(self.entries[number].origin.chars for number in self.work)


def read_batches(
    inputs: Sequence[Input], options: ReadOptions, advice: Advice, update: Update | None = None
) -> Iterator[Batch]:
    """What `update` keeps counts as if it had been read, so an update is cut just as a fresh run is."""
    digest = hashlib.sha256()
    n_records = n_chars = n_renamed = 0
    files = update.files(options) if update else ((given, read_entries(given, options)) for given in inputs)
    with closing(UniqueIds(update.ids(dropped=False) if update else ())) as ids:
        batches = batched_by_size(_with_progress(files), lambda read: read[0].origin.chars, BATCH_CHARS)
        for number, batch in enumerate(batches, 1):
            entries: dict[int, Entry] = {}
            for entry, _ in batch:
                record, origin = entry.record, entry.origin
                n_records, n_chars = n_records + 1, n_chars + origin.chars
                if not isinstance(record, Unreadable):
                    if not entry.is_stored:
                        record = replace(record, doc_id=ids.claim(record.doc_id))
                    n_renamed += record.doc_id.startswith(f"{origin.wanted_id}#")
                    digest.update(repr((record.doc_id, origin.text_key, origin.place)).encode())
                entries[n_records] = _advised(replace(entry, record=record), advice, update)
            end = Position(number, n_records, n_chars, n_renamed, digest.hexdigest(), batch[-1][1])
            yield Batch(entries, end)


def _advised(entry: Entry, advice: Advice, update: Update | None) -> Entry:
    """Corrections go by `doc_id`, so this waits until that is settled."""
    entry = update.advised(entry, advice) if update else entry
    record = advice.given_to(entry.record) if isinstance(entry.record, Document) else entry.record
    return entry if record is entry.record else replace(entry, record=record)


def workers_worth_starting(batches: Iterator[Batch], most: int, command: str) -> tuple[int, Iterator[Batch]]:
    ahead: list[Batch] = []
    worth, records, chars, tasks = 1, 0, 0, 0
    for batch in batches:
        ahead.append(batch)
        work = batch.chars_of_work
        records, chars, tasks = records + len(batch.entries), chars + work, tasks + bool(work)
        worth = (
            most if records > _MOST_RECORDS_AHEAD else max(1, min(tasks, chars // CHARS_PER_WORKER[command]))
        )
        if worth >= most:
            break
    return min(worth, most), chain(iter(ahead), batches)


def _with_progress(files: Iterable[tuple[Input | None, Iterator[Entry]]]) -> Iterator[tuple[Entry, int]]:
    """Each entry, with about how many bytes of the input end with it."""
    file_end = 0
    for given, entries in files:
        done, file_end = file_end, file_end + (approximate_size(given) if given else 0)
        for entry in entries:
            done = min(done + entry.origin.chars, file_end)
            yield entry, done


class UniqueIds:
    """The second `a` becomes `a#2`. The ids live in a temporary database, so memory stays flat."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        # After an error, the garbage collector may close this from any thread.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, uses INTEGER) WITHOUT ROWID")
        self._database.executemany("INSERT INTO ids VALUES (?, 1)", zip(taken))

    def claim(self, wanted: str) -> str:
        while (uses := self._use(wanted)) > 1:
            suffixed = f"{wanted}#{uses}"
            if self._database.execute("INSERT OR IGNORE INTO ids VALUES (?, 1)", [suffixed]).rowcount:
                return suffixed
        return wanted

    def close(self) -> None:
        self._database.close()

    def _use(self, doc_id: str) -> int:
        self._database.execute(
            "INSERT INTO ids VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET uses = uses + 1", [doc_id]
        )
        return self._database.execute("SELECT uses FROM ids WHERE id = ?", [doc_id]).fetchone()[0]
