"""Wikidata's values as RDF terms, written so that `normalise.quantities` reads them."""

from decimal import Decimal

from pyoxigraph import Literal, NamedNode

from kg_verify.ingest.facts.wikidata.wikibase import (
    CENTURY,
    DAY,
    DECADE,
    MILLENNIUM,
    MONTH,
    YEAR,
    WikiQuantity,
    WikiTime,
)
from kg_verify.normalise import wikidata_terms
from kg_verify.store.snapshots import typed

_DATE_TYPES = {YEAR: "xsd:gYear", MONTH: "xsd:gYearMonth", DAY: "xsd:date"}


def entity_node(entity_id: str) -> NamedNode:
    return NamedNode(wikidata_terms.ENTITY + entity_id)


def property_node(property_id: str) -> NamedNode:
    return NamedNode(wikidata_terms.PROPERTY + property_id)


def text_literal(text: str, language: str) -> Literal:
    """Without its language if that is one of Wikimedia's own codes, such as "zh-classical", which RDF refuses."""
    try:
        return Literal(text, language=language or None)
    except ValueError:
        return Literal(text)


def iso(time: WikiTime) -> str:
    """As precise as it is known. Empty if it is coarser than a year, or outside the years 1 to 9999."""
    if time.precision < YEAR or not 0 < time.year <= 9999:
        return ""
    parts = [f"{time.year:04}", f"{time.month:02}", f"{time.day:02}"]
    return "-".join(parts[: time.precision - YEAR + 1])


def _ordinal(number: int) -> str:
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th') }"


def _in_words(time: WikiTime) -> str:
    year, era = abs(time.year), " BC" if time.year < 0 else ""
    if time.precision >= YEAR:
        return f"{year}{era}"
    if time.precision == DECADE:
        return f"{year - year % 10}s{era}"
    if time.precision == CENTURY:
        return f"{_ordinal((year + 99) // 100)} century{era}"
    if time.precision == MILLENNIUM:
        return f"{_ordinal((year + 999) // 1000)} millennium{era}"
    return f"about {year}{era}"


def time_literal(time: WikiTime, *, rough: bool = False) -> Literal:
    if rough and time.precision >= YEAR:
        return Literal(f"about {_in_words(time)}")
    text = iso(time)
    return typed(text, _DATE_TYPES[time.precision]) if text else Literal(_in_words(time))


def _is_uncertain(quantity: WikiQuantity) -> bool:
    """Older data gives every amount a margin of 1 in its last digit, which says nothing."""
    if not quantity.upper_bound:
        return False
    decimals = len(quantity.amount.partition(".")[2])
    return Decimal(quantity.upper_bound) - Decimal(quantity.amount) > Decimal(1).scaleb(-decimals)


def quantity_literal(quantity: WikiQuantity, *, rough: bool = False) -> Literal:
    amount = quantity.amount.removeprefix("+")
    words = ["about", amount] if rough or _is_uncertain(quantity) else [amount]
    if quantity.unit:
        words.append(wikidata_terms.unit_name(quantity.unit))
    return Literal(" ".join(words)) if len(words) > 1 else typed(amount, "xsd:decimal")
