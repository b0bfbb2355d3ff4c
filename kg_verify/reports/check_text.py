"""One reference's result as a compiler would write it: its place and verdict, then each finding."""

from collections.abc import Iterator

from kg_verify.model import Estimate, Finding, Result, Source
from kg_verify.reports import answer_text, summary
from kg_verify.reports.terminal import count, safe, shortened, styled

VERDICT_STYLES = {
    "retracted": "red",
    "not_found": "red",
    "mismatch": "red",
    "unverifiable": "yellow",
    "verified": "green",
    "accepted": "green",
}
_SEVERITY_STYLES = {"error": "red", "warning": "yellow", "note": "cyan"}
# Of a value with more words, such as a long author list, only the differences are shown, with a few words around them.
_MOST_WORDS = 30
_WORDS_AROUND = 3
_MOST_SOURCES = 3
_LONGEST_LABEL = 70
_LONGEST_BRIEF_MESSAGE = 240


def _excerpt(size: int, differing: set[int]) -> list[int]:
    """The positions of the words to show."""
    if size <= _MOST_WORDS or not differing:
        return list(range(min(size, _MOST_WORDS)))
    near = {at + step for at in differing for step in range(-_WORDS_AROUND, _WORDS_AROUND + 1)}
    return [at for at in range(size) if at in near][:_MOST_WORDS]


def _marked(value: str, differing: set[int], style: str) -> str:
    """Differences are in brackets as well as in colour."""
    words, parts = value.split(), []
    shown = _excerpt(len(words), differing)
    marked = differing.intersection(shown)
    following = 0
    for at in shown:
        if at > following:
            parts.append("…")
        opening, closing = "" if at - 1 in marked else "[", "" if at + 1 in marked else "]"
        parts.append(styled(opening + words[at] + closing, style) if at in marked else safe(words[at]))
        following = at + 1
    return " ".join([*parts, "…"] if following < len(words) else parts)


def source_text(source: Source) -> str:
    return safe(f"{source.name} {source.url}" if source.url else f"{source.name} (as of {source.date})")


def _headline(found: Finding, brief: bool) -> str:
    label = styled(f"{found.severity}[{found.code}]", _SEVERITY_STYLES[found.severity])
    return f"{label} {safe(shortened(found.message, _LONGEST_BRIEF_MESSAGE) if brief else found.message)}"


def finding_lines(found: Finding, *, brief: bool = False) -> Iterator[str]:
    """`brief` gives a note one line, and anything else one source."""
    yield f"  {_headline(found, brief)}"
    if brief and found.severity == "note":
        return
    cited, expected = found.cited or "", found.expected or ""
    extra, missing = summary.differing(cited, expected) if cited and expected else (set(), set())
    if cited:
        yield f"    cited:    {_marked(cited, extra, 'red')}"
    if expected:
        yield f"    expected: {_marked(expected, missing, 'green')}"
    if found.code != "not-listed":  # Its message names them.
        yield from (f"    source:   {source_text(source)}" for source in found.sources[: 1 if brief else _MOST_SOURCES])


def _place(result: Result) -> str:
    return styled(f"{summary.place(result)}: ", "bold") if result.file else ""


def note_line(result: Result, found: Finding) -> str:
    """A finding on one line, for a reference that is not listed otherwise."""
    return f"{_place(result)}{safe(result.key)}: {_headline(found, brief=True)}"


def result_lines(result: Result, *, brief: bool = False) -> Iterator[str]:
    cited = result.reference
    label = shortened(cited.title or " ".join(cited.raw.split()), _LONGEST_LABEL)
    verdict = styled(result.verdict, VERDICT_STYLES[result.verdict])
    yield f"{_place(result)}{verdict}: {safe(result.key)} {styled(f'“{label}”', 'dim')}"
    if result.accepted is not None:
        yield f"  accepted: {safe(result.accepted)}"
    for found in result.findings:
        if result.accepted is None or not brief or summary.must_be_seen(found):
            yield from finding_lines(found, brief=brief)
    if result.work and result.not_compared and not brief:
        yield f"  not compared: {', '.join(result.not_compared)}"
    for sentence in (sentence for sentence in result.support if sentence.citations):
        yield from (f"  {line}" for line in answer_text.sentence_lines(sentence))


def _duration(seconds: int) -> str:
    if seconds < 120:
        return count(seconds, "second")
    return count(round(seconds / 60), "minute") if seconds < 7200 else count(round(seconds / 3600), "hour")


def estimate(expected: Estimate) -> str:
    least, most = _duration(expected.least_seconds), _duration(expected.most_seconds)
    span = least if least == most else f"{least} if each is found at once, and {most} if none is"
    return f"Looking up {count(expected.references, 'reference')}. The services' limits make that about {span}."
