"""Links the nodes for one venue's names to one node, so that a query can ask for the venue however it is written."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice

from pyoxigraph import Literal, NamedNode, Quad

from kg_verify.model import Venue
from kg_verify.normalise.venues import grouping
from kg_verify.store import queries, rdf
from kg_verify.store.queries import Triples
from kg_verify.store.snapshots import MetadataWriter, batches, describe

_BATCH = 5000
_CANONICAL, _KEY = NamedNode(rdf.expand("kgv:canonicalVenue")), NamedNode(rdf.expand("kgv:groupKey"))
_LABEL = NamedNode(rdf.expand("rdfs:label"))


class CanonicalVenues:
    """The links depend only on which venues are stored, and not on the order in which they came."""

    def __init__(self, store: Triples, metadata: MetadataWriter) -> None:
        self._store, self._metadata = store, metadata

    def _described(self, iris: Iterable[str]) -> dict[str, dict[str, list[str]]]:
        found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for batch in batches(iris):
            for subject, predicate, value in queries.select(self._store, "describe-each", subject=batch):
                found[subject][predicate].append(value)
        return found

    def _around(self, keys: set[str]) -> dict[Venue, list[str]]:
        """The venues that keys lead to, directly or through others' keys, each with its present canonical venues."""
        found: dict[str, dict[str, list[str]]] = {}
        fresh = set(keys)
        while fresh:
            iris = set[str]()
            remaining = iter(sorted(fresh))
            while batch := list(islice(remaining, _BATCH)):
                iris.update(iri for [iri] in queries.select(self._store, "venues-by-key", key=map(Literal, batch)))
            described = self._described(iris - found.keys())
            found |= described
            fresh = {key for facts in described.values() for key in facts[_KEY.value]} - keys
            keys = keys | fresh
        return {rdf.read_venue(facts): facts[_CANONICAL.value] for facts in found.values()}

    def _regroup(self, keys: set[str], former: Collection[str] = ()) -> None:
        linked = self._around(keys)
        quads, labels = [], {}
        for group in grouping.grouped(linked):
            canonical = rdf.canonical_venue_iri(group.key)
            labels[canonical] = group.label
            for venue in group.members:
                node = NamedNode(rdf.venue_iri(venue))
                for old in set(linked[venue]) - {canonical}:
                    self._store.remove(Quad(node, _CANONICAL, NamedNode(old)))
                if canonical not in linked[venue]:
                    quads.append(Quad(node, _CANONICAL, NamedNode(canonical)))
        held = self._described({*former, *(old for olds in linked.values() for old in olds)})
        outdated = {iri for iri, facts in held.items() if facts[_LABEL.value] != [labels.get(iri)]}
        self._metadata.delete(outdated)
        for iri, label in labels.items():
            if iri in outdated or iri not in held:
                quads += describe(iri, "kgv:CanonicalVenue", [("rdfs:label", Literal(label))])
        self._metadata.state(quads)

    def link_new(self) -> None:
        """Gives a canonical venue to each that has none."""
        unlinked = [iri for [iri] in queries.select(self._store, "venues-unlinked")]
        for batch in batches(unlinked):
            filed = []
            for iri, facts in self._described(node.value for node in batch).items():
                filed += [(iri, key) for key in grouping.keys(rdf.read_venue(facts))]
            self._metadata.state(Quad(NamedNode(iri), _KEY, Literal(key)) for iri, key in filed)
            self._regroup({key for _, key in filed})

    def delete_unused(self, iris: Iterable[str]) -> None:
        for batch in batches(iris):
            gone = self._described(node for [node] in queries.select(self._store, "unused-nodes", node=batch))
            self._metadata.delete(gone)
            keys = {key for facts in gone.values() for key in facts[_KEY.value]}
            self._regroup(keys, {old for facts in gone.values() for old in facts[_CANONICAL.value]})
