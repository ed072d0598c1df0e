"""Write the sorted tables of a stream of sentences."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefine.index.building.scan import Tokens
from corefine.index.building.sentences import KEPT, Sentences, cut_windows
from corefine.index.building.sorting import number_tokens, sorted_set
from corefine.index.building.union import unite
from corefine.index.table.layout import AFTER, BEFORE, SENTENCE_EDGE, SENTENCES, VOCABULARY, WINDOW_TABLES
from corefine.numeric.compiled import compiled
from corefine.storage.files import remove
from corefine.workers.pool import IN_THIS_THREAD
from corefine.workers.progress import SILENT

MAX_HELD_WINDOWS = 150_000
"""More than a chunk of prose has. Text that is dense with anchors is spilled, so that memory stays level."""


class RunWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._spills: list[Path] = []
        self._windows = np.empty((MAX_HELD_WINDOWS, BEFORE + AFTER + 1), np.uint64)
        self._clear()

    def add(self, tokens: Tokens, found: Sentences) -> None:
        lengths = (found.stops - found.firsts).astype(np.uint64)
        self._sentences.append(
            np.column_stack([found.hashes, lengths]).compress(found.verdicts == KEPT, axis=0)
        )
        for start in range(0, len(found.anchors), MAX_HELD_WINDOWS):
            anchors = found.anchors[start : start + MAX_HELD_WINDOWS]
            if self._n_windows + len(anchors) > MAX_HELD_WINDOWS:
                self._spill()
            room = self._windows[self._n_windows :]
            self._n_windows += cut_windows(tokens.hashes, found._replace(anchors=anchors), room)

    def close(self) -> None:
        if not self._spills:
            self._write(self._folder)
            return
        self._spill()
        unite(self._spills, self._folder, IN_THIS_THREAD, SILENT)
        for spill in self._spills:
            remove(spill)

    def _clear(self) -> None:
        self._sentences = [np.empty((0, SENTENCES.width), np.uint64)]
        self._n_windows = 0

    def _spill(self) -> None:
        self._spills.append(self._folder / f"spill-{len(self._spills)}")
        self._spills[-1].mkdir()
        self._write(self._spills[-1])

    def _write(self, folder: Path) -> None:
        sentences, windows = np.concatenate(self._sentences), self._windows[: self._n_windows]
        self._clear()
        SENTENCES.write(folder, sorted_set(sentences))
        vocabulary, ids = number_tokens(windows[:, :-1])
        VOCABULARY.write(folder, vocabulary)
        for table in WINDOW_TABLES:
            columns = np.array(table.offsets) + BEFORE
            table.write(folder, sorted_set(_rows(ids, columns, windows[:, -1])))


@compiled
def _rows(ids: NDArray[np.uint32], columns: NDArray[np.int64], identities: NDArray[np.uint64]) -> NDArray:
    """One table's view of the windows. It has no row for a window that lacks its first column."""
    rows = np.empty((len(ids), len(columns) + 2), np.uint32)
    count = 0
    for window in range(len(ids)):
        if ids[window, columns[0]] != SENTENCE_EDGE:
            for place in range(len(columns)):
                rows[count, place] = ids[window, columns[place]]
            rows[count, -2] = identities[window] >> np.uint64(32)
            rows[count, -1] = identities[window]
            count += 1
    return rows[:count]
