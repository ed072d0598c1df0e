"""What an update holds: the inputs' records, each matched with its stored document, and all that is kept.

A document is its file and its id in that file. Only `prune` lets one go, and never one that is out of reach.
"""

import os
import pickle
import re
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from corefine.read.items import Document, ReadOptions, Unreadable
from corefine.run.advice import Advice
from corefine.run.earlier import EarlierResults
from corefine.run.entries import Entry, Kept, read_entries
from corefine.run.ledger import CHARS_PER_RECORD, PIPES, Input, Origin, read_ledger
from corefine.run.places import lies_in, out_of_reach, recognise
from corefine.tables.folder import Results
from corefine.tables.rows import labels_of

_EMPTIED = "holds no text now, so the stored text is kept; --prune lets it go"
_ABSENT, _GIVEN, _DROPPED = range(3)
_TABLES = """
CREATE TABLE stored (file, state, doc_id, numbered, part, row, file_key, wanted_id, chars, text_key);
CREATE TABLE failed (file, part, row, file_key, wanted_id, chars);
CREATE TABLE reread (input, numbered, wanted_id, text_key, entry);
CREATE TABLE matches (reread INTEGER PRIMARY KEY, stored);
CREATE INDEX by_input ON reread (input);
"""
_INDEXES = """
CREATE INDEX by_state ON stored (file, state);
CREATE INDEX by_id ON stored (file, state, wanted_id);
CREATE INDEX by_id_and_text ON stored (file, state, wanted_id, text_key);
CREATE INDEX by_text ON stored (text_key, file, state, numbered);
CREATE INDEX by_file ON failed (file);
"""
# Tried in turn, each on all records of a file. A record that has only a number may have shifted, so its text
# counts for more; in a pipe, its number means nothing.
_MATCHES = (
    "by_id_and_text WHERE wanted_id = :id AND text_key = :text",
    "by_text WHERE :numbered AND numbered = 1 AND text_key = :text",
    "by_id WHERE NOT (:numbered AND :piped) AND wanted_id = :id",
)


@dataclass
class _StoredFile:
    number: int
    source: str
    place: bytes
    name: bytes
    checksum: str | None
    key: bytes | None = None
    """Of the content that was last read, if all of it was processed."""
    has_errors: bool = False
    is_unread: bool = False
    """Whether this run met an error in it."""


