"""RDF files, in the usual syntaxes."""

from pyoxigraph import RdfFormat

from kg_verify.ingest import dumps
from kg_verify.ingest.facts import json_ld
from kg_verify.ingest.facts.rdf_triples import TripleReader
from kg_verify.ingest.facts.rdf_triples import syntax as syntax
from kg_verify.ingest.facts.read_facts import FactFile, Problem, ReadFact, Reading


def read(file: FactFile) -> Reading:
    reader = TripleReader(file.scope)
    for member in dumps.members(file.path, file.options.encoding):
        if syntax(member) == RdfFormat.JSON_LD and json_ld.needs_context(member):
            yield from json_ld.read(member, reader)
        else:
            yield from (found if isinstance(found, Problem) else ReadFact(*found) for found in reader.triples(member))
        file.guessed_encoding = member.guessed_encoding
