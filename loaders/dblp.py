"""DBLP: the XML dump and its monthly releases, person pages, the Turtle dump and the SPARQL endpoint."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Any

from lxml.etree import _Element as Element
from pyoxigraph import Literal, NamedNode

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import TurtleSubjects, XmlElements
from kg_verify.model import KgVerifyError, Notice, Record, Reference, Signature, WorkType
from kg_verify.net.endpoints import Endpoint
from kg_verify.normalise import identifiers
from kg_verify.normalise.text import STOP_WORDS
from kg_verify.normalise.values import content, day, dig, venue
from kg_verify.online import services
from kg_verify.online.services import ById, Reply, Service
from kg_verify.refreshing.feeds import Feed, Need, Piece, Release
from kg_verify.store import queries

if TYPE_CHECKING:
    from kg_verify.net.client import Client

_TYPES: dict[str, WorkType] = {
    "article": "article",
    "inproceedings": "paper",
    "proceedings": "proceedings",
    "book": "book",
    "incollection": "chapter",
    "phdthesis": "thesis",
    "mastersthesis": "thesis",
    "data": "dataset",
}
_RECORD, _PERSON = "https://dblp.org/rec/", "https://dblp.org/pid/"


def _name(text: str) -> str:
    """Without the number that tells namesakes apart."""
    return text[:-5] if text[-4:].isdigit() and text[-5:-4] == " " else text


def _signature(name: str, pid: str = "", orcid: str = "") -> Signature:
    """DBLP gives each person a name of their own, so the name is their id, with its number if it has one."""
    if not (pid or orcid or _name(name) != name):
        return Signature()
    return Signature(name, orcid and identifiers.orcid(orcid), pid.removeprefix(_PERSON))


def _record(key: str, kind: str, fields: dict[str, list[str]], modified: str, withdrawn: bool) -> Record:
    def one(name: str) -> str:
        return fields[name][0] if name in fields else ""

    links = fields.get("ee", [])
    dois = [identifiers.split_doi(doi) for link in links if (doi := identifiers.doi_in_url(link))]
    on_arxiv = one("journal") == "CoRR"
    return Record(
        key,
        _TYPES.get(kind, "other"),
        one("title").removesuffix("."),
        authors=tuple(map(_name, fields.get("author", ()))),
        editors=tuple(map(_name, fields.get("editor", ()))),
        year=identifiers.year(one("year")),
        venue=venue(one("journal") or one("booktitle") or one("school")),
        volume="" if on_arxiv else one("volume"),
        issue=one("number"),
        pages=one("pages"),
        doi=next((doi for doi, _ in dois if doi), ""),
        arxiv=identifiers.arxiv(" ".join([one("volume"), *links])) if on_arxiv or "arxiv" in "".join(links) else "",
        notices=(Notice("", "withdrawal"),) if withdrawn else (),
        modified=day(modified),
    )


def from_xml(element: Element) -> Iterator[Record]:
    if element.tag == "www":  # People's home pages.
        return
    fields: dict[str, list[str]] = {}
    for child in element:
        fields.setdefault(child.tag, []).append(content(child))
    withdrawn = "withdrawn" in element.get("publtype", "")
    record = _record(element.get("key", ""), element.tag, fields, element.get("mdate", ""), withdrawn)
    role = "author" if record.authors else "editor"
    people = list(element.iterchildren(role))
    if record.people != tuple(fields.get(role, ())) or any(person.keys() for person in people):
        record.signatures = tuple(
            _signature(name, person.get("pid", ""), person.get("orcid", ""))
            for name, person in zip(fields[role], people, strict=True)
        )
    yield record


_XML_NAMES = {
    "title": "title",
    "yearOfPublication": "year",
    "publishedInJournal": "journal",
    "publishedInBook": "booktitle",
    "thesisAcceptedBySchool": "school",
    "publishedInJournalVolume": "volume",
    "publishedInJournalVolumeIssue": "number",
    "pagination": "pages",
}


def _from_facts(subject: str, facts: dict[str, list[str]], people: dict[str, list[tuple[str, Signature]]]) -> Record:
    """A publication in DBLP's RDF schema, by the local names of its properties."""
    fields = {name: facts[term] for term, name in _XML_NAMES.items() if facts.get(term)}
    fields |= {role: [name for name, _ in listed] for role, listed in people.items()}
    fields["ee"] = [*facts["doi"], *facts["documentPage"]]
    if facts["publishedIn"] and not {"journal", "booktitle"} & fields.keys():
        fields["journal"] = facts["publishedIn"]
    kind = re.sub(".*#", "", "".join(facts["bibtexType"])).lower()
    record = _record(subject.removeprefix(_RECORD), kind, fields, "", "Withdrawn" in "".join(facts["type"]))
    record.signatures = tuple(signed for _, signed in people.get("author") or people.get("editor") or ())
    return record


