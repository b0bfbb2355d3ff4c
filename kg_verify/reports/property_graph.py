"""The graph as nodes and relationships. Works are as they are resolved, and records are their provenance."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from kg_verify.link import person_joins
from kg_verify.link.entities import Linker
from kg_verify.link.identity import Neighbourhood
from kg_verify.link.person_joins import PersonJoiner, Seat
from kg_verify.resolve import notices
from kg_verify.resolve.work_versions import Version, versions
from kg_verify.store import facts, rdf, record_nodes
from kg_verify.store.facts import Documents, Fact
from kg_verify.store.reader import Reader

LABELS = ("Work", "Person", "Venue", "Record", "Source", "Entity", "Claim", "Document")
_BATCH = 1000


class MirrorNode(NamedTuple):
    label: str
    id: str
    properties: dict[str, Any]


class MirrorEdge(NamedTuple):
    start: str
    type: str
    # A node's id, or one of its aliases.
    end: str
    properties: dict[str, Any]


class Alias(NamedTuple):
    """Another name for a node: an address that a citation may give for a work, or a seat of a person's."""

    address: str
    id: str


Shape = MirrorNode | MirrorEdge | Alias


def _id(version: Version) -> str:
    """It stays the same when a source is added, for every work that has an identifier."""
    work = version.work()
    named = (work.doi and f"doi:{work.doi}") or (version.preprint and work.arxiv and f"arxiv:{work.arxiv}")
    return f"work:{named or min(witness.iri for witness in version.witnesses)}"


def _seat_id(seat: Seat) -> str:
    return f"seat:{rdf.hex_digest(repr(sorted((one.node, one.name, sorted(one.identifiers)) for one in seat)))}"


def _people(seats: set[Seat]) -> Iterator[Shape]:
    """A work's edges lead to its seats, since who sits in them is known only once all works have been read."""
    for person, held in PersonJoiner(seats).people():
        stated = {one for signer in person.signers if signer.identified for one in signer.identifiers}
        said: dict[str, Any] = {"name": person.name, "identified": person.identified}
        for scheme in ("orcid", "dblp", "openalex"):
            said[scheme] = min((one.partition(":")[2] for one in stated if one.startswith(scheme)), default=None)
        yield MirrorNode("Person", id := f"person:{person.key.removeprefix(record_nodes.PERSON)}", said)
        yield from (Alias(_seat_id(seat), id) for seat in held)


def _work(reader: Reader, version: Version, others: list[Version], authors: list[Seat]) -> Iterator[Shape]:
    work, id = version.work(), _id(version)
    plain = {
        field: getattr(work, field) for field in ("type", "title", "year", "volume", "pages", "doi", "arxiv", "pmid")
    }
    yield MirrorNode(
        "Work", id, plain | {"retracted": any(found.severity == "error" for found in notices.findings(version))}
    )
    for position, seat in enumerate(authors, 1):
        yield MirrorEdge(_seat_id(seat), "WROTE", id, {"position": position})
    if work.venue:
        venue, name = reader.canonical(version.value("venue"))
        yield MirrorNode("Venue", venue, {"name": name})
        yield MirrorEdge(id, "PUBLISHED_IN", venue, {})
    if version.preprint:
        yield from (MirrorEdge(id, "PREPRINT_OF", _id(other), {}) for other in others if not other.preprint)
    for witness in version.witnesses:
        yield MirrorEdge(id, "DESCRIBED_BY", witness.iri, {})
        yield from (MirrorEdge(id, "CITES", cited, {}) for cited in witness.record.cites)
        yield from (Alias(address, id) for address in record_nodes.addresses(witness.record))


def _of_records(reader: Reader, snapshot: str, seats: set[Seat]) -> Iterator[Shape]:
    """Adds the seats of the works' authors to `seats`."""
    records, source = reader.records_of(snapshot), rdf.iri("source", reader.snapshots[snapshot].source)
    while batch := dict(islice(records, _BATCH)):
        near = Neighbourhood(reader)
        near.records.update(batch)
        near.fetch(batch)
        for iri, record in batch.items():
            said = {"title": record.title, "authors": list(record.authors), "year": record.year, "doi": record.doi}
            yield MirrorNode("Record", iri, said | {"venue": record.venue and record.venue.name, "url": record.url})
            yield MirrorEdge(iri, "FROM", source, {})
            cluster = near.cluster(iri)
            found = [one for one in versions(cluster, reader.snapshots) if one.value("title")]
            seated = person_joins.seats(cluster, reader.snapshots)
            for version in (one for one in found if any(witness.iri == iri for witness in one.witnesses)):
                lists = version.credible("authors")
                authors = seated[lists[0].witness.iri] if lists else []
                seats.update(authors)
                yield from _work(reader, version, found, authors)


def _of_document(store: Documents, linker: Linker, iri: str) -> Iterator[Shape]:
    document = store.document(iri)
    yield MirrorNode("Document", iri, {"name": document.name, "date": document.date, "authority": document.authority})
    yield MirrorEdge(iri, "FROM", rdf.iri("source", document.source), {})
    for quad in store.store.quads_for_pattern(None, None, None, NamedNode(iri)):
        subject, predicate, value = (str(getattr(term, "value", term)) for term in quad.triple)
        if subject.startswith(rdf.iri("statement")) or predicate in facts.LABELS:
            continue
        literal, claim = isinstance(quad.object, Literal), f"claim:{rdf.hex_digest(str(quad))}"
        ends = {"SUBJECT": linker.entity(subject)} | ({} if literal else {"OBJECT": linker.entity(value)})
        sentences = store.sentences(subject).get(Fact(subject, predicate, value, iri, literal), ())
        said = {
            "predicate": facts.local_name(predicate).replace("-", " "),
            "value": value if literal else ends["OBJECT"].name,
        }
        yield MirrorNode("Claim", claim, said | {"sentence": sentences[0].text if sentences else None})
        yield MirrorEdge(claim, "STATED_IN", iri, {})
        for role, thing in ends.items():
            yield MirrorNode("Entity", entity := f"entity:{min(thing.iris)}", {"name": thing.name})
            yield MirrorEdge(claim, role, entity, {})


def shapes(reader: Reader, store: Documents) -> Iterator[Shape]:
    """A node may come many times, and an edge may lead to what is not there."""
    linker, seats = Linker(store), set[Seat]()
    for iri, snapshot in reader.snapshots.items():
        dates = (other.date for other in reader.snapshots.values() if other.source == snapshot.source)
        yield MirrorNode("Source", rdf.iri("source", snapshot.source), {"name": snapshot.source, "as_of": max(dates)})
        yield from _of_records(reader, iri, seats)
        for document in facts.of_snapshots(reader.store, [iri]):
            yield from _of_document(store, linker, document)
    yield from _people(seats)
