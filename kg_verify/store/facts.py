"""Facts about anything. Each document's triples are a named graph, and each snapshot's graph holds their name keys."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from itertools import product
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

import pyoxigraph
from pyoxigraph import NamedNode

from kg_verify.files.bundled import Description
from kg_verify.language.relations import Lexicon
from kg_verify.language.word_forms import words_of
from kg_verify.model import Snapshot
from kg_verify.normalise import wikidata_terms
from kg_verify.store import authority, qualifiers, queries, rdf
from kg_verify.store.qualifiers import Qualifiers as Qualifiers
from kg_verify.store.queries import Term, Triples

# As many rows as one query gives.
MOST = 3000
# As many as a query for all of a property's facts gives.
MOST_OF_PROPERTY = 20000
SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"
LABELS = [rdf.expand(name) for name in ("skos:prefLabel", "rdfs:label", "foaf:name")]
LABELS += ["http://schema.org/name", "https://schema.org/name"]
ALIASES = [rdf.expand("skos:altLabel"), "http://schema.org/alternateName", "https://schema.org/alternateName"]
PROPERTY_KEY = "#property"
_ENTITY, _RELATION = rdf.iri("entity"), rdf.iri("relation")
_DOCUMENT, _PROPERTY = rdf.iri("document"), rdf.iri("property")
# What the IRIs of blank nodes and of a table's rows begin with.
UNNAMED = (rdf.iri("blank"), rdf.iri("row"))
COMPLETE_FOR = rdf.expand("kgv:completeFor")
_WIKIDATA_KEY = re.compile(r"=([qpl]\d+)")
# "Q42", "DB00945" and a UUID are identifiers, and "Apollo 11" is a name.
_IDENTIFIER = re.compile(r"(?=.*\d)(?:[\da-f-]{8,}|(?!.*[a-z]{3}).*)")
_MODALITY = rdf.expand("kgv:modality")
_SUBJECT, _PREDICATE, _OBJECT = (rdf.expand(f"rdf:{name}") for name in ("subject", "predicate", "object"))
# What the properties begin with that state no fact about anything.
_OWN = (rdf.expand("kgv:"), _SUBJECT, _OBJECT, SAME_AS, qualifiers.QUALIFIER)
# As many facts as facts-about.rq reads of those that have an entity as their value.
_MOST_INWARD = 300
_CACHED = 1 << 15
_CACHED_COLUMNS = 32
_FAR_FEWER = 8

Modality = Literal["stated", "negated", "hedged", "reported"]


class Document(NamedTuple):
    iri: str
    name: str
    source: str
    # Who speaks in it. One voice counts once, in however many documents.
    voice: str
    # The kind of source, as ontology/authority.ttl names it.
    genre: str
    # Empty if it is not known.
    date: str
    authority: float
    # Whether its lists of values are whole.
    complete: bool


class Fact(NamedTuple):
    subject: str
    property: str
    object: str
    document: str
    literal: bool = False


Qualified = dict[Fact, list[Qualifiers]]


class _About(NamedTuple):
    properties: list[tuple[str, bool]]
    # The properties of the entities' own facts, and of those that they are the value of. None if not all were read.
    outward: Collection[str] | None
    inward: Collection[str] | None


class SourceSentence(NamedTuple):
    """Where prose says a fact, and how."""

    modality: Modality
    confidence: float
    text: str
    start: int
    end: int


def entity_iri(name: str) -> str:
    """For what is known only by its name."""
    return _ENTITY + quote(name, safe="", errors="replace")


def only_named(iri: str) -> bool:
    return iri.startswith(_ENTITY)


def property_iri(name: str) -> str:
    return rdf.iri("property", "-".join(words_of(name).split()))


def is_heading(iri: str) -> bool:
    """Whether a property is known only by its name, as a table's column is."""
    return iri.startswith(_PROPERTY)


@lru_cache(_CACHED)
def local_name(iri: str) -> str:
    """The end of an IRI, as words."""
    if only_named(iri):
        return unquote(iri.removeprefix(_ENTITY))
    return unquote(iri.rstrip("/#").replace("#", "/").rpartition("/")[2].rpartition(":")[2]).replace("_", " ")


