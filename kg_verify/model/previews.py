"""What a load of facts would make of a file."""

from msgspec import Struct

from kg_verify.model.holdings import Skipped


class PreviewedFact(Struct, frozen=True, omit_defaults=True):
    relation: str
    value: str
    # Its time and any other qualifiers, by name: "start", "end", "at" or a relation.
    qualifiers: dict[str, str] = {}


class PreviewedEntity(Struct, frozen=True):
    name: str
    iri: str
    facts: list[PreviewedFact]


class LoadPreview(Struct, frozen=True):
    file: str
    # "table", which includes JSON, or "rdf", "wikidata" or "prose".
    kind: str
    # How a table was read, as the text of a mapping file.
    mapping: str
    entity_count: int
    fact_count: int
    # How many facts each relation has.
    relations: dict[str, int]
    # The first few.
    entities: list[PreviewedEntity]
    remarks: list[str]
    skipped: list[Skipped]
