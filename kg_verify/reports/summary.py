"""What every report shares: the order of results, the marked differences, and a batch's totals."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rapidfuzz.distance import Indel

from kg_verify.model import Attribution, Citation, Finding, Paper, Result
from kg_verify.normalise.text import fold

# Gives the date of each source. It is called last, since look-ups add sources.
Dates = Callable[[], dict[str, str]]


def urgency(result: Result) -> int:
    """Sorts problems first."""
    if result.flagged:
        return 0 if any(found.severity == "error" for found in result.findings) else 1
    if result.reference.problem:
        return 2
    return 3 if result.verdict == "unverifiable" and result.accepted is None else 4


def must_be_seen(found: Finding) -> bool:
    """Whether a note is too serious to be only counted: unread text, or a doubt about the work's standing."""
    doubted = found.code == "concern" or (found.field, found.code) == ("status", "weak-source")
    return doubted or found.code in ("unreadable", "leftover")


def place(result: Result) -> str:
    cited = result.reference
    return result.file + (f":{cited.line}" if cited.line else f", page {cited.page}" if cited.page else "")


def differing(cited: str, expected: str) -> tuple[set[int], set[int]]:
    """The positions of the words of each that the other lacks. An initial stands for any name that begins with it."""
    initials = {word[0] for word in cited.split() if re.fullmatch(r"(?:\w\.-?)+", word) and word[0].isupper()}
    spelt_out = {fold(word) for word in cited.split() if "." not in word}

    def compared(text: str) -> list[str]:
        return [word[0] if word[0] in initials and fold(word) not in spelt_out else fold(word) for word in text.split()]

    edits = Indel.editops(compared(cited), compared(expected))
    return {e.src_pos for e in edits if e.tag == "delete"}, {e.dest_pos for e in edits if e.tag == "insert"}


class PaperTally(NamedTuple):
    """All that is kept of a paper once it has been reported."""

    file: str
    # By verdict, with accepted entries apart.
    verdicts: Counter[str]
    urgencies: Counter[int]
    error: str | None
    shortfall: str | None
    notes: list[str]
    # How many references could not be read whole, and for how many a live service gave no answer.
    unread: int
    unanswered: int

    @classmethod
    def of(cls, paper: Paper) -> "PaperTally":
        verdicts = Counter[str](
            "accepted" if result.accepted is not None else result.verdict for result in paper.results
        )
        urgencies = Counter(map(urgency, paper.results))
        unread = sum(bool(result.reference.problem) for result in paper.results)
        unanswered = sum(found.code == "source-unavailable" for result in paper.results for found in result.findings)
        return cls(paper.file, verdicts, urgencies, paper.error, paper.shortfall, paper.notes, unread, unanswered)

    @property
    def flagged(self) -> int:
        return self.urgencies[0] + self.urgencies[1]

    @property
    def need(self) -> tuple[int, ...]:
        """Sorts first a paper whose list looks cut short, then by errors, slips, and what was not read or checked."""
        errors, slips, unread, unchecked = (self.urgencies[urgency] for urgency in range(4))
        return -bool(self.shortfall), -errors, -slips, -bool(self.error), -unread, -unchecked


def total(tallies: list[PaperTally]) -> Counter[str]:
    return sum((tally.verdicts for tally in tallies), Counter())


def as_of(dates: dict[str, str]) -> str:
    return ", ".join(f"{source} as of {date}" for source, date in dates.items())


def cited_name(citation: Citation) -> str:
    title = citation.title and f"“{citation.title}”"
    return " ".join(filter(None, (citation.marker, citation.source, title)))


def factors(citation: Citation) -> str:
    return " × ".join(f"{name.replace('_', ' ')} {value:.2f}" for name, value in citation.parts.items())


def on_markers(sentence: Attribution) -> list[str]:
    remarks = [f"No source at hand is {marker}." for marker in sentence.unresolved]
    if sentence.as_cited not in (None, "supported", sentence.verdict):
        remarks.append("What it cites does not support it.")
    return remarks + [f"{sentence.better} does better."] * bool(sentence.better)


def support(results: Iterable[Result]) -> Counter[str]:
    """The verdicts on citing sentences. `unread` counts those whose work has no text at hand."""
    every = (sentence for result in results for sentence in result.support)
    return Counter(sentence.verdict if sentence.citations else "unread" for sentence in every)
