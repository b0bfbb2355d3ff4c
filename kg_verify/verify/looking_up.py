"""Answers `why` for anything that the graph holds: a work, a part of a title, a person, a venue or an entity."""

from kg_verify.link import mentions, persons
from kg_verify.link.entity_joins import BY_NAME
from kg_verify.link.identity import Neighbourhood
from kg_verify.model import Explanation
from kg_verify.resolve import profiling
from kg_verify.resolve.provenance import explain
from kg_verify.resolve.record_votes import GraphKnowledge
from kg_verify.store.reader import Reader
from kg_verify.verify.claims import entity_values
from kg_verify.verify.references.why import as_name, why

# If a part of a title fits more works than this, only the first is explained, and the others are listed.
_EXPLAINED = 3
# In words. Anything longer is no name of a person or a venue.
_LONGEST_NAME = 30


def look_up(query: str, relation: str | None, reader: Reader, knowledge: GraphKnowledge) -> Explanation:
    query, near, joins = query.strip(), Neighbourhood(reader), knowledge.linker.joins
    found = why(query, reader)
    has_facts, by_title = knowledge.store.present, as_name(query).title is not None
    entities = entity_values.meant(knowledge, query) if has_facts else []
    if by_title and not found.result and len(query.split()) <= _LONGEST_NAME:
        for person in persons.find(near, query):
            links = joins.of_person(person.person.signers) if has_facts else []
            found.people.append(profiling.person(person, reader, links))
            entities += [link.entity for link in links]
        found.venues = profiling.venues_named(query, reader)
    for entity in entities[:_EXPLAINED] if not found.people else ():
        found.people += [
            profiling.person(person, reader, [link]) for person, link in joins.people_of(entity) if link.by != BY_NAME
        ]
    if by_title and not (found.works or found.venues or (" " in query and found.people)):
        works = mentions.in_part(near, query)
        explained = 1 if len(works) > _EXPLAINED else _EXPLAINED
        found.works = [explain(work, reader.snapshots) for work in works[:explained]]
        found.more_works = [profiling.listed(work, reader) for work in works[explained:]]
        found.in_part = bool(works)
    for provenance in found.works if has_facts else ():
        near.fetch([iri := provenance.versions[0].work.sources[0].record])
        links = joins.of_work(near.cluster(iri))
        provenance.same_as = list(map(profiling.same_entity, links))
        entities += [link.entity for link in links]
    found.entities = [entity_values.explain(knowledge, entity, relation) for entity in dict.fromkeys(entities)]
    return found
