"""Weighs what the records of one version say of each field."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from kg_verify.link.identity import Cluster
from kg_verify.model import Record, Snapshot, Source, Venue, Work
from kg_verify.normalise import author_text, authors, identifiers, titles, venues
from kg_verify.resolve import votes
from kg_verify.resolve.votes import Pool, Vote
from kg_verify.store import authority


class Witness(NamedTuple):
    """A record, with where it came from and how sure it is that it belongs to the work."""

    iri: str
    record: Record
    snapshot: Snapshot
    confidence: float

    @property
    def origin(self) -> str:
        return authority.origin(self.snapshot)

    @property
    def source(self) -> Source:
        record, page = self.record, authority.loader(self.snapshot.loader).record_page
        if page and page != identifiers.doi_url(""):
            url = page + record.id
        else:
            url = record.url or (record.doi and identifiers.doi_url(record.doi))
        return Source(self.snapshot.source, self.iri, url or None, self.snapshot.date)


def _same_venue(ours: Venue, theirs: Venue) -> bool:
    shared_issn = not set(ours.issns).isdisjoint(theirs.issns)
    return (
        shared_issn
        or venues.relate(venues.identify_venue(ours), venues.identify_venue(theirs)) is venues.VenueRelation.SAME
    )


def _same_people(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    return len(ours) == len(theirs) and not authors.align(ours, theirs).differences


def _equal(ours: object, theirs: object) -> bool:
    return ours == theirs


# A row a field: its values in a record, the usual one first, and when two values are one.
FIELDS: dict[str, tuple[Callable[[Record], Iterable[Any]], Callable[[Any, Any], bool]]] = {
    "title": (lambda r: (r.title, *r.other_titles), lambda a, b: titles.key(a) == titles.key(b)),
    "authors": (lambda r: (author_text.tidied(r.people),), _same_people),
    "year": (lambda r: (r.year, *r.other_years), _equal),
    "venue": (lambda r: (r.venue,), _same_venue),
    "volume": (lambda r: (r.volume,), _equal),
    "issue": (lambda r: (r.issue,), _equal),
    "pages": (lambda r: (r.pages,), _equal),
    "doi": (lambda r: (r.doi,), _equal),
    "arxiv": (lambda r: (r.arxiv,), _equal),
    "pmid": (lambda r: (r.pmid,), _equal),
}


def show(value: Any) -> str:
    """Any field's value as text."""
    if isinstance(value, tuple | list):
        return authors.display(value)
    return value.name if isinstance(value, Venue) else str(value)


class Version:
    """A preprint or a publication, as all its records describe it."""

    def __init__(self, witness: Witness) -> None:
        self.witnesses = [witness]
        self.preprint = witness.record.type == "preprint"
        self._pools: dict[str, list[Pool[Witness]]] = {}
        self._credible: dict[str, list[Vote[Witness]]] = {}

    def takes_by_venue(self, witness: Witness) -> bool:
        """Whether a record of the same work has this version's venue, in the same or the next year."""
        record = witness.record
        if not record.venue or self.preprint != (record.type == "preprint"):
            return False
        # A source lists a publication once, so its second entry is another, such as the next issue of a column.
        own = (other.record for other in self.witnesses if other.snapshot.source == witness.snapshot.source)
        if any((other.year, other.pages, other.doi) != (record.year, record.pages, record.doi) for other in own):
            return False
        return any(
            other.venue and abs((other.year or 0) - (record.year or 0)) <= 1 and _same_venue(other.venue, record.venue)
            for other in (witness.record for witness in self.witnesses)
        )

    def takes_by_identifier(self, record: Record) -> bool:
        preprints = self.preprint and record.type == "preprint"
        return any(
            (record.doi and record.doi == other.doi)
            or (record.pmid and record.pmid == other.pmid)
            or (preprints and record.arxiv and record.arxiv == other.arxiv)
            for other in (witness.record for witness in self.witnesses)
        )  # fmt: skip

    def pools(self, field: str) -> list[Pool[Witness]]:
        """The field's distinct values, the winner first. Of equal weights, a record's usual value wins."""
        if field not in self._pools:
            values, same = FIELDS[field]
            stated = (
                Vote(value, witness, authority.of(witness.snapshot, field))
                for witness in self.witnesses
                for value in filter(None, values(witness.record))
            )
            pools = votes.pools(stated, same)
            if len(pools) > 1:
                pools.sort(key=lambda pool: (pool.authority < authority.TO_VERIFY, -pool.weight))
            self._pools[field] = pools
        return self._pools[field]

    def credible(self, field: str) -> list[Vote[Witness]]:
        """The votes that a citation may follow: the winner's first, then those of credible sources that differ."""
        if field not in self._credible:
            pools = self.pools(field)
            self._credible[field] = [
                vote
                for pool in pools
                if pool.weight >= votes.CLOSE_TO_WINNER * pools[0].weight or pool.authority >= authority.TO_CONTRADICT
                for vote in pool.votes
                if vote.authority >= authority.TO_VERIFY
            ]
        return self._credible[field]

    def value(self, field: str) -> Any:
        """The resolved value, or None."""
        found = self.credible(field)
        return found[0].value if found else None

    def is_curated(self, field: str) -> bool:
        """Whether the value is from a source that checks what it is sent. A preprint's is as its authors typed it."""
        return not self.preprint and self.pools(field)[0].authority >= authority.CURATED

    def sources(self, field: str) -> list[Source]:
        """Who gives the resolved value."""
        return [vote.witness.source for pool in self.pools(field)[:1] for vote in pool.votes]

    def work(self) -> Work:
        venue = self.value("venue")
        return Work(
            self.witnesses[0].record.type,
            self.value("title"),
            list(self.value("authors") or ()),
            self.value("year"),
            venue and venue.name,
            self.value("volume"),
            self.value("pages"),
            self.value("doi"),
            self.value("arxiv"),
            self.value("pmid"),
            [witness.source for witness in self.witnesses],
            self.value("issue"),
        )


def versions(cluster: Cluster, snapshots: dict[str, Snapshot]) -> list[Version]:
    """A work's versions, publications first. Strong records come first, so that a weak one cannot merge two."""
    witnesses = [Witness(iri, r, snapshots[r.snapshot], cluster.confidence[iri]) for iri, r in cluster.records.items()]
    found: list[Version] = []
    for witness in sorted(witnesses, key=lambda w: (not w.record.title, -authority.of(w.snapshot, "title"), w.iri)):
        record = witness.record
        home = next((v for v in found if v.takes_by_identifier(record)), None)
        if home := home or next((v for v in found if v.takes_by_venue(witness)), None):
            home.witnesses.append(witness)
        else:
            found.append(Version(witness))
    return sorted(found, key=lambda version: version.preprint)
