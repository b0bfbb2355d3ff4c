"""The probability that a verdict is right: a logistic model over named features, fitted by training/confidence.py."""

from kg_verify.model import FLAGGED, Finding, Verdict
from kg_verify.verify import logistic
from kg_verify.verify.references.fields import FieldComparison
from kg_verify.verify.references.resemblance import Resemblance

# `unverifiable` claims nothing, so it leans neither way.
UNDECIDED = 0.5
# The share of names in common that is left when one person of four is wrong.
_MOST_AUTHORS = 0.75
_IMPOSSIBLE = ("year-impossible", "year-malformed", "identifier-malformed", "identifier-unknown")


def _of_match(evidence: Resemblance | None, comparison: FieldComparison | None) -> dict[str, bool]:
    """How securely the work was identified."""
    if not comparison:
        return {}
    version = comparison.pair.version
    return {
        "identifier_agrees": bool(evidence and evidence.identified),
        "several_sources": len({witness.snapshot.source for witness in version.witnesses}) > 1,
        "preprint_only": version.preprint,
    }


def _of_verified(findings: list[Finding], comparison: FieldComparison | None) -> dict[str, bool]:
    """How much was compared, and what was let pass."""
    compared = comparison.compared if comparison else []
    return {
        "venue_agrees": "venue" in compared,
        "authors_unchecked": "authors" not in compared,
        "year_unchecked": "year" not in compared,
        "tolerated_difference": any(f.code in ("title-shortened", "other-version", "sources-differ") for f in findings),
    }


def _of_flagged(findings: list[Finding], evidence: Resemblance | None) -> dict[str, bool]:
    """What is wrong, and how much. Sources differ in small ways among themselves, and never in large ones."""
    charged = [found for found in findings if found.severity != "note"]
    codes, fields = {found.code for found in charged}, {found.field for found in charged}
    shared = evidence.team.overlap if evidence and "authors" in fields else None
    return {
        "several_fields": len(fields) > 1,
        "one_source": len(charged) == 1 and len({source.name for source in charged[0].sources}) == 1,
        "many_authors_wrong": shared is not None and shared < _MOST_AUTHORS,
        "no_author_in_common": shared == 0,
        "not_listed": "not-listed" in codes,
        "impossible": not codes.isdisjoint(_IMPOSSIBLE),
        "only_spelling": codes <= {"title-misspelt", "authors-misspelt"},
        "only_order": codes == {"authors-reordered"},
        "only_title": codes == {"title-differs"},
        "only_year": fields == {"year"},
        "only_venue": fields == {"venue"},
        "only_identifier": fields <= {"doi", "arxiv", "pmid", "url"},
    }


def features(
    verdict: Verdict, findings: list[Finding], evidence: Resemblance | None, comparison: FieldComparison | None
) -> dict[str, float]:
    """The features that are not zero."""
    if verdict == "unverifiable":
        return {}
    if verdict == "verified":
        values = _of_match(evidence, comparison) | _of_verified(findings, comparison)
    else:
        values = _of_flagged(findings, evidence if comparison else None)
    return {name: 1.0 for name, value in values.items() if value}


def weights(verdict: Verdict) -> logistic.Coefficients:
    model: logistic.Coefficients = logistic.models("confidence")["flagged" if verdict in FLAGGED else "verified"]
    return model


def estimate(verdict: Verdict, found: dict[str, float]) -> float:
    if verdict == "unverifiable":
        return UNDECIDED
    return round(logistic.probability(logistic.log_odds(weights(verdict), found)), 3)
