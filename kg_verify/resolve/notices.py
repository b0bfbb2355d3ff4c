"""A version's editorial status, from whichever source has it."""

from kg_verify.model import Finding, Notice, NoticeKind, Severity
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
    """If only weak sources report a retraction: a source that tracks them, is as recent, and so should have it."""
    if any(authority.of(witness.snapshot, "status") >= authority.TO_CONTRADICT for witness in accusers):
        return None
    newest = max(witness.snapshot.date for witness in accusers)
    trackers = (witness.snapshot for witness in version.witnesses if authority.tracks_retractions(witness.snapshot))
    return next((snapshot.source for snapshot in trackers if snapshot.date >= newest), None)


def _finding(version: Version, kind: NoticeKind, standing: list[tuple[Notice, Witness]]) -> Finding:
    code, severity, message = _WORDING[kind]
    witnesses = [witness for _, witness in standing]
    sources = list(dict.fromkeys(witness.source for witness in witnesses))
    doubter = None if severity == "note" else _doubter(version, witnesses)
    if doubter:
        doubt = f"{sources[0].name} marks the work as {code}, but {doubter} has no notice. Ask the publisher."
        return Finding("status", "weak-source", "note", doubt, sources=sources)
    latest = max(notice for notice, _ in standing)
    if latest.date:
        message += f" on {latest.date}"
    if latest.doi:
        message += f" (notice: doi:{latest.doi})"
    return Finding("status", code, severity, f"{message}.", sources=sources)


def _credible(version: Version) -> list[tuple[Notice, Witness]]:
    return [
        (notice, witness)
        for witness in version.witnesses
        for notice in witness.record.notices
        if authority.of(witness.snapshot, "status") >= authority.TO_VERIFY
    ]


def findings(version: Version) -> list[Finding]:
    """One finding for each kind of notice that stands. A reinstatement lifts all but a later retraction."""
    stated = _credible(version)
    if not stated:
        return []
    # An undated reinstatement is taken to be the last word, and an undated retraction to be the one that it lifted.
    lifted = max((notice.date or "9999" for notice, _ in stated if notice.kind == "reinstatement"), default=None)
    found = []
    for kind, (_, severity, _) in _WORDING.items():
        standing = [(notice, witness) for notice, witness in stated if notice.kind == kind]
        if lifted and severity != "note":
            standing = [(notice, witness) for notice, witness in standing if notice.date > lifted]
        if standing:
            found.append(_finding(version, kind, standing))
    return found
