"""People's decisions on verdicts, and what is learned from them."""

from msgspec import Struct

from kg_verify.model.claims import Claim, ClaimVerdict
from kg_verify.model.results import Result, Verdict, Work


class Ruling(Struct, kw_only=True, forbid_unknown_fields=True):
    """What a person says of a verdict. A wrong one is reversed, unless `verdict` says what it should be."""

    right: bool
    reason: str
    by: str
    verdict: Verdict | ClaimVerdict | None = None
    # For a reference: the right values of fields, and an identifier or the title of the right record.
    values: dict[str, str] = {}
    record: str | None = None


class Decision(Struct):
    """A ruling as it is stored, with the result or the claim that was shown."""

    id: str
    when: str
    ruling: Ruling
    verdict: Verdict | ClaimVerdict
    result: Result | None = None
    claim: Claim | None = None
    # The record that the ruling names.
    work: Work | None = None
    withdrawn: str | None = None

    @property
    def shown(self) -> Result | Claim:
        shown = self.result or self.claim
        assert shown
        return shown


class Weights(Struct):
    """What `learn` has adopted."""

    # By source, and then by field or "all".
    authority: dict[str, dict[str, float]] = {}
    # What is added to the log-odds of a confidence, by verdict.
    calibration: dict[str, float] = {}


class Change(Struct):
    text: str
    before: str
    after: str
    decided: str


class Learned(Struct):
    """What `learn` found. Errors are counted on decisions left out of the fit, and an open verdict as half of one."""

    decisions: int
    errors_before: float
    errors_after: float
    weights: Weights
    changes: list[Change]
    better: bool
    adopted: bool
    reason: str
