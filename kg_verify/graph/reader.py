"""Reads records, snapshots, venues and coverage from one generation and the journal beside it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

import msgspec
from pyoxigraph import Literal, NamedNode, Store

from kg_verify.graph import authority, generations, journal, queries, rdf
from kg_verify.graph.embedded import EmbeddedIndex
from kg_verify.graph.index import Hit, Index
from kg_verify.graph.journal import Journal
from kg_verify.graph.queries import Triples
from kg_verify.graph.reviews import Reviews
from kg_verify.model import Coverage, KgVerifyError, Record, Snapshot, Venue, Weights

T = TypeVar("T")
R = TypeVar("R")
_BATCH = 2000
_CACHED = 1 << 14
NO_GRAPH = (
    "There is no graph at {}. Either look references up with `kg-verify check --online`,\n"
    "or build a graph with `kg-verify refresh dblp` or `kg-verify load PATH…`. `--sample` uses the sample."
)


class _Snapshots(dict[str, Snapshot]):
    """The store's snapshots. It also answers for the journal's, to which any process may add at any time."""

    weights = Weights()

    def weighed(self, snapshot: Snapshot) -> Snapshot:
        figures = self.weights.authority.get(snapshot.source)
        return msgspec.structs.replace(snapshot, learned=tuple(sorted(figures.items()))) if figures else snapshot

    def __missing__(self, iri: str) -> Snapshot:
        return self.weighed(journal.snapshot(iri))


def _merged(remembered: list[Hit], stored: list[Hit]) -> list[Hit]:
    return list({hit.iri: hit for hit in stored + remembered}.values()) if remembered else stored


def snapshots_in(store: Triples, weights: Weights | None = None) -> dict[str, Snapshot]:
    found = _Snapshots()
    found.weights = weights or Weights()
    for iri, source, loader, file, date, retrieved, stated, *rest in queries.select(store, "snapshots"):
        vouched = stated and float(stated)
        found[iri] = found.weighed(Snapshot(source, rdf.last_name(loader), file, date, retrieved, vouched, *rest))
    return found


def subjects_of(store: Triples, snapshot: str) -> Iterator[list[str]]:
    """The IRIs of a snapshot's records, in batches."""
    rows = queries.select(store, "records-of-snapshot", snapshot=[NamedNode(snapshot)])
    while batch := [row[0] for row in islice(rows, _BATCH)]:
        yield batch


def count_of(store: Triples, snapshot: str) -> int:
    [[count]] = queries.select(store, "count-records", snapshot=[NamedNode(snapshot)])
    return int(count)


