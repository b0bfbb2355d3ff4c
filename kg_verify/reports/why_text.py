"""The answer to `why`, for a terminal."""

from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from kg_verify.model import Alternative, Explanation, MatchReason, Provenance, Result, VersionProvenance
from kg_verify.reports import claim_text, profile_text
from kg_verify.reports.check_text import finding_lines, result_lines, source_text
from kg_verify.reports.terminal import safe, styled

IN_PART = "No work has just this title, but it is a part of longer ones."


def record_name(iri: str) -> str:
    return safe(unquote(iri.split(":", 3)[-1]))


def standing(value: Alternative, rank: int) -> str:
    if value.credible:
        return "also credible" if rank else "resolved"
    return "outweighed" if rank else "too weak to count"


def match(decided: MatchReason) -> str:
    taken = "Taken for this work" if decided.same_work else "Not taken for the nearest work"
    return f"{taken}, by the rule {decided.rule}: {decided.reason}"


def _version(version: VersionProvenance, only: str | None) -> Iterator[str]:
    work = version.work
    yield styled(" ".join(str(part) for part in (f"{work.type}:", work.venue, work.year) if part), "cyan")
    yield from (
        f"  record   {record_name(source.record)}  {styled(source_text(source), 'dim')}" for source in work.sources
    )
    for field, alternatives in version.fields.items():
        for rank, value in enumerate(alternatives if only in (None, field) else ()):
            weighed = f"{standing(value, rank)}, weight {value.weight:.2f}"
            yield f"  {'' if rank else field:8} {styled(value.value, 'bold')}  ({weighed})"
            for said in value.statements:
                spelling = f": {said.value}" if said.value != value.value else ""
                yield styled(
                    f"{'':13}{said.weight:.2f} {said.source.name} (authority {said.authority:.2f}){spelling}", "dim"
                )


def _work(work: Provenance, only: str | None) -> Iterator[str]:
    first = work.versions[0]
    yield styled(next((value.value for value in first.fields.get("title", ())), first.work.doi or "Untitled"), "bold")
    for found in work.notices:
        yield from finding_lines(found)
    for version in work.versions:
        yield from _version(version, only)
    yield from map(profile_text.same_line, work.same_as)
    if work.links:
        yield styled("links followed", "cyan")
    for link in work.links:
        yield f"  {record_name(link.start)} → {record_name(link.end)}: {safe(link.reason)} ({link.confidence:.2f})"


def _result(result: Result, log_odds: dict[str, float]) -> Iterator[str]:
    yield from result_lines(result)
    if result.match:
        yield f"  {match(result.match)}"
    yield f"  confidence {result.confidence:.2f}" + (", from these log-odds:" if log_odds else "")
    yield from (f"    {weight:+.2f} {name}" for name, weight in log_odds.items())


def _blocks(found: Explanation, only: str | None) -> Iterator[Iterable[str]]:
    if found.result:
        yield _result(found.result, found.log_odds)
    # What has the very name comes before the works that only have it in their titles.
    works: list[Iterable[str]] = [_work(work, only) for work in found.works]
    if not found.in_part:
        yield from works
    yield from profile_text.people(found.people, every_work=only == profile_text.WORKS)
    yield from map(profile_text.venue, found.venues)
    yield from map(claim_text.entity, found.entities)
    if found.in_part:
        yield [IN_PART]
        yield from works
    if found.more_works:
        yield ["Other titles that have it:", *map(profile_text.work_line, found.more_works)]


def report(explanation: Explanation, only: str | None = None) -> Iterator[str]:
    for number, block in enumerate(_blocks(explanation, only)):
        if number:
            yield ""
        yield from block
