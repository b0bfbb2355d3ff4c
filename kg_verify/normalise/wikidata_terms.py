"""Wikidata's IRIs, and what ontology/wikidata.ttl says of its properties, units and classes."""

import re
from functools import cache

from kg_verify.files import bundled
from kg_verify.files.bundled import Description

SITE = "http://www.wikidata.org/"
ENTITY = f"{SITE}entity/"
PROPERTY = f"{SITE}prop/direct/"
_ID = re.compile(r"[QP][1-9]\d{0,11}", re.ASCII)


def is_id(text: str) -> bool:
    """Whether it is the id of an item or a property, such as Q42 or P31."""
    return _ID.fullmatch(text) is not None


def last_part(iri: str) -> str:
    return iri.rpartition("/")[2]


@cache
def _described() -> dict[str, Description]:
    return {last_part(name): dict(facts) for name, facts in bundled.descriptions("wikidata.ttl").items()}


@cache
def properties() -> dict[str, Description]:
    return {name: facts for name, facts in _described().items() if name.startswith("P")}


def holds_text(property_id: str) -> bool:
    return "Literal" in properties().get(property_id, {}).get("range", ())


@cache
def wikimedia_links() -> frozenset[str]:
    return frozenset(map(last_part, _described()["WikimediaLinks"]["member"]))


def unit_name(item: str) -> str:
    """Its id, if it is not a listed unit."""
    return _described().get(item, {}).get("notation", [item])[0]


def classes() -> dict[str, str]:
    """Their ids, by name."""
    items = {name: facts for name, facts in _described().items() if name.startswith("Q")}
    return {label: name for name, facts in items.items() for label in facts.get("label", ())}
