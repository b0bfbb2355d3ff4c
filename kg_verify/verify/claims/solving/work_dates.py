"""Verdicts on which of two works came first."""

import re

from kg_verify.language.statements import Comparison
from kg_verify.verify.claims.solving.work_verdicts import ClaimedWork, WorkVerdict, votes_on

_YEARS = re.compile(r"(\d{1,3}) years?")


def order(work: ClaimedWork, other: ClaimedWork, comparison: Comparison) -> WorkVerdict:
    """It may be meant of the publications or of the first versions. A preprint that the graph lacks may add a year."""
    ours, theirs = work.years(), other.years()
    apart = _YEARS.fullmatch(comparison.by)
    if not (ours and theirs):
        return WorkVerdict("unknown", [], reason="No source gives the year of both works.")
    if (comparison.by and not apart) or comparison.precision in ("month", "day"):
        return WorkVerdict("unknown", [], reason="Only whole years can be compared.")
    sign = -1 if comparison.order == "less" else 1
    gaps = {sign * (ours[0] - theirs[0]), sign * (min(ours) - min(theirs))}
    if comparison.order == "same" or apart:
        claimed = int(apart[1]) if apart else 0
        holds = claimed in gaps
        ruled_out = all(abs(gap - claimed) > 1 or (claimed > 0 > gap) for gap in gaps)
    else:
        holds, ruled_out = max(gaps) > 0, max(gaps) < 0
    each = [
        one.weigh("year", votes_on("year", one.versions) if holds else [], one.versions, closed=ruled_out)
        for one in (work, other)
    ]
    weakest = min(each, key=lambda found: found.verdict != "unknown")
    expected = f"{ours[0]} and {theirs[0]}" if weakest.verdict == "refuted" else None
    return weakest._replace(evidence=[one for found in each for one in found.evidence[:1]], expected=expected)
