"""The loaded facts together with those of the entities that were fetched from Wikidata."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any, cast

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store

from kg_verify.model import Snapshot
from kg_verify.normalise import wikidata_terms
from kg_verify.store import facts, live_entities, rdf
from kg_verify.store.facts import Documents, Fact
from kg_verify.store.live_entities import LiveEntities
from kg_verify.store.queries import Triples

# What the IRIs of the fetched entities' documents begin with.
DOCUMENT = rdf.iri("document", live_entities.SOURCE, "")
# `VALUES ?subject { <a> <b> }`, and one of its IRIs or literals.
_VALUES = re.compile(r"VALUES \?(\w+) \{(.*)\}")
_TERM = re.compile(r'<[^>]*>|"(?:[^"\\]|\\.)*"')
# The queries' names for a variable that is a fact's subject, and for one that is a name's key or a fact's value.
_AS_SUBJECT, _AS_VALUE = ("subject", "entity"), ("key", "object", "value", "entity")
# A copy of an entity has one of these, and so shows its date.
_COMMON = [*facts.LABELS, wikidata_terms.PROPERTY + "P31"]
_CACHED = 4096


class _Overlay:
    """Answers a query from the store and from the fetched entities, of which it reads those that the query names."""

    def __init__(self, store: Triples, entities: LiveEntities) -> None:
        self._store, self._entities, self._memory = store, entities, Store()
        self._read: set[str] = set()
        self._searched: set[str] = set()
        # The lexicon is made once, so it has to know the properties of entities that are read later.
        properties, key, graph = entities.properties(), NamedNode(rdf.expand("kgv:key")), NamedNode(DOCUMENT)
        self._memory.extend(Quad(node, key, Literal(facts.PROPERTY_KEY), graph) for node in facts.nodes(properties))
        self._bring(properties)

    def _bring(self, iris: Iterable[str]) -> None:
        unread = set(iris) - self._read
        self._read |= unread
        if quads := b"".join(map(self._entities.quads, unread)):
            self._memory.load(quads, RdfFormat.N_QUADS)

    def query(self, query: str, /) -> Iterator[Any]:
        for variable, listed in _VALUES.findall(query):
            terms = set(_TERM.findall(listed))
            if variable in _AS_SUBJECT:
                self._bring(term[1:-1] for term in terms if term.startswith(f"<{wikidata_terms.SITE}"))
            if variable in _AS_VALUE:
                self._bring(self._entities.filed_under(terms - self._searched))
                self._searched |= terms
        return chain(self._store.query(query), list(cast(Iterable[Any], self._memory.query(query))))

    def __getattr__(self, name: str) -> Any:
        """All but queries see only the store."""
        return getattr(self._store, name)


class LiveDocuments(Documents):
    """Of two copies of an entity, one loaded and one fetched, only the newer one's statements count."""

    def __init__(self, store: Triples, snapshots: dict[str, Snapshot], entities: LiveEntities) -> None:
        super().__init__(cast(Triples, _Overlay(store, entities)), snapshots)
        self.present = self.has_same_as = True
        self._naming = facts.nodes(facts.LABELS + facts.ALIASES)
        self._entities = entities
        self._fetched_is_newer = lru_cache(_CACHED)(self._compare_copies)

    def _has_statements(self, property: str) -> bool:
        """An entity that has not been read yet may have some."""
        return True

    def _loaded_from_wikidata(self, fact: Fact) -> bool:
        return not fact.document.startswith(DOCUMENT) and self.document(fact.document).voice == live_entities.VOICE

    def _compare_copies(self, iri: str) -> bool | None:
        """None if its statements were not fetched."""
        copy = self._entities.copy(iri)
        if not (copy and copy.links):
            return None
        stated, _ = super().facts("facts-from", subject=[iri], property=_COMMON)
        days = [self.document(fact.document).date for fact in stated if self._loaded_from_wikidata(fact)]
        return not copy.edited or max(days, default="") <= copy.edited

    def _counts(self, fact: Fact) -> bool:
        if not fact.property.startswith(wikidata_terms.PROPERTY):
            return True
        if fact.document.startswith(DOCUMENT):
            return self._fetched_is_newer(fact.subject) is not False
        return not (self._loaded_from_wikidata(fact) and self._fetched_is_newer(fact.subject))

    def facts(self, query: str, **values: Iterable[str]) -> tuple[list[Fact], str]:
        found, text = super().facts(query, **values)
        if len(found) >= facts.MOST:  # Callers tell by the number that there were too many.
            return found[: facts.MOST], text
        return list(filter(self._counts, found)), text


def documents(store: Triples, snapshots: dict[str, Snapshot], entities: LiveEntities | None) -> Documents:
    return LiveDocuments(store, snapshots, entities) if entities and entities.version else Documents(store, snapshots)
