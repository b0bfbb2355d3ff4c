"""Keeps a short name, a remark or an organisation in an informal citation from being accused as its title or author."""

from kg_verify.model import Finding, Reference
from kg_verify.normalise.titles import Likeness
from kg_verify.readers import freetext
from kg_verify.store import keys
from kg_verify.store.reader import Reader
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.matching import Resemblance

_SEARCHED = 10
_CERTAIN = ("year-impossible",)


def _is_unknown_team(cited: Reference, doubtful: set[str], reader: Reader) -> bool:
    """Whether the first author has no work in the graph, under whatever title."""
    first = keys.families(cited.authors)[:1] if "authors" not in doubtful else []
    return bool(first) and not any(first[0] in hit.families for hit in reader.search(first, _SEARCHED))


def discount(findings: list[Finding], cited: Reference, evidence: Resemblance | None, reader: Reader) -> list[Finding]:
    """The findings, with a note in place of each charge against words that may not be the field at all."""
    charged = any(found.severity != "note" for found in findings)
    mention = freetext.mention_of(cited) if charged else None
    if not mention:
        return findings
    doubts = {
        field: f"“{mention.strays[field]}” stands in a remark, and may not be meant as the work's. It does not fit."
        for field in mention.loose
    }
    # The work was looked for in a listing that the citation may not mean.
    if doubts and any(found.code == "not-listed" for found in findings):
        doubts["title"] = "The work is not in the venue and year that a remark names. Give its own."
    recognised = bool(evidence and evidence.authors_recognised)
    named = evidence and (evidence.likeness is Likeness.SAME or (evidence.likeness and recognised))
    if "title" in mention.doubtful and not named and not _is_unknown_team(cited, mention.doubtful, reader):
        # Without a title, only an identifier says which work the other fields should agree with.
        fields = (
            ["title"] if evidence and evidence.identified else ["title", "authors", "year", "venue", "volume", "pages"]
        )
        doubts = dict.fromkeys(fields, f"“{cited.title}” may be a short name or a remark. Give the work's full title.")
    elif "authors" in mention.doubtful and recognised and mention.in_prose:
        doubts["authors"] = f"Only {mention.authors} is named, who is one of several authors. Give them all."
    elif "authors" in mention.doubtful and not recognised:
        doubts["authors"] = f"“{mention.authors}” is not among the work's authors, and may be an organisation."
    doubted = [
        found for found in findings if found.severity != "note" and found.field in doubts and found.code not in _CERTAIN
    ]
    # An identifier and an author are enough to say that a short name is the work's.
    code = "entry" if "title" in doubts and recognised and evidence and evidence.identified else "unconfirmed"
    notes = [finding(found.field, code, doubts[found.field], found.cited) for found in doubted[:1]]
    return [found for found in findings if found not in doubted] + notes
