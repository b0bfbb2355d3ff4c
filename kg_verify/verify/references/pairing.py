"""A citation held against one version of its work: what the field checks work from."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from kg_verify.model import Finding, Record
from kg_verify.normalise import authors, titles, venues
from kg_verify.normalise.titles import Likeness
from kg_verify.normalise.venues import Identity, VenueRelation
from kg_verify.resolve.work_versions import Version, show
from kg_verify.store import keys
from kg_verify.verify.references import cited_venue
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.codes import finding

# What a check gives: its findings, or None where no source can speak to the field.
FieldFindings = list[Finding] | None
# The weight of a curated source, or of two others. One scraped or typed list has slips of its own.
_WELL_ATTESTED = 0.85
# The share of names that two versions of a paper have in common, at least.
_SAME_PEOPLE = 0.75
_TEAM_WORKS = 30
# An open copy and the publisher's may be this many pages apart.
_PAGES_APART = 10
# A meeting prints a summary of a journal's article on at most this many pages.
_ABSTRACT_PAGES = 5


class Pairing:
    def __init__(self, case: CitationCase, version: Version, versions: list[Version]) -> None:
        self.case = case
        self.cited = case.cited
        self.version = version
        self.versions = versions
        self.relation = case.relation(version)

    @cached_property
    def stand_in(self) -> bool:
        """Whether the citation names a version that the graph lacks, whose details may rightly differ."""
        case, version = self.case, self.version
        if case.preprint:
            return not version.preprint
        if not case.venue or self.relation is VenueRelation.SAME or self.ruled_out:
            return False
        return version.preprint or (bool(version.credible("venue")) and not case.identifies(version))

    @cached_property
    def cites_earlier_version(self) -> bool:
        """With no venue, a year before the publication's is that of a preprint, which the graph lacks."""
        if self.case.venue or any(version.preprint for version in self.versions):
            return False
        return self.cited.year == (self.version.value("year") or 0) - 1

    def well_attested(self, field: str) -> bool:
        return self.version.pools(field)[0].weight >= _WELL_ATTESTED

    @cached_property
    def provisional(self) -> bool:
        """Whether the work is known only from a list of accepted papers, which may change before they appear."""
        version = self.version
        if version.preprint or version.value("doi") or version.value("pages") or not version.value("year"):
            return False
        early = all(witness.snapshot.date <= f"{version.value('year')}-01-01" for witness in version.witnesses)
        return early and not self.well_attested("title")

    @cached_property
    def revised(self) -> bool:
        """Whether this is a preprint that may have had earlier versions, of which dumps say nothing."""
        return self.version.preprint and all(witness.record.revisions != 1 for witness in self.version.witnesses)

    @cached_property
    def ruled_out(self) -> bool:
        """Whether the work cannot also have appeared in the cited venue."""
        venue, version = self.case.venue, self.version
        if not venue or self.relation is not VenueRelation.DIFFERENT:
            return False
        if version.preprint:
            return bool(self.case.coverage) and not self.retitled
        if self.in_cited_meeting or cited_venue.is_submission(self.cited):
            return False
        has_its_doi = self.cited.doi and self.cited.doi == version.value("doi")
        if has_its_doi or self.case.has_namesake(version.value("venue")):
            return True
        known = venues.identify_venue(version.value("venue"))
        # A paper often goes from a conference to a journal later, and the journal's listing may have a gap.
        later = (self.cited.year or 0) > (version.value("year") or 0)
        if later and known.kind == "Conference" and venue.kind == "Journal":
            return False
        return bool(self.case.coverage) or self._would_be_published_twice(venue, known)

    @cached_property
    def retitled(self) -> Record | None:
        """A paper by the same people in the cited venue and year, which may be this preprint under another title."""
        ours, reader, families = self.case.venue, self.case.reader, keys.families(self.cited.authors)
        hits = [hit for size in (2, 3) for hit in reader.with_words(families[:size], _TEAM_WORKS)]
        theirs = {hit.iri for hit in hits if len(set(families) & set(hit.families)) >= _SAME_PEOPLE * len(hit.families)}
        for record in reader.records(sorted(theirs)).values():
            there = ours and record.venue and venues.same_name(ours, venues.identify_venue(record.venue))
            same_people = authors.align(self.cited.authors, record.people).overlap >= _SAME_PEOPLE
            if there and same_people and record.year == self.cited.year:
                return record
        return None

    @property
    def _on_cited_pages(self) -> bool:
        cited = cited_venue.page_span(self.cited.pages or "")
        known = (cited_venue.page_span(vote.value) for vote in self.version.credible("pages"))
        return any(cited and span and abs(cited.start - span.start) <= _PAGES_APART for span in known)

    @property
    def _placed_elsewhere(self) -> bool:
        """Whether the citation has a DOI of its own, or pages of its own where a title is often used twice."""
        if self.case.identifies(self.version):
            return False
        if self.cited.doi and self.version.value("doi"):
            return True
        abstract = 0 < len(cited_venue.page_span(self.version.value("pages") or "")) <= _ABSTRACT_PAGES
        return bool(self.cited.pages) and not self._on_cited_pages and (abstract or self.case.cites_meeting)

    @cached_property
    def in_cited_meeting(self) -> bool:
        """Whether this may be a paper of the cited meeting, though it was published under another name.

        Exports give a workshop's host as its venue, and some meetings print their papers in a journal.
        """
        case, named = self.case, self.version.value("venue")
        if not (case.venue and case.cites_meeting and named) or case.venue.track:
            return False
        known = venues.identify_venue(named)
        journals = (venues.identify(name) for part in case.parts for name in part.names)
        if any(not journal.track and venues.same_name(journal, known) for journal in journals):
            return True
        if self.cited.year != self.version.value("year"):
            return False
        if known.track == "workshop":
            if cited_venue.track_elsewhere(self.cited) == "workshop":
                return not known.ids or venues.same_name(case.venue, known)
            # The graph cannot tell which meeting hosted a workshop that names none.
            return not known.ids and self._on_cited_pages
        # "Conference on Natural Language Learning at HLT-NAACL"
        _, at, host = named.name.rpartition(" at ")
        return bool(at) and venues.same_name(case.venue, venues.identify(host))

    def _would_be_published_twice(self, venue: Identity, known: Identity) -> bool:
        """A paper may go on to a journal or a small meeting, but not to a known conference, or twice in one year."""
        if known.track or self.cited.type in ("book", "thesis", "report"):
            return False
        # An extended abstract, or a journal's version, has the same title and a DOI or pages of its own.
        if self._placed_elsewhere:
            return False
        same_year = self.cited.year == self.version.value("year")
        # A workshop may have taken the paper as well. In the same year, it has to name its host to be believed.
        if venue.track == "workshop" and (venue.ids or not same_year):
            return False
        if venue.kind == "Conference" and self.case.cites_meeting:
            later = (self.cited.year or 0) > (self.version.value("year") or 0)
            return (known.kind == "Conference" and (bool(venue.ids) or not later)) or same_year
        likeness = titles.compare(self.cited.title or "", self.version.value("title") or "")
        return same_year and bool(venue.kind and known.kind) and likeness is not Likeness.DIFFERENT

    def say(self, field: str, code: str, message: str) -> list[Finding]:
        cited, expected = getattr(self.cited, field), self.version.value(field)
        return [finding(field, code, message, show(cited), expected and show(expected), self.version.sources(field))]

    def agrees(self, field: str, same: Callable[[Any], bool]) -> FieldFindings:
        """No findings if the resolved value agrees, a note if only another credible one does, and else None."""
        vote = next((vote for vote in self.version.credible(field) if same(vote.value)), None)
        if vote is None:
            return None
        if any(vote.witness is other.witness for other in self.version.pools(field)[0].votes):
            return []
        message = f"Sources differ, and {vote.witness.snapshot.source} has the cited value."
        return self.say(field, "sources-differ", message)

    def elsewhere(self, field: str) -> Iterator[Any]:
        """The values of the work's other versions."""
        return (vote.value for other in self.versions if other is not self.version for vote in other.credible(field))
