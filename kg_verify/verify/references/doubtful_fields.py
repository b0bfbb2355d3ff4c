"""Keeps a short name, a remark or an organisation in an informal citation from being accused as its title or author."""

from typing import TYPE_CHECKING

from kg_verify.model import Finding, Reference
from kg_verify.normalise.titles import Likeness
from kg_verify.readers import freetext
from kg_verify.store import keys
from kg_verify.store.reader import Reader
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.resemblance import Resemblance

if TYPE_CHECKING:
    from kg_verify.readers.informal.work_mentions import WorkMention

_SEARCHED = 10
_CERTAIN = ("year-impossible",)
_DESCRIBING_FIELDS = ("title", "authors", "year", "venue", "volume", "pages")


def _is_unknown_team(cited: Reference, doubtful: set[str], reader: Reader) -> bool:
    """Whether the first author has no work in the graph, under whatever title."""
    first = keys.families(cited.authors)[:1] if "authors" not in doubtful else []
    return bool(first) and not any(first[0] in hit.families for hit in reader.search(first, _SEARCHED))


def _stray_doubts(mention: "WorkMention", findings: list[Finding]) -> dict[str, str]:
    """A message for each field that is in doubt because a venue or a year was taken from a remark."""
    doubts = {
        field: f"“{mention.strays[field]}” stands in a remark, and may not be meant as the work's. It does not fit."
        for field in mention.loose
    }
    # The work was looked for in a listing that the citation may not mean.
    if doubts and any(found.code == "not-listed" for found in findings):
        doubts["title"] = "The work is not in the venue and year that a remark names. Give its own."
    return doubts


def _title_doubts(
    mention: "WorkMention", cited: Reference, evidence: Resemblance | None, reader: Reader
) -> dict[str, str]:
    """A message for each field that is in doubt because the title may be none."""
    named = evidence and (
        evidence.title.likeness is Likeness.SAME or (evidence.title.likeness and evidence.team.recognised)
    )
    if "title" not in mention.doubtful or named or _is_unknown_team(cited, mention.doubtful, reader):
        return {}
    # Without a title, only an identifier says which work the other fields should agree with.
    fields = ("title",) if evidence and evidence.identified else _DESCRIBING_FIELDS
    return dict.fromkeys(fields, f"“{cited.title}” may be a short name or a remark. Give the work's full title.")


def _byline_doubts(mention: "WorkMention", recognised: bool) -> dict[str, str]:
    """A message for the authors, if they may be an organisation or only one of a team."""
    if "authors" not in mention.doubtful:
        return {}
    if not recognised:
        return {"authors": f"“{mention.authors}” is not among the work's authors, and may be an organisation."}
    if mention.in_prose:
        return {"authors": f"Only {mention.authors} is named, who is one of several authors. Give them all."}
    return {}


def discount(findings: list[Finding], cited: Reference, evidence: Resemblance | None, reader: Reader) -> list[Finding]:
    """The findings, with a note in place of each charge against words that may not be the field at all."""
    charged = any(found.severity != "note" for found in findings)
    mention = freetext.mention_of(cited) if charged else None
    if not mention:
        return findings
    recognised = bool(evidence and evidence.team.recognised)
    doubts = _title_doubts(mention, cited, evidence, reader)
    if not doubts:
        doubts = _stray_doubts(mention, findings) | _byline_doubts(mention, recognised)
    doubted = [
        found for found in findings if found.severity != "note" and found.field in doubts and found.code not in _CERTAIN
    ]
    # An identifier and an author are enough to say that a short name is the work's.
    code = "entry" if "title" in doubts and recognised and evidence and evidence.identified else "unconfirmed"
    notes = [finding(found.field, code, doubts[found.field], found.cited) for found in doubted[:1]]
    return [found for found in findings if found not in doubted] + notes
