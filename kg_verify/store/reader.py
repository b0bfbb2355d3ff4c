"""Reads records, snapshots, venues and coverage from a store, its index and the live records."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

import msgspec
from pyoxigraph import Literal, NamedNode

from kg_verify.model import Coverage, Record, Snapshot, Venue, Weights
from kg_verify.normalise.venues import grouping
from kg_verify.store import authority, live_records, queries, rdf
from kg_verify.store.index import Hit, Index, StoreIndex
from kg_verify.store.live_records import LiveRecords
from kg_verify.store.queries import Triples

T = TypeVar("T")
R = TypeVar("R")
_BATCH = 2000
_CACHED = 1 << 14
_CACHED_LISTINGS = 256
NO_GRAPH = (
    "There is no graph at {}. Either look references up with `kg-verify check --online`,\n"
    "or build a graph with `kg-verify refresh dblp` or `kg-verify load PATH…`. `--sample` uses the sample."
)


class _Snapshots(dict[str, Snapshot]):
    """The store's snapshots. It also answers for the live ones, to which any process may add at any time."""

    weights = Weights()

    def weighed(self, snapshot: Snapshot) -> Snapshot:
        figures = self.weights.authority.get(snapshot.source)
        return msgspec.structs.replace(snapshot, learned=tuple(sorted(figures.items()))) if figures else snapshot

    def __missing__(self, iri: str) -> Snapshot:
        return self.weighed(live_records.snapshot(iri))


def snapshots_in(store: Triples, weights: Weights | None = None) -> dict[str, Snapshot]:
    found = _Snapshots()
    found.weights = weights or Weights()
    for iri, source, loader, file, date, retrieved, stated, *rest, guess, path, has_people in queries.select(
        store, "snapshots"
    ):
        vouched = stated and float(stated)
        snapshot = Snapshot(source, rdf.last_name(loader), file, date, retrieved, vouched, *rest)
        lacks_people = not has_people and snapshot.loader != authority.FACTS and snapshot.kind != "live"
        found[iri] = found.weighed(
            msgspec.structs.replace(snapshot, guessed_encoding=guess or "", path=path or "", lacks_people=lacks_people)
        )
    return found


def subjects_of(store: Triples, snapshot: str) -> Iterator[list[str]]:
    """The IRIs of a snapshot's records, in batches."""
    rows = queries.select(store, "records-of-snapshot", snapshot=[NamedNode(snapshot)])
    while batch := [row[0] for row in islice(rows, _BATCH)]:
        yield batch


def count_of(store: Triples, snapshot: str) -> int:
    [[count]] = queries.select(store, "count-records", snapshot=[NamedNode(snapshot)])
    return int(count)


def _statements(store: Triples, iris: Iterable[str]) -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for subject, predicate, value in queries.select(store, "records", record=map(NamedNode, iris)):
        found[subject].append((predicate, value))
    return found


def without_venues(store: Triples, iris: Iterable[str]) -> dict[str, Record]:
    """Stored records, each with its venue's IRI in place of the name, which saves a look-up."""
    return {iri: rdf.read_record(iri, said, Venue) for iri, said in _statements(store, iris).items()}


