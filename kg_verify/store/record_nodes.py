"""The nodes that a record leads to: its people, its work, the work's other versions, and notices about it.

All of these follow from the record's fields, so they are written for queries and never read back into a record.
"""

from functools import lru_cache
from typing import NamedTuple

from kg_verify.model import OTHERS, Notice, Record, Signature
from kg_verify.normalise import identifiers, names
from kg_verify.store import rdf

PERSON = rdf.iri("person")
_CREATOR, _EDITOR, _NAME, _WORK, _VERSION, _NOTICE, _TYPE, _DATE, _ORDER = (
    f"<{rdf.expand(name)}>"
    for name in (
        "dcterms:creator", "bibo:editor", "foaf:name", "kgv:work", "dcterms:hasVersion", "kgv:hasNotice", "rdf:type",
        "dcterms:date", "kgv:creatorOrder",
    )
)  # fmt: skip
_ADDRESSES = {
    "arxiv": "https://arxiv.org/abs/",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/",
    "openalex": "https://openalex.org/",
}
_UNSIGNED = Signature()


class RecordPerson(NamedTuple):
    """One of a record's people."""

    node: str
    # As the record has it.
    name: str
    signature: Signature


class NodeTriples(NamedTuple):
    """Lines of N-Triples."""

    # From the record to its nodes.
    links: list[str]
    # About the nodes. Other records may state the same lines.
    shared: list[bytes]


@lru_cache(maxsize=1 << 16)
def _key(name: str) -> str:
    return rdf.encoded(name.replace("_", "__").replace(" ", "_"))


@lru_cache(maxsize=1 << 16)
def _display(name: str) -> str:
    return names.display(name)


def source_of(iri: str) -> str:
    """Of a record or a person, as it stands in the IRI."""
    return iri.split(":", 4)[3]


def named(source: str, name: str) -> str:
    """The node that a source has for a name or an id."""
    return f"{PERSON}{source}:{_key(name)}"


def people(subject: str, record: Record) -> list[RecordPerson]:
    """In order. A node is one source's: a person where the source tells who it is, and otherwise a name."""
    source = source_of(subject)
    found = []
    for name, signature in zip(record.people, record.signatures or [_UNSIGNED] * len(record.people), strict=True):
        if name == OTHERS:
            continue
        node = named(source, signature.id or _display(name))
        if signature.affiliations and not signature.id:  # Namesakes in different places stay apart.
            node += f":{rdf.hex_digest(repr(signature.affiliations))[:8]}"
        found.append(RecordPerson(node, name, signature))
    return found


def address(scheme: str, value: str) -> str:
    """The IRI of the work that has an identifier."""
    return identifiers.doi_url(value) if scheme == "doi" else _ADDRESSES[scheme] + value


def addresses(record: Record) -> list[str]:
    """The IRIs by which citations may name the record's work."""
    return [address(scheme, value) for scheme in ("doi", *_ADDRESSES) if (value := getattr(record, scheme))]


def _details(author: RecordPerson) -> list[str]:
    signature = author.signature
    said = [("kgv:orcid", signature.orcid), ("kgv:dblp", signature.dblp), ("kgv:openalex", signature.openalex)]
    said += [("kgv:affiliation", place) for place in signature.affiliations]
    return [f"<{author.node}> <{rdf.expand(name)}> {rdf.literal(value)} .\n" for name, value in said if value]


def _notice(subject: str, notice: Notice) -> tuple[str, list[str]]:
    """A notice with a DOI is one node, whichever works it is about."""
    node = rdf.iri("notice", notice.kind, rdf.hex_digest(f"{notice.date} {notice.doi or subject}"))
    said = [f"{_TYPE} <{rdf.expand(f'kgv:{notice.kind.title()}')}>"]
    if notice.date:
        said.append(f'{_DATE} "{notice.date}"^^<{rdf.expand("xsd:date")}>')
    if notice.doi:
        said.append(f"<{rdf.expand('kgv:publishedAs')}> {rdf.web_address(address('doi', notice.doi))}")
    return node, [f"<{node}> {one} .\n" for one in said]


def triples(subject: str, record: Record) -> NodeTriples:
    links, shared = [], []
    role = _CREATOR if record.authors else _EDITOR
    listed = people(subject, record)
    for author in listed:
        links.append(f"<{subject}> {role} <{author.node}> .\n")
        shared.append(f"<{author.node}> {_NAME} {rdf.literal(_display(author.name))} .\n")
        if author.signature != _UNSIGNED:
            shared += _details(author)
    if len(listed) > 1:
        links.append(f'<{subject}> {_ORDER} "{" ".join(a.node.split(":", 4)[4] for a in listed)}" .\n')
    works = [(_WORK, one) for one in addresses(record)]
    for version in sorted(set(record.versions)):
        scheme, _, value = version.partition(":")
        if scheme == "doi" or scheme in _ADDRESSES:
            works.append((_VERSION, address(scheme, value)))
    links += [f"<{subject}> {link} {term} .\n" for link, one in works if (term := rdf.web_address(one))]
    for notice in sorted(set(record.notices)):
        node, lines = _notice(subject, notice)
        links.append(f"<{subject}> {_NOTICE} <{node}> .\n")
        shared += lines
    return NodeTriples(links, [line.encode() for line in shared])
