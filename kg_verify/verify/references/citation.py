"""A citation with what can be worked out from it and the graph, before any record is compared."""

import re
from functools import cached_property

from kg_verify.model import Coverage, Venue
from kg_verify.normalise import notes, venues
from kg_verify.normalise.text import STOP_WORDS
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve.work_versions import Version
from kg_verify.verify.references import listing_gaps
from kg_verify.verify.references.listings import VenueListings

# BibTeX's types for these, which `Reference.type` does not tell from @misc.
_WEB_ENTRY = re.compile(r"@(?:online|software|electronic|webpage|www)\b", re.I)


class CitationCase(VenueListings):
    @property
    def kind(self) -> str:
        """The kind of work, as ontology/authority.ttl names it. It says where the work would be listed."""
        venue = self.venue
        if self.preprint:
            return "arxiv-preprint" if not venue or "arxiv" in venue.ids else "preprint"
        if self.monograph:
            return "monograph"
        if not venue:
            return "other"
        if venue.kind == "Conference" and venue.ids and self.cites_meeting:
            return "known-conference"
        if self.cites_meeting or self.cited.type == "paper":
            return "conference"
        if venue.kind == "Journal" or self.cited.volume or self.cited.type == "article":
            return "journal"
        return "other"

    @property
    def address(self) -> str:
        """The cited URL. Styles without a field for it take it in a note."""
        noted = (notes.own_address(self.cited.other_fields.get(name, "")) for name in ("howpublished", "note"))
        return self.cited.url or next(filter(None, noted), "")

    @property
    def web_page(self) -> bool:
        """Whether it is cited as a page, a program or a data set, and not as a publication that also has an address."""
        cited = self.cited
        if self.preprint or self.monograph or cited.volume or cited.pages or (self.venue and self.venue.kind):
            return False
        if cited.type in ("other", "dataset"):
            return bool(self.address) or cited.type == "dataset" or bool(_WEB_ENTRY.match(cited.raw))
        placeless = cited.type is None or (cited.type == "article" and not cited.venue)
        return bool(self.address) and not cited.doi and placeless

    @cached_property
    def _evident_gap(self) -> str | None:
        return listing_gaps.evident(self) if self.in_year else None

    @property
    def listed(self) -> bool:
        """Whether there seems to be coverage. It is quicker to ask, and is not enough for an accusation."""
        return bool(self.in_year) and not self._evident_gap

    @cached_property
    def gap(self) -> str | None:
        """Why the cited venue's listing may not hold the work, if there is a listing and a reason."""
        return listing_gaps.in_records(self) if self.listed else self._evident_gap

    @cached_property
    def coverage(self) -> list[Coverage]:
        """The listings that would hold the work if it were rightly cited."""
        return [] if self.gap else [fact for _, fact in self.in_year]

    def has_namesake(self, known: Venue) -> bool:
        """Whether the cited name, which is this journal's but for "and" or "for", is that of another in the graph."""
        name = self.cited.venue or ""
        if not known.issns or not venues.other_conjunction(name, known.name):
            return False
        spelled = " ".join(word if word in STOP_WORDS else word.capitalize() for word in name.lower().split())
        others = [other for form in {name, spelled} for other in self.reader.venues_named(form, self.cited.year or 0)]
        return bool(others) and all(other.issns and set(other.issns).isdisjoint(known.issns) for other in others)

    def _relate(self, known: Venue) -> VenueRelation:
        assert self.venue
        theirs = venues.identify_venue(known)
        relation = venues.relate(self.venue, theirs)
        if relation is VenueRelation.SAME and self.has_namesake(known):
            return VenueRelation.DIFFERENT
        if relation in (VenueRelation.SAME, VenueRelation.OTHER_TRACK) or (self.venue.ids and theirs.ids):
            return relation
        learned = (venues.relate(self.venue, venues.identify_venue(other)) for other in self.reader.other_names(known))
        return VenueRelation.SAME if VenueRelation.SAME in learned else relation

    def relation(self, version: Version) -> VenueRelation:
        """How the cited venue stands to a version's."""
        if self.preprint and version.preprint:
            return VenueRelation.SAME
        votes = version.credible("venue")
        if not self.venue or not votes:
            return VenueRelation.UNSURE
        relation = max(self._relate(venue) for venue in {vote.value for vote in votes})
        return VenueRelation.UNSURE if relation is VenueRelation.SAME and self._is_later_article(version) else relation

    def _is_later_article(self, version: Version) -> bool:
        """Whether a meeting's paper may have gone on to a journal of the same name, which is what is cited."""
        assert self.venue
        if not self.cited.volume or self.cites_meeting or self.venue.kind in ("Journal", "Series") or self.venue.opaque:
            return False
        later = (self.cited.year or 0) > (version.value("year") or 0)
        return later and venues.identify_venue(version.value("venue")).meeting and not self.identifies(version)

    def identifies(self, version: Version) -> bool:
        """Whether a cited identifier is the version's."""
        cited = self.cited
        return any(
            value and any(vote.value == value for vote in version.credible(field))
            for field, value in (("doi", cited.doi), ("arxiv", cited.arxiv), ("pmid", cited.pmid))
        )
