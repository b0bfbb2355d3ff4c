"""A citation with what can be worked out from it and the graph, before any record is compared."""

import re
from functools import cached_property

from kg_verify.model import Coverage, Reference, Venue
from kg_verify.normalise import venues
from kg_verify.normalise.venues import Identity, VenueRelation
from kg_verify.resolve.work_versions import Version
from kg_verify.store.reader import Reader

_THESIS = re.compile(r"\b(?:thesis|dissertation)\b", re.I)


class CitationCase:
    def __init__(self, cited: Reference, reader: Reader) -> None:
        self.cited = cited
        self.reader = reader
        venue = venues.identify(cited.venue) if cited.venue and not cited.problem else None
        self.venue: Identity | None = venue if venue and (venue.phrases or venue.ids) else None
        self.preprint = self.venue.kind == "Repository" if self.venue else bool(cited.arxiv)
        # A book, a thesis or a whole volume often has the title and authors of a paper, and is another work.
        thesis = cited.type is None and bool(_THESIS.search(cited.raw)) and not _THESIS.search(cited.title or "")
        volume = (cited.title or "").lower().startswith("proceedings of")
        self.monograph = thesis or volume or cited.type in ("book", "thesis", "proceedings")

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
        if venue.kind == "Conference" and venue.ids:
            return "known-conference"
        if venue.kind == "Conference" or self.cited.type == "paper":
            return "conference"
        if venue.kind == "Journal" or self.cited.volume or self.cited.type == "article":
            return "journal"
        return "other"

    def _listings(self, year: int) -> list[Coverage]:
        venue = self.venue
        if not venue or venue.track or self.monograph:
            return []
        return [
            fact
            for key in venue.keys
            for named, fact in self.reader.coverage(key, year)
            if venues.same_name(venue, venues.identify_venue(named))
        ]

    @cached_property
    def coverage(self) -> list[Coverage]:
        """The sources that list the cited venue and year in full."""
        return self._listings(self.cited.year) if self.cited.year else []

    def _doi_prefixes(self, *distances: int) -> set[str]:
        """The cited venue's DOI prefixes, in the first year at these distances from the cited one that has any."""
        years = (self.cited.year + distance for distance in distances if self.cited.year)
        found = ({fact.doi_prefix for fact in self._listings(year) if fact.doi_prefix} for year in years)
        return next(filter(None, found), set())

    @cached_property
    def doi_prefix(self) -> str | None:
        """The one prefix that the cited venue's DOIs have in the cited year, or else in the years on both sides."""
        prefixes = self._doi_prefixes(0) or self._doi_prefixes(-1, -2) & self._doi_prefixes(1, 2)
        return prefixes.pop() if len(prefixes) == 1 else None

    @property
    def doi_fits_venue(self) -> bool:
        return (self.cited.doi or "").partition("/")[0] in self._doi_prefixes(0, -1, 1, -2, 2)

    def _relate(self, known: Venue) -> VenueRelation:
        assert self.venue
        theirs = venues.identify_venue(known)
        relation = venues.relate(self.venue, theirs)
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
        return max(self._relate(venue) for venue in {vote.value for vote in votes})

    def identifies(self, version: Version) -> bool:
        """Whether a cited identifier is the version's."""
        cited = self.cited
        return any(
            value and any(vote.value == value for vote in version.credible(field))
            for field, value in (("doi", cited.doi), ("arxiv", cited.arxiv), ("pmid", cited.pmid))
        )
