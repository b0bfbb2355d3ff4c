"""The venue that a citation names, and what the graph holds of it."""

import re
from functools import cached_property

from kg_verify.model import Coverage, Reference, Venue
from kg_verify.normalise import venues
from kg_verify.normalise.venues import Identity, MeetingPart
from kg_verify.store import authority
from kg_verify.store.reader import Reader
from kg_verify.verify.references import cited_venue, questions

_THESIS = re.compile(r"\b(?:thesis|dissertation)\b", re.I)


class VenueListings:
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
    def outlet(self) -> str:
        """The cited venue and year, for a message."""
        name, year = self.cited.venue or "", str(self.cited.year)
        return name if year in name else f"{name} {year}"

    @cached_property
    def cites_meeting(self) -> bool:
        return bool(self.venue and cited_venue.cites_meeting(self.cited, self.venue))

    def _is_listing_of_venue(self, named: Venue) -> bool:
        """A journal, a book or a newspaper may have the name of a meeting, or of another journal but for one word."""
        ours, theirs = self.venue, venues.identify_venue(named)
        assert ours
        if theirs.track or not venues.surely_same(ours, theirs):
            return False
        if not ours.ids and not ours.meeting and venues.other_conjunction(self.cited.venue or "", named.name):
            return False
        if cited_venue.is_meeting(theirs):
            return self.cites_meeting or ours.opaque
        return theirs.opaque or not ours.meeting

    def _filed(self, keys: tuple[str, ...], year: int) -> list[tuple[Venue, Coverage]]:
        return list(dict.fromkeys(listing for key in keys for listing in self.reader.coverage(key, year)))

    def listings(self, year: int) -> list[tuple[Venue, Coverage]]:
        """What was loaded as the whole of the cited venue in a year."""
        if not self.venue or self.venue.track or self.monograph:
            return []
        # An older graph may have been loaded before the name was known as a seed venue's.
        filed = self._filed(self.venue.keys, year) or self._filed(self.venue.initials, year)
        return [(named, fact) for named, fact in filed if self._is_listing_of_venue(named)]

    @cached_property
    def in_year(self) -> list[tuple[Venue, Coverage]]:
        """The listings of the cited year."""
        return self.listings(self.cited.year) if self.cited.year else []

    @property
    def parts(self) -> list[MeetingPart]:
        """What the cited meeting published apart from its proceedings, in the cited year."""
        hosts = self.venue.ids if self.venue else ()
        return [part for host in hosts for part in venues.parts_of(host, self.cited.year or 0)]

    def denying_registry(self, scheme: str) -> str | None:
        """The registry that has said that the cited identifier does not exist, if it has."""
        value, registry = getattr(self.cited, scheme), authority.registry(scheme)
        if value and registry and self.reader.answers(questions.of_identifier(scheme, value)).get(registry) is False:
            return registry
        return None

    def _doi_prefixes(self, *distances: int) -> set[str]:
        """The cited venue's DOI prefixes, in the first year at these distances from the cited one that has any."""
        years = (self.cited.year + distance for distance in distances if self.cited.year)
        found = ({fact.doi_prefix for _, fact in self.listings(year) if fact.doi_prefix} for year in years)
        return next(filter(None, found), set())

    @cached_property
    def doi_prefix(self) -> str | None:
        """The one prefix that the cited venue's DOIs have in the cited year, or else in the years on both sides."""
        prefixes = self._doi_prefixes(0) or self._doi_prefixes(-1, -2) & self._doi_prefixes(1, 2)
        return prefixes.pop() if len(prefixes) == 1 else None

    @property
    def doi_fits_venue(self) -> bool:
        doi = self.cited.doi
        return bool(doi and doi.partition("/")[0] in self._doi_prefixes(0, -1, 1, -2, 2))
