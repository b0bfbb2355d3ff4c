"""Makes decisions, reads them from a file, and says which results most need one."""

import re
import secrets
from collections.abc import Callable
from typing import get_args

import msgspec

from kg_verify.model import FLAGGED, Claim, ClaimVerdict, Decision, KgVerifyError, Result, Ruling, Verdict, Work
from kg_verify.resolve.work_versions import FIELDS
from kg_verify.store.rdf import now

_REVERSED: dict[str, Verdict | ClaimVerdict] = {"verified": "mismatch", "supported": "refuted", "refuted": "supported"}
_REVERSED |= dict.fromkeys(FLAGGED, "verified")
_LOW = 0.8
_LONGEST = 5000


def needs_review(shown: Result | Claim) -> bool:
    """Whether sources differ on it, or it is decided with little confidence."""
    if shown.review:
        return False
    if isinstance(shown, Claim):
        return shown.verdict == "disputed" or (shown.verdict != "unknown" and shown.confidence < _LOW)
    disputed = any(found.code in ("sources-differ", "weak-source") for found in shown.findings)
    return shown.accepted is None and (disputed or (shown.verdict != "unverifiable" and shown.confidence < _LOW))


def _check(decision: Decision) -> None:
    ruling, allowed = decision.ruling, get_args(Verdict if decision.result else ClaimVerdict)
    if not (ruling.reason.strip() and ruling.by.strip()):
        raise KgVerifyError("A decision needs a reason, and the name of who made it.")
    if max(map(len, [ruling.reason, ruling.by, *ruling.values.values()])) > _LONGEST:
        raise KgVerifyError(f"A reason, a name or a value may have {_LONGEST:,} characters.")
    if decision.verdict not in allowed or ruling.right != (decision.verdict == decision.shown.verdict):
        others = ", ".join(verdict for verdict in allowed if verdict != decision.shown.verdict)
        raise KgVerifyError(f"The verdict is {decision.shown.verdict}. If that is wrong, say which is right: {others}.")
    if unknown := sorted(set(ruling.values) - set(FIELDS if decision.result else ["value"])):
        fields = ", ".join(FIELDS) if decision.result else "value"
        raise KgVerifyError(f"There is no field {unknown[0]!r} to correct. There are: {fields}.")
    if not re.fullmatch(r"[0-9]{4}", ruling.values.get("year", "0000")):
        raise KgVerifyError("A year has four digits.")
    if ruling.values and decision.verdict in ("verified", "supported"):
        raise KgVerifyError(f"What is {decision.verdict} has no value to correct.")
    if not re.fullmatch(r"[0-9a-z]{1,64}", decision.id) or not re.fullmatch(
        r"[0-9]{4}-[0-9-]{5}T[0-9:]{8}Z", decision.when
    ):
        raise KgVerifyError("The decision's id or time is not valid.")


def decide(shown: Result | Claim, ruling: Ruling, works: Callable[[str], list[Work]]) -> Decision:
    corrected: Verdict | ClaimVerdict = "mismatch" if isinstance(shown, Result) else "refuted"
    reversal = corrected if ruling.values and shown.verdict != corrected else _REVERSED.get(shown.verdict)
    verdict = ruling.verdict or (shown.verdict if ruling.right else reversal or shown.verdict)
    decision = Decision(secrets.token_hex(6), now(), ruling, verdict)
    if isinstance(shown, Claim):
        decision.claim = shown
    else:
        # The paper's own sentences are not the reviewer's to pass on.
        decision.result = msgspec.structs.replace(
            shown, support=[], findings=[f for f in shown.findings if f.field != "support"]
        )
    _check(decision)
    if ruling.record and not (decision.result and (found := works(ruling.record))):
        raise KgVerifyError(f"The graph has no record {ruling.record!r}. Give the right values of its fields instead.")
    decision.work = found[0] if ruling.record else None
    return decision


def read(text: str, name: str) -> tuple[list[Decision], list[str]]:
    """The decisions in an export, and what is wrong with its other lines."""
    found, problems = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                decision = msgspec.json.decode(line, type=Decision)
                if bool(decision.result) == bool(decision.claim):
                    raise KgVerifyError("It has to have a result or a claim.")
                _check(decision)
                found.append(decision)
        except (msgspec.DecodeError, KgVerifyError, RecursionError) as error:
            problems.append(f"{name}:{number}: not a decision. {error}")
    return found, problems
