"""Decides whether a work that was not found is known to be absent, and if not, says what would settle it."""

from collections.abc import Iterator
from datetime import date

from kg_verify.model import Finding, Source
from kg_verify.store import authority
from kg_verify.verify.references import questions
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.codes import finding
from kg_verify.verify.references.fields.identifiers import UNREGISTERED

# A shorter title is shared by too many works for a search's first hits to show that one is absent.
_LEAST_WORDS = 4
# Indexes list earlier years in part.
_FIRST_YEAR = 1995


def _easy_to_find(case: CitationCase) -> bool:
    """Whether a search would find the work, if the index had it."""
    title, year = case.cited.title or "", case.cited.year or 0
    latin = sum(letter.isascii() for letter in title) > 0.9 * len(title)
    in_workshop = case.venue and case.venue.track
    return latin and len(title.split()) >= _LEAST_WORDS and _FIRST_YEAR <= year < date.today().year and not in_workshop


def _denials(case: CitationCase) -> list[str]:
    """The live services that would list the work and were searched in vain, if two of them are independent."""
    cited, answers = case.cited, case.reader.answers
    searched = answers(questions.of_search(cited))
    if not searched or not _easy_to_find(case):
        return []
    index_venue = {service for service, does in answers(questions.of_venue(cited.venue or "")).items() if does}
    # A journal that is not known to be indexed may be real, and in no index.
    well_known = case.kind == "arxiv-preprint" or (case.venue and case.venue.ids)
    if not (index_venue or well_known):
        return []
    services = [s for s in sorted(searched) if s in index_venue or case.kind in authority.loader(s).indexes]
    # Free text may have been misread, and most searches find nothing if one word is wrong.
    if cited.type is None and not any(authority.loader(service).forgiving_search for service in services):
        return []
    return services if len(set(map(authority.original, services))) > 1 else []


def _denying_registry(case: CitationCase, scheme: str) -> str | None:
    """The registry that has said that the cited identifier does not exist, if it has."""
    value, registry = getattr(case.cited, scheme), authority.registry(scheme)
    if value and registry and case.reader.answers(questions.of_identifier(scheme, value)).get(registry) is False:
        return registry
    return None


def _why_undecided(case: CitationCase) -> str:
    cited = case.cited
    newest = max(
        (
            snapshot.date
            for snapshot in case.reader.snapshots.values()
            if snapshot.kind != "live" and snapshot.loader != authority.FACTS
        ),
        default="",
    )
    if not (cited.title or cited.doi or cited.arxiv or cited.pmid or cited.pages):
        return "There is too little to look up. Add a title or an identifier."
    if asked := case.reader.answers(questions.of_search(cited)):
        return (
            f"It was not found by {', '.join(sorted(asked))}, which does not rule it out. Look at the publisher's site."
        )
    if cited.year and newest and cited.year >= int(newest[:4]):
        return f"The graph's newest data is of {newest}, so the work may be too recent. Refresh it, or use --online."
    if case.preprint:
        return "The preprint is not in the graph. Load arXiv's dump, or use --online."
    if case.coverage:
        return "The reference has no title to look for in the venue's listing. Add one."
    if case.venue and cited.year and not case.monograph:
        return f"No loaded source lists {cited.venue} {cited.year} in full. Load one that does, or use --online."
    if cited.url:
        return "No loaded source lists the work. Open the cited address."
    return "No loaded source lists the work, or all works of its kind. Try a library catalogue, or add venue and year."


def explain(case: CitationCase, doi_known: bool) -> Finding:
    cited = case.cited
    outlet = f"{cited.venue} {cited.year}"
    # A DOI of the venue's own that the listing lacks may be a gap in it: a tutorial, or a companion volume.
    denied = _denying_registry(case, "doi")
    if not (doi_known or denied) and (cited.doi or "").partition("/")[0] in [fact.doi_prefix for fact in case.coverage]:
        message = f"{outlet} is listed without this work, but the DOI has the venue's prefix. Try it at doi.org."
        return finding("work", "not-covered", message)
    if not case.coverage and (services := _denials(case)):
        message = f"No such work is in {' or '.join(services)}, which index works of this kind."
        return finding("title", "not-listed", message, cited.title)
    if not case.coverage or not cited.title:
        return finding("work", "not-covered", _why_undecided(case))
    listings = "; ".join(f"{fact.source} ({fact.records:,} records, as of {fact.date})" for fact in case.coverage)
    sources = [Source(fact.source, fact.snapshot, None, fact.date) for fact in case.coverage]
    message = f"No such work is in {outlet}, as listed in full by {listings}."
    return finding("title", "not-listed", message, cited.title, None, sources)


def unregistered(case: CitationCase) -> Iterator[Finding]:
    """The cited identifiers that their registries do not know."""
    for field in ("doi", "arxiv", "pmid"):
        value, registry = getattr(case.cited, field), _denying_registry(case, field)
        if registry and not value.startswith(UNREGISTERED):
            message = f"{authority.loader(registry).label} says that there is no such identifier."
            yield finding(field, "identifier-unknown", message, value)
