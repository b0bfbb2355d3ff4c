"""Writes the graph out, without its internal keys."""

from collections.abc import Iterator
from typing import Any, BinaryIO, Literal

import msgspec
from pyoxigraph import NamedNode, Quad, RdfFormat, serialize

from kg_verify.model import OTHERS, Record
from kg_verify.store import internals, rdf
from kg_verify.store.reader import Reader
from kg_verify.verify.references import csl_output

ExportFormat = Literal["nquads", "turtle", "csl-json"]


def _name(name: str) -> dict[str, str]:
    family, comma, given = name.partition(", ")
    return {"family": family, "given": given} if comma and name[0] != "{" else {"literal": name.strip("{}")}


def _item(source: str, record: Record) -> dict[str, Any]:
    venue = record.venue
    item = {
        "id": f"{source}:{record.id}",
        "type": csl_output.TYPES[record.type],
        "title": record.title,
        "author": [_name(name) for name in record.authors if name != OTHERS],
        "editor": [_name(name) for name in record.editors if name != OTHERS],
        "issued": record.year and {"date-parts": [[record.year]]},
        "container-title": venue and venue.name,
        "container-title-short": venue and min(venue.aliases, key=len, default=None),
        "ISSN": venue and next(iter(venue.issns), None),
        "volume": record.volume,
        "issue": record.issue,
        "page": record.pages,
        "DOI": record.doi,
        "PMID": record.pmid,
        "number": record.arxiv and f"arXiv:{record.arxiv}",
        "URL": record.url,
        "abstract": record.abstract,
        "source": source,
    }
    return {key: value for key, value in item.items() if value}


def csl_items(reader: Reader) -> Iterator[dict[str, Any]]:
    for iri, snapshot in reader.snapshots.items():
        yield from (_item(snapshot.source, record) for _, record in reader.records_of(iri))


def _quads(reader: Reader) -> Iterator[Quad]:
    """Without the ontology too, which would be loaded again as facts."""
    ontology = NamedNode(internals.ONTOLOGY)
    return (quad for quad in reader.store if quad.predicate.value not in internals.KEYS and quad.graph_name != ontology)


def export(reader: Reader, output: BinaryIO, format: ExportFormat) -> None:
    if format == "nquads":
        serialize(_quads(reader), output, RdfFormat.N_QUADS)
    elif format == "turtle":
        serialize((quad.triple for quad in _quads(reader)), output, RdfFormat.TURTLE, prefixes=rdf.PREFIXES)
    else:
        output.write(b"[")
        for number, item in enumerate(csl_items(reader)):
            output.write((b",\n" if number else b"\n") + msgspec.json.encode(item))
        output.write(b"\n]\n")
