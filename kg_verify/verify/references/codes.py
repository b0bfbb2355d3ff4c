"""Every finding that a check can make. docs/verdicts.md explains them."""

from collections.abc import Sequence

from kg_verify.model import Finding, Severity, Source

SEVERITIES: dict[str, Severity] = {
    "title-differs": "error",
    "title-misspelt": "warning",
    "authors-differ": "error",
    "authors-missing": "warning",
    "authors-misspelt": "warning",
    "authors-reordered": "warning",
    "year-differs": "warning",
    "year-impossible": "error",
    "year-malformed": "warning",
    "venue-differs": "error",
    "venue-track": "warning",
    "venue-year": "warning",
    "volume-differs": "warning",
    "issue-differs": "warning",
    "pages-differ": "warning",
    "identifier-malformed": "warning",
    "identifier-differs": "error",
    "identifier-of-other-work": "error",
    "identifier-unknown": "error",
    "identifier-inconsistent": "warning",
    "not-listed": "error",
    "contradicted": "warning",
    "reviewer": "error",
}
# Notes that leave the verdict open. Each says what would settle it.
UNSETTLED = frozenset({"not-covered", "unconfirmed", "weak-source", "unreadable", "leftover"})
NOTES = frozenset(
    {"sources-differ", "title-shortened", "authors-cut", "other-version", "other-name", "published", "renumbered",
     "identifier-form", "similar-work", "duplicate", "entry", "source-unavailable", "web-only", "reviewed"}
)  # fmt: skip


def finding(
    field: str,
    code: str,
    message: str,
    cited: str | None = None,
    expected: str | None = None,
    sources: Sequence[Source] = (),
) -> Finding:
    severity = "note" if code in UNSETTLED or code in NOTES else SEVERITIES[code]
    return Finding(field, code, severity, message, cited, expected, list(sources))
