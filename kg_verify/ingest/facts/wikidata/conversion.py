"""The facts of one of Wikidata's entities, whichever form it was read from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

from pyoxigraph import Literal, NamedNode

from kg_verify.ingest.facts.read_facts import ReadFact
from kg_verify.ingest.facts.wikidata import calendars, literals, naming_languages
from kg_verify.ingest.facts.wikidata.literals import entity_node, property_node
from kg_verify.ingest.facts.wikidata.wikibase import (
    DAY,
    NO_VALUE,
    UNKNOWN,
    EntityId,
    WikiEntity,
    WikiQuantity,
    WikiStatement,
    WikiText,
    WikiTime,
    WikiValue,
)
from kg_verify.normalise import wikidata_terms
from kg_verify.store import rdf
from kg_verify.store.facts import SAME_AS
from kg_verify.store.live_entities import VOICE
from kg_verify.store.qualifiers import Qualifiers
from kg_verify.store.queries import Term
from kg_verify.verify.claims import wikidata_needs

LABEL, _ALIAS, _TYPE = (NamedNode(rdf.expand(name)) for name in ("rdfs:label", "skos:altLabel", "rdf:type"))
_FUNCTIONAL = NamedNode("http://www.w3.org/2002/07/owl#FunctionalProperty")
_START, _END, _POINT_IN_TIME, _END_CAUSE = "P580", "P582", "P585", "P1534"
# Sourcing circumstances ("circa", "presumably"), earliest date and latest date.
_DOUBTS = {"P1480", "P1319", "P1326"}
# Applies to part, and excluding.
_LIMITS = {"P518", "P1011"}
# Reference URL, and stated in. "Imported from" a Wikipedia names no source, and would cost five triples.
_SOURCES = {"P854", "P248"}
_CONSTRAINT, _SINGLE_VALUE = "P2302", EntityId("Q19474404")
# Separator, and exception to constraint.
_WAYS_OUT = {"P4155", "P2303"}
_ONLY_SUGGESTED = ("P2316", EntityId("Q62026391"))

_Said = tuple[NamedNode, Term, Qualifiers | None]


def _term(property_id: str, value: WikiValue, *, rough: bool = False) -> Term | None:
    """None for what is not loaded."""
    if isinstance(value, EntityId):
        return entity_node(value.id)
    if isinstance(value, WikiTime):
        return literals.time_literal(value, rough=rough)
    if isinstance(value, WikiQuantity):
        return literals.quantity_literal(value, rough=rough)
    if isinstance(value, WikiText) and (value.language or wikidata_terms.holds_text(property_id)):
        return literals.text_literal(value.text, value.language) if naming_languages.has_words(value.text) else None
    return None


def _references(statement: WikiStatement) -> tuple[str, ...]:
    found = set()
    for property_id, value in statement.references:
        if property_id in _SOURCES and isinstance(value, EntityId):
            found.add(wikidata_terms.ENTITY + value.id)
        elif property_id in _SOURCES and isinstance(value, WikiText):
            found.add(value.text)
    return tuple(sorted(found))


@cache
def _may_hide_others(property_id: str) -> bool:
    """Whether its best value would be taken for the only one, although one of lower rank may be true: a founding date.

    Where a value changes, the best one is the present one.
    """
    iri = wikidata_terms.PROPERTY + property_id
    traits = {trait for relation, _ in wikidata_needs.lexicon().homes(iri) for trait in relation.traits}
    has_one = "maxCardinality" in wikidata_terms.properties().get(property_id, {})
    return "FunctionalProperty" in traits and "ChangingProperty" not in traits and not has_one


def _qualifiers(statement: WikiStatement, languages: Sequence[str], *, superseded: bool) -> Qualifiers:
    times: dict[str, list[str]] = defaultdict(list)
    others = set()
    ended = superseded
    for property_id, value in statement.qualifiers:
        if property_id in (_END, _END_CAUSE) and value != NO_VALUE:
            ended = True
        if property_id in (_START, _END, _POINT_IN_TIME) and isinstance(value, WikiTime) and literals.iso(value):
            times[property_id].append(literals.iso(value))
        elif not (isinstance(value, WikiText) and value.language not in ("", *languages)):
            others.add((property_node(property_id), _term(property_id, value)))
    only_best = statement.truthy and _may_hide_others(statement.property)
    # Where several times are given, the widest span keeps a true claim from being refuted.
    return Qualifiers(
        start=min(times[_START], default=""),
        end=max(times[_END], default=""),
        at=max(times[_POINT_IN_TIME], default=""),
        ended=ended and not times[_END],
        rank="best" if only_best else statement.rank,
        references=_references(statement),
        others=tuple(sorted(((node, term) for node, term in others if term is not None), key=str)),
    )


def _values(entity_id: str, statement: WikiStatement) -> list[Term]:
    """The terms that a statement's value is loaded as: usually one."""
    property_id, value = statement.property, statement.value
    if value == UNKNOWN:
        listed = property_id in wikidata_terms.properties() and not wikidata_terms.holds_text(property_id)
        return [NamedNode(rdf.iri("blank", "wikidata", entity_id, property_id, "unknown value"))] if listed else []
    qualified_by = {qualifier for qualifier, _ in statement.qualifiers}
    rough = bool(qualified_by & _DOUBTS)
    term = _term(property_id, value, rough=rough)
    if term is None:
        return []
    if isinstance(value, WikiQuantity) and qualified_by & _LIMITS:
        # The area of a country's lakes must not be read as its area.
        return [Literal(f"{term.value} (in part)")]
    if isinstance(value, WikiTime) and value.julian and value.precision == DAY and not rough:
        # While both calendars were in use, a day may be cited by either.
        both = value.year >= calendars.FIRST_GREGORIAN_YEAR
        return [term, literals.time_literal(calendars.in_gregorian(value))] if both else [term]
    return [term]


