"""Verdicts on what is claimed of one work, from the same resolved versions that references are checked against."""

from collections.abc import Iterable
from typing import NamedTuple

from pyoxigraph import NamedNode

from kg_verify.link import work_names
from kg_verify.link.identity import Cluster
from kg_verify.model import ClaimVerdict, Evidence, Reference, Stance
from kg_verify.normalise import identifiers, names, venues
from kg_verify.normalise.text import fold
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve import notices, verdict_rule, work_versions
from kg_verify.resolve.votes import Pool, Vote, pooled
from kg_verify.resolve.work_versions import Version, Witness, show
from kg_verify.store import authority, keys, queries
from kg_verify.store.reader import Reader
from kg_verify.verify.references import judge
from kg_verify.verify.references.citation import CitationCase

# How many years a publication may come after its preprint.
_YEARS_TO_PUBLISH = 2
_MOST_SHOWN = 3
_AUTHORS_COMPARED, _MOST_OF_TEAM = 3, 40
_NO_VOTES: Pool[Witness] = Pool([], 0)


class WorkVerdict(NamedTuple):
    verdict: ClaimVerdict
    evidence: list[Evidence]
    expected: str | None = None
    reason: str = ""


def votes_on(field: str, versions: Iterable[Version]) -> list[Vote[Witness]]:
    """Of each version the credible ones, or else the weak ones, which the verdict then names as such."""
    return [
        vote
        for version in versions
        for vote in version.credible(field) or [weak for pool in version.pools(field) for weak in pool.votes]
    ]


