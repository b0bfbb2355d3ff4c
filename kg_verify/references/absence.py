"""What it shows that a work was not found, and what would settle it."""

from kg_verify.model import Finding, Source
from kg_verify.references.case import Case
from kg_verify.references.codes import finding


def _why_undecided(case: Case) -> str:
    cited = case.cited
    newest = max((snapshot.date for snapshot in case.reader.snapshots.values()), default="")
    if not (cited.title or cited.doi or cited.arxiv or cited.pmid or cited.pages):
        return "There is too little to look up. Add a title or an identifier."
    if cited.year and newest and cited.year >= int(newest[:4]):
        return f"The graph's newest data is of {newest}, so the work may be too recent. Load a newer dump."
    if case.preprint:
        return "The preprint is not in the graph. Load arXiv's dump, or look on the preprint server."
    if case.coverage:
        return "The reference has no title to look for in the venue's listing. Add one."
    if case.venue and cited.year and not case.monograph:
        return f"No loaded source lists {cited.venue} {cited.year} in full. Load one that does."
    if cited.url:
        return "No loaded source lists the work. Open the cited address."
    return "No loaded source lists the work, or would have to. Look in a library catalogue, or add venue and year."


def explain(case: Case, doi_known: bool) -> Finding:
    cited = case.cited
    outlet = f"{cited.venue} {cited.year}"
    # A DOI of the venue's own that the listing lacks may be a gap in it: a tutorial, or a companion volume.
    if not doi_known and (cited.doi or "").partition("/")[0] in [fact.doi_prefix for fact in case.coverage]:
        message = f"{outlet} is listed without this work, but the DOI has the venue's prefix. Try it at doi.org."
        return finding("work", "not-covered", message)
    if not case.coverage or not cited.title:
        return finding("work", "not-covered", _why_undecided(case))
    listings = "; ".join(f"{fact.source} ({fact.records:,} records, as of {fact.date})" for fact in case.coverage)
    sources = [Source(fact.source, fact.snapshot, None, fact.date) for fact in case.coverage]
    message = f"No such work is in {outlet}, as listed in full by {listings}."
    return finding("title", "not-listed", message, cited.title, None, sources)
