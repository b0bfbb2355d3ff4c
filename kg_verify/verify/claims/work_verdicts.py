"""Verdicts on what is claimed of one work, from the same resolved versions that references are checked against."""

from collections.abc import Iterable
from typing import NamedTuple

from pyoxigraph import NamedNode

from kg_verify.link import persons
from kg_verify.link.entity_joins import EntityJoins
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
from kg_verify.verify.claims import author_names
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
# A source may have cut a longer author list than this without saying so.
_LONGEST_WHOLE_LIST = 90
# How many years a publication may come after its preprint.
_YEARS_TO_PUBLISH = 2


class WorkVerdict(NamedTuple):
    verdict: ClaimVerdict
    evidence: list[Evidence]
    expected: str | None = None
    reason: str = ""


def _in_role(people: tuple[str, ...], role: str) -> tuple[str, ...]:
    """Those of a work's authors who have the role."""
    if role in _PLACES:
        return people[_PLACES[role] :][:1]
    if role == "sole" and len(people) > 1:
        return ()
    return people


def _may_leave_out(people: tuple[str, ...], role: str) -> bool:
    """Whether an author list may be cut short before the author who has the role."""
    if role in ("author", "last"):
        return OTHERS in people or len(people) > _LONGEST_WHOLE_LIST
    return role in _PLACES and OTHERS in people[: _PLACES[role] + 1]


def _is_organisation(name: str) -> bool:
    if names.parse(name).group:
        return True
    return " " not in name and (name[-2:].isupper() or name in _LABORATORIES)


class ClaimedWork:
    def __init__(self, cluster: Cluster, reader: Reader, joins: EntityJoins | None = None) -> None:
        self._cluster, self._reader, self._joins = cluster, reader, joins
        self.records = cluster.records
        self.versions = [v for v in work_versions.versions(cluster, reader.snapshots) if v.credible("title")]
        self.title: str = self.versions[0].value("title") if self.versions else ""
        self.query = queries.text("records", record=map(NamedNode, sorted(cluster.records)))

    @property
    def described(self) -> str:
        first = self.versions[0]
        return f"{self.title} ({show((first.value('authors') or ())[:1])}, {first.value('year')})"

    def _evidence(self, witness: Witness, field: str, value: object, stance: Stance) -> Evidence:
        source = witness.source
        trust = authority.of(witness.snapshot, field)
        triple = [witness.iri, None, None]
        return Evidence(
            witness.record.title or self.title, field, show(value), source.name, stance, witness.record.id,
            source.date, trust, round(trust * witness.confidence, 3), triple, source.url,
        )  # fmt: skip

    def _found(
        self, field: str, agreeing: list[Vote[Witness]], versions: Iterable[Version], *, closed: bool = True
    ) -> WorkVerdict:
        """Supported if any vote agrees. Otherwise refuted, but only if the versions' values are `closed` to others."""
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
        found = self._author(person, role)
        if persons.without_number(person) != person and found.verdict == "supported":
            is_author = author_names.has_namesake(person, self._cluster)
            return found if is_author else self._found("authors", [], self.versions, closed=is_author is False)
        other = found.verdict == "refuted" and author_names.listed_as(person, self._cluster, self._reader, self._joins)
        if other:
            return self._author(other.listed, role)._replace(
                reason=f"{person} is listed as {other.listed}, by {other.by}."
            )
        return found

    def _author(self, person: str, role: str) -> WorkVerdict:
        votes = [vote for version in self.versions for vote in version.credible("authors")]

        def likeness(people: tuple[str, ...]) -> Match:
            listed = _in_role(people, role)
            return max((names.match(person, name) for name in listed if name != OTHERS), default=Match.DIFFERENT)

        cut = all(_may_leave_out(vote.value, role) for vote in votes)
        nearly = any(likeness(vote.value) is Match.MISSPELT for vote in votes)
        # Author lists do not say where people work, so they cannot rule an organisation out.
        closed = not (cut or nearly or _is_organisation(person))
        agreeing = [vote for vote in votes if likeness(vote.value) is Match.SAME]
        return self._found("authors", agreeing, self.versions, closed=closed)

    def _in(self, venue: str) -> list[Version]:
        case = CitationCase(Reference(type="other", venue=venue), self._reader)
        return [version for version in self.versions if case.relation(version) is VenueRelation.SAME]

    def venue(self, venue: str, year: int | None) -> WorkVerdict:
        if there := self._in(venue):
            return self._found("venue", there[0].credible("venue"), there)
        # If the claim gives no year, the work's own year is used.
        cited = Reference(type="other", title=self.title, venue=venue, year=year or self.versions[0].value("year"))
        comparison = judge.compare(CitationCase(cited, self._reader), self.versions)
        closed = any(found.field == "venue" and found.severity != "note" for found in comparison.findings)
        return self._found("venue", [], [comparison.pair.version], closed=closed)

    def year(self, year: int, venue: str | None) -> WorkVerdict:
        there = self._in(venue) if venue else []
        versions = there or self.versions
        votes = [vote for version in versions for vote in version.credible("year")]
        # A preprint that the graph lacks often comes the year before, and a publication that it lacks a little after.
        known = [vote.value for vote in votes] or [0]
        preprints = [version.preprint for version in versions]
        earlier = not venue and not any(preprints) and year == min(known) - 1
        later = not there and all(preprints) and 0 < year - max(known) <= _YEARS_TO_PUBLISH
        agreeing = [vote for vote in votes if vote.value == year]
        return self._found("year", agreeing, versions, closed=not (earlier or later))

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
        lists = [s for s in self._reader.snapshots.values() if s.loader == "retraction-watch" and s.kind == "dump"]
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

    def _years(self) -> list[int]:
        return [version.value("year") for version in self.versions if version.value("year")]

    def cites(self, other: "ClaimedWork") -> WorkVerdict:
        addresses = other._addresses()
        citing = [
            w
            for w in self._witnesses()
            if addresses.intersection(w.record.cites) and authority.of(w.snapshot, "cites") >= authority.TO_VERIFY
        ]
        if citing:
            return WorkVerdict("supported", [self._evidence(w, "cites", other.title, "for") for w in citing[:3]])
        ours, theirs = self._years(), other._years()
        if ours and theirs and max(ours) + _YEARS_TO_PUBLISH < min(theirs):
            dates = [one for work in (self, other) for one in work._found("year", [], work.versions).evidence[:1]]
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
        return self._found("venue", [vote for version in versions for vote in version.credible("venue")[:1]], ())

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
            return self._found("title", [], published[:1])  # It was published as something else.
        if not same_work and self._no_author_in_common(other):
            found = self._found("authors", [], self.versions[:1])
            return found._replace(expected=None, reason="The two have no author in common.")
        return unknown
