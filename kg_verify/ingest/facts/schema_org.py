"""Turns schema.org's ways of writing a value into facts that a claim can be held against."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from pyoxigraph import Literal, NamedNode

from kg_verify.ingest.facts.rdf_triples import RdfTriple
from kg_verify.ingest.facts.read_facts import ReadFact
from kg_verify.normalise import wikidata_terms
from kg_verify.store import facts, rdf
from kg_verify.store.qualifiers import Qualifiers
from kg_verify.store.queries import Term

SCHEMA = "http://schema.org/"
_TERM = re.compile(r"https?://schema\.org/(\w+)")
# Their values are people or organisations, which may be given by a bare name.
_AGENTS = {
    *("actor", "author", "composer", "contributor", "creator", "director", "editor", "illustrator", "translator"),
    *("musicBy", "byArtist", "performer", "producer", "productionCompany", "publisher", "manufacturer", "brand"),
    *("founder", "employee", "member", "memberOf", "worksFor", "alumniOf", "affiliation", "parentOrganization"),
    *("spouse", "parent", "children", "sibling"),
}
# Properties whose names are no English for their relations.
_PLAINER = {"musicBy": "composer"}
_ADDRESS_PARTS = ("addressLocality", "addressRegion", "addressCountry")
# UN/CEFACT's codes for the commonest units.
_UNIT_CODES = {
    "MMT": "millimetre", "CMT": "centimetre", "MTR": "metre", "KMT": "kilometre", "INH": "inch", "FOT": "foot",
    "SMI": "mile", "MTK": "square metre", "KMK": "square kilometre", "FTK": "square foot", "MGM": "milligram",
    "GRM": "gram", "KGM": "kilogram", "TNE": "tonne", "LBR": "pound", "MLT": "millilitre", "LTR": "litre",
    "SEC": "second", "MIN": "minute", "HUR": "hour", "DAY": "day", "ANN": "year", "P1": "percent", "C62": "",
}  # fmt: skip
# "PT2H58M"
_DURATION = re.compile(r"P(?:0Y)?(?:0M)?(?:(\d{1,9})D)?T(?=\d)(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9})S)?")
_WIKIDATA_ITEM = re.compile(r"https?://(?:www\.|m\.)?wikidata\.org/(?:wiki|entity)/(Q\d+)")
_ISO_DAY = re.compile(r"\d{4}(?:-\d\d){0,2}(?![\d-])")

# A node's values, by the names of their properties in schema.org.
_Node = dict[str, list[Term]]


def _term_name(predicate: NamedNode) -> str:
    match = _TERM.fullmatch(predicate.value)
    return match[1] if match else ""


def _first(node: _Node, *names: str) -> str:
    return next((value.value for name in names for value in node.get(name, ()) if isinstance(value, Literal)), "")


def _duration(match: re.Match[str]) -> Literal:
    days, hours, minutes, seconds = (int(part or 0) for part in match.groups())
    minutes += 60 * (24 * days + hours)
    return Literal(f"{60 * minutes + seconds} second" if seconds else f"{minutes} minute")


def _of_text(name: str, text: Literal) -> Term:
    if name in _AGENTS and text.value.strip() and "://" not in text.value:
        return NamedNode(facts.entity_iri(text.value.strip()))
    duration = _DURATION.fullmatch(text.value)
    return _duration(duration) if duration else text


def _amount(node: _Node) -> Literal:
    """Of a QuantitativeValue or a MonetaryAmount."""
    code = _first(node, "unitCode")
    unit = _UNIT_CODES.get(code, _first(node, "unitText", "currency") or code)
    number = _first(node, "value")
    if re.fullmatch(r"-?\d\.\d+E-?\d{1,2}", number):  # JSON-LD writes 1.96 as 1.96E0.
        number = format(Decimal(number).normalize(), "f")
    return Literal(f"{number} {unit}".strip())


def _day(node: _Node, name: str) -> str:
    match = _ISO_DAY.match(_first(node, name))
    return match[0] if match else ""


def _restated(triple: RdfTriple, nodes: dict[Term, _Node]) -> list[ReadFact]:
    """The facts that stand for a triple whose value is a node with no name, which only wraps what is meant."""
    subject, predicate, value = triple
    name, node = _term_name(predicate), nodes.get(value, {})
    if not name or "name" in node:
        return []
    if _first(node, "value"):
        return [ReadFact(subject, predicate, _amount(node))]
    if name in node and not node.keys().isdisjoint({"roleName", "startDate", "endDate"}):
        # A Role repeats the property, and adds the time.
        term = Qualifiers(start=_day(node, "startDate"), end=_day(node, "endDate"))
        values = [_of_text(name, one) if isinstance(one, Literal) else one for one in node[name]]
        return [ReadFact(subject, predicate, one, qualifiers=term) for one in values]
    # A PostalAddress, or a Place that has only one.
    addresses = [node, *(nodes.get(one, {}) for one in node.get("address", ()))]
    places = [place for address in addresses for part in _ADDRESS_PARTS for place in address.get(part, ())]
    return [ReadFact(subject, predicate, place) for place in places]


def usable(triples: list[RdfTriple]) -> Iterator[ReadFact]:
    """Triples in other vocabularies stay as they are."""
    nodes: dict[Term, _Node] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value in triples:
        nodes[subject][_term_name(predicate)].append(value)
    for triple in triples:
        subject, predicate, value = triple
        name = _term_name(predicate)
        if name in _PLAINER:
            yield ReadFact(predicate, NamedNode(rdf.expand("rdfs:label")), Literal(_PLAINER[name]))
        item = _WIKIDATA_ITEM.fullmatch(value.value) if name == "sameAs" else None
        if item:
            yield ReadFact(subject, NamedNode(facts.SAME_AS), NamedNode(wikidata_terms.ENTITY + item[1]))
        elif name and isinstance(value, Literal):
            yield ReadFact(subject, predicate, _of_text(name, value))
        else:
            yield from _restated(triple, nodes) or [ReadFact(*triple)]
        if name == "headline" and "name" not in nodes[subject]:
            yield ReadFact(subject, NamedNode(rdf.expand("rdfs:label")), value)
