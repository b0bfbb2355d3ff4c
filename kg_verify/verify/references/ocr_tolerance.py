"""Keeps the misreadings of OCR from being charged to the author."""

from rapidfuzz import fuzz

from kg_verify.model import Finding
from kg_verify.normalise import titles
from kg_verify.verify.references.codes import finding

# Only where OCR was sure of every word can a difference stand, and only one that no misread letters could make.
_SURE = 0.8
_GROSS = 70


def _stands(found: Finding, ocr: float) -> bool:
    if found.severity == "note" or found.field == "status":
        return True
    if ocr < _SURE or found.code not in ("not-listed", "title-differs", "authors-differ", "venue-differs"):
        return False
    return fuzz.ratio(titles.key(found.cited or ""), titles.key(found.expected or "")) < _GROSS


def discount(findings: list[Finding], ocr: float) -> list[Finding]:
    advice = "This was read by OCR, which may be at fault: look at the page."
    return [
        f
        if _stands(f, ocr)
        else finding(f.field, "unconfirmed", f"{f.message} {advice}", f.cited, f.expected, f.sources)
        for f in findings
    ]
