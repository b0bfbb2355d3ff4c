"""A linker for the whole graph, to which the records' works and people are entities like any other."""

from collections.abc import Collection
from dataclasses import dataclass, field

from kg_verify.link.entities import Linker, Referent
from kg_verify.link.entity_joins import EntityJoins, EntityLink
from kg_verify.link.identity import Cluster
from kg_verify.link.person_joins import Signer
from kg_verify.normalise import entity_names
from kg_verify.store.facts import Documents
from kg_verify.store.reader import Reader


@dataclass(frozen=True)
class RecordReferent(Referent):
    """A work or a person. Its `iris` include those of the entities that it is joined to."""

    links: tuple[EntityLink, ...] = field(default=(), compare=False)
    work: Cluster | None = field(default=None, compare=False)
    signers: frozenset[Signer] = field(default=frozenset(), compare=False)


def _joined(own: Collection[str], names: Collection[str], links: list[EntityLink]) -> tuple[frozenset[str], ...]:
    """All IRIs, and the keys of all names."""
    iris = frozenset(own).union(*(link.entity.iris for link in links))
    return iris, frozenset(map(entity_names.key, names)).union(*(link.entity.keys for link in links))


class GraphLinker(Linker):
    def __init__(self, reader: Reader, store: Documents) -> None:
        super().__init__(store)
        self.joins = EntityJoins(reader, store, Linker(store))

    def work(self, work: Cluster) -> RecordReferent:
        links = self.joins.of_work(work)
        titles = [record.title for record in work.records.values() if record.title]
        iris, keys = _joined(work.records, titles, links)
        name = titles[0] if titles else min(work.records)
        return RecordReferent(min(work.records), name, iris, None, keys, tuple(links), work)

    def person(self, signers: frozenset[Signer]) -> RecordReferent:
        links = self.joins.of_person(signers)
        nodes, names = sorted({one.node for one in signers}), sorted({one.name for one in signers}, key=len)
        iris, keys = _joined(nodes, names, links)
        return RecordReferent(tuple(nodes), names[-1], iris, None, keys, tuple(links), None, signers)

    def _candidates(self, name: str) -> list[Referent]:
        """An entity that has just this name comes first. A work or a person comes before one that only resembles it."""
        entities = super()._candidates(name)
        if any(entity_names.key(name) in entity.keys for entity in entities):
            return entities
        if works := self.joins.identified(name) or (" " in name and self.joins.titled(name)):
            return list(map(self.work, works))
        # Searching the records for a person is slow, and only of use for one whom the facts know by an identifier.
        if not self.joins.is_listed(name):
            return entities
        people = [self.person(found.person.signers) for found in self.joins.people_named(name)]
        return [*people] if any(person.links for person in people) else entities
