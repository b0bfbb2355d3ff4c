"""A fetched entity as it is kept: the quads that a load would write, and what they are found by."""

import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from pyoxigraph import Literal, NamedNode, RdfFormat, Store

from kg_verify.ingest.facts.fact_writer import About, FactWriter
from kg_verify.ingest.facts.read_facts import ReadFact
from kg_verify.ingest.facts.wikidata import conversion
from kg_verify.ingest.facts.wikidata.wikibase import WikiEntity, WikiQuantity
from kg_verify.model import LoadReport
from kg_verify.normalise.wikidata_terms import ENTITY, PROPERTY, unit_name
from kg_verify.store import live_entities, live_facts, live_records, rdf
from kg_verify.store.facts import PROPERTY_KEY
from kg_verify.store.live_entities import EntityCopy, FetchedEntity
from kg_verify.store.queries import Triples
from kg_verify.store.snapshots import MetadataWriter

_PAGE = "https://www.wikidata.org/wiki/"
_KEY = NamedNode(rdf.expand("kgv:key"))


@dataclass
class _InMemory:
    store: Triples
    metadata: MetadataWriter
    report: LoadReport


def _links(facts: list[ReadFact]) -> dict[str, list[str]]:
    """Preferred values come first, since a budget may cut the list."""
    found: dict[str, list[str]] = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: not fact.qualifiers or fact.qualifiers.rank != "preferred"):
        for property, value in [(fact.predicate, fact.value), *(fact.qualifiers.others if fact.qualifiers else ())]:
            if property.value.startswith(PROPERTY):
                is_item = isinstance(value, NamedNode) and value.value.startswith(ENTITY)
                found[property.value] += [value.value] if is_item else []
    return {property: list(dict.fromkeys(iris)) for property, iris in found.items()}


def unlisted_units(entity: WikiEntity) -> set[str]:
    units = {one.value.unit for one in entity.statements if isinstance(one.value, WikiQuantity)}
    return {unit for unit in units if unit and unit_name(unit) == unit}


def name_units(entity: WikiEntity, units: Mapping[str, WikiEntity]) -> None:
    """The id stays beside the name, so that the amount is not compared: a "mile" or a "ton" may be one of many."""
    for at, statement in enumerate(entity.statements):
        value = statement.value
        if isinstance(value, WikiQuantity) and value.unit in units:
            for label in islice(units[value.unit].labels.values(), 1):
                entity.statements[at] = statement._replace(value=value._replace(unit=f"{label} ({value.unit})"))


def kept(entity: WikiEntity, *, whole: bool) -> FetchedEntity:
    facts, store = conversion.facts_of(entity), Store()
    edited = facts[0].date if facts else ""
    snapshot = rdf.iri("snapshot", live_entities.SOURCE, live_records.today())
    out = FactWriter(_InMemory(store, MetadataWriter(store), LoadReport()), snapshot)
    page = _PAGE + ("Property:" if entity.id.startswith("P") else "") + entity.id
    about = About(page, live_entities.VOICE, "database", edited)
    iri = live_facts.DOCUMENT + out.scope(about)
    for fact in facts:
        out.add(out.document(about, iri), fact.subject, fact.predicate, fact.value, qualifiers=fact.qualifiers)
    out.flush()
    keys = list(store.quads_for_pattern(None, _KEY, None))
    properties = {str(quad.subject).strip("<>") for quad in keys if quad.object == Literal(PROPERTY_KEY)}
    terms = {quad.object for quad in keys} | {fact.value for fact in facts}
    return FetchedEntity(
        EntityCopy(time.time(), whole, edited, _links(facts)),
        store.dump(format=RdfFormat.N_QUADS) or b"",
        # Dates, amounts and texts in a language are never looked for.
        frozenset(text for text in map(str, terms) if text.startswith("<") or text.endswith('"')),
        frozenset(properties),
    )
