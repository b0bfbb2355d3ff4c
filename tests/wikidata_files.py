"""Invented entities, written as Wikidata writes them."""

import json

WD = "http://www.wikidata.org/entity/"
_PREFIXES = {
    "wd": WD,
    "data": "https://www.wikidata.org/wiki/Special:EntityData/",
    "s": f"{WD}statement/",
    "v": "http://www.wikidata.org/value/",
    "ref": "http://www.wikidata.org/reference/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "p": "http://www.wikidata.org/prop/",
    "ps": "http://www.wikidata.org/prop/statement/",
    "psv": "http://www.wikidata.org/prop/statement/value/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
    "pqv": "http://www.wikidata.org/prop/qualifier/value/",
    "pr": "http://www.wikidata.org/prop/reference/",
    "wdno": "http://www.wikidata.org/prop/novalue/",
    "wikibase": "http://wikiba.se/ontology#",
    "schema": "http://schema.org/",
    "prov": "http://www.w3.org/ns/prov#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def turtle(body):
    return "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in _PREFIXES.items()) + body


def item(entity_id):
    return {"entity-type": "item", "numeric-id": int(entity_id[1:])}


def time(day, precision=11, julian=False):
    calendar = WD + ("Q1985786" if julian else "Q1985727")
    return {"time": f"{day}T00:00:00Z", "precision": precision, "calendarmodel": calendar}


def amount(number, unit=None, **bounds):
    return {"amount": number, "unit": WD + unit if unit else "1", **bounds}


def snak(property_id, value):
    if value in ("somevalue", "novalue"):
        return {"snaktype": value, "property": property_id}
    return {"snaktype": "value", "property": property_id, "datavalue": {"value": value}}


def statement(property_id, value, rank="normal", source=None, **qualifiers):
    return {
        "mainsnak": snak(property_id, value),
        "rank": rank,
        "qualifiers": {other: [snak(other, given)] for other, given in qualifiers.items()},
        "references": [{"snaks": {"P854": [snak("P854", source)]}}] if source else [],
    }


def entity(entity_id, label, *statements, aliases=(), **more):
    labels = label if isinstance(label, dict) else {"en": label}
    claims = {}
    for one in statements:
        claims.setdefault(one["mainsnak"]["property"], []).append(one)
    return {
        "type": "item" if entity_id.startswith("Q") else "property",
        "id": entity_id,
        "labels": {code: {"language": code, "value": text} for code, text in labels.items()},
        "aliases": {"en": [{"language": "en", "value": text} for text in aliases]} if aliases else [],
        "claims": claims or [],
        **more,
    }


def dump(*entities):
    return "[\n" + ",\n".join(json.dumps(one, separators=(",", ":")) for one in entities) + "\n]\n"
