"""Tells what a triple of Wikidata's RDF is: part of an entity, bookkeeping, or someone else's."""

import re
from functools import lru_cache

from pyoxigraph import Literal

from kg_verify.ingest.facts.rdf_triples import RdfTriple
from kg_verify.ingest.facts.read_facts import ReadFact
from kg_verify.ingest.facts.wikidata import literals
from kg_verify.ingest.facts.wikidata.rdf_nodes import ADDRESS, BLANK, NODE, NodeRow
from kg_verify.normalise.wikidata_terms import SITE, is_id, last_part
from kg_verify.store import facts, rdf
from kg_verify.store.queries import Term

# Older dumps have "ontology-beta#".
_WIKIBASE = re.compile(r"http://wikiba\.se/ontology(?:-[\w.]+)?#(\w+)")
_NODE = re.compile(
    r"""
      https?://www\.wikidata\.org/ (?:entity|wiki/Special:EntityData)/ ([QP]\d{1,12})  # An entity, or its data node
    | http://www\.wikidata\.org/ (?:entity/)? ((?:statement|value|reference)/.+)
    """,
    re.VERBOSE,
)
_PROPERTY = re.compile(r"http://www\.wikidata\.org/prop/(?:([a-z/-]+)/)?(P\d{1,12})")
_PREFIXES = {
    None: "p",
    "direct": "wdt",
    "statement": "ps",
    "statement/value": "psv",
    "qualifier": "pq",
    "qualifier/value": "pqv",
    "reference": "pr",
}
_TYPE, _OWL, _NO_VALUE = rdf.expand("rdf:type"), "http://www.w3.org/2002/07/owl#", f"{SITE}prop/novalue/"
_TERMS = {
    rdf.expand("rdfs:label"): "label",
    rdf.expand("skos:prefLabel"): "label",
    "http://schema.org/name": "label",
    rdf.expand("skos:altLabel"): "altLabel",
    rdf.expand("prov:wasDerivedFrom"): "wasDerivedFrom",
    "http://schema.org/dateModified": "dateModified",
    facts.SAME_AS: "sameAs",
}
_WIKIBASE_TERMS = {
    *("propertyType", "rank", "timeValue", "timePrecision", "timeCalendarModel"),
    *("quantityAmount", "quantityUnit", "quantityUpperBound"),
}
_ABOUT = "http://schema.org/about"
_BOOKKEEPING = {"http://schema.org/description", "http://schema.org/version"}
# Sitelinks, the wikis themselves, and the declarations of Wikibase's own terms.
_OTHER_NODES = re.compile(
    r"https?://(?:[\w-]+\.)*(?:wik(?:i(?:pedia|quote|source|books|news|versity|voyage|media|data|functions)|tionary)"
    r"|mediawiki)\.org/|http://wikiba\.se/"
)
_UNKNOWN_VALUES = (rdf.iri("blank"), f"{SITE}.well-known/genid/")


@lru_cache(256)
def node_of(iri: str) -> str:
    """The short name of an entity, a statement, a value or a reference. Empty for any other IRI."""
    match = _NODE.fullmatch(iri)
    return match[1] or match[2] if match else ""


@lru_cache(1 << 16)
def _term_of(predicate: str) -> str | None:
    """Empty for one of Wikidata's that is not needed, and None for one that is not Wikidata's."""
    if match := _PROPERTY.fullmatch(predicate):
        return f"{_PREFIXES[match[1]]}:{match[2]}" if match[1] in _PREFIXES else ""
    if match := _WIKIBASE.fullmatch(predicate):
        return match[1] if match[1] in _WIKIBASE_TERMS else ""
    return "" if predicate in _BOOKKEEPING else _TERMS.get(predicate)


def is_sign(subject: str, predicate: str, value: str) -> bool:
    """Whether a triple shows that a file is from Wikidata."""
    if node_of(subject):
        return _term_of(predicate) not in (None, "sameAs") or _WIKIBASE.match(value) is not None
    return predicate == _ABOUT and _OTHER_NODES.match(subject) is not None and bool(node_of(value))


def _shortened(value: Term) -> tuple[str, str]:
    """Its text and its kind."""
    if isinstance(value, Literal):
        return value.value, f"@{value.language}" if value.language else facts.local_name(value.datatype.value)
    if node := node_of(value.value):
        return node, NODE
    if value.value.startswith(_UNKNOWN_VALUES):
        return "", BLANK
    own = _WIKIBASE.fullmatch(value.value)
    return own[1] if own else value.value, ADDRESS


def _is_restriction(triple: RdfTriple) -> bool:
    """Each property's "no value" class is defined by one."""
    subject, predicate, value = triple
    in_owl = predicate.value in (f"{_OWL}onProperty", f"{_OWL}someValuesFrom") or value.value == f"{_OWL}Restriction"
    return in_owl and subject.value.startswith(_UNKNOWN_VALUES)


def row_of(triple: RdfTriple) -> NodeRow | ReadFact | None:
    """A row for part of an entity, a plain fact for what Wikidata's RDF does not have, and None for the rest."""
    subject, predicate, value = triple
    node, term = node_of(subject.value), _term_of(predicate.value)
    if not node:
        own = _OTHER_NODES.match(subject.value) or _is_restriction(triple)
        return None if own else _foreign(triple)
    if predicate.value == _TYPE and value.value.startswith(_NO_VALUE):
        return NodeRow(node, "novalue", last_part(value.value), ADDRESS)
    if term is None:
        is_entity = is_id(node) and "Special:" not in subject.value
        return _foreign(triple) if is_entity and not _WIKIBASE.match(value.value) else None
    if not term:
        return None
    text, kind = _shortened(value)
    if term == "sameAs" and not (kind == NODE and is_id(text)):
        return _foreign(triple)
    if term in ("label", "altLabel") and not kind.startswith("@"):
        kind = "@mul"
    return NodeRow(node, term, text, kind)


def _foreign(triple: RdfTriple) -> ReadFact:
    subject, predicate, value = triple
    if isinstance(value, Literal) and value.language:
        value = literals.text_literal(value.value, value.language)
    return ReadFact(subject, predicate, value)
