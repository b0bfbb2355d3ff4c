"""Verdicts on claims, and what is known of an entity, for a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator

from kg_verify.model import Claim, ClaimPart, EntityProvenance, Evidence
from kg_verify.reports.terminal import count, safe, shortened, styled

STYLES = {"refuted": "red", "disputed": "yellow", "unknown": "yellow", "supported": "green"}
_MOST_EVIDENCE = 6
_MOST_REFERENCES = 3
_LONGEST_NO_CLAIM = 200


def _short(text: str | None) -> str | None:
    return text if not text or len(text) <= 50 else f"{text[:49]}…"


def _origin(one: Evidence) -> str:
    place = one.url or (one.document if one.document != one.source else "")
    return ", ".join(filter(None, (f"{one.source} {place}".strip(), one.date or "undated", f"weight {one.weight:.2f}")))


def _details(one: Evidence, indent: str) -> Iterator[str]:
    if one.notes:
        yield indent + safe(one.notes)
    for reference in one.references[:_MOST_REFERENCES]:
        yield indent + styled(f"citing {reference}", "dim")
    if one.sentence:
        how = "" if one.modality == "stated" else f"{one.modality}, "
        yield indent + styled(f"{how}characters {one.start}–{one.end}: “{one.sentence}”", "dim")


def _part(part: ClaimPart) -> Iterator[str]:
    said = (
        " · ".join(filter(None, (_short(part.subject), "not " * part.negated + part.relation, part.object)))
        if part.relation
        else f"“{part.text}”"
    )
    yield f"  {styled(f'{part.verdict:9}', STYLES[part.verdict])} {safe(said)}"
    if part.reason:
        yield f"    {safe(part.reason)}"
    if part.expected:
        yield f"    expected: {styled(part.expected, 'bold')}"
    for one in part.evidence[:_MOST_EVIDENCE]:
        stated = safe(f"{_short(one.subject)} · {one.predicate} · {one.object}")
        yield f"    {one.stance + ':':9} {stated}  {styled(f'({_origin(one)})', 'dim')}"
        yield from _details(one, " " * 14)
    if part.candidates:
        yield f"    may mean: {safe('; '.join(part.candidates))}"


def _queries(claim: Claim) -> Iterator[str]:
    """Each once, and between blank lines, so that it can be copied."""
    for query in dict.fromkeys(query for part in claim.parts for query in part.queries):
        yield ""
        yield from (styled(f"    {line}", "dim") for line in query.strip().split("\n"))


def _unchecked(claim: Claim) -> str:
    """Empty if that is all of the text, since its one part then says why."""
    if not claim.unchecked or len(claim.parts) == 1:
        return ""
    return "not checked: " + ", ".join(f"“{words}”" for words in claim.unchecked)


def summary(claim: Claim) -> str:
    """On one line: "unknown; 1 of 2 parts supported; not checked: “by hand”"."""
    if claim.no_claim:
        return f"no claim ({claim.no_claim})"
    return "; ".join(filter(None, (claim.verdict, claim.tally, _unchecked(claim))))


def tally(verdicts: Counter[str], noun: str) -> str:
    parts = (styled(f"{verdicts[v]:,} {v}", style) for v, style in STYLES.items() if verdicts[v])
    return f"{count(verdicts.total(), noun)}: {', '.join(parts)}"


def lines(claim: Claim, *, queries: bool = False) -> Iterator[str]:
    if claim.no_claim:
        yield styled(f"{summary(claim)}: {shortened(claim.text, _LONGEST_NO_CLAIM)}", "dim")
        return
    if claim.problem and not claim.text:
        yield f"{styled('not read', 'yellow')}: {safe(claim.problem)}"
        return
    sure = "" if claim.verdict == "unknown" else f" ({claim.confidence:.2f})"
    yield f"{styled(claim.verdict, STYLES[claim.verdict])}{sure}: {styled(claim.text, 'bold')}"
    if claim.tally:
        yield f"  {claim.tally}"
    yield from (line for part in claim.read_parts for line in _part(part))
    if unchecked := _unchecked(claim):
        yield f"  {safe(unchecked)}"
    if claim.problem and len(claim.parts) > 1:
        yield f"  {safe(claim.problem)}"
    if queries:
        yield from _queries(claim)


def report(claims: Iterable[Claim], *, queries: bool) -> Iterator[str]:
    verdicts, others = Counter[str](), 0
    for claim in claims:
        if claim.no_claim:
            others += 1
        else:
            verdicts[claim.verdict] += 1
        yield from lines(claim, queries=queries)
        yield ""
    total = tally(verdicts, "claim") if verdicts else "No claims"
    yield f"{total}; {count(others, 'line')} with no claim" if others else total


def entity(known: EntityProvenance) -> Iterator[str]:
    yield f"{styled(known.name, 'bold')}  {styled(' = '.join(known.iris), 'dim')}"
    for relation, values in known.properties.items():
        yield f"  {styled(relation, 'cyan')}"
        for value in values:
            yield f"    {styled(value.value, 'bold')}  ({value.standing}, weight {value.weight:.2f})"
            for one in value.evidence[:_MOST_EVIDENCE]:
                yield "      " + styled(f"{_origin(one)} (authority {one.authority:.2f})", "dim")
                yield from _details(one, " " * 8)
            if len(value.evidence) > _MOST_EVIDENCE:
                yield f"      … and {len(value.evidence) - _MOST_EVIDENCE:,} more"
    if not known.properties:
        yield "  The graph has nothing on this."
