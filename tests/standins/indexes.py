"""The look-up services, each answering in its own form from a list of works."""

import json
import re
from dataclasses import dataclass, replace
from itertools import pairwise
from xml.sax.saxutils import escape

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, QueryResultsFormat, Store

from tests.standins.server import Reply

# Requests a second that each allows a caller with no key and no address.
DOCUMENTED = {"crossref": 1, "datacite": 500 / 300, "arxiv": 1 / 3, "pubmed": 3, "openalex": 10, "dblp": 1, "semantic-scholar": 1, "europe-pmc": 10, "open-library": 1, "doi": 10}  # fmt: skip


@dataclass
class Work:
    title: str
    # The services that have it, separated by spaces.
    within: str
    authors: tuple = ("Mara Quill", "Tobias Renn")
    year: int = 2021
    venue: str = "Journal of Coastal Computing"
    paper: bool = False
    doi: str = ""
    arxiv: str = ""
    pmid: str = ""
    retracted: bool = False
    earlier_titles: tuple = ()

    @property
    def number(self):
        return str(abs(hash((self.title, self.venue, self.doi, self.arxiv))))

    @property
    def names(self):
        return [name.rpartition(" ")[::2] for name in self.authors]


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def _with(works, field, values):
    wanted = {value.lower() for value in values}
    return [work for work in works if getattr(work, field) in wanted][::-1]


def _containing(works, text):
    wanted = words(text)
    return sorted((work for work in works if wanted <= words(work.title)), key=lambda work: len(work.title))[:5]


def _nearest(works, text, rows):
    wanted = words(text)
    return sorted(works, key=lambda w: -len(wanted & (own := words(w.title))) / len(wanted | own))[:rows]


def crossref_item(work, indexed="2026-01-01"):
    item = {"DOI": work.doi, "type": "proceedings-article" if work.paper else "journal-article", "title": [work.title]}
    item |= {
        "author": [{"given": given, "family": family} for given, family in work.names],
        "container-title": [work.venue],
    }
    item |= {"issued": {"date-parts": [[work.year]]}, "indexed": {"date-time": f"{indexed}T00:00:00Z"}}
    notice = {"DOI": "10.99999/notice", "type": "retraction", "updated": {"date-time": "2025-03-01T00:00:00Z"}}
    return item | ({"updated-by": [notice]} if work.retracted else {})


def crossref(works, request):
    query, rows = request.query, int(request.query.get("rows", 20))
    if {"subtype", "institution", "aliases"} & set(query.get("select", "").split(",")):
        return Reply({"status": "failed", "message-type": "validation-failure"}, 400)
    if "filter" in query:
        found = _with(works, "doi", [part.removeprefix("doi:") for part in query["filter"].split(",")])
    elif "query.container-title" in query:
        found = sorted(works, key=lambda work: -len(words(work.venue) & words(query["query.container-title"])))
    else:
        found = _nearest(works, query["query.bibliographic"], rows)
    return Reply(
        {"status": "ok", "message-type": "work-list", "message": {"items": list(map(crossref_item, found[:rows]))}}
    )


def datacite(works, request):
    preprints = [replace(work, doi=work.doi or f"10.48550/arxiv.{work.arxiv}") for work in works]
    data = [
        {"doi": w.doi, "titles": [{"title": w.title}], "publicationYear": w.year, "publisher": w.venue}
        | {"creators": [{"givenName": given, "familyName": family} for given, family in w.names]}
        for w in _with(preprints, "doi", request.query["ids"].split(","))
    ]
    return Reply({"data": [{"id": item["doi"], "attributes": item} for item in data]})


def arxiv(works, request):
    if "id_list" in request.query:
        asked = [name.partition("v")[::2] for name in request.query["id_list"].split(",")]
        found = [(work, int(version or 0)) for name, version in asked for work in _with(works, "arxiv", [name])]
    else:
        found = [(work, 0) for work in _containing(works, request.query["search_query"].removeprefix("ti:"))]
    entries = ""
    for work, version in found:
        titles = (*work.earlier_titles, work.title)
        people = "".join(f"<author><name>{escape(name)}</name></author>" for name in work.authors)
        entries += f"<entry><id>http://arxiv.org/abs/{work.arxiv}v{version or len(titles)}</id><title>{escape(titles[version - 1])}</title>"
        entries += f"<published>{work.year}-06-01T00:00:00Z</published>{people}</entry>"
    return Reply(f'<?xml version="1.0" encoding="UTF-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>')


def _medline(work):
    return [f"{family} {given[:1]}" for given, family in work.names]


def pubmed(works, request):
    uids = request.query["id"].split(",")
    result = {"uids": uids} | {uid: {"uid": uid, "error": "cannot get document summary"} for uid in uids}
    for w in _with(works, "pmid", uids):
        result[w.pmid] = {"uid": w.pmid, "title": f"{w.title}.", "authors": [{"name": name} for name in _medline(w)]}
        result[w.pmid] |= {
            "pubdate": f"{w.year} Feb 28",
            "fulljournalname": w.venue,
            "articleids": [{"idtype": "doi", "value": w.doi}],
        }
        result[w.pmid]["pubtype"] = ["Journal Article", *["Retracted Publication"] * w.retracted]
    return Reply({"result": result})


