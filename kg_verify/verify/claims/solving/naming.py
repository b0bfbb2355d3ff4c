"""What a name in a statement may stand for."""

from kg_verify.language.statements import Term, name_of
from kg_verify.link.entities import Referent, unlinked
from kg_verify.normalise import entity_names, quantities
from kg_verify.resolve.fact_votes import Knowledge


def candidates(knowledge: Knowledge, term: Term) -> list[Referent]:
    """A value, the entities with the name, the country of a word such as "French", or else the bare text."""
    name, linker = name_of(term), knowledge.linker
    value = quantities.parse(name) if isinstance(term, str) else None
    if value:
        return [unlinked(name, value)]
    found = linker.by_iri(name) or linker.candidates(name)
    country = entity_names.country_of(name)
    if country and not found:
        found = linker.candidates(country)
    return found or [unlinked(name)]
