"""The check of the cited address. No page is opened: it is held against the addresses and identifiers in the graph."""

import re

from kg_verify.model import Record
from kg_verify.normalise import addresses, authors, identifiers, titles
from kg_verify.resolve.work_versions import Version, Witness
from kg_verify.store import authority, keys, rdf
from kg_verify.store.reader import Reader
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.pairing import FieldFindings, Pairing

# From these overlaps, a record may be a version of the work that nothing links to it, such as a retitled preprint.
_ALIKE_TITLE, _SAME_TEAM = 0.6, 0.75
# Enough records to see that an address is a list's.
_MOST_RECORDS = 20
# Only a paper has one page of its own. A chapter may be cited with its book's.
_PAPERS = ("article", "paper", "preprint")
# The last part of a paper's address has a number or is long, unlike "accepted-papers" or "index.html".
_PAPER_PAGE = re.compile(r"/[^/]*\d[^/]*\Z|/[^/]{30,}\Z")


def is_own(url: str, versions: list[Version]) -> bool:
    page, named = addresses.page(url), addresses.identifiers_in(url)
    dois = addresses.anthology_dois(url)
    for witness in (witness for version in versions for witness in version.witnesses):
        record = witness.record
        if any(page == addresses.page(known) for known in (record.url, witness.source.url) if known):
            return True
        if record.doi in dois or (record.doi and record.doi in url.lower() and "doi" not in named):
            return True
        if any(getattr(record, name) == value or f"{name}:{value}" in record.versions for name, value in named.items()):
            return True
    return False


def _may_be_cut_short(url: str, pair: Pairing) -> bool:
    """In print, the end of a line may cut an address, and what is left may be another work's."""
    records = [witness for version in pair.versions for witness in version.witnesses]
    known = [text for one in records for text in (one.source.url, one.record.url, one.record.doi) if text]
    end = addresses.page(url).rpartition("/")[2].lower()
    return any(end in text.lower() for text in known)


def _records_at(url: str, reader: Reader) -> dict[str, Record]:
    named = addresses.identifiers_in(url)
    wanted = keys.of_identifiers(named.get("doi"), named.get("arxiv"), named.get("pmid"))
    wanted += [f"doi:{doi}" for doi in addresses.anthology_dois(url)]
    iris = [hit.iri for key in wanted for hit in reader.with_key(key, [])]
    if _PAPER_PAGE.search(addresses.page(url)) or "openreview.net" in url:
        iris += sorted(reader.at_page(addresses.spellings(url)))[:_MOST_RECORDS]
    # These sources name a record as its page does. DBLP's BibTeX puts "DBLP:" before the name.
    dblp = addresses.dblp_key(url)
    names = {"acl": addresses.anthology_id(url), "dblp": dblp, "own": dblp and f"DBLP:{dblp}"}
    for snapshot in reader.snapshots.values():
        if names.get(snapshot.loader):
            iris.append(rdf.iri("record", snapshot.source, names[snapshot.loader]))
    return {iri: record for iri, record in reader.records(set(iris)).items() if record.title} if iris else {}


def _may_be_version(record: Record, pair: Pairing) -> bool:
    title, people = pair.version.value("title") or "", pair.version.value("authors") or ()
    if titles.compare(title, record.title):
        return True
    alike = titles.overlap(titles.words(title), titles.words(record.title)) >= _ALIKE_TITLE
    overlap = authors.align(people, record.people).overlap
    return overlap >= _SAME_TEAM or (alike and overlap > 0)


def _of_other_work(pair: Pairing, field: str, url: str, records: dict[str, Record]) -> FieldFindings:
    # An address that several titles share is a list's, such as a meeting's accepted papers.
    shared = len({titles.key(record.title) for record in records.values()}) > 1
    if shared and not (addresses.identifiers_in(url) or addresses.anthology_id(url)):
        return None
    if any(record.type not in _PAPERS or not record.authors for record in records.values()):
        return None
    if any(_may_be_version(record, pair) for record in records.values()):
        return None
    snapshots = pair.case.reader.snapshots
    owners = [Witness(iri, record, snapshots[record.snapshot], 1) for iri, record in sorted(records.items())]
    owner = max(owners, key=lambda witness: authority.of(witness.snapshot, "title"))
    weight = authority.of(owner.snapshot, "title")
    if weight < authority.TO_VERIFY:
        return None
    code = "identifier-of-other-work" if weight >= authority.TO_CONTRADICT else "weak-source"
    message = f"The address is that of another work: “{owner.record.title}”."
    return [finding(field, code, message, url, None, [owner.source])]


def _unknown_identifier(pair: Pairing, url: str) -> str | None:
    """What an address that the graph lacks spells out, if that is surely an identifier and should be the work's."""
    for scheme in addresses.identifiers_in(url):
        if scheme != "doi" or "doi.org/" in url:
            return identifiers.SCHEMES[scheme]
    in_anthology = any(witness.snapshot.loader == "acl" for witness in pair.version.witnesses)
    return "ACL Anthology id" if in_anthology and addresses.anthology_id(url) else None


def address(pair: Pairing, field: str, url: str) -> FieldFindings:
    """`field` is the one that holds the address."""
    if is_own(url, pair.versions):
        return []
    # An identifier that the entry was read to have has its own check.
    if any(getattr(pair.cited, scheme) == value for scheme, value in addresses.identifiers_in(url).items()):
        return None
    if pair.cited.type is None and _may_be_cut_short(url, pair):
        return None
    if records := _records_at(url, pair.case.reader):
        return _of_other_work(pair, field, url, records)
    if name := _unknown_identifier(pair, url):
        message = f"The work was found, but no source knows the {name} in the address. Open it."
        return [finding(field, "unconfirmed", message, url)]
    return None


def url(pair: Pairing) -> FieldFindings:
    return address(pair, "url", pair.cited.url or "")
