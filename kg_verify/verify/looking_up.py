"""Answers `why` for anything that the graph holds: a work, a part of a title, a person, a venue or an entity."""

from kg_verify.link import mentions, persons
from kg_verify.link.entities import Referent
from kg_verify.link.entity_joins import BY_NAME, EntityJoins, EntityLink
from kg_verify.link.identity import Neighbourhood
from kg_verify.link.persons import FoundPerson
from kg_verify.model import Explanation
from kg_verify.resolve import profiling
from kg_verify.resolve.provenance import explain
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims import entity_values
from kg_verify.verify.references.why import as_name, why

# If a part of a title fits more works than this, only the first is explained, and the others are listed.
_EXPLAINED = 3
_MOST_FOLLOWED = 3
# In words. Anything longer is no name of a person or a venue.
_LONGEST_NAME = 30


def _people(near: Neighbourhood, query: str, joins: EntityJoins | None) -> list[tuple[FoundPerson, list[EntityLink]]]:
    return [(one, joins.of_person(one.person.signers) if joins else []) for one in persons.find(near, query)]


def _people_behind(entities: list[Referent], joins: EntityJoins) -> list[tuple[FoundPerson, list[EntityLink]]]:
    """Those whom the records know by an entity's identifier, though by another name."""
    joined = (pair for entity in entities[:_MOST_FOLLOWED] for pair in joins.people_of(entity))
    return [(person, [link]) for person, link in joined if link.by != BY_NAME]


def _add_works_in_part(found: Explanation, near: Neighbourhood, query: str) -> None:
    works, reader = mentions.in_part(near, query), near.reader
    explained = 1 if len(works) > _EXPLAINED else _EXPLAINED
    found.works = [explain(work, reader.snapshots) for work in works[:explained]]
    found.more_works = [profiling.listed(work, reader) for work in works[explained:]]
    found.in_part = bool(works)


def _join_works(found: Explanation, near: Neighbourhood, joins: EntityJoins) -> list[Referent]:
    """Notes the entities that each work is, and returns them."""
    entities = []
    for provenance in found.works:
        record = provenance.versions[0].work.sources[0].record
        near.fetch([record])
        links = joins.of_work(near.cluster(record))
        provenance.same_as = list(map(profiling.same_entity, links))
        entities += [link.entity for link in links]
    return entities


def look_up(query: str, relation: str | None, reader: Reader, knowledge: GraphKnowledge) -> Explanation:
    query, near = query.strip(), Neighbourhood(reader)
    joins = knowledge.linker.joins if knowledge.store.present else None
    found = why(query, reader)
    entities = entity_values.meant(knowledge, query) if joins else []
    is_words = as_name(query).title is not None
    people = []
    if is_words and not found.result and len(query.split()) <= _LONGEST_NAME:
        people = _people(near, query, joins)
        found.venues = profiling.venues_named(query, reader)
    if joins and not people:
        people = _people_behind(entities, joins)
    found.people = [profiling.person(person, reader, links) for person, links in people]
    entities += [link.entity for _, links in people for link in links]
    # One word may be somebody's name and a short title too.
    if is_words and not (found.works or found.venues or (people and " " in query)):
        _add_works_in_part(found, near, query)
    if joins:
        entities += _join_works(found, near, joins)
    found.entities = [entity_values.explain(knowledge, entity, relation) for entity in dict.fromkeys(entities)]
    return found
