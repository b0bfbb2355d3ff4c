"""The probability that a verdict is right: a logistic model over named features, fitted by training/confidence.py."""

from kg_verify.model import FLAGGED, Finding, Verdict
from kg_verify.verify import logistic
from kg_verify.verify.references.fields import Comparison
from kg_verify.verify.references.resemblance import Resemblance

# `unverifiable` claims nothing, so it leans neither way.
UNDECIDED = 0.5


def _of_match(evidence: Resemblance | None, comparison: Comparison | None) -> dict[str, bool]:
    """How securely the work was identified."""
    if not comparison:
        return {}
    version = comparison.pair.version
    return {
        "identifier_agrees": bool(evidence and evidence.identified),
        "several_sources": len({witness.snapshot.source for witness in version.witnesses}) > 1,
        "preprint_only": version.preprint,
    }


def _of_verified(findings: list[Finding], comparison: Comparison | None) -> dict[str, bool]:
    """How much was compared, and what was let pass."""
    compared = comparison.compared if comparison else []
    cites_arxiv = bool(comparison and comparison.pair.case.cited.arxiv)
    return {
        "venue_agrees": "venue" in compared,
        "authors_unchecked": "authors" not in compared,
        "year_unchecked": "year" not in compared,
        "identifier_unchecked": cites_arxiv and "arxiv" not in compared,
        "tolerated_difference": any(f.code in ("title-shortened", "other-version", "sources-differ") for f in findings),
    }


def _of_flagged(
    verdict: Verdict, findings: list[Finding], evidence: Resemblance | None, comparison: Comparison | None
) -> dict[str, bool]:
    """What is wrong, and how gravely."""
    charged = [found for found in findings if found.severity != "note"]
    fields = {found.field for found in charged}
    return {
        "has_error": any(found.severity == "error" for found in charged),
        "several_fields": len(fields) > 1,
        "not_listed": verdict == "not_found",
        "no_author_in_common": bool(evidence and comparison and evidence.team.overlap == 0),
        "only_authors": fields == {"authors"},
        "only_identifier": fields <= {"doi", "arxiv", "pmid"},
        "impossible": any(found.code == "year-impossible" for found in charged),
    }


def features(
    verdict: Verdict, findings: list[Finding], evidence: Resemblance | None, comparison: Comparison | None
) -> dict[str, float]:
    """The features that are not zero."""
    if verdict == "unverifiable":
        return {}
    values = _of_match(evidence, comparison)
    if verdict == "verified":
        values |= _of_verified(findings, comparison)
    else:
        values |= _of_flagged(verdict, findings, evidence, comparison)
    return {name: 1.0 for name, value in values.items() if value}


def weights(verdict: Verdict) -> logistic.Coefficients:
    model: logistic.Coefficients = logistic.models("confidence")["flagged" if verdict in FLAGGED else "verified"]
    return model


def estimate(verdict: Verdict, found: dict[str, float]) -> float:
    if verdict == "unverifiable":
        return UNDECIDED
    return round(logistic.probability(logistic.log_odds(weights(verdict), found)), 3)
