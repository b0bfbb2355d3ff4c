"""From a citation and its candidate works to a verdict."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_verify.link import candidates as link
from kg_verify.link.identity import Cluster, Neighbourhood
from kg_verify.model import Finding, MatchReason, Reference, Result, Source, Verdict
from kg_verify.normalise import authors, titles
from kg_verify.normalise.titles import Likeness
from kg_verify.normalise.venues import VenueRelation
from kg_verify.resolve import notices, work_versions
from kg_verify.resolve.work_versions import Version
from kg_verify.store import authority, keys
from kg_verify.store.reader import Reader
from kg_verify.verify.references import (
    confidence,
    doubtful_fields,
    encoding_tolerance,
    fields,
    matching,
    not_found,
    ocr_tolerance,
    plausibility,
    reparse,
    resemblance,
)
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.codes import UNSETTLED, finding
from kg_verify.verify.references.fields import FieldComparison
from kg_verify.verify.references.pairing import Pairing
from kg_verify.verify.references.resemblance import Resemblance

_COST = {"error": 100, "warning": 30, "note": 1}
# The cost of a finding that leaves a field unsettled. A comparison that costs less has only notes, and agrees.
_UNSETTLED_COST = 10
# The title overlap from which a second reading takes the titles as alike, and from which a work is named as a hint.
_ALIKE_TITLE, _SIMILAR_TITLE = 0.5, 0.6
# The author overlap from which a preprint under another title is by the same team.
_SAME_TEAM = 0.75
_NAMES = {"doi": "DOI", "arxiv": "arXiv id", "pmid": "PubMed id"}


class Candidate(NamedTuple):
    case: CitationCase
    versions: list[Version]
    evidence: Resemblance
    match: MatchReason
    # None if this is not the cited work.
    comparison: FieldComparison | None


def _cost(comparison: FieldComparison) -> int:
    return sum(_UNSETTLED_COST if found.code in UNSETTLED else _COST[found.severity] for found in comparison.findings)


def compare(case: CitationCase, versions: list[Version]) -> FieldComparison:
    """The comparison with the cited version: the one in that venue, else with that DOI or year, else the nearest."""
    pairs = [Pairing(case, version, versions) for version in versions]
    meant = (
        [pair for pair in pairs if pair.relation is VenueRelation.SAME]
        or [pair for pair in pairs if not pair.version.preprint and case.cited.doi and case.identifies(pair.version)]
        or [pair for pair in pairs if pair.relation is VenueRelation.OTHER_TRACK]
        or [pair for pair in pairs if case.venue and not pair.version.preprint]
        or [pair for pair in pairs if pair.version.value("year") == case.cited.year]
        or pairs
    )
    best = fields.compare(meant[0])
    for pair in meant[1:]:
        if best.findings:
            best = min(best, fields.compare(pair), key=_cost)
    return best


def _examine(case: CitationCase, versions: list[Version]) -> Candidate:
    evidence = resemblance.measure(case, versions)
    match = matching.decide(evidence)
    return Candidate(case, versions, evidence, match, compare(case, versions) if match.same_work else None)


def _rank(candidate: Candidate) -> tuple[bool, float]:
    comparison = candidate.comparison
    return comparison is not None, candidate.evidence.score - (min(_cost(comparison), 200) / 1000 if comparison else 0)


def _candidate(case: CitationCase, versions: list[Version]) -> Candidate:
    """Free text is read a second time unless the first reading agrees, and the nearer reading is judged."""
    first = _examine(case, versions)
    # What passes for a subtitle may be the venue, which has to be checked.
    swallowed = first.evidence.title.likeness is Likeness.SHORTENED and not case.venue
    unplaced = case.venue and not case.preprint and first.evidence.venue is not VenueRelation.SAME
    if case.cited.type is not None:
        return first
    agrees = first.comparison and _cost(first.comparison) < _UNSETTLED_COST
    if agrees and not (swallowed or unplaced):
        return first
    revised = reparse.revise(case.cited, versions, alike=first.evidence.title.overlap >= _ALIKE_TITLE)
    if revised == case.cited:
        return first
    second = _examine(CitationCase(revised, case.reader), versions)
    return second if swallowed and second.comparison else max(second, first, key=_rank)


def _is_version(other: Candidate) -> bool:
    """Whether a cited identifier leads to the cited work's authors under another title, or to its title."""
    evidence = other.evidence
    retitled = bool(other.case.cited.arxiv) and (evidence.team.overlap or 0) >= _SAME_TEAM
    return bool(other.comparison) and evidence.identified and (retitled or evidence.title.likeness is Likeness.SAME)


