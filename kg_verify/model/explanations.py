"""The answer to `why`: what each source says, and which value won."""

from typing import Literal

from msgspec import Struct

from kg_verify.model.claims import Evidence
from kg_verify.model.profiles import ListedWork, PersonProfile, SameEntity, VenueProfile
from kg_verify.model.records import Source
from kg_verify.model.results import Finding, Result, Work

ValueStanding = Literal["resolved", "disputed", "outweighed", "weak", "former", "future"]


class SourceValue(Struct):
    """What one record says of one field, and what that weighs."""

    value: str
    source: Source
    authority: float
    weight: float


class Alternative(Struct):
    """Statements that give the same value, in whatever spelling."""

    value: str
    weight: float
    credible: bool
    statements: list[SourceValue]


class Link(Struct, frozen=True):
    """Why two records are taken to describe one work."""

    start: str
    end: str
    reason: str
    confidence: float


class VersionProvenance(Struct):
    """One version of a work, with each field's values, the winner first."""

    work: Work
    fields: dict[str, list[Alternative]]


class Provenance(Struct):
    """All that the graph says of one work."""

    versions: list[VersionProvenance]
    links: list[Link]
    notices: list[Finding]
    same_as: list[SameEntity] = []


class EntityValue(Struct):
    value: str
    standing: ValueStanding
    weight: float
    evidence: list[Evidence]


class EntityProvenance(Struct):
    """All that the graph says of one entity, with each relation's values, the winner first."""

    name: str
    iris: list[str]
    properties: dict[str, list[EntityValue]]


class Explanation(Struct):
    """The answer to `why`. A whole citation also gets its result, and the log-odds that make up its confidence."""

    works: list[Provenance]
    result: Result | None = None
    log_odds: dict[str, float] = {}
    entities: list[EntityProvenance] = []
    people: list[PersonProfile] = []
    venues: list[VenueProfile] = []
    # Whether the query is only a short title of `works`, or a part of their titles, and the others that it fits.
    in_part: bool = False
    more_works: list[ListedWork] = []

    @property
    def is_empty(self) -> bool:
        return not (self.works or self.entities or self.people or self.venues)
