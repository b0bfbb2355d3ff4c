"""A version's editorial status, from whichever source has it."""

from kg_verify.model import Finding, NoticeKind, Severity
from kg_verify.resolve.work_versions import Version, Witness
from kg_verify.store import authority

_WORDING: dict[NoticeKind, tuple[str, Severity, str]] = {
    "retraction": ("retracted", "error", "The work was retracted"),
    "withdrawal": ("withdrawn", "error", "The work was withdrawn"),
    "concern": ("concern", "note", "An expression of concern was published"),
    "correction": ("corrected", "note", "A correction was published"),
    "reinstatement": ("reinstated", "note", "The work was retracted, and then reinstated"),
}


def _doubter(version: Version, accusers: list[Witness]) -> str | None:
    """A source that tracks retractions and is no older, where only weak ones report one."""
    if any(authority.of(witness.snapshot, "status") >= authority.TO_CONTRADICT for witness in accusers):
        return None
    newest = max(witness.snapshot.date for witness in accusers)
    trackers = (witness.snapshot for witness in version.witnesses if authority.tracks_retractions(witness.snapshot))
    return next((snapshot.source for snapshot in trackers if snapshot.date >= newest), None)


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
            if severity != "note" and (doubter := _doubter(version, [witness for _, witness in standing])):
                doubt = f"{sources[0].name} marks the work as {code}, but {doubter} has no notice. Ask the publisher."
                found.append(Finding("status", "weak-source", "note", doubt, sources=sources))
            else:
                found.append(Finding("status", code, severity, f"{message}{details}.", sources=sources))
    return found
