"""RDF files, in the usual syntaxes."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from kg_verify.ingest import dumps
from kg_verify.ingest.dumps import Member
from kg_verify.ingest.facts.read_facts import FactFile, ReadFact, Reading
from kg_verify.model import KgVerifyError
from kg_verify.store import rdf
from kg_verify.store.queries import Term

_EXTENSIONS = {".ttl", ".nt", ".nq", ".trig", ".n3", ".rdf", ".owl", ".jsonld"}
_COMMENTS = r"\A(?:\s*+#.*\n)*\s*+"
_IRI = r"(?:<[a-zA-Z][\w+.-]*:[^\s<>]*>|_:\S+)"
# A row a syntax: how its files begin. TriG includes Turtle and N-Triples.
_SIGNS = [
    (r"\A\s*<[\s\S]*?<(?:\w+:)?RDF\s", RdfFormat.RDF_XML),
    (r'\A\s*[\[{][\s\S]*?"@(?:context|id|graph)"', RdfFormat.JSON_LD),
    (rf'{_COMMENTS}(?:.*\n)*?{_IRI}\s+{_IRI}\s+(?:{_IRI}|".*"\S*)\s+{_IRI}\s*\.\s*\n', RdfFormat.N_QUADS),
    (rf"(?i){_COMMENTS}(?:@?(?:prefix|base)\s+\S*\s*<|{_IRI}\s+(?:{_IRI}|a\s|\{{))", RdfFormat.TRIG),
]


def syntax(member: Member) -> RdfFormat | None:
    text = member.start[:20_000]
    suffix = PurePath(member.name.removesuffix(".gz")).suffix.lower()
    if suffix == ".nq":
        return RdfFormat.N_QUADS
    found = next((format for sign, format in _SIGNS if re.search(sign, text)), None)
    return found or (RdfFormat.TRIG if suffix in _EXTENSIONS and text.strip() else None)


def _triples(member: Member, format: RdfFormat, scope: str) -> Iterator[tuple[NamedNode, NamedNode, Term]]:
    """The triples of all its graphs. Blank nodes and relative IRIs get IRIs within `scope`."""
    if format == RdfFormat.RDF_XML and re.search(r"<!ENTITY[^>]*&", member.start):
        raise KgVerifyError(f"{member.name}: an XML entity is defined by another, which is refused.")
    source = member.in_utf8()
    # The parser would refuse a declaration that names the encoding that the file was in.
    if declaration := re.match(r"<\?xml[^>]*>", member.start):
        source.read(declaration.end())

    def named(term: object) -> Any:
        return NamedNode(rdf.iri("blank", scope, term.value)) if isinstance(term, BlankNode) else term

    try:
        for quad in parse(source, format, base_iri=f"{rdf.iri('local', scope)}/"):
            subject, value = named(quad.subject), named(quad.object)
            if not (isinstance(subject, NamedNode) and isinstance(value, NamedNode | Literal)):
                raise KgVerifyError(f"{member.name}: a triple inside a triple cannot be loaded: {quad.triple}")
            yield subject, quad.predicate, value
    except SyntaxError as error:
        raise KgVerifyError(f"{member.name}:{error.lineno or 1}: not valid {format.name} ({error.msg}).") from error


def read(file: FactFile) -> Reading:
    for member in dumps.members(file.path, file.options.encoding):
        format = syntax(member)
        assert format
        yield from (ReadFact(*triple) for triple in _triples(member, format, file.scope))
        file.guessed_encoding = member.guessed_encoding
