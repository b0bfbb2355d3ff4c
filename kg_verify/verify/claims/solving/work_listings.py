"""Refutes "Quill et al., ICSE 2021" without knowing the work, where ICSE 2021 is listed in full without them."""

from kg_verify.link import candidates, mentions, work_search
from kg_verify.link.identity import Neighbourhood
from kg_verify.model import Reference
from kg_verify.normalise import venues
from kg_verify.store import keys
from kg_verify.store.reader import Reader
from kg_verify.verify.claims.solving.work_verdicts import ClaimedWork, WorkVerdict, votes_on
from kg_verify.verify.references.citation import CitationCase

# A work that the first author led within so many years shows that the name is spelt as the records have it.
_YEARS_AROUND = 3


def absence(
    reader: Reader, people: tuple[str, ...], venue: str, year: int, *, leading: bool
) -> tuple[WorkVerdict, ClaimedWork] | None:
    """The verdict, and the nearest work of theirs. None unless all their records were seen.

    With `leading`, the first of the people is said to be the first author.
    """
    families, cited = keys.families(people[:2]), venues.identify(venue)
    counts = reader.index.frequencies(families)
    if len(families) == 1 and counts[families[0]] >= work_search.COMMON_FAMILY:
        return None
    hits = reader.with_words(families, work_search.COMMON_FAMILY)
    if not cited.ids or cited.track or len(hits) == work_search.COMMON_FAMILY:
        return None
    dated = work_search.dated_titles(reader, [hit.iri for hit in hits if set(families) <= set(hit.families)])
    led = {hit.iri for hit in hits if hit.families[:1] == families[:1]}
    gaps = {iri: abs(one.year - year) for iri, one in dated.items() if one.year}
    records = reader.records([iri for iri, gap in gaps.items() if not gap or (iri in led and gap <= _YEARS_AROUND)])
    there = {
        iri
        for iri, record in records.items()
        if record.venue
        and venues.relate(cited, venues.identify_venue(record.venue)) is not venues.VenueRelation.DIFFERENT
    }
    theirs = [iri for iri in led & records.keys() if mentions.is_listed_as(people[0], records[iri].people[0])]
    if not theirs or any(not gaps[iri] and (iri in led or not leading) for iri in there):
        return None
    coverage = CitationCase(Reference(type="other", authors=list(people), venue=venue, year=year), reader).coverage
    if not coverage:
        return None
    nearest = min(
        theirs, key=lambda iri: (records[iri].type == "preprint", gaps[iri] > 0 and iri not in there, gaps[iri], iri)
    )
    near = Neighbourhood(reader)
    near.fetch([nearest])
    work = ClaimedWork(candidates.clusters(near, [nearest])[0], reader)
    reason = f"{coverage[0].source} lists {venue} {year} in full, and has no such work by {' and '.join(people[:2])}."
    evidence = work.shown("venue", votes_on("venue", work.versions)[:1], "related")
    return WorkVerdict("refuted", evidence, reason=reason), work