def _ordinal(signature: dict[str, list[str]]) -> int:
    return int(signature["signatureOrdinal"][0])


def from_turtle(triples: list[Any]) -> Iterator[Record]:
    nodes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for triple in triples:
        nodes[triple.subject.value][triple.predicate.value.rpartition("#")[2]].append(triple.object.value)
    for subject, facts in list(nodes.items()):
        if subject.startswith(_RECORD) and "title" in facts:
            people: dict[str, list[tuple[str, Signature]]] = defaultdict(list)
            for said in sorted((nodes[node] for node in facts["hasSignature"]), key=_ordinal):
                role = "editor" if "Editor" in "".join(said["type"]) else "author"
                pid, orcid = "".join(said["signatureCreator"][:1]), "".join(said["signatureOrcid"][:1])
                people[role] += [(name, _signature(name, pid, orcid)) for name in said["signatureDblpName"]]
            yield _from_facts(subject, facts, people)


FORMATS = [
    Format("dblp", (r"\A\s*<", r"<dblp(?:person)?[\s>]"), XmlElements(*_TYPES, "www"), from_xml),
    Format("dblp", (r"\A\s*[@#]", r"@prefix dblp: <https://dblp\.org/rdf/schema"), TurtleSubjects(), from_turtle),
]

_RELEASES = Endpoint("datacite", "https://api.datacite.org")
_DUMPS = Endpoint("dblp-dump", "https://drops.dagstuhl.de/storage/artifacts/dblp/xml")
_PUBLICATIONS = 9_000_000


def _latest(need: Need) -> Release:
    """Each monthly release has a DOI that ends in its date."""
    registry, client = need.client(_RELEASES), need.client(_DUMPS)
    query = {"query": "id:10.4230/dblp.xml.*", "page[size]": 1000}
    days = [day(str(dig(item, "id"))[-10:]) for item in registry.listed(registry.json("/dois", query), "data")]
    if not (newest := max(days, default="")):
        raise KgVerifyError("DataCite lists no release of DBLP's dump. Download it, and name it with --from.")
    name = f"dblp-{newest}.xml.gz"
    path = f"/{newest[:4]}/{name}"
    checksum = re.search(rb"\b[0-9a-f]{32}\b", client.fetch(f"{path}.md5").lower())
    client.understood(checksum)
    md5 = checksum[0].decode() if checksum else ""
    described = client.describe(path)
    piece = Piece(lambda folder: client.save(path, folder / name, md5=md5), described and described.size)
    return Release(md5, name, date.fromisoformat(newest), [piece], _PUBLICATIONS, complete=True)


FEED = Feed((_RELEASES, _DUMPS), _latest)


def _from_rows(work: tuple[str, list[Any]]) -> Iterator[Record]:
    subject, rows = work
    facts: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        facts[(dig(row, "property", "value") or "").rpartition("#")[2]].append(row["value"]["value"])
    signed = sorted((int(row["ordinal"]["value"]), row["value"]["value"]) for row in rows if "ordinal" in row)
    yield _from_facts(subject, facts, {"author": [(name, _signature(name)) for _, name in signed]})


def _select(client: "Client", query: str) -> list[Record]:
    reply = client.json("", data={"query": query}, headers={"Accept": "application/sparql-results+json"})
    works = defaultdict(list)
    for row in client.listed(reply, "results", "bindings"):
        work = dig(row, "work", "value")
        client.understood(isinstance(work, str))
        works[work].append(row)
    return services.records(client, _from_rows, works.items())


def _by_doi(client: "Client", dois: list[str]) -> Reply:
    nodes = [NamedNode(identifiers.doi_url(doi.upper()).replace("%28", "(").replace("%29", ")")) for doi in dois]
    return Reply(_select(client, queries.text("dblp-live-by-doi", doi=nodes)))


def _search(client: "Client", cited: Reference) -> list[Record]:
    words = [word for word in dict.fromkeys(re.findall(r"\w+", services.title(cited))) if word.isascii()]
    telling = [word for word in words if word not in STOP_WORDS and len(word) > 2][:8] or words[:8]
    return _select(client, queries.text("dblp-live-by-words", word=map(Literal, telling))) if telling else []


# The search API answers programs with a bot challenge.
SERVICE = Service(Endpoint("dblp", "https://sparql.dblp.org/sparql"), {"doi": ById(50, _by_doi)}, _search)
