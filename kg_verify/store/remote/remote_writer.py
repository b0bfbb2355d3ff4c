"""Writes records into a shared graph. Any step can be repeated, and the index lists a record only once it is stored."""

import sqlite3
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from threading import get_ident
from urllib.parse import unquote

from kg_verify.store.index import Stamp
from kg_verify.store.remote import servers
from kg_verify.store.remote.opensearch_index import RemoteIndex, SearchCluster
from kg_verify.store.remote.servers import Servers
from kg_verify.store.remote.sparql_store import RECORDS, RemoteStore
from kg_verify.store.remote.state import State, StateIndex
from kg_verify.store.writer import PreparedRecord, Writer

_SLICE = 2500


@cache
def _connected(where: Servers, thread: int) -> tuple[RemoteStore, RemoteIndex]:
    return RemoteStore(where.store), RemoteIndex(SearchCluster(where.index))


def _write(where: Servers, triples: bytes, documents: list[str]) -> None:
    """This runs on a cluster's workers, which take the passwords from their own environment."""
    store, index = _connected(where, get_ident())
    store.client.add(RECORDS, triples)
    index.write((), documents)


class RemoteWriter(Writer):
    def __init__(self, where: Servers, cluster: SearchCluster, task: str, scratch: sqlite3.Connection) -> None:
        (index := RemoteIndex(cluster)).create()
        index.commit()
        super().__init__(RemoteStore(where.store), index, scratch)
        self._where, self._notes, self._task = where, StateIndex(cluster), task
        self._state = self._notes.read() or State()
        # A write that was cut off may have stored records that the index does not list.
        self._repairing = bool(self._state.unfinished)

    def _begin(self, iris: Iterable[str]) -> None:
        """Readers disregard a source's coverage from here on."""
        sources = {unquote(iri.split(":")[3]) for iri in iris}
        if not sources <= {*(begun := self._state.unfinished.get(self._task, []))}:
            self._state.unfinished[self._task] = sorted({*begun, *sources})
            self._notes.write(self._state)

    def _note(self, met: dict[int, Stamp]) -> None:
        self._begin(
            self._outdated.get(number) or self._batch[number].iri
            for number in met
            if number in self._batch or number in self._outdated
        )
        super()._note(met)

    def _send(self, outdated: dict[int, str], entries: list[PreparedRecord]) -> list[Future[None]]:
        self.index.write(outdated, ())
        self.metadata.delete_records({*outdated.values(), *(entry.iri for entry in entries if self._repairing)})
        slices = (entries[start : start + _SLICE] for start in range(0, len(entries), _SLICE))
        return [
            (self.cluster or self._thread).submit(
                _write, self._where, b"".join(entry.triples for entry in part), [entry.document for entry in part]
            )
            for part in slices
        ]

    def commit(self) -> None:
        super().commit()
        unfinished, (verb, _, source) = self._state.unfinished, self._task.partition(" ")
        unfinished.pop(self._task, None)
        for sources in unfinished.values() if verb == "drop" else ():
            sources[:] = [other for other in sources if other != source]
        self._state.unfinished = {task: sources for task, sources in unfinished.items() if sources}
        self._notes.write(self._state)


@contextmanager
def writing(root: Path, task: str, scratch: sqlite3.Connection) -> Iterator[Writer]:
    cluster = SearchCluster((where := servers.read(root)).index)
    with StateIndex(cluster).locked(root), closing(RemoteWriter(where, cluster, task, scratch)) as writer:
        yield writer
        writer.commit()