class ClaimedWork:
    def __init__(self, cluster: Cluster, reader: Reader) -> None:
        self.cluster, self.reader = cluster, reader
        self.records = cluster.records
        every = work_versions.versions(cluster, reader.snapshots)
        self.versions = [version for version in every if version.credible("title")] or every
        self.record = self.versions[0].witnesses[0].record
        self.title: str = self.versions[0].value("title") or self.record.title

    def query(self, name: str) -> str:
        return queries.text(name, record=map(NamedNode, sorted(self.records)))

    def _evidence(self, witness: Witness, field: str, value: object, stance: Stance) -> Evidence:
        source = witness.source
        trust = authority.of(witness.snapshot, field)
        triple = [witness.iri, None, None]
        return Evidence(
            witness.record.title or self.title, field, show(value), source.name, stance, witness.record.id,
            source.date, trust, round(trust * witness.confidence, 3), triple, source.url,
        )  # fmt: skip

    def shown(self, field: str, votes: list[Vote[Witness]], stance: Stance) -> list[Evidence]:
        return [self._evidence(vote.witness, field, vote.value, stance) for vote in votes[:_MOST_SHOWN]]

    def weigh(
        self, field: str, agreeing: list[Vote[Witness]], versions: Iterable[Version], *, closed: bool = True
    ) -> WorkVerdict:
        """Any credible value may be claimed. If none agrees, they count against it, but only if they are `closed`."""
        votes = agreeing or votes_on(field, versions)
        if not votes:
            return WorkVerdict("unknown", [], reason=f"No source gives the work's {field}.")
        if not (agreeing or closed):
            reason = "The sources at hand do not rule it out."
            return WorkVerdict("unknown", self.shown(field, votes, "related"), reason=reason)
        pool = pooled(list(votes))
        verdict, reason = verdict_rule.decide(pool, _NO_VOTES) if agreeing else verdict_rule.decide(_NO_VOTES, pool)
        if verdict == "refuted":
            return WorkVerdict(verdict, self.shown(field, votes, "against"), show(votes[0].value))
        stance: Stance = "for" if verdict == "supported" else "related"
        return WorkVerdict(verdict, self.shown(field, votes, stance), reason=reason)

    def _case(self, venue: str, year: int | None = None) -> CitationCase:
        return CitationCase(Reference(type="other", title=self.title, venue=venue, year=year), self.reader)

    def _in(self, venue: str) -> list[Version]:
        case = self._case(venue)
        return [version for version in self.versions if case.relation(version) is VenueRelation.SAME]

    def _is_ruled_out(self, venue: str, year: int | None) -> tuple[bool, Version]:
        """Whether it cannot have appeared there too, and the nearest version. Without a year, its own is used."""
        comparison = judge.compare(self._case(venue, year or self.versions[0].value("year")), self.versions)
        differs = any(found.field == "venue" and found.severity != "note" for found in comparison.findings)
        return differs and not self._may_be_retitled(venue), comparison.pair.version

    def _may_be_retitled(self, venue: str) -> bool:
        """Whether it is only a preprint, and its authors had a paper with half of its title there soon after."""
        families, years = keys.families(self.record.people[:_AUTHORS_COMPARED]), self.years()
        if len(families) < 2 or not years or not all(version.preprint for version in self.versions):
            return False
        own = set(work_names.telling(self.title))
        team = self.reader.with_words(families, _MOST_OF_TEAM)
        led = (hit for hit in team if hit.families[:1] == families[:1])
        hits = [hit.iri for hit in led if 2 * len(own.intersection(hit.title.split())) >= len(own)]
        cited, soon = venues.identify(venue), range(min(years), max(years) + _YEARS_TO_PUBLISH + 1)
        outlets = (one.venue for one in self.reader.records(hits).values() if one.venue and one.year in soon)
        return any(venues.relate(cited, venues.identify_venue(one)) is VenueRelation.SAME for one in outlets)

    def venue(self, venue: str, year: int | None) -> WorkVerdict:
        if there := self._in(venue):
            field = "venue" if there[0].credible("venue") else "title"
            return self.weigh(field, there[0].credible(field), there)
        if venues.identify(venue).kind == "Repository":
            return WorkVerdict("unknown", [], reason="The graph has no preprint of it, though there may be one.")
        if not self.versions[0].credible("title"):
            return WorkVerdict("unknown", [], reason="Only a source of little authority has the work.")
        closed, nearest = self._is_ruled_out(venue, year)
        return self.weigh("venue", [], [nearest], closed=closed)

    def publisher(self, name: str) -> WorkVerdict:
        """Records name a publisher only as a part of the venue: "ACM Transactions on Graphics"."""
        votes = votes_on("venue", self.versions)
        if agreeing := [vote for vote in votes if f" {fold(name)} " in f" {fold(vote.value.name)} "]:
            return self.weigh("venue", agreeing, ())
        return WorkVerdict("unknown", [], reason="The records do not say who published it.")

    def years(self) -> list[int]:
        """Of its versions, the publications first."""
        return [version.value("year") for version in self.versions if version.value("year")]

    def _may_lack_version(self, year: int, venue: str) -> bool:
        """Whether the year may be that of a preprint or a publication that the graph lacks."""
        known = self.years() or [0]
        if venue and venues.identify(venue).kind != "Repository":
            return year >= min(known) - 1 and not self._is_ruled_out(venue, year)[0]
        if all(version.preprint for version in self.versions):
            return 0 < year - max(known) <= _YEARS_TO_PUBLISH
        if any(version.preprint for version in self.versions):
            return False
        if venue:
            return min(known) - _YEARS_TO_PUBLISH <= year <= max(known) + 1
        # A journal takes longer than a meeting.
        outlets = [venues.identify_venue(vote.value).kind for vote in votes_on("venue", self.versions)]
        return 0 < min(known) - year <= (1 if "Conference" in outlets else _YEARS_TO_PUBLISH)

    def year(self, year: int, venue: str) -> WorkVerdict:
        there = self._in(venue) if venue else []
        versions = there or self.versions
        agreeing = [vote for vote in votes_on("year", versions) if vote.value == year]
        return self.weigh("year", agreeing, versions, closed=bool(there) or not self._may_lack_version(year, venue))

    def _witnesses(self) -> list[Witness]:
        return [witness for version in self.versions for witness in version.witnesses]

    def retracted(self) -> WorkVerdict:
        for version in self.versions:
            for found in notices.findings(version):
                if found.severity == "error":
                    sources = {source.record for source in found.sources}
                    reporting = [witness for witness in version.witnesses if witness.iri in sources]
                    return WorkVerdict(
                        "supported", [self._evidence(w, "status", found.message, "for") for w in reporting]
                    )
        return self._not_retracted()

    def _not_retracted(self) -> WorkVerdict:
        """The lack of a notice counts only in a source that would have one."""
        trackers = [w for w in self._witnesses() if authority.tracks_retractions(w.snapshot)]
        lists = [s for s in self.reader.snapshots.values() if s.loader == "retraction-watch" and s.kind == "dump"]
        if trackers:
            source = trackers[0].snapshot.source
        elif lists and any(version.value("doi") for version in self.versions):
            source = lists[0].source
        else:
            reason = "No source that tracks retractions is loaded. Run `kg-verify refresh retraction-watch`."
            return WorkVerdict("unknown", [], reason=reason)
        shown = trackers[:3] or self._witnesses()[:1]
        evidence = [self._evidence(witness, "status", "not retracted", "against") for witness in shown]
        return WorkVerdict("refuted", evidence, reason=f"{source} has no retraction of it that stands.")

    def _addresses(self) -> set[str]:
        """What the work may be called in another's list of references."""
        addresses = set()
        for record in self.records.values():
            if record.doi:
                addresses.add(identifiers.doi_url(record.doi))
            if record.arxiv:
                addresses.add(identifiers.doi_url(f"10.48550/arxiv.{record.arxiv}"))
            addresses |= {f"https://openalex.org/{record.id}", f"https://pubmed.ncbi.nlm.nih.gov/{record.pmid}"}
        return addresses

    def cites(self, other: "ClaimedWork") -> WorkVerdict:
        addresses = other._addresses()
        citing = [
            w
            for w in self._witnesses()
            if addresses.intersection(w.record.cites) and authority.of(w.snapshot, "cites") >= authority.TO_VERIFY
        ]
        if citing:
            return WorkVerdict("supported", [self._evidence(w, "cites", other.title, "for") for w in citing[:3]])
        ours, theirs = self.years(), other.years()
        if ours and theirs and max(ours) + _YEARS_TO_PUBLISH < min(theirs):
            dates = [one for work in (self, other) for one in work.weigh("year", [], work.versions).evidence[:1]]
            return WorkVerdict("refuted", dates, reason="It appeared years before the work that it is said to cite.")
        if any(witness.record.cites for witness in self._witnesses()):
            return WorkVerdict("unknown", [], reason="Its listed references, which may be incomplete, lack it.")
        return WorkVerdict("unknown", [], reason="No citation links are loaded for it. Load with --citations.")

    def _families(self) -> set[str]:
        return {names.family_name(name) for version in self.versions for name in version.value("authors") or ()}

    def _no_author_in_common(self, other: "ClaimedWork") -> bool:
        ours, theirs = self._families(), other._families()
        return bool(ours and theirs) and ours.isdisjoint(theirs)

    def _by_venues(self, versions: list[Version]) -> WorkVerdict:
        """Supported, with each version's venue as the evidence."""
        return self.weigh("venue", [vote for version in versions for vote in version.credible("venue")[:1]], ())

    def preprint_of(self, other: "ClaimedWork | None") -> WorkVerdict:
        """With no other work: whether it has a preprint."""
        preprints = [version for version in self.versions if version.preprint]
        published = [version for version in self.versions if not version.preprint]
        unknown = WorkVerdict("unknown", [], reason="The graph links no such versions.")
        if other is None:
            return self._by_venues(preprints[:1] + published[:1]) if preprints else unknown
        same_work = not self.records.keys().isdisjoint(other.records)
        if preprints and published:
            if same_work:
                return self._by_venues([preprints[0], published[0]])
            return self.weigh("title", [], published[:1])  # It was published as something else.
        if not same_work and self._no_author_in_common(other):
            found = self.weigh("authors", [], self.versions[:1])
            return found._replace(expected=None, reason="The two have no author in common.")
        return unknown