def _described(version: Version) -> str:
    people = version.value("authors") or ()
    parts = [f"“{version.value('title')}”", authors.display([*people[:2], "others"] if len(people) > 2 else people)]
    parts += [work_versions.show(value) for field in ("venue", "year") if (value := version.value(field))]
    return ", ".join(filter(None, parts))


def _foreign_identifiers(case: CitationCase, others: list[Candidate], own: list[Version]) -> list[Finding]:
    """Cited identifiers that belong to other works."""
    found = []
    for field, name in _NAMES.items():
        value = getattr(case.cited, field)
        if not value or any(vote.value == value for version in own for vote in version.credible(field)):
            continue
        owners = (v for other in others for v in other.versions if v.value(field) == value and v.value("title"))
        if owner := next(owners, None):
            sure = owner.pools("title")[0].authority >= authority.TO_CONTRADICT
            message = f"The {name} is that of another work: {_described(owner)}."
            expected = next(filter(None, (version.value(field) for version in own)), None)
            code, advice = (
                ("identifier-of-other-work", "") if sure else ("weak-source", " Load Crossref to confirm it.")
            )
            found.append(finding(field, code, message + advice, value, expected, owner.sources("title")))
    return found


def _status(pair: Pairing, surely_the_work: bool) -> list[Finding]:
    """Notices on the cited version. A preprint shares its publication's fate, but not the other way round."""
    found = notices.findings(pair.version)
    published = [version for version in pair.versions if not version.preprint]
    if pair.version.preprint and published:
        found += notices.findings(published[0])
    if surely_the_work and published and pair.case.preprint and published[0].value("venue"):
        message = f"The preprint has been published: {_described(published[0])}."
        found.append(finding("venue", "published", message, sources=published[0].sources("venue")))
    return found


def _thin(comparison: FieldComparison) -> Iterator[Finding]:
    """Where only a weak source has the work."""
    case, version = comparison.pair.case, comparison.pair.version
    if any(authority.of(witness.snapshot, "title") >= authority.TO_CONTRADICT for witness in version.witnesses):
        return
    if case.kind in ("journal", "conference", "known-conference") and not version.credible("venue"):
        yield finding("venue", "unconfirmed", "The only source of the work does not say where it appeared.")
    if all(witness.snapshot.loader == "web" for witness in version.witnesses):
        denied = not_found.explain(case).code == "not-listed"
        message = "Only a web page describes this work" + (
            ", and the indexes that should list it do not." if denied else "."
        )
        yield finding("work", "weak-source" if denied else "web-only", message, sources=version.sources("title"))


def _hints(nearest: Candidate | None, unvouched: list[Source]) -> list[Finding]:
    """What the graph does hold, for a work that was not found."""
    found = []
    if unvouched:
        message = "Only a file that nobody vouched for has this work. Load it with --authority if it is reliable."
        found.append(finding("work", "weak-source", message, sources=unvouched))
    if nearest and nearest.evidence.title.overlap >= _SIMILAR_TITLE and not nearest.evidence.identified:
        version = nearest.versions[0]
        found.append(
            finding(
                "work", "similar-work", f"The nearest work is {_described(version)}.", sources=version.sources("title")
            )
        )
    return found


def _verdict(findings: list[Finding]) -> Verdict:
    charged = {found.code for found in findings if found.severity != "note"}
    if charged & {"retracted", "withdrawn"}:
        return "retracted"
    if charged:
        return "not_found" if "not-listed" in charged else "mismatch"
    return "unverifiable" if any(found.code in UNSETTLED for found in findings) else "verified"


def _result(case: CitationCase, findings: list[Finding], best: Candidate | None = None) -> Result:
    cited, comparison = case.cited, best and best.comparison
    compared = comparison.compared if comparison else []
    work = comparison.pair.version.work() if comparison else None
    findings = doubtful_fields.discount(findings, cited, best and best.evidence, case.reader)
    if cited.ocr is not None:
        findings = ocr_tolerance.discount(findings, cited.ocr)
    if cited.guessed_encoding or case.reader.guessed_encodings:
        findings = encoding_tolerance.discount(findings, cited, work, case.reader.guessed_encodings)
    findings += [finding("entry", "entry", remark) for remark in cited.remarks]
    findings.sort(key=lambda found: -_COST[found.severity] - (found.code in UNSETTLED))
    verdict = _verdict(findings)
    features = confidence.features(verdict, findings, best and best.evidence, comparison)
    return Result(
        cited.file,
        cited.key,
        verdict,
        confidence.estimate(verdict, features),
        cited,
        work,
        findings,
        compared,
        fields.not_compared(cited, compared),
        features,
        match=best.match if best else None,
    )


