"""Writes records into a draft generation."""

import gc
import sqlite3
from concurrent.futures import Future
from pathlib import Path

from pyoxigraph import RdfFormat, Store

from kg_verify.store.embedded.tantivy_index import EmbeddedIndex
from kg_verify.store.writer import PreparedRecord, Writer

# A bulk load adds files that set off a compaction, which a few records are not worth.
_BULK_BYTES = 16_000_000
# Compacting rewrites every file, so it is only worth it when a load has added this share of the records.
_COMPACT_SHARE = 0.25
# A smaller store only grows by it, since RocksDB does not compress its first levels.
_COMPACT_RECORDS = 500_000


class DraftWriter(Writer):
    """Writes into a draft generation; with no folder, into memory."""

    store: Store

    def __init__(self, folder: Path | None, scratch: sqlite3.Connection) -> None:
        self.folder = folder
        super().__init__(Store(folder and folder / "store"), EmbeddedIndex(folder and folder / "index"), scratch)

    def _send(self, outdated: dict[int, str], entries: list[PreparedRecord]) -> list[Future[None]]:
        self.metadata.delete_records(outdated.values())
        triples = b"".join(entry.triples for entry in entries)
        load = self.store.bulk_load if len(triples) > _BULK_BYTES else self.store.load
        loading = self._thread.submit(load, triples, RdfFormat.N_TRIPLES, lenient=True)
        self.index.write(outdated, (entry.document for entry in entries))
        return [loading]

    def commit(self) -> None:
        super().commit()
        self.store.flush()
        if len(self.index) > _COMPACT_RECORDS and self.written > _COMPACT_SHARE * len(self.index):
            self.store.optimize()

    def close(self) -> None:
        """Lets go of the files. pyoxigraph closes a store when the last reference to it ends."""
        super().close()
        self._pending = []
        del self.store, self.index, self.metadata
        if self.folder:  # Readers of the draft are in cycles with their caches.
            gc.collect()
