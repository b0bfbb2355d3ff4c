"""Reads a shared graph, which may be changing meanwhile."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TypeVar

from kg_verify.graph import rdf
from kg_verify.graph.journal import Journal
from kg_verify.graph.reader import Reader
from kg_verify.graph.reviews import Reviews
from kg_verify.model import Record, Venue, Weights
from kg_verify.shared import config
from kg_verify.shared.config import Config
from kg_verify.shared.gathering import Gathering
from kg_verify.shared.index import Cluster, RemoteIndex
from kg_verify.shared.state import Notes, State
from kg_verify.shared.store import RemoteStore

T = TypeVar("T")
R = TypeVar("R")
_NOWHERE = rdf.iri("snapshot", "unfinished", "1970-01-01")
# Some stores take no more values in one query.
_VALUES = 2000


class SharedReader(Reader):
    def __init__(self, where: Config, remembered: Journal | None, weights: Weights) -> None:
        cluster, self._where, self._gathering = Cluster(where.index), where, Gathering()
        super().__init__(
            RemoteStore(where.store, self._gathering), RemoteIndex(cluster, self._gathering), None, remembered, weights
        )
        self._notes = Notes(cluster)
        self.opened_at = self._state = self._notes.read() or State()

    def each(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        _ = self.snapshots  # Their order would be lost among other queries.
        return self._gathering.each(function, items)

    def _moved(self) -> bool:
        if (state := self._notes.read() or State()) == self._state:
            return False
        self._state = state
        self.__dict__.pop("snapshots", None)
        for cache in (self.venue, self.coverage, self.other_names):
            cache.cache_clear()
        return True

    def steadily(self, read: Callable[[], R]) -> R:
        while True:
            result = read()
            if not self._moved():
                return result

    def reweighed(self, weights: Weights) -> Reader:
        return SharedReader(self._where, self.journal, weights)

    def outdated(self, root: Path) -> bool:
        return self._notes.read() != self.opened_at

    @property
    def unfinished(self) -> list[str]:
        return sorted({source for sources in self._state.unfinished.values() for source in sources})

    @property
    def state(self) -> str:
        return repr((self._where, self._state, self.snapshots, self.journal and self.journal.state))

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
        remembered = self.journal.counts() if self.journal else {}
        whole = {
            iri: record
            for iri, record in found.items()
            if (record.snapshot in self.snapshots or record.snapshot in remembered) and record.venue != Venue("")
        }
        return {iri: whole.get(iri) or Record(rdf.last_name(iri), snapshot=_NOWHERE) for iri in iris}


def connect(root: Path, remembered: Journal | None) -> SharedReader | None:
    """None if nothing has been written yet."""
    reader = SharedReader(config.read(root), remembered, Reviews(root).weights())
    return reader if reader.opened_at.version else None
