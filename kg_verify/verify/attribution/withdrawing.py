"""Takes back a flag on a sentence, where there is a reason to doubt it."""

from collections.abc import Iterable

from kg_verify.model import Attribution
from kg_verify.normalise import misreading
from kg_verify.verify.attribution.texts import SourceText


def withdraw(found: Attribution, reason: str) -> None:
    """Leaves a sentence that was refuted or disputed as unknown."""
    found.verdict = found.as_cited = "unknown"
    found.confidence = round(1 - found.confidence, 3)
    for clause in found.clauses:
        if clause.verdict in ("refuted", "disputed"):
            clause.verdict, clause.reason = "unknown", reason
    for passage in found.evidence:
        passage.stance = "related"
    for citation in found.citations:
        citation.verdict, citation.reason = "unknown", reason


def discount_misread(found: Attribution, guessed_encoding: str, sources: Iterable[SourceText]) -> None:
    """Withdraws a flag that a wrong guess at the encoding of the sentence's file, or of a source, could explain."""
    if not found.flagged:
        return
    guesses = {source.name: source.guessed_encoding for source in sources}
    read = [(found.text, guessed_encoding), *((one.text, guesses.get(one.source, "")) for one in found.evidence)]
    guess = next((guess for text, guess in read if guess and misreading.is_doubtful(text)), "")
    if not guess:
        return
    if found.verdict in ("refuted", "disputed"):
        withdraw(found, misreading.advice(guess))
    found.as_cited = None
