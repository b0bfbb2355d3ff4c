"""A document's statement of a fact, as the witness of a vote."""

from typing import NamedTuple

from kg_verify.language.relations import Relation
from kg_verify.link.entity_joins import EntityLink
from kg_verify.resolve.votes import Vote
from kg_verify.store.facts import Document, Fact, SourceSentence
from kg_verify.store.qualifiers import UNQUALIFIED, Qualifiers


def single(relation: Relation) -> bool:
    return "FunctionalProperty" in relation.traits


def changing(relation: Relation) -> bool:
    return "ChangingProperty" in relation.traits


class Stated(NamedTuple):
    """A document's statement, as a vote for one of a relation's values."""

    fact: Fact
    document: Document
    sentence: SourceSentence | None
    # The narrowest relation that it states.
    relation: Relation
    confidence: float
    origin: str
    # The statements that lead from the stated value to the one that is voted for.
    onward: "tuple[Vote[Stated], ...]" = ()
    # What the document adds to the fact, once for each time that it states it.
    terms: tuple[Qualifiers, ...] = (UNQUALIFIED,)
    # Whether the document is said to list all values of this relation in particular.
    listed_in_full: bool = False
    # For a record's statement: the names of its subject and its object, and what joins it to the entity asked about.
    names: tuple[str, str] | None = None
    links: tuple[EntityLink, ...] = ()

    @property
    def column(self) -> tuple[str, str, str]:
        """Its property, and the file that it is from."""
        return self.fact.property, self.document.source, self.document.name
