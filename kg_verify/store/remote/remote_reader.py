"""Reads a shared graph, which may be changing meanwhile."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TypeVar

from kg_verify.model import Record, Venue, Weights
from kg_verify.store import rdf
from kg_verify.store.live_records import LiveRecords
from kg_verify.store.reader import Reader
from kg_verify.store.remote import servers
from kg_verify.store.remote.gathering import Gathering
from kg_verify.store.remote.opensearch_index import RemoteIndex, SearchCluster
from kg_verify.store.remote.servers import Servers
from kg_verify.store.remote.sparql_store import RemoteStore
from kg_verify.store.remote.state import State, StateIndex
from kg_verify.store.reviews import Reviews

T = TypeVar("T")
R = TypeVar("R")
_NOWHERE = rdf.iri("snapshot", "unfinished", "1970-01-01")
# Some stores take no more values in one query.
_VALUES = 2000


class RemoteReader(Reader):
    def __init__(self, where: Servers, remembered: LiveRecords | None, weights: Weights) -> None:
        cluster, self._where, self._gathering = SearchCluster(where.index), where, Gathering()
        super().__init__(
            RemoteStore(where.store, self._gathering), RemoteIndex(cluster, self._gathering), None, remembered, weights
        )
        self._notes = StateIndex(cluster)
        self.opened_at = self._state = self._notes.read() or State()

    def each(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        _ = self.snapshots  # Their order would be lost among other queries.
        return self._gathering.each(function, items)

    def _moved(self) -> bool:
        if (state := self._notes.read() or State()) == self._state:
            return False
        self._state = state
        for cached in ("snapshots", "guessed_encodings"):
            self.__dict__.pop(cached, None)
        for cache in (self.venue, self.coverage, self.other_names, self.venues_named, self.places):
            cache.cache_clear()
        return True

    def steadily(self, read: Callable[[], R]) -> R:
        while True:
            result = read()
            if not self._moved():
                return result

    def reweighed(self, weights: Weights) -> Reader:
        return RemoteReader(self._where, self.live, weights)

    def outdated(self, root: Path) -> bool:
        return self._notes.read() != self.opened_at

    @property
    def unfinished(self) -> list[str]:
        return sorted({source for sources in self._state.unfinished.values() for source in sources})

    @property
    def state(self) -> str:
        return repr((self._where, self._state, self.snapshots, self.live and self.live.state))

    def _venue(self, iri: str) -> Venue:
        """A load describes its venues last."""
        try:
            return super()._venue(iri)
        except IndexError:
            return Venue("")

    def records(self, iris: Collection[str]) -> dict[str, Record]:
        """One that is being written, or whose load has not finished, says nothing."""
        listed, found = list(iris), dict[str, Record]()
        for start in range(0, len(listed), _VALUES):
            found |= super().records(listed[start : start + _VALUES])
        remembered = self.live.counts() if self.live else {}
        whole = {
            iri: record
            for iri, record in found.items()
            if (record.snapshot in self.snapshots or record.snapshot in remembered) and record.venue != Venue("")
        }
        return {iri: whole.get(iri) or Record(rdf.last_name(iri), snapshot=_NOWHERE) for iri in iris}


def connect(root: Path, remembered: LiveRecords | None) -> RemoteReader | None:
    """None if nothing has been written yet."""
    reader = RemoteReader(servers.read(root), remembered, Reviews(root).weights())
    return reader if reader.opened_at.version else None