def europe_pmc(works, request):
    found = [
        {
            "source": "MED",
            "id": w.pmid,
            "pmid": w.pmid,
            "title": f"{w.title}.",
            "authorString": ", ".join(_medline(w)) + ".",
        }
        | {"pubYear": str(w.year), "journalTitle": w.venue}
        for w in _containing(works, request.query["query"].removeprefix("TITLE:"))
    ]
    return Reply({"hitCount": len(found), "resultList": {"result": found}})


def openalex_item(work, updated="2026-01-01"):
    item = {
        "id": f"https://openalex.org/W{work.number}",
        "title": work.title,
        "publication_year": work.year,
        "type": "article",
    }
    item |= {"doi": work.doi and f"https://doi.org/{work.doi}", "is_retracted": work.retracted, "updated_date": updated}
    item["authorships"] = [{"raw_author_name": name} for name in work.authors]
    return item | {"primary_location": {"source": {"display_name": work.venue} if work.venue else None}}


def openalex(works, request):
    if "filter" in request.query:
        found = _with(works, "doi", request.query["filter"].removeprefix("doi:").split("|"))
    else:
        found = _containing(works, request.query["search.title"])
    return Reply({"meta": {"count": len(found)}, "results": list(map(openalex_item, found))})


def semantic_scholar(works, request):
    def item(w):
        ids = {"DOI": w.doi or None, "ArXiv": w.arxiv or None}
        return {"paperId": w.number, "title": w.title, "year": w.year, "venue": w.venue, "externalIds": ids, "authors": [{"name": name} for name in w.authors]}  # fmt: skip

    if request.path == "paper/batch":
        asked = (name.split(":", 1) for name in json.loads(request.body)["ids"])
        return Reply([next(map(item, _with(works, scheme.lower(), [value])), None) for scheme, value in asked])
    wanted = words(request.query["query"])
    found = [w for w in _nearest(works, request.query["query"], 1) if len(wanted & words(w.title)) > 0.7 * len(wanted)]
    return Reply({"data": list(map(item, found))}) if found else Reply({"error": "Title match not found"}, 404)


def open_library(works, request):
    found = [
        {"key": f"/works/OL{w.number}W", "title": w.title, "author_name": w.authors, "first_publish_year": w.year, "publish_year": [w.year, w.year + 7]}
        for w in _containing(works, request.query["title"])
    ]  # fmt: skip
    return Reply({"docs": found})


def dblp(works, request):
    """A real SPARQL engine, with the word index spelled out as triples."""
    store, schema, ql = Store(), "https://dblp.org/rdf/schema#", "http://qlever.cs.uni-freiburg.de/builtin-functions/"
    # Only to keep the store small.
    query = request.query["query"]
    near = _containing(works, " ".join(re.findall(r'contains-word "(\w+)"', query))) if "contains-word" in query else [w for w in works if w.doi and w.doi.upper() in query]  # fmt: skip
    for work in near:
        node, text, title = NamedNode(f"https://dblp.org/rec/x/{work.number}"), BlankNode(), Literal(f"{work.title}.")
        facts = {"title": title, "yearOfPublication": Literal(str(work.year)), "publishedIn": Literal(work.venue)}
        facts["bibtexType"] = NamedNode(
            "http://purl.org/net/nknouf/ns/bibtex#" + ("Inproceedings" if work.paper else "Article")
        )
        facts |= {"doi": NamedNode(f"https://doi.org/{work.doi.upper()}")} if work.doi else {}
        store.extend(Quad(node, NamedNode(schema + name), value) for name, value in facts.items())
        store.add(Quad(text, NamedNode(f"{ql}contains-entity"), title))
        store.extend(Quad(text, NamedNode(f"{ql}contains-word"), Literal(word)) for word in words(work.title))
        for ordinal, name in enumerate(work.authors, 1):
            store.add(Quad(node, NamedNode(f"{schema}hasSignature"), signature := BlankNode()))
            store.add(Quad(signature, NamedNode(f"{schema}signatureOrdinal"), Literal(ordinal)))
            store.add(Quad(signature, NamedNode(f"{schema}signatureDblpName"), Literal(f"{name} 0001")))
    return Reply(store.query(query).serialize(format=QueryResultsFormat.JSON))


def doi(works, request):
    if request.path.startswith("doiRA/"):
        asked = request.path.removeprefix("doiRA/").split(",")
        return Reply([{"DOI": name} | ({"RA": "mEDRA"} if _with(works, "doi", [name]) else {"status": "DOI does not exist"}) for name in asked])  # fmt: skip
    if request.path.startswith("api/handles/"):
        found = _with(works, "doi", [request.path.removeprefix("api/handles/")])
        return Reply({"responseCode": 1}) if found else Reply({"responseCode": 100}, 404)
    return Reply(crossref_item(_with(works, "doi", [request.path])[0]), headers=(("Content-Type", "application/vnd.citationstyles.csl+json"),))  # fmt: skip


def serve(server, works):
    """`works` may be changed while the server runs."""

    def route(name):
        answer = globals()[name.replace("-", "_")]
        return lambda request: answer([work for work in works if name in work.within.split()], request)

    server.routes |= {name: route(name) for name in DOCUMENTED}


def exceeded(server):
    """The services that were asked twice within less than their limit allows."""
    times = {name: [request.time for request in server.asked(name)] for name in DOCUMENTED}
    return [name for name, at in times.items() if any(b - a < 1 / DOCUMENTED[name] for a, b in pairwise(at))]