class Reader:
    def __init__(
        self,
        store: Triples,
        index: Index,
        folder: Path | None = None,
        remembered: Journal | None = None,
        weights: Weights | None = None,
    ) -> None:
        self.folder = folder
        self.store = store
        self.index = index
        self.journal = remembered
        self.weights = weights or Weights()
        # A generation never changes, so these answers never go stale.
        self.venue = lru_cache(_CACHED)(self._venue)
        self.coverage = lru_cache(_CACHED)(self._coverage)
        self.other_names = lru_cache(_CACHED)(self._other_names)

    def each(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Maps a function that reads the graph and changes nothing. A shared graph gathers its look-ups into few."""
        return list(map(function, items))

    def steadily(self, read: Callable[[], R]) -> R:
        """What a reading gives that no write has cut into."""
        return read()

    def reweighed(self, weights: Weights) -> "Reader":
        return Reader(self.store, self.index, self.folder, self.journal, weights)

    def outdated(self, root: Path) -> bool:
        return generations.current(root) != self.folder

    @property
    def unfinished(self) -> list[str]:
        """The sources that a write has begun on and not finished."""
        return []

    def with_key(self, key: str, words: Sequence[str]) -> list[Hit]:
        return _merged(self.journal.with_key(key) if self.journal else [], self.index.with_key(key, words))

    def search(self, words: Sequence[str], limit: int) -> list[Hit]:
        return _merged(self.journal.search(words, limit) if self.journal else [], self.index.search(words, limit))

    def with_words(self, words: Sequence[str], limit: int) -> list[Hit]:
        """Records that have all the words in their title or among their family names."""
        remembered = self.journal.search(words, 100) if self.journal else []
        whole = [hit for hit in remembered if {*hit.title.split(), *hit.families}.issuperset(words)]
        return _merged(whole, self.index.with_words(words, limit))

    def authors(self, iris: Collection[str]) -> dict[str, Sequence[str]]:
        """Quicker than whole records."""
        rows = queries.select(self.store, "authors", record=map(NamedNode, iris))
        found: dict[str, Sequence[str]] = {iri: listed.split("; ") for iri, listed in rows}
        return found | {
            iri: record.authors for iri, record in (self.journal.records(iris) if self.journal else {}).items()
        }

    def answers(self, question: str) -> dict[str, bool]:
        return self.journal.answers(question) if self.journal else {}

    def _stored(self, iris: Iterable[str]) -> dict[str, Record]:
        statements: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for subject, predicate, value in queries.select(self.store, "records", record=map(NamedNode, iris)):
            statements[subject].append((predicate, value))
        records = self.each(lambda subject: rdf.read_record(subject, statements[subject], self.venue), statements)
        return dict(zip(statements, records, strict=True))

    def records(self, iris: Collection[str]) -> dict[str, Record]:
        """Records by IRI, in one query. The journal's copy is never the older one."""
        return self._stored(iris) | (self.journal.records(iris) if self.journal else {})

    def records_of(self, snapshot: str) -> Iterator[tuple[str, Record]]:
        """Every record of a snapshot, with its IRI."""
        for batch in subjects_of(self.store, snapshot):
            yield from self._stored(batch).items()

    @cached_property
    def snapshots(self) -> dict[str, Snapshot]:
        return snapshots_in(self.store, self.weights)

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
        return repr((stored, self.journal and self.journal.state))

    def _venue(self, iri: str) -> Venue:
        values: dict[str, list[str]] = defaultdict(list)
        for predicate, value in queries.select(self.store, "describe", subject=[NamedNode(iri)]):
            values[predicate].append(value)
        name, aliases, issns = (
            tuple(sorted(values[rdf.expand(name)])) for name in ("skos:prefLabel", "skos:altLabel", "bibo:issn")
        )
        return Venue(name[0], aliases, issns)

    def _other_names(self, venue: Venue) -> list[Venue]:
        """The same venue as other sources name it, learned from shared ISSNs and from records that share a DOI."""
        rows = queries.select(self.store, "venue-aliases", venue=[NamedNode(rdf.venue_iri(venue))])
        return self.each(self.venue, sorted({row[0] for row in rows}))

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
        """The snapshots of the store and the journal. The store's live records are copies of the journal's."""
        remembered = {iri: self.snapshots[iri] for iri in (self.journal.counts() if self.journal else ())}
        live = {snapshot.source for snapshot in remembered.values()}
        return {iri: snapshot for iri, snapshot in self.snapshots.items() if snapshot.source not in live} | remembered

    def counts(self) -> dict[str, int]:
        """How many records each snapshot holds."""
        remembered = self.journal.counts() if self.journal else {}
        return {iri: remembered.get(iri) or count_of(self.store, iri) for iri in self.held()}


def at(generation: Path, *, with_journal: bool = True) -> Reader:
    """A generation that someone else keeps on disk."""
    try:
        store, index = Store.read_only(str(generation / "store")), EmbeddedIndex(generation / "index")
    except (OSError, RuntimeError, ValueError) as error:
        raise KgVerifyError(f"The graph at {generation.parent} cannot be read: {error}") from error
    root = generation.parent
    return Reader(store, index, generation, journal.existing(root) if with_journal else None, Reviews(root).weights())


@contextmanager
def opened(root: Path) -> Iterator[Reader]:
    """The generation that is current now. It stays on disk, whatever is written meanwhile, until the block ends."""
    with generations.pinned(root) as folder:
        reader = (
            at(folder)
            if folder
            else Reader(Store(), EmbeddedIndex(None), None, journal.existing(root), Reviews(root).weights())
        )
        if not (folder or reader.journal):
            raise KgVerifyError(NO_GRAPH.format(root))
        try:
            yield reader
        finally:
            if reader.journal:
                reader.journal.close()