def _has_its_title(result: Result) -> bool:
    title, known = result.reference.title, result.work and result.work.title
    return bool(title and known and titles.compare(title, known) > Likeness.DIFFERENT)


def _judged_among(cited: Reference, seeds: list[str], reader: Reader) -> Result:
    near = Neighbourhood(reader)
    near.fetch(seeds)
    return _judged(cited, link.clusters(near, seeds), reader)


def judge(cited: Reference, clusters: list[Cluster], reader: Reader) -> Result:
    """Of several spans that could be the title, one that is a known work's wins, if the byline is not another's."""
    result = _judged(cited, clusters, reader)
    if result.verdict == "verified" or _has_its_title(result):
        return result
    for reading in reparse.other_readings(cited):
        hits = reader.with_key(keys.of_title(reading.title or ""), keys.families(reading.authors))
        other = _judged_among(reading, [hit.iri for hit in hits], reader)
        if _has_its_title(other) and all(found.code != "authors-differ" for found in other.findings):
            return other
    # To say that a work does not exist is worth a second search.
    seeds = link.by_first_authors(reader, cited) if result.verdict == "not_found" else []
    if new := [iri for iri in seeds if not any(iri in cluster.records for cluster in clusters)]:
        other = _judged_among(cited, new, reader)
        return other if other.work else result
    return result


def _candidates(case: CitationCase, clusters: list[Cluster]) -> tuple[list[Candidate], list[Source]]:
    """The works that a credible source has, and the sources that have the cited title but nobody vouched for."""
    candidates: list[Candidate] = []
    unvouched: list[Source] = []
    for cluster in clusters:
        found = work_versions.versions(cluster, case.reader.snapshots)
        if vouched := [version for version in found if version.credible("title") or version.credible("doi")]:
            candidates.append(_candidate(case, vouched))
        elif any(titles.key(record.title) == titles.key(case.cited.title or "") for record in cluster.records.values()):
            unvouched += [witness.source for version in found for witness in version.witnesses]
    return candidates, unvouched


def _judged(cited: Reference, clusters: list[Cluster], reader: Reader) -> Result:
    case = CitationCase(cited, reader)
    if cited.problem:
        return _result(case, [finding("entry", "unreadable", f"The entry could not be read: {cited.problem}.")])
    candidates, unvouched = _candidates(case, clusters)
    best = max(candidates, key=_rank, default=None)
    if not best or not best.comparison:
        findings = _foreign_identifiers(case, candidates, [])
        findings = [
            *plausibility.findings(case),
            *not_found.unregistered(case),
            *findings,
            not_found.explain(case),
            *_hints(best, unvouched),
        ]
        return _result(case, findings, best)
    # Another candidate may be a version that nothing in the graph links, such as a retitled preprint.
    others = [candidate for candidate in candidates if candidate is not best]
    versions = best.versions + [version for other in others if _is_version(other) for version in other.versions]
    if len(versions) > len(best.versions):
        best = best._replace(versions=versions, comparison=compare(best.case, versions))
    return _found(best, others)


def _found(best: Candidate, others: list[Candidate]) -> Result:
    assert best.comparison
    case, pair = best.case, best.comparison.pair
    overriding = [*plausibility.findings(case), *_foreign_identifiers(case, others, best.versions)]
    overriding += [found for found in not_found.unregistered(case) if all(o.field != found.field for o in overriding)]
    replaced = {found.field: found for found in overriding if found.severity != "note"}
    findings = [found for found in best.comparison.findings if found.field not in replaced]
    for field, found in replaced.items():
        if found.expected is None and (known := pair.version.value(field)):
            found.expected, found.sources = work_versions.show(known), found.sources or pair.version.sources(field)
    if not {"title", "authors"} & {*best.comparison.compared} and (case.cited.title or case.cited.authors):
        findings.append(finding("work", "unconfirmed", "Only the identifier is known. Load Crossref for the rest."))
    # Its team may have published other work on the subject, and other people a work with this title.
    evidence = best.evidence
    surely = evidence.identified or (bool(evidence.title.likeness) and evidence.team.overlap != 0)
    return _result(case, [*overriding, *findings, *_thin(best.comparison), *_status(pair, surely)], best)
