"""One value's text as an RDF term."""

import re

from pyoxigraph import Literal, NamedNode

from kg_verify.normalise import dates, identifiers, quantities
from kg_verify.store import facts, rdf
from kg_verify.store.queries import Term
from kg_verify.store.snapshots import typed

LONGEST_NAME = 120
# The property for each kind of identifier by which people and works are joined.
IDENTIFYING = {
    "orcid": NamedNode(rdf.expand("kgv:orcid")),
    "doi": NamedNode(facts.property_iri("doi")),
    "wikidata": NamedNode(facts.SAME_AS),
}
ANSWERS = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}
_ORCID = re.compile(r"(?i)(?:(?:https?://)?(?:www\.)?orcid\.org/)?(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dX])/?")
_WIKIDATA = re.compile(r"<?(?:https?://(?:www\.)?wikidata\.org/(?:entity|wiki)/|wd:)?(Q[1-9]\d*)>?")
_PLAIN_NUMBER = re.compile(r"-?[1-9][\d,]*(\.\d*[1-9])?")


def is_iri(text: str) -> bool:
    shaped = re.fullmatch(r"<?https?://[\w.-]+(?::\d+)?(?:[/#][\w/.:#%~(),-]*)?>?", text, re.A)
    return bool(shaped) and not re.search(r"%(?![0-9A-Fa-f]{2})|#.*#", text)


def entity(text: str) -> NamedNode:
    if is_iri(text):
        return NamedNode(text.strip("<>"))
    return NamedNode(facts.entity_iri(" ".join(text.replace("_", " ").split())))


def term(text: str) -> Term:
    """A number or a date is typed, a name is an entity, and anything long is text."""
    if not (value := quantities.parse(text)):
        return entity(text) if len(text) <= LONGEST_NAME and any(map(str.isalnum, text)) else Literal(text)
    if value.kind == "date" and not value.bound and not value.swappable:
        return typed(dates.iso(value), "xsd:date" if len(value.parts) == 3 else "xsd:gYearMonth")
    plain = _PLAIN_NUMBER.fullmatch(text)
    return typed(text.replace(",", ""), "xsd:decimal" if plain[1] else "xsd:integer") if plain else Literal(text)


def identifier(kind: str, text: str) -> Term | None:
    """An identifier of one of the kinds in IDENTIFYING, in its one spelling."""
    if kind == "doi":
        doi = identifiers.doi(text)
        return Literal(doi) if doi else None
    if kind == "orcid":
        orcid = _ORCID.fullmatch(text)
        return Literal("-".join(orcid.groups()).upper()) if orcid else None
    item = _WIKIDATA.fullmatch(text)
    return NamedNode(f"http://www.wikidata.org/entity/{item[1]}") if item else None