class Update:
    """The records live in a temporary database, so memory stays flat."""

    def __init__(self, results: Results, prune: bool) -> None:
        self.earlier = EarlierResults(results)
        self.n_kept = 0
        self.n_absent = 0
        """How many of those kept were not among what the inputs gave."""
        self.n_advised = 0
        """How many stored texts were resolved again for their corrections or names."""
        self._prune = prune
        self._files: dict[bytes, _StoredFile] = {}
        self._inputs: list[tuple[Input, _StoredFile | None]] = []
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        for part in range(results.n_parts):
            self._load(results, part)
        self._database.executescript(_INDEXES)

    def close(self) -> None:
        self._database.close()

    def match(self, paths: Sequence[Path], inputs: Sequence[Input], options: ReadOptions) -> None:
        """Read the stored files that have changed, which settles the documents that stay, and their ids."""
        checksums = {place: file.checksum for place, file in self._files.items()}
        places = recognise(paths, inputs, checksums, partial(self._holds_most_of, options))
        for number, given in enumerate(inputs):
            file = self._files[places[given.path]] if given.path in places else None
            if file and file.name and given.place != PIPES:
                given = replace(given, name=os.fsdecode(file.name))
            self._inputs.append((given, file))
            if file and _is_unchanged(given, file):
                query = "UPDATE stored SET state = ? WHERE file = ? AND file_key = ?"
                self._database.execute(query, [_GIVEN, file.number, given.key])
            elif file:
                self._reread(number, given, file, options)
        if self._prune:
            unreachable = out_of_reach(paths, inputs)
            self._database.executemany(
                "UPDATE stored SET state = ? WHERE file = ? AND state = ?",
                (
                    (_DROPPED, file.number, _ABSENT)
                    for file in self._files.values()
                    if not file.is_unread and not (unreachable and lies_in(file.place, unreachable))
                ),
            )

    def ids(self, dropped: bool) -> Iterator[str]:
        """Of the stored documents that go, or of those that stay."""
        query = "SELECT doc_id FROM stored WHERE (state = ?) = ? ORDER BY rowid"
        return (doc_id for (doc_id,) in self._database.execute(query, [_DROPPED, dropped]))

    def files(self, options: ReadOptions) -> Iterator[tuple[Input | None, Iterator[Entry]]]:
        """The entries of each file, in the order of a fresh run."""
        last_input = {file.number: number for number, (_, file) in enumerate(self._inputs) if file}
        others = [file for file in self._files.values() if file.number not in last_input]
        paths = [*(given.path for given, _ in self._inputs), *(Path(file.source) for file in others)]
        for number in sorted(range(len(paths)), key=paths.__getitem__):
            if number >= len(self._inputs):
                yield None, self._not_given(others[number - len(self._inputs)])
                continue
            given, file = self._inputs[number]
            if file is None:
                yield given, map(self._with_known_rows, read_entries(given, options))
                continue
            yield given, self._unchanged(given, file) if _is_unchanged(given, file) else self._renewed(number)
            if last_input[file.number] == number:
                yield None, self._absent(file, given.origin(), with_keys=False)

    def advised(self, entry: Entry, advice: Advice) -> Entry:
        """A stored text is resolved again if other corrections or listed names bear on it now."""
        if not isinstance(kept := entry.record, Kept):
            return entry
        notes, stored = self.earlier.notes(kept), self.earlier.results.run["checksums"]
        if notes.corrections_key == advice.corrections_key(kept.doc_id) and (
            stored.get("names") == advice.checksums.get("names")
            or notes.names_key == advice.names_key(self.earlier.document(kept).text)
        ):
            return entry
        self.n_kept -= 1
        self.n_advised += 1
        # Rows that another document lent may bear that one's corrections.
        fallback = (kept, entry.origin) if entry.is_stored and not kept.labels else entry.fallback
        return replace(entry, record=self.earlier.document(kept), fallback=fallback)

    def note_unrenewed(self, number: int) -> None:
        """So many stored documents stay because their new text could not be processed."""
        self.n_kept += number
        self.n_absent += number

    def _load(self, results: Results, part: int) -> None:
        for origin, source, doc_id, row in read_ledger(results, part):
            file = self._files.setdefault(origin.place, _StoredFile(len(self._files), source, *origin[4:]))
            file.key, file.name = file.key or origin.file_key, file.name or origin.name
            if doc_id is None:
                file.has_errors = True
                values = [file.number, part, row, *origin[:3]]
                self._database.execute("INSERT INTO failed VALUES (?, ?, ?, ?, ?, ?)", values)
            else:
                values = [file.number, _ABSENT, doc_id, _is_numbered(origin), part, row, *origin[:4]]
                self._database.execute("INSERT INTO stored VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)

    def _holds_most_of(self, options: ReadOptions, given: Input, place: bytes) -> bool:
        rows = self._database.execute(
            "SELECT text_key FROM stored WHERE file = ?", [self._files[place].number]
        )
        stored = {key for (key,) in rows}
        shared = stored.intersection(entry.origin.text_key for entry in read_entries(given, options))
        return len(shared) > len(stored) / 2

    def _reread(self, number: int, given: Input, file: _StoredFile, options: ReadOptions) -> None:
        run = self._database.execute
        for entry in read_entries(given, options):
            origin = entry.origin
            file.is_unread |= isinstance(entry.record, Unreadable)
            values = [number, _is_numbered(origin), origin.wanted_id, origin.text_key, pickle.dumps(entry)]
            run("INSERT INTO reread VALUES (?, ?, ?, ?, ?)", values)
        unmatched = """
            SELECT rowid, numbered, wanted_id, text_key FROM reread
            WHERE input = ? AND text_key NOT NULL AND rowid NOT IN (SELECT reread FROM matches) ORDER BY rowid
        """
        shared = {"file": file.number, "state": _ABSENT, "piped": given.place == PIPES}
        for match in _MATCHES:
            query = f"SELECT rowid FROM stored INDEXED BY {match} AND file = :file AND state = :state LIMIT 1"
            for row, numbered, wanted_id, key in run(unmatched, [number]):
                record = {"numbered": numbered, "id": wanted_id, "text": key}
                if found := run(query, shared | record).fetchone():
                    run("UPDATE stored SET state = ? WHERE rowid = ?", [_GIVEN, *found])
                    run("INSERT INTO matches VALUES (?, ?)", [row, *found])

    def _renewed(self, number: int) -> Iterator[Entry]:
        query = """
            SELECT entry, doc_id, part, row, stored.chars, stored.text_key FROM reread
            LEFT JOIN matches ON matches.reread = reread.rowid
            LEFT JOIN stored ON stored.rowid = matches.stored
            WHERE input = ? ORDER BY reread.rowid
        """
        for pickled, doc_id, part, row, chars, key in self._database.execute(query, [number]):
            entry = pickle.loads(pickled)
            if doc_id is None:
                yield self._with_known_rows(entry)
                continue
            document, now = replace(entry.record, doc_id=doc_id), entry.origin
            kept, before = Kept(doc_id, part, row, {}), now._replace(file_key=None, chars=chars, text_key=key)
            if self._prune or document.text.strip() or key == now.text_key or chars == CHARS_PER_RECORD:
                yield self._with_known_rows(Entry(document, now, is_stored=True, fallback=(kept, before)))
            else:
                yield Entry(Unreadable(document.source, doc_id, _EMPTIED), now._replace(text_key=None))
                yield self._keep(kept, before, is_given=False)

    def _with_known_rows(self, entry: Entry) -> Entry:
        """A text that any stored document has is not resolved again."""
        query = "SELECT part, row FROM stored WHERE text_key = ?"
        found = self._database.execute(query, [entry.origin.text_key]).fetchone()
        if not found or not isinstance(entry.record, Document):
            return entry
        self.n_kept += 1
        kept = Kept(entry.record.doc_id, found[0], found[1], labels_of(entry.record))
        return replace(entry, record=kept)

    def _unchanged(self, given: Input, file: _StoredFile) -> Iterator[Entry]:
        for kept, (_, *record) in self._stored(file, _GIVEN):
            yield self._keep(kept, given.origin(*record), is_given=True)

    def _not_given(self, file: _StoredFile) -> Iterator[Entry]:
        """Its errors stay too, for as long as the file does."""
        origin = Origin(None, "", 0, None, file.place, file.name, file.checksum)
        keeps_errors = file.has_errors and not self._prune and os.path.lexists(file.place)
        yield from self._absent(file, origin, with_keys=keeps_errors or not file.has_errors)
        if keeps_errors:
            query = "SELECT part, row, file_key, wanted_id, chars FROM failed WHERE file = ? ORDER BY rowid"
            for part, row, *record in self._database.execute(query, [file.number]):
                yield Entry(
                    self.earlier.error(part, row), Origin._make([*record, *origin[3:]]), is_given=False
                )

    def _absent(self, file: _StoredFile, origin: Origin, with_keys: bool) -> Iterator[Entry]:
        for kept, (key, *record) in self._stored(file, _ABSENT):
            stays = Origin._make([key if with_keys else None, *record, *origin[4:]])
            yield self._keep(kept, stays, is_given=False)

    def _stored(self, file: _StoredFile, state: int) -> Iterator[tuple[Kept, list]]:
        query = """
            SELECT doc_id, part, row, file_key, wanted_id, chars, text_key FROM stored
            WHERE file = ? AND state = ? ORDER BY rowid
        """
        for doc_id, part, row, *record in self._database.execute(query, [file.number, state]):
            yield Kept(doc_id, part, row, {}), record

    def _keep(self, kept: Kept, origin: Origin, is_given: bool) -> Entry:
        self.n_kept += 1
        self.n_absent += not is_given
        return Entry(kept, origin, is_stored=True, is_given=is_given)


def _is_unchanged(given: Input, file: _StoredFile) -> bool:
    """A file that had an error is read again, since the error may have passed."""
    return given.key is not None and given.key == file.key and not file.has_errors


def _is_numbered(origin: Origin) -> bool:
    """Whether the id was made from the file's name, since the record has none of its own."""
    name = "stdin" if origin.name in (PIPES, b"") and origin.place == PIPES else os.fsdecode(origin.name)
    return re.sub(r":\d+$", "", origin.wanted_id) == name
