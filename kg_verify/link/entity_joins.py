"""Which of the facts' entities a work or a person of the records is: by an identifier, or by a name that is unique."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii
from pyoxigraph import Literal, NamedNode

from kg_verify.link import candidates, persons
from kg_verify.link.entities import Linker, Referent
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.link.person_joins import Signer
from kg_verify.link.persons import FoundPerson
from kg_verify.normalise import entity_names, identifiers, names, titles, wikidata_terms
from kg_verify.store import facts, keys, queries, rdf, record_nodes
from kg_verify.store.facts import Documents
from kg_verify.store.queries import Term
from kg_verify.store.reader import Reader

BY_NAME = "name"
_SAME_AS = "owl:sameAs"
# A shorter title may well be the name of a film or a company too.
_DISTINCTIVE_WORDS = 4
_CACHED = 4096


class _Scheme(NamedTuple):
    label: str
    # What an identifier's addresses begin with.
    addresses: tuple[str, ...]
    wikidata: str


_SCHEMES = {
    "orcid": _Scheme("ORCID", ("https://orcid.org/", "http://orcid.org/"), "P496"),
    "dblp": _Scheme("DBLP id", ("https://dblp.org/pid/",), "P2456"),
    "openalex": _Scheme("OpenAlex id", ("https://openalex.org/",), "P10283"),
    "doi": _Scheme("DOI", ("https://doi.org/", "http://dx.doi.org/", "https://dx.doi.org/", "http://doi.org/"), "P356"),
    "arxiv": _Scheme("arXiv id", ("https://arxiv.org/abs/", "http://arxiv.org/abs/"), "P818"),
    "pmid": _Scheme("PubMed id", ("https://pubmed.ncbi.nlm.nih.gov/",), "P698"),
}
# The name of a property that gives its subject's own identifier. "cites" has DOIs as its values too.
_IDENTIFYING = re.compile(rf"(?:has )?(?:({'|'.join(_SCHEMES)})(?: ?id)?|identifier|same ?as)")


class EntityLink(NamedTuple):
    """Why a record or a person's node is taken for an entity."""

    iri: str
    name: str
    entity: Referent
    # BY_NAME, or the identifier that both have: "ORCID 0000-0002-1825-0097".
    by: str


def _scheme_of(property: str) -> str | None:
    """The kind of identifier that a property gives: empty if it may be any, and None if it gives none."""
    for name, scheme in _SCHEMES.items():
        if property == wikidata_terms.PROPERTY + scheme.wikidata:
            return name
    match = _IDENTIFYING.fullmatch(facts.local_name(property).lower().replace("-", " "))
    return match and (match[1] or "")


def _identifier(text: str, scheme: str = "") -> str:
    """Such as "doi:10.1/x", from an address, or from a bare value of a known scheme. Empty if it is neither."""
    for name, known in _SCHEMES.items():
        if start := next((one for one in known.addresses if text.startswith(one)), ""):
            text, scheme = text.removeprefix(start).rstrip("/"), name
    if scheme in ("", "doi") and (doi := identifiers.doi(text)):
        return identifiers.key(doi)
    if scheme in ("", "orcid"):
        return f"orcid:{orcid}" if (orcid := identifiers.orcid(text)) else ""
    return f"{scheme}:{text}"


def _described(identifier: str) -> str:
    scheme, _, value = identifier.partition(":")
    return f"{_SCHEMES[scheme].label} {value}"


def _is_full_name(name: str) -> bool:
    """Initials and single words fit too many people."""
    parsed = names.parse(name)
    return not parsed.group and len(parsed.words) > 1 and min(len(parsed.words[0]), len(parsed.words[-1])) > 1


def _differ(ours: Collection[str], theirs: Collection[str]) -> bool:
    """Whether both have an identifier of one kind, and none in common."""
    schemes = [{one.partition(":")[0] for one in side} for side in (ours, theirs)]
    return bool(schemes[0] & schemes[1]) and set(ours).isdisjoint(theirs)


def _of_records(work: Cluster) -> dict[str, str]:
    """Each identifier of a work, with a record that has it."""
    return {key: iri for iri, one in work.records.items() for key in keys.of_identifiers(one.doi, one.arxiv, one.pmid)}


