"""Lets decisions, and the calibration that was learned from them, have the last word on results."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import cast

import msgspec

from kg_verify.model import (
    FLAGGED,
    Claim,
    ClaimVerdict,
    Decision,
    Evidence,
    Finding,
    Paper,
    Result,
    Review,
    Source,
    Stance,
    Verdict,
    Weights,
    Work,
)
from kg_verify.resolve.work_versions import show
from kg_verify.review.corrected_entries import CorrectedEntries, people
from kg_verify.store import rdf
from kg_verify.store.reviews import Reviews, has_changed, subject_of
from kg_verify.verify.logistic import shifted
from kg_verify.verify.references.codes import finding

SOURCE = "reviews"
_BATCH = 200


def _said(decision: Decision) -> str:
    if decision.verdict == "verified" and decision.ruling.values:
        return f"It has the values that {decision.ruling.by} gave on {decision.when[:10]}: {decision.ruling.reason}"
    return (
        f"{decision.ruling.by} decided on {decision.when[:10]} that it is {decision.verdict}: {decision.ruling.reason}"
    )


def _corrected(result: Result, decision: Decision, source: Source) -> Iterator[Finding]:
    for field, value in decision.ruling.values.items():
        blank = Work("other", None, [], None, None, None, None, None, None, None, [source])
        right = {"year": int(value)} if field == "year" else {field: people(value) if field == "authors" else value}
        result.work, cited = msgspec.structs.replace(result.work or blank, **right), getattr(result.reference, field)
        yield finding(
            field, "reviewer", f"A reviewer has corrected the {field}.", show(cited or "") or None, value, [source]
        )


def _settle_result(result: Result, decision: Decision) -> None:
    source = Source(SOURCE, rdf.iri("decision", decision.id), None, decision.when[:10])
    overruled = decision.verdict != result.verdict
    result.work = decision.work or result.work
    for found in result.findings:
        if overruled or decision.work or found.field in decision.ruling.values:
            found.severity = "note"
    corrections = list(_corrected(result, decision, source))
    if decision.verdict == "verified":  # The entry has the values already.
        corrections = []
    charged = decision.verdict in FLAGGED and not any(f.severity != "note" for f in [*corrections, *result.findings])
    said = finding("work", "reviewer" if charged else "reviewed", _said(decision), sources=[source])
    result.verdict, result.findings = cast(Verdict, decision.verdict), [said, *corrections, *result.findings]


def _settle_claim(claim: Claim, decision: Decision) -> None:
    verdict, ruling = cast(ClaimVerdict, decision.verdict), decision.ruling
    stance: Stance = "for" if verdict == "supported" else "against" if verdict == "refuted" else "related"
    iris = [rdf.iri("decision", decision.id), None, None]
    said = Evidence(ruling.by, "decided", verdict, SOURCE, stance, SOURCE, decision.when[:10], 1, 1, iris)
    for part in claim.parts:
        if part.verdict == claim.verdict or verdict == "supported":
            part.expected = ruling.values.get("value") or (part.expected if part.verdict == verdict else None)
            part.verdict, part.confidence, part.reason = verdict, 1, _said(decision)
            part.evidence = [said, *part.evidence]
    claim.verdict, claim.evidence = verdict, [said, *claim.evidence]
    if verdict != "unknown":
        claim.no_claim, claim.unchecked = "", []


def apply_decision(shown: Result | Claim, decision: Decision) -> None:
    shown.review = Review(decision.id, decision.ruling.by, decision.when, decision.ruling.reason, shown.verdict)
    shown.confidence = 1
    if isinstance(shown, Claim):
        _settle_claim(shown, decision)
    else:
        _settle_result(shown, decision)


def is_same_claim(decided: Result | Claim, shown: Result | Claim) -> bool:
    """Under another heading, "Born: 1867" is said of someone else."""
    if not (isinstance(decided, Claim) and isinstance(shown, Claim)) or subject_of(decided) != subject_of(shown):
        return False
    then, now = ({part.subject for part in claim.parts} - {None} for claim in (decided, shown))
    return decided.heading == shown.heading or (bool(then) and then == now)


class Settler:
    def __init__(self, reviews: Reviews, weights: Weights) -> None:
        self._reviews, self._calibration = reviews, weights.calibration

    def _settle(self, batch: Sequence[Result | Claim], corrected: CorrectedEntries | None = None) -> None:
        subjects = [subject_of(shown) for shown in batch]
        decided = self._reviews.standing(subjects)
        for shown, subject in zip(batch, subjects, strict=True):
            decision = decided.get(subject)
            if decision and has_changed(decision.shown, shown):
                decision = None
            if decision and decision.claim and not is_same_claim(decision.claim, shown):
                decision = None
            if corrected and isinstance(shown, Result) and shown.verdict not in ("verified", "retracted"):
                followed = corrected.decision(shown)
                if followed and (not decision or decision.when < followed.when):
                    decision = msgspec.structs.replace(followed, verdict="verified")
            # Nobody has ruled on a retraction that came later.
            if not decision or (shown.verdict == "retracted" and decision.shown.verdict != "retracted"):
                if shift := self._calibration.get(shown.verdict):
                    shown.confidence = shifted(shown.confidence, shift)
                continue
            apply_decision(shown, decision)

    def results(self, results: Iterable[Result]) -> Iterator[Result]:
        remaining = iter(results)
        if not self._reviews.exist:
            yield from remaining
        corrected = CorrectedEntries(self._reviews.with_values())
        while batch := list(islice(remaining, _BATCH)):
            self._settle(batch, corrected)
            yield from batch

    def paper(self, paper: Paper) -> Paper:
        paper.results = list(self.results(paper.results))
        return paper

    def claim(self, claim: Claim) -> Claim:
        if self._reviews.exist:
            self._settle([claim])
        return claim
