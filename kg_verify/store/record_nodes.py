"""The nodes that a record leads to: its people, its work, the work's other versions, and notices about it.

All of these follow from the record's fields, so they are written for queries and never read back into a record.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import repeat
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
_PLAIN_KEYS = re.compile(r"[A-Za-z0-9._\n-]+")
# A name in braces, or with two commas, is not simply turned round when it is read aloud.
_ODD_NAME = re.compile(r"\{|,[^;]*,")
_UNSIGNED = Signature()


class RecordPerson(NamedTuple):
    """One of a record's people."""

    node: str
    name: str
    signature: Signature


class NodeTriples(NamedTuple):
    """Lines of N-Triples."""

    # From the record to its nodes.
    links: list[str]
    # About the nodes. Other records may state the same lines.
    shared: list[str]


def _key(name: str) -> str:
    return rdf.encoded(name.replace("_", "__").replace(" ", "_"))


def source_of(iri: str) -> str:
    """Of a record or a person, as it stands in the IRI."""
    return iri.split(":", 4)[3]


def named(source: str, name: str) -> str:
    """The node that a source has for a name or an id."""
    return f"{PERSON}{source}:{_key(name)}"


def has_affiliation(node: str) -> bool:
    """Whether a node stands for a name with its affiliations."""
    return ":" in node.split(":", 4)[4]


def _apart(nodes: list[str]) -> list[str]:
    """A name that a work lists twice is two people's."""
    if len(set(nodes)) == len(nodes):
        return nodes
    seen: Counter[str] = Counter()
    found = []
    for node in nodes:
        seen[node] += 1
        found.append(f"{node}~{seen[node]}" if seen[node] > 1 else node)
    return found


def _nodes(source: str, shown: list[str], signatures: Sequence[Signature]) -> list[str]:
    """A node is one source's: a person where the source tells who it is, and otherwise a name."""
    if not signatures:
        # Most lists need no escaping, and are turned into IRIs all at once.
        keys = "\n".join(shown).replace("_", "__").replace(" ", "_")
        each = keys.split("\n") if _PLAIN_KEYS.fullmatch(keys) else map(_key, shown)
        return _apart([f"{PERSON}{source}:{key}" for key in each])
    found = []
    for name, signature in zip(shown, signatures, strict=True):
        node = named(source, signature.id or name)
        if signature.affiliations and not signature.id:  # Namesakes in different places stay apart.
            node += f":{rdf.hex_digest(repr(signature.affiliations))[:8]}"
        found.append(node)
    return _apart(found)


def _listed(record: Record) -> tuple[list[str], Sequence[Signature]]:
    """The names as they are read aloud, and their signatures if there are any."""
    shown = [names.display(name) for name in record.people if name != OTHERS]
    if record.signatures and len(shown) < len(record.people):
        return shown, [one for name, one in zip(record.people, record.signatures, strict=True) if name != OTHERS]
    return shown, record.signatures


def people(subject: str, record: Record) -> list[RecordPerson]:
    """In order."""
    shown, signatures = _listed(record)
    nodes = _nodes(source_of(subject), shown, signatures) if shown else []
    return list(map(RecordPerson, nodes, shown, signatures or repeat(_UNSIGNED)))


def address(scheme: str, value: str) -> str:
    """The IRI of the work that has an identifier."""
    return identifiers.doi_url(value) if scheme == "doi" else _ADDRESSES[scheme] + value


def addresses(record: Record) -> list[str]:
    """The IRIs by which citations may name the record's work."""
    return [address(scheme, value) for scheme in ("doi", *_ADDRESSES) if (value := getattr(record, scheme))]


def _details(node: str, signature: Signature) -> list[str]:
    said = [("kgv:orcid", signature.orcid), ("kgv:dblp", signature.dblp), ("kgv:openalex", signature.openalex)]
    said += [("kgv:affiliation", place) for place in signature.affiliations]
    return [f"<{node}> <{rdf.expand(name)}> {rdf.literal(value)} .\n" for name, value in said if value]


def _notice(subject: str, notice: Notice) -> tuple[str, list[str]]:
    """A notice with a DOI is one node, whichever works it is about."""
    node = rdf.iri("notice", notice.kind, rdf.hex_digest(f"{notice.date} {notice.doi or subject}"))
    said = [f"{_TYPE} <{rdf.expand(f'kgv:{notice.kind.title()}')}>"]
    if notice.date:
        said.append(f'{_DATE} "{notice.date}"^^<{rdf.expand("xsd:date")}>')
    if notice.doi:
        said.append(f"<{rdf.expand('kgv:publishedAs')}> {rdf.web_address(address('doi', notice.doi))}")
    return node, [f"<{node}> {one} .\n" for one in said]


def _of_people(subject: str, record: Record) -> tuple[list[str], list[str]]:
    shown, signatures = _listed(record)
    if not shown:
        return [], []
    nodes = _nodes(source_of(subject), shown, signatures)
    start = f"<{subject}> {_CREATOR if record.authors else _EDITOR} <"
    links = [f"{start}{node}> .\n" for node in nodes]
    shared = [f"<{node}> {_NAME} {rdf.literal(name)} .\n" for node, name in zip(nodes, shown, strict=True)]
    for node, signature in zip(nodes, signatures, strict=False):
        if signature != _UNSIGNED:
            shared += _details(node, signature)
    # As a rule the order shows in the list of names, which saves a triple.
    if len(set(shown)) < len(shown) or _ODD_NAME.search(";".join(record.people)):
        links.append(f'<{subject}> {_ORDER} "{" ".join(node.split(":", 4)[4] for node in nodes)}" .\n')
    return links, shared


def triples(subject: str, record: Record) -> NodeTriples:
    links, shared = _of_people(subject, record)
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
    return NodeTriples(links, shared)
