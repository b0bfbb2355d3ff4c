"""The text report of a check. It counts what needs no action, and ends with the flags and a summary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from kg_verify.model import Finding, Paper, Result
from kg_verify.reports import check_text, claim_text, summary
from kg_verify.reports.overview import KindCount, Overview
from kg_verify.reports.summary import Dates, PaperTally
from kg_verify.reports.terminal import count, safe, styled
from kg_verify.verify.references import failing
from kg_verify.verify.references.failing import FailOn

# A run of up to this many references lists each, as `--all` does.
_FEW = 10
# Notes on the list itself get a line each, up to this many of one wording.
_MOST_LINES = {"duplicate": 10, "entry": 3}
# What varies between two notes of one wording: numbers, and quoted text.
_PARTICULARS = re.compile(r"\d+|`[^`]*`|“[^“”]*”")
# From here on, a batch's ranking only counts the papers that have nothing flagged or unread.
_MOST_RANKED = 20
_WIDTH = 120


class _Detail(NamedTuple):
    """How much the report lists."""

    everything: bool
    fail_on: FailOn

    def lists(self, result: Result) -> bool:
        if self.everything or result.flagged or result.reference.problem or failing.fails(result, self.fail_on):
            return True
        cited_for = result.accepted is None and any(sentence.citations for sentence in result.support)
        return cited_for or any(map(summary.must_be_seen, result.findings))


def _counts(verdicts: Counter[str]) -> str:
    parts = [
        styled(f"{verdicts[verdict]:,} {verdict.replace('_', ' ')}", style)
        for verdict, style in check_text.VERDICT_STYLES.items()
        if verdicts[verdict]
    ]
    return f"{count(verdicts.total(), 'reference')}: {', '.join(parts)}"


def _kind_line(kind: KindCount, with_keys: bool) -> str:
    line = f"{kind.number:>6,} {kind.label}"
    keys: list[str] = []
    for key in kind.examples if with_keys else ():
        if len(f"{line}: {', '.join([*keys, key])}, …") > _WIDTH:
            break
        keys.append(key)
    if not keys:
        return line
    return f"{line}: " + styled(", ".join(keys) + (", …" if len(keys) < kind.number else ""), "dim")


def _little_decided(tallies: list[PaperTally]) -> Iterator[str]:
    verdicts = summary.total(tallies)
    decided = verdicts.total() - verdicts["unverifiable"]
    if 2 * decided < verdicts.total():
        where = tallies[0].file if len(tallies) == 1 else count(len(tallies), "paper")
        lead = f"Only {decided:,} of {verdicts.total():,} checked in {where}: the graph cannot tell for the others."
        yield styled(lead, "yellow")


def _overview(overview: Overview, tallies: list[PaperTally], detail: _Detail, few: bool) -> list[str]:
    lines = list(_little_decided(tallies))
    if overview.unverifiable and not few:
        listed = detail.everything or detail.fail_on == "unverifiable"
        heading = styled(f"{overview.unverifiable:,} unverifiable", "yellow")
        lines.append(f"{heading}, which says nothing against them{'' if listed else ' (--all lists them)'}:")
        lines += [_kind_line(kind, with_keys=len(tallies) == 1) for kind in overview.kinds()]
    lines += overview.advice()
    if not few:
        lines += overview.on_verified(listed=[*_MOST_LINES, "concern"])
    return [*lines, ""] if lines else []


def _list_notes(results: Iterable[Result]) -> list[str]:
    """Duplicates, and the notes on keys and numbering."""
    alike: dict[tuple[str, str], list[tuple[Result, Finding]]] = defaultdict(list)
    for result in results:
        for found in result.findings:
            if found.code in _MOST_LINES:
                wording = _PARTICULARS.sub("", found.message) if found.code == "entry" else ""
                alike[found.code, wording].append((result, found))
    lines = []
    for (code, _), notes in alike.items():
        most = _MOST_LINES[code]
        lines += [check_text.note_line(result, found) for result, found in notes[:most]]
        if len(notes) > most:
            lines.append(f"  and {len(notes) - most:,} more like that (--all lists them)")
    return [*lines, ""] if lines else []


def _paper(paper: Paper, detail: _Detail) -> Iterator[str]:
    """The most serious come last, where a terminal still shows them."""
    yield from _list_notes(result for result in paper.results if not detail.lists(result))
    for result in sorted(filter(detail.lists, paper.results), key=summary.urgency, reverse=True):
        yield from check_text.result_lines(result, brief=not detail.everything)
        yield ""
    if citing := summary.support(paper.results):
        unread = citing.pop("unread", 0)
        if citing:
            yield f"{claim_text.tally(citing, 'citing sentence')}."
        if unread:
            yield f"{count(unread, 'citing sentence')} not read, for want of the work's abstract or full text."


def _ranking(tallies: list[PaperTally], everything: bool) -> Iterator[str]:
    yield styled(f"{count(len(tallies), 'paper')}, by how much needs a look:", "bold")
    left_out = 0
    for place, tally in enumerate(sorted(tallies, key=lambda tally: tally.need)):
        if everything or place < _MOST_RANKED or tally.flagged or tally.unread or tally.error or tally.shortfall:
            outcome = styled("could not be read", "red") if tally.error else _counts(tally.verdicts)
            short = styled("; its list looks longer than that", "red") if tally.shortfall else ""
            yield f"  {safe(tally.file)}: {outcome}{_unread(tally.unread)}{short}"
        else:
            left_out += 1
    if left_out:
        yield f"  and {left_out:,} more, with nothing flagged or unread (--all lists them)"


def _unread(number: int) -> str:
    return f" ({number:,} could not be read)" if number else ""


def _ending(tallies: list[PaperTally], overview: Overview, dates: Dates, everything: bool) -> Iterator[str]:
    for tally in tallies:
        yield from (f"{safe(tally.file)}: {styled('note', 'cyan')} {safe(note)}" for note in tally.notes)
    if len(tallies) > 1:
        yield from _ranking(tallies, everything)
    verdicts = summary.total(tallies)
    if not verdicts:
        return
    if sources := summary.as_of(dates()):
        yield styled(f"Sources: {sources}.", "dim")
    if unchecked := overview.on_retractions():
        yield styled(unchecked, "yellow")
    if unanswered := sum(tally.unanswered for tally in tallies):
        yield styled(f"A service did not answer for {count(unanswered, 'reference')}. Run it again later.", "yellow")
    yield _counts(verdicts) + _unread(sum(tally.unread for tally in tallies))
    if short_lists := sum(bool(tally.shortfall) for tally in tallies):
        yield styled(f"This is not all: {count(short_lists, 'list')} could be read only in part.", "red")


def _first_papers(papers: Iterator[Paper]) -> list[Paper]:
    """As many as it takes to tell whether the run is a batch, and whether it has only a few references."""
    first, references = [], 0
    for paper in papers:
        first.append(paper)
        references += len(paper.results)
        if len(first) > 1 and references > _FEW:
            break
    return first


def _piece(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def report(papers: Iterable[Paper], dates: Dates, *, everything: bool, fail_on: FailOn) -> Iterator[str]:
    """The report in pieces. A batch's papers are shown as they come, so its counts follow them."""
    remaining = iter(papers)
    first = _first_papers(remaining)
    few = sum(len(paper.results) for paper in first) <= _FEW
    detail, overview, tallies = _Detail(everything or few, fail_on), Overview(), []
    for paper in chain(first, remaining):
        overview.add(paper)
        tallies.append(PaperTally.of(paper))
        if len(first) == 1:
            yield _piece(_overview(overview, tallies, detail, few))
        yield _piece(_paper(paper, detail))
    if len(first) > 1:
        yield _piece(_overview(overview, tallies, detail, few))
    yield _piece(_ending(tallies, overview, dates, everything))
