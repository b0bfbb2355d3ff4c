"""What `why` tells of a person and of a venue."""

from msgspec import Struct

from kg_verify.model.records import Source


class ListedWork(Struct):
    """A work in a list. `why` finds it by its `query`."""

    title: str
    year: int | None
    venue: str | None
    query: str
    retracted: bool
    sources: list[Source]


class SameEntity(Struct):
    """The entity among the facts that a person or a work is taken for, `by` an identifier or by "name"."""

    name: str
    iris: list[str]
    by: str


class PersonProfile(Struct):
    """A person's works, the newest first. Unless `identified`, they are a name's, which several people may bear."""

    name: str
    identified: bool
    # Their node in each source. `why` finds them by the first.
    iris: list[str]
    other_names: list[str]
    # Such as "orcid:0000-0002-1825-0097".
    identifiers: list[str]
    affiliations: list[str]
    works: list[ListedWork]
    # The most frequent ones, by name, with the number of shared works.
    coauthors: list[tuple[str, int]]
    same_as: list[SameEntity]
    # Whether the name has more records than were read.
    cut: bool


class VenueHolding(Struct):
    """What one source has of a venue."""

    source: str
    date: str
    records: int
    years: list[int]
    # The years that it lists in full.
    covered: list[int]


class VenueProfile(Struct):
    name: str
    iri: str
    other_names: list[str]
    issns: list[str]
    holdings: list[VenueHolding]
