"""The report of a check, as a compiler would write it: problems first, each with its place, then a summary."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from kg_verify.model import FLAGGED, Finding, Result, Source, Verdict
from kg_verify.normalise.text import fold
from kg_verify.reports.terminal import count, safe, styled

_STYLES: dict[Verdict, str] = {
    "retracted": "red",
    "not_found": "red",
    "mismatch": "red",
    "unverifiable": "yellow",
    "verified": "green",
}
_SEVERITY_STYLES = {"error": "red", "warning": "yellow", "note": "cyan"}
_MOST_WORDS = 60
_MOST_SOURCES = 3


def _marked(words: list[str], differing: set[int], style: str) -> str:
    """Differences are in brackets as well as in colour. Of a very long value, the part around the first is shown."""
    start = max(0, min(differing, default=0) - 10) if len(words) > _MOST_WORDS else 0
    end = min(len(words), start + _MOST_WORDS)
    shown = [
        styled("[" * (i - 1 not in differing) + words[i] + "]" * (i + 1 not in differing), style)
        if i in differing
        else safe(words[i])
        for i in range(start, end)
    ]
    return " ".join(["…"] * bool(start) + shown + ["…"] * (end < len(words)))


def _beside(cited: str, expected: str) -> tuple[str, str]:
    ours, theirs = cited.split(), expected.split()
    edits = Indel.editops([fold(word) for word in ours], [fold(word) for word in theirs])
    extra = {edit.src_pos for edit in edits if edit.tag == "delete"}
    missing = {edit.dest_pos for edit in edits if edit.tag == "insert"}
    return _marked(ours, extra, "red"), _marked(theirs, missing, "green")


def source_text(source: Source) -> str:
    return safe(f"{source.name} {source.url}" if source.url else f"{source.name} (as of {source.date})")


def finding_lines(found: Finding) -> Iterator[str]:
    label = styled(f"{found.severity}[{found.code}]", _SEVERITY_STYLES[found.severity])
    yield f"  {label} {safe(found.message)}"
    if found.cited and found.expected:
        cited, expected = _beside(found.cited, found.expected)
        yield f"    cited:    {cited}"
        yield f"    expected: {expected}"
    elif found.cited or found.expected:
        yield f"    {'cited:   ' if found.cited else 'expected:'} {safe(found.cited or found.expected)}"
    if found.code != "not-listed":  # Its message names them.
        yield from (f"    source:   {source_text(source)}" for source in found.sources[:_MOST_SOURCES])


def result_lines(result: Result) -> Iterator[str]:
    cited = result.reference
    place = f"{result.file}:{cited.line}: " if result.file and cited.line else ""
    label = cited.title or " ".join(cited.raw.split())
    label = f"{label[:69]}…" if len(label) > 70 else label
    verdict = styled(result.verdict, _STYLES[result.verdict])
    yield f"{styled(place, 'bold')}{verdict}: {safe(result.key)} {styled(f'“{label}”', 'dim')}"
    for found in result.findings:
        yield from finding_lines(found)
    if result.verdict == "verified" and result.not_compared:
        yield f"  not compared: {', '.join(result.not_compared)}"


def report(results: Sequence[Result], *, everything: bool = False) -> Iterator[str]:
    """Lines of the report. Verified entries with nothing to note are only counted, unless `everything` is asked for."""
    verdicts = Counter(result.verdict for result in results)
    decided = len(results) - verdicts["unverifiable"]
    if 2 * decided < len(results):
        yield styled(f"Only {decided:,} of {len(results):,} checked: the graph cannot tell for the others.", "yellow")
        yield ""

    def urgency(result: Result) -> int:
        if result.verdict in FLAGGED:
            return 0 if any(found.severity == "error" for found in result.findings) else 1
        return 2 if result.reference.problem else 3 if result.verdict == "unverifiable" else 4

    for result in sorted(results, key=urgency):
        if everything or result.findings:
            yield from result_lines(result)
            yield ""
    parts = [styled(f"{verdicts[v]:,} {v.replace('_', ' ')}", style) for v, style in _STYLES.items() if verdicts[v]]
    unread = sum(bool(result.reference.problem) for result in results)
    yield f"{count(len(results), 'reference')}: {', '.join(parts)}" + (
        f" ({unread:,} could not be read)" if unread else ""
    )
