"""Which results fail a check."""

from typing import Literal

from kg_verify.model import Result
from kg_verify.verify.references.codes import UNSETTLED

# The least serious thing that fails a check. Each includes those before it.
FailOn = Literal["error", "warning", "unverifiable"]


def fails(result: Result, level: FailOn) -> bool:
    """An accepted entry never does. One that could not be read is a failure of another kind."""
    if result.flagged:
        return level != "error" or any(found.severity == "error" for found in result.findings)
    undecided = result.verdict == "unverifiable" and result.accepted is None and not result.reference.problem
    return undecided and level == "unverifiable"


def causes(result: Result) -> set[str]:
    """The codes of the findings that make a result fail: its errors and warnings, else the notes that leave it open."""
    charged = {found.code for found in result.findings if found.severity != "note"}
    return charged or {found.code for found in result.findings if found.code in UNSETTLED}
