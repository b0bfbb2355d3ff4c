"""What records say of works and people, as votes on the ontology's relations, beside those of documents."""

from collections.abc import Iterator

from pyoxigraph import NamedNode

from kg_verify.link import candidates, person_joins, persons
from kg_verify.link.entities import Referent, unlinked
from kg_verify.link.entity_joins import EntityLink
from kg_verify.link.graph_linker import GraphLinker, RecordReferent
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.link.person_joins import Seat
from kg_verify.normalise import quantities
from kg_verify.resolve import notices
from kg_verify.resolve.fact_votes import Gathered, Knowledge
from kg_verify.resolve.stated import Stated
from kg_verify.resolve.votes import Vote
from kg_verify.resolve.work_versions import Version, Witness, show, versions
from kg_verify.store import authority, queries, rdf, record_nodes
from kg_verify.store.facts import Document, Documents, Fact
from kg_verify.store.reader import Reader

# The kind of the document that a record is taken for.
RECORD = "record"
# So many people or works are followed from one.
MOST_VALUES = 60
# The property that states each relation in a record.
_PROPERTIES = {
    "author": "dcterms:creator",
    "published-in": "dcterms:isPartOf",
    "release-date": "kgv:year",
    "cites": "cito:cites",
    "retracted": "kgv:hasNotice",
}


class GraphKnowledge(Knowledge):
    linker: GraphLinker

    def __init__(self, reader: Reader, store: Documents) -> None:
        super().__init__(store)
        self._reader, self.linker = reader, GraphLinker(reader, store)

    def _said(self, vote: Vote[Witness], relation: str, end: Referent, value: Referent) -> Vote[Stated]:
        """`end` is the object of the record's statement, and `value` is the side that was asked for."""
        witness, source = vote.witness, vote.witness.source
        name = source.url or witness.record.id
        document = Document(witness.iri, name, source.name, source.name, RECORD, source.date, vote.authority, False)
        own = [iri for iri in end.iris if iri.startswith((record_nodes.PERSON, rdf.iri("record")))]
        fact = Fact(witness.iri, rdf.expand(_PROPERTIES[relation]), min(own, default=end.name), witness.iri, not own)
        stated = Stated(fact, document, None, self.lexicon.relation(relation), witness.confidence, witness.origin)
        return Vote(value, stated._replace(names=(witness.record.title, end.name)), vote.authority)

    def _seats(self, work: Cluster) -> Iterator[tuple[Vote[Witness], list[Seat]]]:
        """The resolved list of authors of each version."""
        seated = person_joins.seats(work, self._reader.snapshots)
        for version in versions(work, self._reader.snapshots):
            for vote in version.credible("authors")[:1]:
                yield vote, seated[vote.witness.iri]

    def _authors(self, work: Cluster) -> Iterator[Vote[Stated]]:
        for vote, seats in self._seats(work):
            for person in map(self.linker.person, seats[:MOST_VALUES]):
                yield self._said(vote, "author", person, person)

    def _fields(self, version: Version, relation: str) -> Iterator[Vote[Stated]]:
        for vote in version.credible("year" if relation == "release-date" else "venue"):
            value = unlinked(text := show(vote.value), quantities.parse(text))
            yield self._said(vote, relation, value, value)

    def _cited(self, version: Version) -> Iterator[Vote[Stated]]:
        near = Neighbourhood(self._reader)
        for vote in version.credible("title"):
            cited = [NamedNode(term[1:-1]) for term in map(rdf.web_address, vote.witness.record.cites) if term]
            iris = [iri for [iri] in queries.select(self._reader.store, "records-of-works", work=cited)]
            near.fetch(iris)
            for work in map(self.linker.work, candidates.clusters(near, iris)[:MOST_VALUES]):
                yield self._said(vote, "cites", work, work)

    def _retractions(self, version: Version) -> Iterator[Vote[Stated]]:
        stands = any(finding.code == "retracted" for finding in notices.findings(version))
        for witness in version.witnesses if stands else ():
            vote = Vote(None, witness, authority.of(witness.snapshot, "status"))
            for day in (one.date for one in witness.record.notices if one.kind == "retraction" and one.date):
                value = unlinked(day, quantities.parse(day))
                yield self._said(vote, "retracted", value, value)

    def _of_work(self, work: Cluster, relation: str) -> Iterator[Vote[Stated]]:
        if relation == "author":
            yield from self._authors(work)
            return
        for version in versions(work, self._reader.snapshots):
            if relation == "cites":
                yield from self._cited(version)
            elif relation == "retracted":
                yield from self._retractions(version)
            else:
                yield from self._fields(version, relation)

    def _written(self, person: Referent, works: list[Cluster]) -> Iterator[Vote[Stated]]:
        for work in works[:MOST_VALUES]:
            for vote, _ in self._seats(work):
                yield self._said(vote, "author", person, self.linker.work(work))

    def _works_of(self, start: Referent) -> list[tuple[Cluster, tuple[EntityLink, ...]]]:
        if isinstance(start, RecordReferent):
            return [(start.work, ())] if start.work else []
        return [(work, (link,)) for work, link in self.linker.joins.works_of(start)]

    def _works_by(self, start: Referent) -> list[tuple[list[Cluster], tuple[EntityLink, ...]]]:
        if not isinstance(start, RecordReferent):
            return [(found.works, (link,)) for found, link in self.linker.joins.people_of(start)]
        # A node that is only a name would lead to the works of everyone who bears it.
        known = sorted(one.node for one in start.signers if one.identified)[:1]
        near = Neighbourhood(self._reader)
        return [(found.works, ()) for node in known for found in persons.with_identifier(near, node)]

    def _from_records(self, start: Referent, relation: str, swapped: bool) -> Iterator[Vote[Stated]]:
        if swapped and relation == "author":
            each = [(self._written(start, works), links) for works, links in self._works_by(start)]
        else:
            each = [(self._of_work(work, relation), links) for work, links in self._works_of(start) if not swapped]
        for found, links in each:
            yield from (vote._replace(witness=vote.witness._replace(links=links)) for vote in found)

    def _gather(self, start: Referent, relation: str, swapped: bool, goal: Referent | None) -> Gathered:
        found = super()._gather(start, relation, swapped, goal)
        stating = [name for name in _PROPERTIES if relation in (name, *self.lexicon.wider(name))] if start.iris else []
        votes = [vote for name in stating for vote in self._from_records(start, name, swapped)]
        # No graph has all of a person's works or a work's citations, so a value that records lack is not ruled out.
        return found._replace(votes=found.votes + votes, cut=True) if votes else found
