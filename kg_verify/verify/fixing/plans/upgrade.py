"""Turns the entry of a preprint into that of its publication."""

from kg_verify.model import Result
from kg_verify.normalise import authors, titles, venues
from kg_verify.normalise.titles import Likeness
from kg_verify.resolve.work_versions import Version
from kg_verify.store.reader import Reader
from kg_verify.verify.fixing.amendments import Amendment
from kg_verify.verify.fixing.plans import author_plan, place_plan, title_plan
from kg_verify.verify.fixing.plans.grounds import Grounds, versions_of
from kg_verify.verify.references.citation import CitationCase

# The overlap of authors from which a publication under the same title is the same work: one of four may have joined.
_SAME_TEAM = 0.8
# A preprint is often posted in the year after a meeting. One that is later still is an extended version.
_YEARS_LATE = 1
# A single page is the abstract of a talk or a poster.
_SHORTEST_PAPER = 2


def _is_abstract(version: Version) -> bool:
    first, _, last = (version.value("pages") or "").partition("-")
    if not first.isdecimal() or version.witnesses[0].record.type == "article":
        return False
    return not last or (last.isdecimal() and int(last) - int(first) < _SHORTEST_PAPER)


def _is_full_publication(version: Version) -> bool:
    """Workshops and companion volumes often have a short form of a work, which does not replace the preprint."""
    if not place_plan.is_publication(version) or _is_abstract(version):
        return False
    return venues.identify_venue(version.value("venue")).track in ("", "findings")


def plan(result: Result, reader: Reader) -> Amendment | None:
    """None if the entry is no preprint's, or the graph has no publication of it."""
    cited = result.reference
    if not result.work or not cited.title or not CitationCase(cited, reader).preprint:
        return None
    versions = versions_of(result.work, reader)[1]
    published = sorted(filter(_is_full_publication, versions), key=lambda version: version.value("year"))
    if not published:
        return None
    grounds, change = Grounds(cited, published[0], versions, reader), Amendment(leaves_preprint=True)
    work = grounds.work
    if len(published) > 1:
        change.doubts.append(place_plan.SEVERAL_PUBLICATIONS)
    if (cited.year or 0) > (work.year or 0) + _YEARS_LATE:
        change.doubts.append("The preprint is later than the publication, and may be an extended version.")
    if titles.compare(cited.title, work.title or "") < Likeness.SHORTENED:
        change.title = title_plan.nearest_form(cited.title, work.title or "")
        change.doubts.append("The publication has another title, and may differ from the preprint in more.")
    people = authors.align(cited.authors, work.authors)
    if people.differences:
        grounds.require("authors")
        # Authors may join before publication, so only a name that is replaced or removed raises a doubt.
        joined = people.differences == len(people.dropped) + people.reordered and not grounds.doubts("authors")
        corrected = Amendment()
        author_plan.correct(grounds, corrected)
        change.authors = corrected.authors
        if not joined or people.overlap < _SAME_TEAM:
            change.doubts += corrected.doubts or ["The publication has other authors."]
    elif not people.matched and not any(map(grounds.case.identifies, versions)):
        change.doubts.append("Only the title says that it is the same work.")
    place_plan.move(grounds, change)
    return change