def is_identifier(iri: str) -> bool:
    """Whether the end of an IRI says nothing of what the thing is called."""
    return iri.startswith(UNNAMED) or (not only_named(iri) and bool(_IDENTIFIER.fullmatch(local_name(iri))))


def needs_no_key(iri: str) -> bool:
    """One of Wikidata's ids, such as Q42, tells its IRI."""
    key = "=" + iri.removeprefix(wikidata_terms.ENTITY).lower()
    return iri.startswith(wikidata_terms.ENTITY) and bool(_WIKIDATA_KEY.fullmatch(key))


def _is_foreign(language: str | None) -> bool:
    return (language or "en").partition("-")[0] not in ("en", "mul")


def nodes(iris: Iterable[str]) -> list[NamedNode]:
    return [NamedNode(iri) for iri in sorted(iris)]


def query_text(query: str, **values: Iterable[str]) -> str:
    return queries.text(query, **{name: nodes(iris) for name, iris in values.items()})


def _fact(subject: Term, property: Term, value: Term, document: Term) -> Fact:
    return Fact(subject.value, property.value, value.value, document.value, isinstance(value, pyoxigraph.Literal))


def of_record(record: str) -> str:
    """The document that a record's abstract is."""
    return rdf.iri("document", rdf.hex_digest(record))


def uses(store: Triples, iri: str) -> bool:
    return any(store.quads_for_pattern(None, NamedNode(iri), None))


def of_snapshots(store: Triples, snapshots: Iterable[str]) -> list[str]:
    return [row[0] for row in queries.select(store, "documents", snapshot=nodes(snapshots))]


