"""A version's editorial status, from whichever source has it."""

from kg_verify.graph import authority
from kg_verify.model import Finding, NoticeKind, Severity
from kg_verify.resolve.values import Version

_WORDING: dict[NoticeKind, tuple[str, Severity, str]] = {
    "retraction": ("retracted", "error", "The work was retracted"),
    "withdrawal": ("withdrawn", "error", "The work was withdrawn"),
    "concern": ("concern", "note", "An expression of concern was published"),
    "correction": ("corrected", "note", "A correction was published"),
    "reinstatement": ("reinstated", "note", "The work was retracted, and then reinstated"),
}


def findings(version: Version) -> list[Finding]:
    """One finding for each kind of notice that stands. A reinstatement lifts all but a later retraction."""
    stated = [
        (notice, witness)
        for witness in version.witnesses
        for notice in witness.record.notices
        if authority.of(witness.snapshot, "status") >= authority.TO_VERIFY
    ]
    if not stated:
        return []
    # An undated reinstatement is taken to be the last word, and an undated retraction to be the one that it lifted.
    lifted = max((notice.date or "9999" for notice, _ in stated if notice.kind == "reinstatement"), default=None)
    found = []
    for kind, (code, severity, message) in _WORDING.items():
        standing = [
            (notice, witness)
            for notice, witness in stated
            if notice.kind == kind and (severity == "note" or lifted is None or notice.date > lifted)
        ]
        if standing:
            notice = max(notice for notice, _ in standing)
            details = (f" on {notice.date}" if notice.date else "") + (
                f" (notice: doi:{notice.doi})" if notice.doi else ""
            )
            sources = list(dict.fromkeys(witness.source for _, witness in standing))
            found.append(Finding("status", code, severity, f"{message}{details}.", sources=sources))
    return found
