"""Decides whether a work that was not found is known to be absent, and if not, says what would settle it."""

from collections.abc import Iterator
from datetime import date

from kg_verify.model import Finding, Source
from kg_verify.normalise import identifiers
from kg_verify.store import authority
from kg_verify.verify.references import cited_venue, questions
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
    unlisted = (case.venue and case.venue.track) or cited_venue.is_submission(case.cited)
    return latin and len(title.split()) >= _LEAST_WORDS and _FIRST_YEAR <= year < date.today().year and not unlisted


def _denials(case: CitationCase) -> list[str]:
    """The live services that would list the work and were searched in vain, if two of them are independent."""
    cited, answers = case.cited, case.reader.answers
    searched = answers(questions.of_search(cited))
    if not searched or not _easy_to_find(case):
        return []
    index_venue = {service for service, does in answers(questions.of_venue(cited.venue or "")).items() if does}
    # A journal that is not known to be indexed may be real, and in no index.
    well_known = case.kind == "arxiv-preprint" or (
        case.venue and case.venue.ids and (case.venue.kind != "Conference" or case.cites_meeting)
    )
    if not (index_venue or well_known):
        return []
    services = [s for s in sorted(searched) if s in index_venue or case.kind in authority.loader(s).indexes]
    # Free text may have been misread, and most searches find nothing if one word is wrong.
    if cited.type is None and not any(authority.loader(service).forgiving_search for service in services):
        return []
    return services if len(set(map(authority.original, services))) > 1 else []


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
    if case.gap:
        return f"{case.outlet} is listed without this work, but {case.gap}."
    if cited.year and newest and cited.year >= int(newest[:4]):
        return f"The graph's newest data is of {newest}, so the work may be too recent. Refresh it, or use --online."
    if case.preprint:
        return "The preprint is not in the graph. Load arXiv's dump, or use --online."
    if case.coverage:
        return "The reference has no title to look for in the venue's listing. Add one."
    if case.venue and cited.year and not case.monograph:
        return f"No loaded source lists {case.outlet} in full. Load one that does, or use --online."
    if cited.url:
        return "No loaded source lists the work. Open the cited address."
    return "No loaded source lists the work, or all works of its kind. Try a library catalogue, or add venue and year."


def explain(case: CitationCase) -> Finding:
    cited = case.cited
    if not case.coverage and (services := _denials(case)):
        message = f"No such work is in {' or '.join(services)}, which index works of this kind."
        return finding("title", "not-listed", message, cited.title)
    if not case.coverage or not cited.title:
        return finding("work", "not-covered", _why_undecided(case))
    listings = "; ".join(f"{fact.source} ({fact.records:,} records, as of {fact.date})" for fact in case.coverage)
    sources = [Source(fact.source, fact.snapshot, None, fact.date) for fact in case.coverage]
    message = f"No such work is in {case.outlet}, as listed in full by {listings}."
    return finding("title", "not-listed", message, cited.title, None, sources)


def unregistered(case: CitationCase) -> Iterator[Finding]:
    """The cited identifiers that their registries do not know."""
    for field in identifiers.SCHEMES:
        value, registry = getattr(case.cited, field), case.denying_registry(field)
        if registry and not value.startswith(UNREGISTERED):
            message = f"{authority.loader(registry).label} says that there is no such identifier."
            yield finding(field, "identifier-unknown", message, value)