class Documents:
    """Reads the documents of a store that does not change meanwhile."""

    def __init__(self, store: Triples, snapshots: dict[str, Snapshot]) -> None:
        self.store, self._snapshots = store, snapshots
        self._files: dict[tuple[str, str], str] = {}
        # Tuples, since most are empty, and the garbage collector would go through each list again and again.
        self._keys: dict[str, tuple[str, ...]] = {}
        self.present, self._has_prose, self.has_reliability = (
            uses(store, rdf.expand(name)) for name in ("kgv:inSnapshot", "kgv:modality", "kgv:reliability")
        )
        self.has_same_as = uses(store, SAME_AS)
        self._naming = nodes(iri for iri in LABELS + ALIASES if uses(store, iri))
        self.has_full_lists = uses(store, COMPLETE_FOR)
        self.document = lru_cache(_CACHED)(self._document)
        self.described = lru_cache(_CACHED)(self._described)
        self.sentences = lru_cache(1024)(self._sentences)
        self.listed_in_full = lru_cache(_CACHED)(self._listed_in_full)
        self._may_be_qualified = lru_cache(_CACHED)(self._has_statements)
        self._qualified_of = lru_cache(1024)(self._qualified)
        self.column = lru_cache(_CACHED_COLUMNS)(self._column)
        self.times = lru_cache(_CACHED_COLUMNS)(self._times)
        self._about = lru_cache(4096)(self._read_about)

    @cached_property
    def lexicon(self) -> Lexicon:
        found: dict[str, Description] = defaultdict(lambda: defaultdict(list))
        rows = queries.select(self.store, "properties")
        for iri, term, value, _ in sorted(rows, key=lambda row: _is_foreign(row[3])):
            facts, name = found[iri.removeprefix(_RELATION)], local_name(term)
            if name == "key" and not iri.startswith(_RELATION):
                facts["name"] = ["name" if iri in LABELS else "alias" if iri in ALIASES else local_name(iri)]
            elif name != "key":
                facts[name].append(local_name(value) if name in ("type", "range") else value.removeprefix(_RELATION))
        return Lexicon(found)

    def sides(self, relation: str, swapped: bool) -> set[tuple[str, bool]]:
        """The properties that state a relation, each with whether the thing that has it is their object."""
        return {(iri, use.backward != swapped) for iri, uses in self.lexicon.uses(relation).items() for use in uses}

    def sides_named(self, name: str) -> set[tuple[str, bool]]:
        """For a relation that is given by any of its names, or by a property's IRI."""
        if name.startswith(_RELATION):
            return self.sides(name.removeprefix(_RELATION), False)
        iri = name if self.lexicon.uses(name) and ":" in name else property_iri(name)
        meant = self.lexicon.homes(iri) if self.lexicon.uses(iri) else self.lexicon.named(name)
        return {side for relation, swapped in meant for side in self.sides(relation.name, swapped)}

    def _listed_in_full(self, document: str) -> set[tuple[str, bool]]:
        """The `sides` of the relations that a document is complete for."""
        if "completeFor" not in self.described(document):
            return set()
        relations = queries.values_of(self.store, document)[COMPLETE_FOR]
        return {side for name in relations for side in self.sides_named(name)}

    def _described(self, iri: str) -> dict[str, str]:
        return {local_name(p): value for p, value in queries.select(self.store, "describe", subject=[NamedNode(iri)])}

    def _document(self, iri: str) -> Document:
        facts = self.described(iri)
        snapshot, genre = self._snapshots[facts["inSnapshot"]], rdf.last_name(facts["genre"])
        trust = authority.loader(genre).authority if snapshot.authority is None else snapshot.authority
        trust = dict(snapshot.learned).get("all", trust)
        day = facts.get("date", "")
        return Document(iri, facts["label"], snapshot.source, facts["voice"], genre, day, trust, "complete" in facts)

    def texts(self) -> list[tuple[Document, str]]:
        """The documents that were loaded as prose."""
        return sorted((self.document(iri), text) for iri, text in queries.select(self.store, "texts"))

    def with_keys(self, keys: Collection[str]) -> dict[str, tuple[str, ...]]:
        """The entities that are filed under each key, if any are."""
        if len(self._keys) > 8 * _CACHED:
            self._keys = {}
        known = self._keys
        if missing := [key for key in keys if key not in known]:
            filed = self._filed_under(missing)
            known.update({key: tuple(filed.get(key, ())) for key in missing})
        return {key: known[key] for key in keys if known[key]}

    def _filed_under(self, keys: list[str]) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key, iri in queries.select(self.store, "entities-by-key", key=map(pyoxigraph.Literal, keys)):
            # Wikidata's properties have names too, such as "mother", and are no entities.
            if not iri.startswith(wikidata_terms.PROPERTY):
                found[key].append(iri)
        for match in filter(None, map(_WIKIDATA_KEY.fullmatch, keys)):
            iri = wikidata_terms.ENTITY + match[1].upper()
            if iri not in found[match[0]] and self.properties([iri]):
                found[match[0]].append(iri)
        return found

    def facts(self, query: str, **values: Iterable[str]) -> tuple[list[Fact], str]:
        """The rows of one of the `facts-` queries, and its text."""
        text = query_text(query, **values)
        found = (_fact(*row) for row in self.store.query(text))
        # A shared store may hold graphs of other people's.
        return sorted(fact for fact in found if fact.document.startswith(_DOCUMENT)), text

    def _column(self, property: str, document: str = "") -> list[Fact]:
        """A property's facts in one document's file, or in all, up to MOST_OF_PROPERTY."""
        if document:
            return self.facts("facts-in-column", part=[document], property=[property])[0]
        return self.facts("facts-by-property", property=[property])[0]

    def file_of(self, document: Document) -> str:
        """The one document that stands for all of its file's."""
        return self._files.setdefault((document.source, document.name), document.iri)

    def _times(self, document: str) -> list[str]:
        """Those at which its facts start, end or hold."""
        return [time for [time] in queries.select(self.store, "times-in-document", document=nodes([document]))]

    def names(self, iris: list[str]) -> dict[str, list[tuple[int, str]]]:
        """The stated names of each, with a rank that puts English labels first."""
        found: dict[str, list[tuple[int, str]]] = {iri: [] for iri in iris}
        if not self._naming:
            return found
        rows = list(self.store.query(queries.text("names", subject=nodes(found), property=self._naming)))
        if len(rows) >= MOST and len(iris) > 1:
            half = len(iris) // 2
            return self.names(iris[:half]) | self.names(iris[half:])
        for iri, term, name in rows:
            language = name.language if isinstance(name, pyoxigraph.Literal) else None
            found[iri.value].append((2 * (term.value in ALIASES) + _is_foreign(language), name.value))
        return found

    def properties(self, iris: Iterable[str]) -> list[tuple[str, bool]]:
        """Those that the entities have (True), and those that they are a value of."""
        return self._about(frozenset(iris)).properties

    def may_have(self, iris: frozenset[str], properties: list[str], *, outward: bool) -> list[str]:
        """Those of the properties that the entities may have, or if not `outward`, may be a value of."""
        about = self._about(iris)
        listed = about.outward if outward else about.inward
        return properties if listed is None else [iri for iri in properties if iri in listed]

    def may_be_in_statements(self, iris: frozenset[str], *, outward: bool) -> bool:
        """False if nothing is added to any of their facts, or if not `outward`, to any that they are the value of."""
        return bool(self.may_have(iris, [_SUBJECT if outward else _OBJECT], outward=False))

    def _read_about(self, iris: frozenset[str]) -> _About:
        own: dict[str, int] = {}
        others: dict[str, int] = {}
        for iri, outward, count in queries.select(self.store, "facts-about", entity=nodes(iris)):
            if iri:  # Some stores give one empty group where there is none.
                counts = own if outward == "true" else others
                counts[iri] = counts.get(iri, 0) + int(count)
        found = [*((iri, True) for iri in own), *((iri, False) for iri in others)]
        return _About(
            sorted(one for one in found if not one[0].startswith(_OWN)),
            own if sum(own.values()) < MOST else None,
            others if sum(others.values()) < _MOST_INWARD else None,
        )

    def spoken_of(self, objects: Iterable[str]) -> list[str]:
        """The subjects of the sentences that deny or only suggest something with one of these as its value."""
        return (
            [row[0] for row in queries.select(self.store, "doubts", object=nodes(objects))] if self._has_prose else []
        )

    def _has_statements(self, property: str) -> bool:
        return any(self.store.quads_for_pattern(None, NamedNode(_PREDICATE), NamedNode(property)))

    def qualified(self, stated: Collection[Fact]) -> Qualified:
        """What is added to at least these facts, once for each time that a document states one."""
        stated = [fact for fact in stated if self._may_be_qualified(fact.property)]
        if not stated:
            return {}
        subjects, properties = {fact.subject for fact in stated}, frozenset(fact.property for fact in stated)
        objects = {fact.object for fact in stated}
        # All of a node's statements are read, so it is best to start from the side that has far fewer nodes.
        share_objects = _FAR_FEWER * len(objects) < len(subjects) and not any(fact.literal for fact in stated)
        if share_objects and len(stated) < MOST:
            return self._qualified_of("object", frozenset(objects), properties)
        return self._qualified_of("subject", frozenset(subjects), properties)

    def _qualified(self, side: str, iris: frozenset[str], properties: frozenset[str]) -> Qualified:
        described: dict[tuple[Term, Term], dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
        name = "qualifiers-to" if side == "object" else "qualifiers"
        query = queries.text(name, property=nodes(properties), **{side: nodes(iris)})
        for statement, document, term, value in self.store.query(query):
            described[statement, document][term.value].append(value)
        found = defaultdict(set)
        for (_, document), said in described.items():
            if all(value.value == "stated" for value in said[_MODALITY]):
                for triple in product(said[_SUBJECT], said[_PREDICATE], said[_OBJECT]):
                    found[_fact(*triple, document)].add(qualifiers.read(said))
        return {fact: sorted(each, key=str) if len(each) > 1 else list(each) for fact, each in found.items()}

    def _sentences(self, subject: str) -> dict[Fact, list[SourceSentence]]:
        found = defaultdict(list)
        for row in queries.select(self.store, "sentences", subject=[NamedNode(subject)]) if self._has_prose else ():
            found[Fact(row[0], row[1], row[2], row[3], row[4] == "true")].append(
                SourceSentence(row[5], float(row[6]), row[7], int(row[8]), int(row[9]))
            )
        return found
