"""Verdicts on what is claimed of one work, from the same resolved versions that references are checked against."""

from collections.abc import Iterable
from typing import NamedTuple

from pyoxigraph import NamedNode

from kg_verify.link.identity import Cluster
from kg_verify.model import OTHERS, ClaimVerdict, Evidence, Reference, Stance
from kg_verify.normalise import identifiers, names
from kg_verify.normalise.names import Match
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve import notices, work_versions
from kg_verify.resolve.votes import Vote
from kg_verify.resolve.work_versions import Version, Witness, show
from kg_verify.store import authority, queries
from kg_verify.store.reader import Reader
from kg_verify.verify.references import judge
from kg_verify.verify.references.citation import CitationCase

_LABORATORIES = {
    "Google",
    "Microsoft",
    "Meta",
    "Facebook",
    "Amazon",
    "Apple",
    "Anthropic",
    "DeepMind",
    "Nvidia",
    "Stanford",
    "Berkeley",
}
_PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}


class WorkVerdict(NamedTuple):
    verdict: ClaimVerdict
    evidence: list[Evidence]
    expected: str | None = None
    reason: str = ""


class ClaimedWork:
    def __init__(self, cluster: Cluster, reader: Reader) -> None:
        self._reader, self.records = reader, cluster.records
        self.versions = [v for v in work_versions.versions(cluster, reader.snapshots) if v.credible("title")]
        self.title: str = self.versions[0].value("title") if self.versions else ""
        self.query = queries.text("records", record=map(NamedNode, sorted(cluster.records)))

    @property
    def described(self) -> str:
        first = self.versions[0]
        return f"{self.title} ({show((first.value('authors') or ())[:1])}, {first.value('year')})"

    def _evidence(self, witness: Witness, field: str, value: object, stance: Stance) -> Evidence:
        source, trust = witness.source, authority.of(witness.snapshot, field)
        triple = [witness.iri, None, None]
        return Evidence(
            witness.record.title or self.title, field, show(value), source.name, stance, witness.record.id,
            source.date, trust, round(trust * witness.confidence, 3), triple, source.url,
        )  # fmt: skip

    def _found(
        self, field: str, agreeing: list[Vote[Witness]], versions: Iterable[Version], *, closed: bool = True
    ) -> WorkVerdict:
        if agreeing:
            return WorkVerdict(
                "supported", [self._evidence(vote.witness, field, vote.value, "for") for vote in agreeing[:3]]
            )
        votes = [vote for version in versions for vote in version.credible(field)[:1]]
        if not votes:
            return WorkVerdict("unknown", [], reason=f"No source gives the work's {field}.")
        if not closed or max(vote.authority for vote in votes) < authority.TO_CONTRADICT:
            reason = "The sources at hand do not rule it out."
            return WorkVerdict(
                "unknown", [self._evidence(v.witness, field, v.value, "related") for v in votes[:3]], reason=reason
            )
        return WorkVerdict(
            "refuted",
            [self._evidence(v.witness, field, v.value, "against") for v in votes[:3]],
            show(votes[0].value),
        )

    def author(self, person: str, role: str) -> WorkVerdict:
        """`role` is author, sole, or a place in the list."""
        votes = [vote for version in self.versions for vote in version.credible("authors")]

        def likeness(people: tuple[str, ...]) -> Match:
            at = _PLACES.get(role)
            listed = people[at:][:1] if at is not None else () if role == "sole" and len(people) > 1 else people
            return max((names.match(person, name) for name in listed if name != OTHERS), default=Match.DIFFERENT)

        cut = role in ("author", "last") and all(OTHERS in vote.value or len(vote.value) > 90 for vote in votes)
        # Author lists do not say where people work.
        group = names.parse(person).group or (" " not in person and (person[-2:].isupper() or person in _LABORATORIES))
        closed = not (cut or group) and all(likeness(vote.value) is not Match.MISSPELT for vote in votes)
        return self._found(
            "authors", [vote for vote in votes if likeness(vote.value) is Match.SAME], self.versions, closed=closed
        )

    def _in(self, venue: str) -> list[Version]:
        case = CitationCase(Reference(type="other", venue=venue), self._reader)
        return [version for version in self.versions if case.relation(version) is VenueRelation.SAME]

    def venue(self, venue: str, year: int | None) -> WorkVerdict:
        if there := self._in(venue):
            return self._found("venue", there[0].credible("venue"), there)
        # Without a year, the question is whether it could have been there in its own.
        cited = Reference(type="other", title=self.title, venue=venue, year=year or self.versions[0].value("year"))
        comparison = judge.compare(CitationCase(cited, self._reader), self.versions)
        closed = any(found.field == "venue" and found.severity != "note" for found in comparison.findings)
        return self._found("venue", [], [comparison.pair.version], closed=closed)

    def year(self, year: int, venue: str | None) -> WorkVerdict:
        versions = (venue and self._in(venue)) or self.versions
        votes = [vote for version in versions for vote in version.credible("year")]
        # A preprint that the graph lacks often comes the year before, and a publication that it lacks a little after.
        known = [vote.value for vote in votes] or [0]
        earlier = not venue and year == min(known) - 1 and not any(version.preprint for version in versions)
        later = (
            all(version.preprint for version in versions) and 0 < year - max(known) <= 2 and versions is self.versions
        )
        return self._found(
            "year", [vote for vote in votes if vote.value == year], versions, closed=not (earlier or later)
        )

    def _witnesses(self) -> list[Witness]:
        return [witness for version in self.versions for witness in version.witnesses]

    def retracted(self) -> WorkVerdict:
        for version in self.versions:
            for found in (found for found in notices.findings(version) if found.severity == "error"):
                sources = {source.record for source in found.sources}
                return WorkVerdict(
                    "supported",
                    [self._evidence(w, "status", found.message, "for") for w in version.witnesses if w.iri in sources],
                )
        trackers = [w for w in self._witnesses() if authority.tracks_retractions(w.snapshot)]
        lists = [s for s in self._reader.snapshots.values() if s.loader == "retraction-watch" and s.kind == "dump"]
        if not trackers and not (lists and any(version.value("doi") for version in self.versions)):
            return WorkVerdict(
                "unknown",
                [],
                reason="No source that tracks retractions is loaded. Run `kg-verify refresh retraction-watch`.",
            )
        reason = f"{(trackers[0].snapshot if trackers else lists[0]).source} has no retraction of it that stands."
        return WorkVerdict(
            "refuted",
            [self._evidence(w, "status", "not retracted", "against") for w in trackers[:3] or self._witnesses()[:1]],
            reason=reason,
        )

    def cites(self, other: "ClaimedWork") -> WorkVerdict:
        addresses = set()
        for record in other.records.values():
            dois = [record.doi, record.arxiv and f"10.48550/arxiv.{record.arxiv}"]
            addresses |= {identifiers.doi_url(doi) for doi in dois if doi}
            addresses |= {f"https://openalex.org/{record.id}", f"https://pubmed.ncbi.nlm.nih.gov/{record.pmid}"}
        if citing := [
            w
            for w in self._witnesses()
            if addresses.intersection(w.record.cites) and authority.of(w.snapshot, "cites") >= authority.TO_VERIFY
        ]:
            return WorkVerdict(
                "supported", [self._evidence(witness, "cites", other.title, "for") for witness in citing[:3]]
            )
        ours, theirs = ([year for v in work.versions if (year := v.value("year"))] for work in (self, other))
        if ours and theirs and max(ours) + 2 < min(theirs):
            dated = [work._found("year", [], work.versions).evidence[:1] for work in (self, other)]
            return WorkVerdict(
                "refuted", dated[0] + dated[1], reason="It appeared years before the work that it is said to cite."
            )
        listed = any(witness.record.cites for witness in self._witnesses())
        return WorkVerdict(
            "unknown",
            [],
            reason="Its listed references, which may be incomplete, lack it."
            if listed
            else "No citation links are loaded for it. Load with --citations.",
        )

    def preprint_of(self, other: "ClaimedWork | None") -> WorkVerdict:
        """With no other work: whether it has a preprint."""
        preprints, published = ([v for v in self.versions if v.preprint == kind] for kind in (True, False))
        if preprints and (not other or (published and not self.records.keys().isdisjoint(other.records))):
            return self._found(
                "venue", [vote for v in (preprints[0], *published[:1]) for vote in v.credible("venue")[:1]], ()
            )
        if other and preprints and published:
            return self._found("title", [], published[:1])
        if other and self.records.keys().isdisjoint(other.records):
            people = [
                {names.family_name(name) for v in work.versions for name in v.value("authors") or ()}
                for work in (self, other)
            ]
            if all(people) and people[0].isdisjoint(people[1]):
                return self._found("authors", [], self.versions[:1])._replace(
                    expected=None, reason="The two have no author in common."
                )
        return WorkVerdict("unknown", [], reason="The graph links no such versions.")
