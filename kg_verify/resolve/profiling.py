"""Sums up what the records hold of a person and of a venue."""

import re
from collections import Counter, defaultdict

from pyoxigraph import Literal, NamedNode

from kg_verify.link.entity_joins import EntityLink
from kg_verify.link.identity import Cluster
from kg_verify.link.persons import FoundPerson
from kg_verify.model import OTHERS, Venue
from kg_verify.model.profiles import ListedWork, PersonProfile, SameEntity, VenueHolding, VenueProfile
from kg_verify.normalise import names, values, venues
from kg_verify.normalise.venues import grouping
from kg_verify.resolve import notices
from kg_verify.resolve.work_versions import versions
from kg_verify.store import queries, rdf, record_nodes
from kg_verify.store.reader import Reader

_MOST_COAUTHORS = 10
_ISSN = re.compile(r"(?i)(?:issn:? ?)?\d{4}-\d{3}[\dx]")


def listed(work: Cluster, reader: Reader) -> ListedWork:
    """By its first version, which is a publication if it has one. A weak source's record is listed as it is."""
    every = versions(work, reader.snapshots)
    version = next((one for one in every if one.witnesses[0].record.title), every[0])
    record = version.witnesses[0].record
    title, venue = version.value("title") or record.title, version.value("venue") or record.venue
    return ListedWork(
        title,
        version.value("year") or record.year,
        venue.name if venue else None,
        version.value("doi") or (f"arXiv:{record.arxiv}" if record.arxiv else title),
        any(found.severity == "error" for found in notices.findings(version)),
        [witness.source for one in every for witness in one.witnesses],
    )


def same_entity(link: EntityLink) -> SameEntity:
    return SameEntity(link.entity.name, sorted(link.entity.iris), link.by)


def _coauthors(found: FoundPerson) -> list[tuple[str, int]]:
    own = {names.spelling(signer.name) for signer in found.person.signers}
    shared: Counter[str] = Counter()
    shown: dict[str, str] = {}
    for work in found.works:
        people = max((record.people for record in work.records.values()), key=len)
        spelt = {names.spelling(name): names.display(name) for name in people if name != OTHERS}
        shared.update(spelt.keys() - own)
        shown = spelt | shown
    ranked = sorted(shared.items(), key=lambda pair: (-pair[1], pair[0]))
    return [(shown[spelling], count) for spelling, count in ranked[:_MOST_COAUTHORS]]


def _affiliations(found: FoundPerson) -> list[str]:
    """As the person's own works give them, the commonest first."""
    nodes = {signer.node for signer in found.person.signers}
    records = (pair for work in found.works for pair in work.records.items())
    people = (one for iri, record in records for one in record_nodes.people(iri, record) if one.node in nodes)
    return [name for name, _ in Counter(name for one in people for name in one.signature.affiliations).most_common()]


def person(found: FoundPerson, reader: Reader, links: list[EntityLink]) -> PersonProfile:
    signers = sorted(found.person.signers, key=lambda one: (not one.curated, not one.identified, one.node))
    works = [listed(work, reader) for work in found.works]
    return PersonProfile(
        found.person.name,
        found.person.identified,
        list(dict.fromkeys(signer.node for signer in signers)),
        sorted({signer.name for signer in signers} - {found.person.name}),
        sorted({one for signer in signers for one in signer.identifiers}),
        _affiliations(found),
        sorted(works, key=lambda work: (-(work.year or 0), work.title)),
        _coauthors(found),
        list(map(same_entity, links)),
        found.cut,
    )


def _holdings(members: list[Venue], reader: Reader) -> list[VenueHolding]:
    nodes = [NamedNode(rdf.venue_iri(venue)) for venue in members]
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for snapshot, year, count in queries.select(reader.store, "venue-years", venue=nodes):
        counts[reader.snapshots[snapshot].source][int(year or 0)] += int(count)
    covered: dict[str, set[int]] = defaultdict(set)
    for snapshot, year in queries.select(reader.store, "venue-coverage", venue=nodes):
        covered[reader.snapshots[snapshot].source].add(int(year))
    days = dict(sorted((snapshot.source, snapshot.date) for snapshot in reader.snapshots.values()))
    return [
        VenueHolding(source, days[source], years.total(), sorted(years.keys() - {0}), sorted(covered[source]))
        for source, years in sorted(counts.items())
    ]


def _groups_meant(text: str, reader: Reader) -> set[tuple[str, str]]:
    """The canonical venues that a name, an abbreviation, an acronym or an ISSN may mean."""
    asked = values.venue(text, issns=[text] if _ISSN.fullmatch(text) else [])
    if not asked:
        return set()
    rows = queries.select(reader.store, "venues-by-key", key=map(Literal, grouping.keys(asked)))
    near = [reader.venue(iri) for [iri] in rows]
    [group] = (group for group in grouping.grouped({asked, *near}) if asked in group.members)
    meant = [venue for venue in near if venue in group.members]
    # An ambiguous name is in a group of its own.
    return set(map(reader.canonical, meant or [venue for venue in near if _is_called(venue, text)]))


def _is_called(venue: Venue, text: str) -> bool:
    return any(
        venues.surely_same(venues.identify(text), venues.identify(name)) for name in (venue.name, *venue.aliases)
    )


def venues_named(text: str, reader: Reader) -> list[VenueProfile]:
    found = []
    for iri, label in sorted(_groups_meant(text, reader)):
        rows = queries.select(reader.store, "venues-of-canonical", canonical=[NamedNode(iri)])
        members = [reader.venue(member) for [member] in rows]
        others = sorted({name for venue in members for name in (venue.name, *venue.aliases)} - {label}, key=len)
        issns = sorted({issn for venue in members for issn in venue.issns})
        found.append(VenueProfile(label, iri, others, issns, _holdings(members, reader)))
    return found
