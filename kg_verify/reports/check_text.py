"""The report of a check, as a compiler would write it: problems first, each with its place, then a summary."""

from collections import Counter
from collections.abc import Iterable, Iterator

from kg_verify.model import Estimate, Finding, Paper, Result, Source
from kg_verify.reports import answer_text, claim_text, summary
from kg_verify.reports.summary import Dates, PaperTally
from kg_verify.reports.terminal import count, safe, styled

_STYLES = {
    "retracted": "red",
    "not_found": "red",
    "mismatch": "red",
    "unverifiable": "yellow",
    "verified": "green",
    "accepted": "green",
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
    extra, missing = summary.differing(cited, expected)
    return _marked(cited.split(), extra, "red"), _marked(expected.split(), missing, "green")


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
    place = f"{summary.place(result)}: " if result.file else ""
    label = cited.title or " ".join(cited.raw.split())
    label = f"{label[:69]}…" if len(label) > 70 else label
    verdict = styled(result.verdict, _STYLES[result.verdict])
    yield f"{styled(place, 'bold')}{verdict}: {safe(result.key)} {styled(f'“{label}”', 'dim')}"
    if result.accepted is not None:
        yield f"  accepted: {safe(result.accepted)}"
        return
    for found in result.findings:
        yield from finding_lines(found)
    if result.verdict == "verified" and result.not_compared:
        yield f"  not compared: {', '.join(result.not_compared)}"
    for sentence in (sentence for sentence in result.support if sentence.citations):
        yield from (f"  {line}" for line in answer_text.sentence_lines(sentence))


def _counts(verdicts: Counter[str]) -> str:
    parts = [styled(f"{verdicts[v]:,} {v.replace('_', ' ')}", style) for v, style in _STYLES.items() if verdicts[v]]
    return f"{count(verdicts.total(), 'reference')}: {', '.join(parts)}"


def _paper(paper: Paper, tally: PaperTally, everything: bool) -> Iterator[str]:
    size = len(paper.results)
    if 2 * (decided := size - tally.verdicts["unverifiable"]) < size:
        lead = f"Only {decided:,} of {size:,} checked in {paper.file}: the graph cannot tell for the others."
        yield styled(lead, "yellow")
        yield ""
    for result in sorted(paper.results, key=summary.urgency):
        if everything or result.findings or any(sentence.citations for sentence in result.support):
            yield from result_lines(result)
            yield ""
    if citing := summary.support(paper.results):
        unread = citing.pop("unread", 0)
        lack = f"{count(unread, 'citing sentence')} not read, for want of the work's abstract or full text."
        yield from [f"{claim_text.tally(citing, 'citing sentence')}."] * bool(citing) + [lack] * bool(unread)


def _ending(tallies: list[PaperTally], unavailable: int, dates: Dates) -> Iterator[str]:
    for tally in tallies:
        yield from (f"{safe(tally.file)}: {styled('note', 'cyan')} {safe(note)}" for note in tally.notes)
    if len(tallies) > 1:
        yield styled(f"{count(len(tallies), 'paper')}, by how much needs a look:", "bold")
        for tally in sorted(tallies, key=lambda tally: tally.need):
            outcome = styled("could not be read", "red") if tally.error else _counts(tally.verdicts)
            short = styled("; its list looks longer than that", "red") if tally.shortfall else ""
            yield f"  {safe(tally.file)}: {outcome}{short}"
    if verdicts := summary.total(tallies):
        if sources := summary.as_of(dates()):
            yield styled(f"Sources: {sources}.", "dim")
        if unavailable:
            yield styled(
                f"A service did not answer for {count(unavailable, 'reference')}. Run it again later.", "yellow"
            )
        unread = sum(tally.urgencies[2] for tally in tallies)
        yield _counts(verdicts) + (f" ({unread:,} could not be read)" if unread else "")
        if short_lists := sum(bool(tally.shortfall) for tally in tallies):
            yield styled(f"This is not all: {count(short_lists, 'list')} could be read only in part.", "red")


def _duration(seconds: int) -> str:
    if seconds < 120:
        return count(seconds, "second")
    return count(round(seconds / 60), "minute") if seconds < 7200 else count(round(seconds / 3600), "hour")


def estimate(expected: Estimate) -> str:
    least, most = _duration(expected.least_seconds), _duration(expected.most_seconds)
    span = least if least == most else f"{least} if each is found at once, and {most} if none is"
    return f"Looking up {count(expected.references, 'reference')}. The services' limits make that about {span}."


def report(papers: Iterable[Paper], dates: Dates, *, everything: bool = False) -> Iterator[str]:
    """The report in pieces. Verified entries with nothing to note are only counted, unless `everything` is set."""
    tallies, unavailable = [], 0
    for paper in papers:
        tallies.append(PaperTally.of(paper))
        unavailable += sum(f.code == "source-unavailable" for result in paper.results for f in result.findings)
        yield "".join(f"{line}\n" for line in _paper(paper, tallies[-1], everything))
    yield "".join(f"{line}\n" for line in _ending(tallies, unavailable, dates))