class Reader:
    def __init__(
        self,
        store: Triples,
        index: StoreIndex,
        folder: Path | None = None,
        remembered: LiveRecords | None = None,
        weights: Weights | None = None,
    ) -> None:
        self.folder = folder
        self.store = store
        self.index = index
        self.live = remembered
        self.weights = weights or Weights()
        # A generation never changes, so these answers never go stale.
        self.venue = lru_cache(_CACHED)(self._venue)
        self.canonical = lru_cache(_CACHED)(self._canonical)
        self.coverage = lru_cache(_CACHED)(self._coverage)
        self.other_names = lru_cache(_CACHED)(self._other_names)
        self.venues_named = lru_cache(_CACHED)(self._venues_named)
        self.places = lru_cache(_CACHED_LISTINGS)(self._places)

    def each(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Maps a function that reads the graph and changes nothing. A shared graph gathers its look-ups into few."""
        return list(map(function, items))

    def steadily(self, read: Callable[[], R]) -> R:
        """Calls `read`. On a shared graph, it calls it again if a write happened meanwhile."""
        return read()

    def reweighed(self, weights: Weights) -> "Reader":
        return Reader(self.store, self.index, self.folder, self.live, weights)

    def outdated(self, root: Path) -> bool:
        """Whether the graph in that folder has been written to since this was opened."""
        return False

    @property
    def unfinished(self) -> list[str]:
        """The sources that a write has begun on and not finished."""
        return []

    def _hits(self, search: Callable[[Index], list[Hit]]) -> list[Hit]:
        """Those of the store's index, and then the live records' others."""
        if not self.live:
            return search(self.index)
        return list({hit.iri: hit for hit in search(self.index) + search(self.live)}.values())

    def with_key(self, key: str, words: Sequence[str]) -> list[Hit]:
        return self._hits(lambda index: index.with_key(key, words))

    def search(self, words: Sequence[str], limit: int) -> list[Hit]:
        return self._hits(lambda index: index.search(words, limit))

    def with_words(self, words: Sequence[str], limit: int, preferring: Sequence[str] = ()) -> list[Hit]:
        """Records that have all the words in their title or among their family names. `preferring` ranks them."""
        return self._hits(lambda index: index.with_words(words, limit, preferring))

    def at_page(self, urls: Iterable[str]) -> list[str]:
        """IRIs of stored records that give one of the addresses as their work's page."""
        pages = []
        for url in urls:
            with suppress(ValueError):  # What is no valid address was never stored.
                pages.append(NamedNode(url))
        return [iri for [iri] in queries.select(self.store, "records-at-page", page=pages)] if pages else []

    def authors(self, iris: Collection[str]) -> dict[str, Sequence[str]]:
        """Quicker than whole records."""
        rows = queries.select(self.store, "authors", record=map(NamedNode, iris))
        found: dict[str, Sequence[str]] = {iri: listed.split("; ") for iri, listed in rows}
        return found | {iri: record.authors for iri, record in (self.live.records(iris) if self.live else {}).items()}

    def answers(self, question: str) -> dict[str, bool]:
        return self.live.answers(question) if self.live else {}

    def _stored(self, iris: Iterable[str]) -> dict[str, Record]:
        statements = _statements(self.store, iris)
        records = self.each(lambda subject: rdf.read_record(subject, statements[subject], self.venue), statements)
        return dict(zip(statements, records, strict=True))

    def records(self, iris: Collection[str]) -> dict[str, Record]:
        """Records by IRI, in one query. A live record's copy in the store is never the newer one."""
        return self._stored(iris) | (self.live.records(iris) if self.live else {})

    def records_of(self, snapshot: str) -> Iterator[tuple[str, Record]]:
        """Every record of a snapshot, with its IRI."""
        for batch in subjects_of(self.store, snapshot):
            yield from self._stored(batch).items()

    @cached_property
    def snapshots(self) -> dict[str, Snapshot]:
        return snapshots_in(self.store, self.weights)

    @cached_property
    def guessed_encodings(self) -> dict[str, str]:
        """The encoding of each source for which one was guessed."""
        return {one.source: one.guessed_encoding for one in self.snapshots.values() if one.guessed_encoding}

    @property
    def has_texts(self) -> bool:
        """Whether there are abstracts, or documents that were loaded as prose."""
        return self.index.has_abstracts or any(
            self.store.quads_for_pattern(None, NamedNode(rdf.expand("kgv:text")), None)
        )

    @property
    def state(self) -> str:
        """Differs between any two graphs that may give different verdicts."""
        stored = (self.folder.resolve(), self.snapshots) if self.folder else len(self.index)
        return repr((stored, self.live and self.live.state))

    def _venue(self, iri: str) -> Venue:
        return rdf.read_venue(queries.values_of(self.store, iri))

    def _canonical(self, venue: Venue) -> tuple[str, str]:
        """The IRI and the name of the one node for all of a venue's names."""
        for iri, label in queries.select(self.store, "canonical-venue", venue=[NamedNode(rdf.venue_iri(venue))]):
            return iri, label
        [alone] = grouping.grouped([venue])  # A live record's venue, or one of format 1, has no link yet.
        return rdf.canonical_venue_iri(alone.key), alone.label

    def _other_names(self, venue: Venue) -> list[Venue]:
        """The same venue as other sources name it, learned from shared ISSNs and from records that share a DOI."""
        rows = queries.select(self.store, "venue-aliases", venue=[NamedNode(rdf.venue_iri(venue))])
        return self.each(self.venue, sorted({row[0] for row in rows}))

    def _venues_named(self, name: str, year: int) -> list[Venue]:
        """The venues of exactly this name that have a record of this year."""
        rows = queries.select(self.store, "venues-by-name", label=[Literal(name)], year=[Literal(year)])
        return self.each(self.venue, sorted(row[0] for row in rows))

    def _places(self, venue: Venue, fact: Coverage) -> list[tuple[str, str]]:
        """The volume and pages of each record of a listing that names the venue in this way."""
        rows = queries.select(
            self.store,
            "places-in-venue",
            venue=[NamedNode(rdf.venue_iri(venue))],
            year=[Literal(fact.year)],
            snapshot=[NamedNode(fact.snapshot)],
        )
        return [(volume or "", pages or "") for volume, pages in rows]

    def _facts(self, rows: Iterable[list[str]]) -> list[tuple[Venue, Coverage]]:
        facts, rows = [], [row for row in rows if row[0] in self.snapshots]
        for (snapshot, _, year, count, prefix), venue in zip(
            rows, self.each(self.venue, (row[1] for row in rows)), strict=True
        ):
            if (origin := self.snapshots[snapshot]).source in self.unfinished:
                continue
            facts.append(
                (venue, Coverage(origin.source, venue.name, int(year), int(count), origin.date, snapshot, prefix))
            )
        return sorted(facts, key=lambda fact: (fact[1].source, fact[1].venue, fact[1].year))

    def _coverage(self, key: str, year: int) -> list[tuple[Venue, Coverage]]:
        """Without that of a source that decisions have shown to be unreliable."""
        facts = self._facts(queries.select(self.store, "coverage-of-venue", key=[Literal(f"{key} {year}")]))
        figures = ((fact, authority.learned(self.snapshots[fact[1].snapshot], "title")) for fact in facts)
        return [fact for fact, figure in figures if figure is None or figure >= authority.TO_CONTRADICT]

    def all_coverage(self) -> list[Coverage]:
        return [coverage for _, coverage in self._facts(queries.select(self.store, "coverage"))]

    def held(self) -> dict[str, Snapshot]:
        """The snapshots of the store, and the live ones. The store's copies of live records do not count twice."""
        remembered = {iri: self.snapshots[iri] for iri in (self.live.counts() if self.live else ())}
        live = {snapshot.source for snapshot in remembered.values()}
        return {iri: snapshot for iri, snapshot in self.snapshots.items() if snapshot.source not in live} | remembered

    def counts(self) -> dict[str, int]:
        """How many records each snapshot holds."""
        remembered = self.live.counts() if self.live else {}
        return {iri: remembered.get(iri) or count_of(self.store, iri) for iri in self.held()}
