"""Reads records, snapshots, venues and coverage from one generation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Store

from kg_verify.graph import generations, queries, rdf
from kg_verify.graph.index import Index
from kg_verify.model import Coverage, KgVerifyError, Record, Snapshot, Venue

_BATCH = 2000
_CACHED = 1 << 14


class Reader:
    def __init__(self, store: Store, index: Index, folder: Path | None = None) -> None:
        self.folder = folder
        self.store = store
        self.index = index
        # A generation never changes, so these answers never go stale.
        self.venue = lru_cache(_CACHED)(self._venue)
        self.coverage = lru_cache(_CACHED)(self._coverage)
        self.other_names = lru_cache(_CACHED)(self._other_names)

    def records(self, iris: Iterable[str]) -> dict[str, Record]:
        """Records by IRI, in one query."""
        statements: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for subject, predicate, value in queries.select(self.store, "records", record=map(NamedNode, iris)):
            statements[subject].append((predicate, value))
        return {subject: rdf.read_record(subject, pairs, self.venue) for subject, pairs in statements.items()}

    def records_of(self, snapshot: str) -> Iterator[tuple[str, Record]]:
        """Every record of a snapshot, with its IRI."""
        rows = queries.select(self.store, "records-of-snapshot", snapshot=[NamedNode(snapshot)])
        while batch := [row[0] for row in islice(rows, _BATCH)]:
            yield from self.records(batch).items()

    @cached_property
    def snapshots(self) -> dict[str, Snapshot]:
        return {
            iri: Snapshot(source, rdf.last_name(loader), file, date, retrieved, authority and float(authority))
            for iri, source, loader, file, date, retrieved, authority in queries.select(self.store, "snapshots")
        }

    @property
    def state(self) -> str:
        """Differs between any two graphs that may give different verdicts."""
        return repr((self.folder.resolve(), self.snapshots)) if self.folder else "sample"

    def _venue(self, iri: str) -> Venue:
        values: dict[str, list[str]] = defaultdict(list)
        for predicate, value in queries.select(self.store, "venue", venue=[NamedNode(iri)]):
            values[predicate].append(value)
        name, aliases, issns = (
            tuple(sorted(values[rdf.expand(name)])) for name in ("skos:prefLabel", "skos:altLabel", "bibo:issn")
        )
        return Venue(name[0], aliases, issns)

    def _other_names(self, venue: Venue) -> list[Venue]:
        """The same venue as other sources name it, learned from shared ISSNs and from records that share a DOI."""
        rows = queries.select(self.store, "venue-aliases", venue=[NamedNode(rdf.venue_iri(venue))])
        return [self.venue(iri) for iri in sorted({row[0] for row in rows})]

    def _facts(self, rows: Iterable[list[str]]) -> list[tuple[Venue, Coverage]]:
        facts = []
        for snapshot, iri, year, count, prefix in rows:
            origin, venue = self.snapshots[snapshot], self.venue(iri)
            facts.append(
                (venue, Coverage(origin.source, venue.name, int(year), int(count), origin.date, snapshot, prefix))
            )
        return sorted(facts, key=lambda fact: (fact[1].source, fact[1].venue, fact[1].year))

    def _coverage(self, key: str, year: int) -> list[tuple[Venue, Coverage]]:
        return self._facts(queries.select(self.store, "coverage-of-venue", key=[Literal(f"{key} {year}")]))

    def all_coverage(self) -> list[Coverage]:
        return [coverage for _, coverage in self._facts(queries.select(self.store, "coverage"))]

    def counts(self) -> dict[str, int]:
        """How many records each snapshot holds."""
        return {
            iri: int(count)
            for iri in self.snapshots
            for [count] in queries.select(self.store, "count-records", snapshot=[NamedNode(iri)])
        }


def at(generation: Path) -> Reader:
    """A generation that someone else keeps on disk."""
    try:
        return Reader(Store.read_only(str(generation / "store")), Index(generation / "index"), generation)
    except (OSError, RuntimeError, ValueError) as error:
        raise KgVerifyError(f"The graph at {generation.parent} cannot be read: {error}") from error


@contextmanager
def opened(root: Path) -> Iterator[Reader]:
    """The generation that is current now. It stays on disk, whatever is written meanwhile, until the block ends."""
    folder, lock = generations.pin(root)
    with closing(lock):
        yield at(folder)
