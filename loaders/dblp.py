"""DBLP: the XML dump, person pages and the Turtle dump."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lxml.etree import _Element as Element

from kg_verify.ingest.formats import Format
from kg_verify.ingest.framing import TurtleSubjects, XmlElements
from kg_verify.model import Notice, Record, WorkType
from kg_verify.normalise import identifiers
from kg_verify.normalise.values import content, day, venue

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
_RECORD = "https://dblp.org/rec/"


def _name(text: str) -> str:
    """Without the number that tells namesakes apart."""
    return text[:-5] if text[-4:].isdigit() and text[-5:-4] == " " else text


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
    yield _record(element.get("key", ""), element.tag, fields, element.get("mdate", ""), withdrawn)


_XML_NAMES = {
    "title": "title",
    "yearOfPublication": "year",
    "publishedInJournal": "journal",
    "publishedInBook": "booktitle",
    "thesisAcceptedBySchool": "school",
    "publishedInJournalVolume": "volume",
    "publishedInJournalVolumeIssue": "number",
    "pagination": "pages",
    "documentPage": "ee",
}


def from_turtle(triples: list[Any]) -> Iterator[Record]:
    nodes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for triple in triples:
        nodes[triple.subject.value][triple.predicate.value.rpartition("#")[2]].append(triple.object.value)
    for subject, facts in list(nodes.items()):
        if subject.startswith(_RECORD) and "title" in facts:
            fields = {name: facts[term] for term, name in _XML_NAMES.items() if term in facts}
            signatures = sorted(
                (nodes[node] for node in facts["hasSignature"]), key=lambda s: int(s["signatureOrdinal"][0])
            )
            for signature in signatures:
                role = "editor" if "Editor" in "".join(signature["type"]) else "author"
                fields.setdefault(role, []).extend(signature["signatureDblpName"])
            kind = re.sub(".*#", "", "".join(facts["bibtexType"])).lower()
            yield _record(subject.removeprefix(_RECORD), kind, fields, "", "Withdrawn" in "".join(facts["type"]))


FORMATS = [
    Format("dblp", (r"\A\s*<", r"<dblp(?:person)?[\s>]"), XmlElements(*_TYPES, "www"), from_xml),
    Format("dblp", (r"\A\s*[@#]", r"@prefix dblp: <https://dblp\.org/rdf/schema"), TurtleSubjects(), from_turtle),
]