def _in_languages(statements: list[WikiStatement], languages: Sequence[str]) -> list[WikiStatement]:
    """Of one property's texts, those in the wanted languages, or else those in one other."""
    used = {one.value.language for one in statements if isinstance(one.value, WikiText)} - {""}
    kept = used.intersection(languages) or {min(used, key=naming_languages.fallback_order, default="")}
    return [one for one in statements if not isinstance(one.value, WikiText) or one.value.language in ("", *kept)]


def _of_item(entity: WikiEntity, languages: Sequence[str]) -> Iterator[_Said]:
    yield from ((LABEL, label, None) for label in naming_languages.labels(entity, languages))
    yield from ((NamedNode(SAME_AS), entity_node(other), None) for other in entity.same if other != entity.id)
    by_property = defaultdict(list)
    for statement in entity.statements:
        if statement.property not in wikidata_terms.wikimedia_links():
            by_property[statement.property].append(statement)
    for property_id, statements in by_property.items():
        # That is how Wikidata says "none any more".
        none_now = any(one.value == NO_VALUE and one.rank == "preferred" for one in statements)
        for statement in _in_languages(statements, languages):
            for term in _values(entity.id, statement):
                superseded = none_now and statement.rank == "normal"
                yield property_node(property_id), term, _qualifiers(statement, languages, superseded=superseded)


def _has_one_value(entity: WikiEntity) -> bool:
    """Whether a property has a single-value constraint that is known to allow no second value."""
    for one in entity.statements:
        if (one.property, one.value) == (_CONSTRAINT, _SINGLE_VALUE) and one.rank != "deprecated" and not one.truthy:
            return not any(snak[0] in _WAYS_OUT or snak == _ONLY_SUGGESTED for snak in one.qualifiers)
    return False


def _of_property(entity: WikiEntity, languages: Sequence[str]) -> Iterator[_Said]:
    """It has one label, since a relation is shown under the first that it has."""
    for number, label in enumerate(naming_languages.labels(entity, languages)):
        yield _ALIAS if number else LABEL, label, None
    # Thousands of identifiers have the constraint, and each described property is read at the start of a claim.
    if _has_one_value(entity) and not entity.is_identifier:
        yield _TYPE, _FUNCTIONAL, None


def _day(modified: str) -> str:
    try:
        return str(date.fromisoformat(modified[:10]))
    except ValueError:
        return ""


def facts_of(entity: WikiEntity, languages: Sequence[str] = ()) -> list[ReadFact]:
    """`languages` are those of its names, by default English. A property is described under its `wdt:` IRI."""
    languages = naming_languages.wanted(languages)
    if entity.id.startswith("P"):
        subject, said = property_node(entity.id), list(_of_property(entity, languages))
    else:
        subject, said = entity_node(entity.id), list(_of_item(entity, languages))
    said += [(_ALIAS, alias, None) for alias in naming_languages.aliases(entity, languages)]
    day = _day(entity.modified)
    return [ReadFact(subject, predicate, value, VOICE, day, qualifiers) for predicate, value, qualifiers in said]
