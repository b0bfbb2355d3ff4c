"""Keeps a short name, a remark or an organisation in an informal citation from being accused as its title or author."""

from kg_verify.model import Finding, Reference
from kg_verify.readers import freetext
from kg_verify.store import keys
from kg_verify.store.reader import Reader
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.matching import Resemblance

_SEARCHED = 10


def _is_unknown_team(cited: Reference, reader: Reader) -> bool:
    """Whether the first author has no work in the graph, under whatever title."""
    first = keys.families(cited.authors)[:1]
    return bool(first) and not any(first[0] in hit.families for hit in reader.search(first, _SEARCHED))


def discount(findings: list[Finding], cited: Reference, evidence: Resemblance | None, reader: Reader) -> list[Finding]:
    """The findings, with a note in place of each charge against words that may not be the field at all."""
    charged = {found.field for found in findings if found.severity != "note"} & {"title", "authors"}
    mention = freetext.mention_of(cited) if charged else None
    if not mention:
        return findings
    doubts = {}
    spelt_out = evidence and evidence.likeness
    if "title" in mention.doubtful and not spelt_out and ("authors" in mention.doubtful or not _is_unknown_team(cited, reader)):
        doubts["title"] = f"“{cited.title}” may be a short name or a remark. Give the work's full title."
    if "authors" in mention.doubtful and not (evidence and evidence.authors_recognised):
        doubts["authors"] = f"“{mention.authors}” is not among the work's authors, and may be an organisation or a remark."
    return [
        finding(found.field, "unconfirmed", doubts[found.field], found.cited)
        if found.severity != "note" and found.field in doubts
        else found
        for found in findings
    ]