class EntityJoins:
    def __init__(self, reader: Reader, store: Documents, linker: Linker) -> None:
        self._reader, self._store, self._linker = reader, store, linker
        self.people_named = lru_cache(_CACHED)(self._people_named)
        self._identifiers = lru_cache(_CACHED)(self._identifiers_of)

    def _identifiers_of(self, entity: Referent) -> set[str]:
        properties = [iri for iri, outward in self._store.properties(entity.iris) if outward]
        giving = [iri for iri in properties if _scheme_of(iri) is not None] + [rdf.expand("kgv:orcid")]
        found = {_identifier(iri) for iri in entity.iris if iri.startswith("http")}
        for fact in self._store.facts("facts-from", subject=entity.iris, property=giving)[0]:
            value = facts.local_name(fact.object) if facts.only_named(fact.object) else fact.object
            found.add(_identifier(value, _scheme_of(fact.property) or ""))
        return found - {""}

    def _with_value(self, values: list[Term]) -> set[str]:
        return {iri for [iri] in queries.select(self._store.store, "entities-with-value", value=values)}

    def _having(self, identifier: str) -> list[Referent]:
        """The entities with an identifier, as their IRI or as a value."""
        scheme, _, value = identifier.partition(":")
        bare = {value, value.upper()}
        addresses = {start + one for start in _SCHEMES[scheme].addresses for one in bare}
        nodes = []
        for iri in sorted(addresses | set(map(facts.entity_iri, bare))):
            with suppress(ValueError):  # A DOI may have signs that no IRI has.
                nodes.append(NamedNode(iri))
        iris = self._with_value([*map(Literal, sorted(bare | addresses)), *nodes])
        iris |= {node.value for node in nodes if node.value in addresses and self._store.properties([node.value])}
        found = dict.fromkeys(self._linker.entity(iri) for iri in sorted(iris))
        return [entity for entity in found if identifier in self._identifiers(entity)]

    def _declared(self, iri: str, name: str) -> list[EntityLink]:
        """The facts may speak of a record's or a person's own IRI, or say that it is the same as one of theirs."""
        same = self._store.facts("facts-from", subject=[iri], property=[facts.SAME_AS])[0]
        is_used = same or self._with_value([NamedNode(iri)]) or self._store.properties([iri])
        return [EntityLink(iri, name, self._linker.entity(iri), _SAME_AS)] if is_used else []

    def _sole_bearer(self, name: str, own: Collection[str]) -> Referent | None:
        key = entity_names.key(name)
        bearers = [entity for entity in self._linker.candidates(name) if key in entity.keys]
        return bearers[0] if len(bearers) == 1 and not _differ(own, self._identifiers(bearers[0])) else None

    def titled(self, title: str) -> list[Cluster]:
        return self._works([keys.of_title(title)]) if titles.words(title) else []

    def _works(self, wanted: Collection[str]) -> list[Cluster]:
        near = Neighbourhood(self._reader)
        near.fetch(iris := [hit.iri for key in wanted for hit in near.with_key(key, [])])
        return candidates.clusters(near, [iri for iri in iris if near.trusted(near.records[iri])])

    def identified(self, text: str) -> list[Cluster]:
        """The works with a DOI or an arXiv id."""
        doi, arxiv = identifiers.split_doi(identifiers.doi(text))
        return self._works(keys.of_identifiers(doi, arxiv or identifiers.arxiv(text), None))

    def _people_named(self, name: str) -> list[FoundPerson]:
        return persons.named(Neighbourhood(self._reader), name) if _is_full_name(name) else []

    def is_listed(self, name: str) -> bool:
        """A quick test of whether the records may have a person by this name, with or without its accents."""
        store, named = self._store.store, NamedNode(rdf.expand("foaf:name"))
        spellings = {name, names.display(name), anyascii(name)}
        return any(any(store.quads_for_pattern(None, named, Literal(one))) for one in spellings)

    def _is_one_person(self, name: str) -> bool:
        """Unless the records have two people by the name, or one source has it in two places."""
        people = [found.person for found in self.people_named(name)]
        placed = Counter(
            source
            for person in people
            for source in {one.source for one in person.signers if record_nodes.has_affiliation(one.node)}
        )
        return sum(person.identified for person in people) < 2 and max(placed.values(), default=0) < 2

    def of_work(self, work: Cluster) -> list[EntityLink]:
        iri, record = max(work.records.items(), key=lambda pair: bool(pair[1].title))
        own = _of_records(work)
        found = [link for one in work.records for link in self._declared(one, record.title)]
        for identifier, holder in own.items():
            found += [EntityLink(holder, record.title, one, _described(identifier)) for one in self._having(identifier)]
        if found or len(record.title.split()) < _DISTINCTIVE_WORDS:
            return found
        entity = self._sole_bearer(record.title, own)
        return (
            [EntityLink(iri, record.title, entity, BY_NAME)] if entity and len(self.titled(record.title)) == 1 else []
        )

    def of_person(self, signers: Collection[Signer]) -> list[EntityLink]:
        """`signers` are one person's, on one work or on all."""
        fullest = max(signers, key=lambda one: (one.identified, len(one.name), one.node))
        found = [link for node in sorted({one.node for one in signers}) for link in self._declared(node, fullest.name)]
        own = persons.identifiers_of(self._reader, signers)
        for identifier, node in own.items():
            found += [EntityLink(node, fullest.name, one, _described(identifier)) for one in self._having(identifier)]
        for name in sorted({one.name for one in signers}, key=len, reverse=True):
            entity = not found and _is_full_name(name) and self._sole_bearer(name, own)
            if entity and self._is_one_person(name):
                found.append(EntityLink(fullest.node, name, entity, BY_NAME))
        return found

    def works_of(self, entity: Referent) -> Iterator[tuple[Cluster, EntityLink]]:
        """The works that an entity is."""
        own = self._identifiers(entity)
        if identified := self._works(own):
            for work in identified:
                shared = [(key, iri) for key, iri in _of_records(work).items() if key in own][:1]
                yield from (
                    (work, EntityLink(iri, work.records[iri].title, entity, _described(key))) for key, iri in shared
                )
            return
        near = Neighbourhood(self._reader)
        declared = list(self._reader.records([iri for iri in entity.iris if iri.startswith(rdf.iri("record"))]))
        near.fetch(declared)
        for work in candidates.clusters(near, declared) or self.titled(entity.name):
            links = [link for link in self.of_work(work) if link.entity == entity]
            yield from ((work, link) for link in links[:1])

    def people_of(self, entity: Referent) -> Iterator[tuple[FoundPerson, EntityLink]]:
        """The people that an entity is."""
        wanted = [one for one in self._identifiers(entity) if one.startswith(("orcid:", "dblp:", "openalex:A"))]
        wanted += [iri for iri in entity.iris if iri.startswith(record_nodes.PERSON)]
        near = Neighbourhood(self._reader)
        identified = {found.person.key: found for one in sorted(wanted) for found in persons.with_identifier(near, one)}
        for found in identified.values() or self.people_named(entity.name):
            links = [link for link in self.of_person(found.person.signers) if link.entity == entity]
            yield from ((found, link) for link in links[:1])
