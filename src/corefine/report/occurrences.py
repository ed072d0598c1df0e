"""Which chains make up each entry of a catalogue's section, looked up from either side."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


class Occurrences:
    def __init__(self, stored: pa.Table, doc_ids: pa.ChunkedArray) -> None:
        """`stored` is in the order of the entries. A document is known by its place in `doc_ids`."""
        docs = pc.index_in(stored["doc_id"], doc_ids.combine_chunks())
        # The page's scripts take these columns by position.
        rows = stored.select(["catalogue_id", "entity_ids", "n_mentions", "score"]).add_column(1, "doc", docs)
        self._rows = rows.combine_chunks()
        self._row_entries = rows["catalogue_id"].to_numpy()
        self._spread = np.bincount(self._row_entries)
        self.n_entries = len(self._spread)
        owners = pc.list_parent_indices(rows["entity_ids"]).to_numpy()
        chains = docs.to_numpy()[owners], pc.list_flatten(rows["entity_ids"]).to_numpy()
        order = np.argsort(chains[0], kind="stable")
        self.chains = np.stack([column[order] for column in (*chains, self._row_entries[owners])])
        """A column for each chain, in the order of the documents: its document, `entity_id` and entry."""

    def of_entries(self, first: int, stop: int) -> pa.Table:
        return self._rows[slice(*np.searchsorted(self._row_entries, [first, stop]))]

    def entries_in(self, doc: int) -> dict[int, int]:
        """The entry of each chain that has one."""
        _, chains, entries = self.chains[:, slice(*np.searchsorted(self.chains[0], [doc, doc + 1]))].tolist()
        return dict(zip(chains, entries, strict=True))

    def of_document(self, doc: int) -> list[int]:
        """A chain, its entry and that entry's number of documents, in turn."""
        found = self.entries_in(doc).items()
        return [number for chain, entry in found for number in (chain, entry, int(self._spread[entry]))]
