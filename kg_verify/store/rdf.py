"""Records as triples and back, in the terms of ontology/vocabulary.ttl."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from typing import Any, cast
from urllib.parse import quote, unquote

import msgspec

from kg_verify.model import Notice, NoticeKind, Record, Signature, Venue, WorkType

PREFIXES = {
    "kgv": "urn:kg-verify:vocab#",
    "bibo": "http://purl.org/ontology/bibo/",
    "cito": "http://purl.org/spar/cito/",
    "dcterms": "http://purl.org/dc/terms/",
    "fabio": "http://purl.org/spar/fabio/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
BASE = "urn:kg-verify:"
_SAFE_NAME = re.compile(r"[A-Za-z0-9/._~-]*")
_WEB_ADDRESS = re.compile(
    r"https?://[a-z0-9.-]+(?::\d+)?(?:[/?](?:[\w/?:@!$&'()*+,;=.~-]|%[0-9a-f]{2})*)?(?:#[\w/?:=&.~-]*)?", re.I | re.A
)


def expand(name: str) -> str:
    """The IRI of a prefixed name."""
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local


def encoded(name: str) -> str:
    return name if _SAFE_NAME.fullmatch(name) else quote(name, errors="replace")


def iri(kind: str, *names: str) -> str:
    """The IRI of one of our resources. Any text is safe as a name."""
    return f"{BASE}{kind}:{':'.join(map(encoded, names))}"


def snapshot_iri(source: str, taken: Container[str]) -> str:
    """Snapshots are numbered, not named for their data, so that a refresh need not rewrite unchanged records."""
    return next(found for number in count(1) if (found := iri("snapshot", source, str(number))) not in taken)


def now() -> str:
    """The time, as the graph and the decisions keep it."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def last_name(resource: str) -> str:
    return unquote(resource.rpartition(":")[2])


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def hex_digest(text: str) -> str:
    return f"{digest(text) % (1 << 64):016x}"


@lru_cache(maxsize=4096)
def venue_iri(venue: Venue) -> str:
    return iri("venue", hex_digest(repr((venue.name, venue.aliases, venue.issns))))


def canonical_venue_iri(key: str) -> str:
    return iri("canonical-venue", key.replace(" ", "_"))


def literal(value: str) -> str:
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'


def _typed(datatype: str) -> Callable[[object], str]:
    suffix = f"^^<{expand(datatype)}>"
    return lambda value: f'"{value}"{suffix}'


def _names(people: tuple[str, ...]) -> str:
    return literal("; ".join(people))


def _people(text: str) -> tuple[str, ...]:
    return tuple(text.split("; "))


def web_address(url: str) -> str:
    """As a term of N-Triples, or nothing."""
    # The store is loaded leniently, so an address that is no valid IRI has to be kept out here.
    if not _WEB_ADDRESS.fullmatch(url):
        url = quote(url, safe="%/?:@!$&'()*+,;=#", errors="replace")
    return f"<{url}>" if _WEB_ADDRESS.fullmatch(url) else ""


def _notice(text: str) -> Notice:
    kind, date, doi = text.split("|", 2)
    return Notice(date, cast(NoticeKind, kind), doi)


def _signatures(signatures: tuple[Signature, ...]) -> str:
    return literal(msgspec.json.encode(signatures).decode())


_read_signatures = msgspec.json.Decoder(tuple[Signature, ...]).decode

_CLASSES: dict[WorkType, str] = {
    "article": expand("fabio:JournalArticle"),
    "paper": expand("fabio:ConferencePaper"),
    "chapter": expand("fabio:BookChapter"),
    "book": expand("fabio:Book"),
    "proceedings": expand("fabio:ConferenceProceedings"),
    "thesis": expand("fabio:Thesis"),
    "report": expand("fabio:ReportDocument"),
    "preprint": expand("fabio:Preprint"),
    "dataset": expand("fabio:Dataset"),
    "other": expand("fabio:Expression"),
}
_TYPES = {cls: name for name, cls in _CLASSES.items()}

# A row a field of Record: its property, whether it has a triple for each of many values, how to write and read one.
_FIELDS: list[tuple[str, str, bool, Callable[[Any], str], Callable[[str], Any]]] = [
    ("type", "rdf:type", False, lambda name: f"<{_CLASSES[name]}>", _TYPES.__getitem__),
    ("title", "dcterms:title", False, literal, str),
    ("other_titles", "dcterms:alternative", True, literal, str),
    ("authors", "kgv:authors", False, _names, _people),
    ("editors", "kgv:editors", False, _names, _people),
    ("year", "kgv:year", False, _typed("xsd:integer"), int),
    ("other_years", "kgv:otherYear", True, _typed("xsd:integer"), int),
    ("venue", "dcterms:isPartOf", False, lambda venue: f"<{venue_iri(venue)}>", str),
    ("volume", "bibo:volume", False, literal, str),
    ("issue", "bibo:issue", False, literal, str),
    ("pages", "bibo:pages", False, literal, str),
    ("doi", "bibo:doi", False, literal, str),
    ("arxiv", "kgv:arxiv", False, literal, str),
    ("pmid", "bibo:pmid", False, literal, str),
    ("url", "foaf:page", False, web_address, str),
    ("revisions", "kgv:revisions", False, _typed("xsd:integer"), int),
    ("versions", "kgv:version", True, literal, str),
    ("notices", "kgv:notice", True, lambda n: literal(f"{n.kind}|{n.date}|{n.doi}"), _notice),
    ("cites", "cito:cites", True, web_address, str),
    ("abstract", "dcterms:abstract", False, literal, str),
    ("modified", "dcterms:modified", False, _typed("xsd:date"), str),
    ("signatures", "kgv:signatures", False, _signatures, _read_signatures),
    ("openalex", "kgv:openalex", False, literal, str),
    ("snapshot", "prov:wasDerivedFrom", False, "<{}>".format, str),
]
_WRITERS = [(field, f"<{expand(name)}>", many, write) for field, name, many, write, _ in _FIELDS if field != "snapshot"]
_READERS = {expand(name): (field, many, read) for field, name, many, _, read in _FIELDS}
_DERIVED_FROM = expand("prov:wasDerivedFrom")


def record_triples(subject: str, record: Record, links: Iterable[str]) -> tuple[str, int]:
    """A record in N-Triples with its links to nodes, and a digest of that, whichever snapshot it came in."""
    lines = []
    for field, predicate, many, write in _WRITERS:
        if value := getattr(record, field):
            for item in sorted(set(value)) if many else (value,):
                if term := write(item):
                    lines.append(f"<{subject}> {predicate} {term} .\n")
    said = "".join([*lines, *links])
    return f"{said}<{subject}> <{_DERIVED_FROM}> <{record.snapshot}> .\n", digest(said)


def read_record(subject: str, statements: Iterable[tuple[str, str]], venue: Callable[[str], Venue]) -> Record:
    """The record with these (property, value) pairs."""
    fields: dict[str, Any] = {}
    for predicate, value in statements:
        field, many, read = _READERS[predicate]
        fields[field] = tuple(sorted((*fields.get(field, ()), read(value)))) if many else read(value)
    if "venue" in fields:
        fields["venue"] = venue(fields["venue"])
    return Record(last_name(subject), **fields)


def read_venue(described: Mapping[str, Sequence[str]]) -> Venue:
    """The venue with these values of its properties."""
    name, aliases, issns = (
        tuple(sorted(described.get(expand(name), ()))) for name in ("skos:prefLabel", "skos:altLabel", "bibo:issn")
    )
    return Venue(name[0], aliases, issns)
