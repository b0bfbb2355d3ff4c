"""The graph as people see it: each work, person, venue or entity is one node, whichever IRIs its sources give it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import unquote

from pyoxigraph import NamedNode

from kg_verify.link import person_joins, persons
from kg_verify.link.entity_joins import BY_NAME, EntityLink
from kg_verify.link.graph_linker import GraphLinker
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.link.person_joins import JoinedPerson, Signer
from kg_verify.model import Node, Origin, Step
from kg_verify.store import facts, internals, queries, rdf, record_nodes
from kg_verify.store.facts import SAME_AS, Documents
from kg_verify.store.queries import Term
from kg_verify.store.reader import Reader
from kg_verify.store.record_nodes import PERSON

RECORD, NOTICE = rdf.iri("record"), rdf.iri("notice")
VENUES = (rdf.iri("venue"), rdf.iri("canonical-venue"))
# The properties that lead from a record to another node.
_RECORD_LINKS = {
    "dcterms:creator": "author",
    "bibo:editor": "editor",
    "dcterms:isPartOf": "published in",
    "cito:cites": "cites",
    "kgv:hasNotice": "notice",
}
_RECORD_RELATIONS = {rdf.expand(name): words for name, words in _RECORD_LINKS.items()}


class JoinedNode(NamedTuple):
    node: Node
    iris: frozenset[str]


class Edge(NamedTuple):
    subject: str
    property: str
    object: str
    # Empty for what a record says, which is then the subject.
    document: str = ""
    # For the join of a work or a person to an entity: what it rests on.
    by: str = ""


class GraphNodes:
    def __init__(self, reader: Reader, documents: Documents, linker: GraphLinker) -> None:
        self.reader, self.documents, self.linker = reader, documents, linker
        self.near = Neighbourhood(reader)
        self._joined: dict[str, JoinedNode] = {}
        self._identified: set[str] = set()
        self._described = cache(partial(queries.values_of, reader.store))

    def _values(self, iris: Iterable[str], *names: str) -> list[str]:
        return sorted(value for iri in iris for name in names for value in self._described(iri)[rdf.expand(name)])

    def _rows(self, name: str, limit: int | None, **values: Iterable[Term]) -> list[list[str]]:
        query = queries.text(name, **values)
        return list(queries.rows(self.reader.store, f"{query}LIMIT {limit}" if limit else query))

    def having(self, name: str, values: Iterable[Term]) -> set[str]:
        """The records, people or venues that have one of the values of a property."""
        rows = self._rows("subjects-with", None, property=[NamedNode(rdf.expand(name))], object=values)
        return {row[0] for row in rows}

    def _work(self, iri: str) -> JoinedNode:
        self.near.fetch([iri])
        records = self.near.cluster(iri).records
        first = min(records, key=lambda one: (not records[one].title, records[one].type == "preprint", one))
        node = Node(first, records[first].title or records[first].id, "work")
        return JoinedNode(node, frozenset({*records, *self._values(records, "kgv:work")}))

    def _signers(self, person: str) -> list[Signer]:
        """As any one of its records has the person."""
        rows = self._rows("subjects-with", 1, property=facts.nodes(_RECORD_RELATIONS), object=[NamedNode(person)])
        records = self.reader.records([row[0] for row in rows])
        seated = person_joins.seats(Cluster(records, {}, []), self.reader.snapshots).values()
        return [one for seats in seated for seat in seats for one in seat if one.node == person]

    def of_person(self, person: JoinedPerson) -> JoinedNode:
        """Of an identified one. The nodes that are only their name stay apart, since others may share those."""
        iris = {one.node for one in person.signers if one.identified} or {one.node for one in person.signers}
        self._identified.update(one.node for one in person.signers if one.identified)
        return JoinedNode(Node(min(iris), person.name, "person"), frozenset(iris))

    def _person(self, iri: str) -> JoinedNode:
        found = persons.with_identifier(self.near, iri) if any(one.identified for one in self._signers(iri)) else []
        if len(found) == 1 and found[0].person.identified:
            return self.of_person(found[0].person)
        return JoinedNode(Node(iri, min(self._values([iri], "foaf:name"), default=iri), "person"), frozenset({iri}))

    def _venue(self, iri: str) -> JoinedNode:
        canonical = min(self._values([iri], "kgv:canonicalVenue"), default=iri)
        name = min(self._values([canonical], "rdfs:label", "skos:prefLabel"), default=iri)
        members = self.having("kgv:canonicalVenue", [NamedNode(canonical)])
        return JoinedNode(Node(canonical, name, "venue"), frozenset({canonical, *members}))

    def _join(self, iri: str) -> JoinedNode:
        if iri.startswith(RECORD) and self._described(iri):
            return self._work(iri)
        if iri.startswith(PERSON) and self._described(iri):
            return self._person(iri)
        if iri.startswith(VENUES) and self._described(iri):
            return self._venue(iri)
        if iri.startswith(NOTICE):
            name = " ".join([iri.removeprefix(NOTICE).partition(":")[0], *self._values([iri], "dcterms:date")])
            return JoinedNode(Node(iri, name, "notice"), frozenset({iri}))
        if records := self.having("kgv:work", [NamedNode(iri)]):
            return self.joined(min(records))
        if not self.documents.present or self.having("cito:cites", [NamedNode(iri)]):
            return JoinedNode(Node(iri, iri, "work"), frozenset({iri}))
        entity = self.linker.entity(iri)
        return JoinedNode(Node(min(entity.iris), entity.name, "entity"), entity.iris)

    def joined(self, iri: str) -> JoinedNode:
        """The node that an IRI is part of. No IRI is part of two."""
        if iri not in self._joined:
            found = self._join(iri)
            own = frozenset(one for one in found.iris | {iri} if one not in self._joined)
            node = found.node if found.node.iri in own else Node(iri, found.node.name, found.node.kind)
            self.keep(JoinedNode(node, own))
        return self._joined[iri]

    def keep(self, found: JoinedNode) -> JoinedNode:
        self._joined.update(dict.fromkeys(found.iris, found))
        return found

    def is_only_a_name(self, iri: str) -> bool:
        """Whether a person's node stands for everyone of that name in its source."""
        return self.joined(iri).node.kind == "person" and iri not in self._identified

    def _of_facts(self, rows: Iterable[list[str]]) -> list[Edge]:
        return [
            edge
            for edge in (Edge(*row) for row in rows)
            if edge.document.startswith(rdf.iri("document"))
            and edge.property != SAME_AS
            and not (internals.is_bookkeeping(edge.subject) or internals.is_bookkeeping(edge.object))
        ]

    def links_from(self, one: JoinedNode) -> list[EntityLink]:
        """The entities that a work or a person is."""
        joins = self.linker.joins
        if one.node.kind == "work" and one.node.iri in self.near.records:
            return joins.of_work(self.near.cluster(one.node.iri))
        signers = [signer for iri in one.iris if iri.startswith(PERSON) for signer in self._signers(iri)]
        return joins.of_person(signers) if signers else []

    def _links_to(self, one: JoinedNode) -> list[EntityLink]:
        """The works and people that an entity is."""
        if one.node.kind != "entity" or not len(self.reader.index):
            return []
        entity, joins = self.linker.entity(one.node.iri), self.linker.joins
        links = [link for _, link in joins.works_of(entity)]
        for found, link in joins.people_of(entity):
            nodes = {signer.node for signer in found.person.signers if signer.identified or link.by == BY_NAME}
            links += [link._replace(iri=node) for node in nodes if self._described(node)]
        return links

    def _of_links(self, links: list[EntityLink]) -> list[Edge]:
        """An entity whose IRI is a work's address is in the work's node already."""
        edges = (
            Edge(link.iri, SAME_AS, min(link.entity.iris - {link.iri}, default=link.iri), by=link.by) for link in links
        )
        return [edge for edge in edges if self.joined(edge.subject) != self.joined(edge.object)]

    def outward(self, one: JoinedNode, limit: int) -> list[Edge]:
        """Up to `limit` of the statements that the node is the subject of."""
        edges = [
            Edge(iri, predicate, value)
            for iri in one.iris
            if iri.startswith(RECORD)
            for predicate in _RECORD_RELATIONS
            for value in self._described(iri)[predicate]
        ]
        if self.documents.present:
            edges += self._of_facts(self._rows("links-from", limit, subject=facts.nodes(one.iris)))
            edges += self._of_links(self.links_from(one))
        return sorted(edges)[:limit]

    def inward(self, one: JoinedNode, limit: int) -> list[Edge]:
        """Up to `limit` of the statements that the node is the object of."""
        ends, edges = facts.nodes(one.iris), []
        if one.node.kind != "entity":
            rows = self._rows("subjects-with", limit, property=facts.nodes(_RECORD_RELATIONS), object=ends)
            edges += [Edge(*row) for row in rows]
        if self.documents.present:
            edges += self._of_facts(self._rows("links-to", limit, object=ends))
            edges += self._of_links(self._links_to(one))
        return sorted(edges)[:limit]

    def _origin(self, edge: Edge) -> Origin:
        if edge.document:
            document = self.documents.document(edge.document)
            named = document.voice in (document.name, document.source)
            name = document.name if named else f"{document.name} ({document.voice})"
            return Origin(document.source, name, document.date)
        if edge.by:
            return Origin(unquote(record_nodes.source_of(edge.subject)), f"joined by {edge.by}", "")
        snapshot = self.reader.snapshots[self._values([edge.subject], "prov:wasDerivedFrom")[0]]
        return Origin(snapshot.source, snapshot.file, snapshot.date)

    def steps(self, edges: Iterable[Edge]) -> list[Step]:
        """One for each statement between two nodes, with all that make it."""
        alike = defaultdict(set)
        for edge in sorted(edges):
            alike[self.joined(edge.subject).node, edge.property, self.joined(edge.object).node].add(edge)
        found = []
        for (subject, iri, end), each in alike.items():
            if any(edge.document for edge in each):
                relation = self.documents.lexicon.label(iri) or facts.local_name(iri)
            else:
                relation = _RECORD_RELATIONS.get(iri, "same as")
            found.append(Step(subject, relation, iri, end, sorted(set(map(self._origin, each)))))
        return found
