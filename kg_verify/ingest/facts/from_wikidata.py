"""Wikidata's entities, as JSON or as RDF."""

from kg_verify.ingest.dumps import Member
from kg_verify.ingest.facts.read_facts import FactFile, Reading


def recognises(member: Member) -> bool:
    return False


def read(file: FactFile) -> Reading:
    raise NotImplementedError
