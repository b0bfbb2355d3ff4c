"""What a check left open: each unverifiable reference's kind and next steps, and unchecked retractions."""

import re
from collections.abc import Iterator
from functools import cached_property

from kg_verify.model import Finding, Gap, GapKind, Gaps, NextStep, Paper, Result, Snapshot
from kg_verify.normalise import identifiers
from kg_verify.store import authority
from kg_verify.store.reader import Reader
from kg_verify.verify.references import failing, questions
from kg_verify.verify.references.citation import CitationCase
from kg_verify.verify.references.codes import UNSETTLED

# The sources that `refresh` can download whole, and that list all works of some kind.
_DUMPS: tuple[NextStep, ...] = ("arxiv", "dblp")
# It lists the retractions of all works, where other sources tell only of the works that they hold.
_RETRACTION_LIST = "retraction-watch"
# What marks free text as a book's citation: "Gull Press, 1990", but not "In Press".
_PUBLISHER = re.compile(r"(?<![Ii]n )\b(?:Press|Publish(?:ers?|ing)|Verlag|Books|ISBN)\b")


def _has_identifier(case: CitationCase) -> bool:
    return any(getattr(case.cited, field) for field in identifiers.SCHEMES)


def _kind_of_missing(case: CitationCase) -> GapKind:
    cited = case.cited
    if case.web_page:
        return "web"
    if not (cited.title or cited.pages or _has_identifier(case)):
        return "incomplete"
    if case.preprint:
        return "preprint"
    if cited.type in ("book", "chapter", "proceedings"):
        return "book"
    if case.monograph or cited.type == "report":
        return "thesis"
    if cited.type is None and not (case.venue and case.venue.kind) and _PUBLISHER.search(cited.raw):
        return "book"
    if not (case.venue and cited.year):
        return "incomplete"
    return "other" if case.coverage else "venue"


def _kind(result: Result, case: CitationCase, doubts: list[Finding], fields: list[str]) -> GapKind:
    if any(found.code == "weak-source" and found.field == "work" for found in doubts):
        return "weak-source"
    if not result.work:
        return _kind_of_missing(case)
    if not fields or "work" in fields:
        return "other"
    return "one-field" if len(fields) == 1 else "several-fields"


class GapFinder:
    def __init__(self, reader: Reader, *, online: bool) -> None:
        self._reader, self._online = reader, online

    @cached_property
    def _held(self) -> list[Snapshot]:
        """Read at the first paper, by when the look-ups have added their sources."""
        return list(self._reader.held().values())

    @cached_property
    def _trackers(self) -> list[Snapshot]:
        return [snapshot for snapshot in self._held if authority.tracks_retractions(snapshot)]

    def _dumps_that_help(self, case: CitationCase) -> Iterator[NextStep]:
        """Those that list such works, and are not loaded whole or are too old to have this one."""
        for name in _DUMPS:
            if case.kind in authority.loader(name).indexes and not case.coverage:
                years = [int(held.date[:4]) for held in self._held if held.loader == name and held.kind == "dump"]
                if not years or (case.cited.year or 0) >= max(years):
                    yield name

    def _worth_looking_up(self, case: CitationCase, kind: GapKind) -> bool:
        """Few web pages describe themselves, and a search that an earlier run made is not repeated."""
        if self._online or self._reader.answers(questions.of_search(case.cited)):
            return False
        return _has_identifier(case) or (kind != "web" and bool(case.cited.title or case.cited.pages))

    def _steps(self, result: Result, case: CitationCase, kind: GapKind, doubts: list[Finding]) -> list[NextStep]:
        if any(found.code == "source-unavailable" for found in result.findings):
            return ["retry"]
        # No other source can lift a doubt about how the reference was read.
        if doubts and all("--encoding" in found.message for found in doubts):
            return ["encoding"]
        steps: list[NextStep] = ["authority"] if kind == "weak-source" and not result.work else []
        if self._worth_looking_up(case, kind):
            steps.append("online")
        return [*steps, *self._dumps_that_help(case)] or ["by-hand"]

    def _gap(self, result: Result) -> Gap:
        case = CitationCase(result.reference, self._reader)
        doubts = [found for found in result.findings if found.code in UNSETTLED]
        fields = list(dict.fromkeys(found.field for found in doubts)) if result.work else []
        kind = _kind(result, case, doubts, fields)
        return Gap(result.key, kind, fields, self._steps(result, case, kind, doubts))

    def _retractions_unchecked(self, results: list[Result]) -> int:
        if any(snapshot.loader == _RETRACTION_LIST for snapshot in self._trackers):
            return 0
        tracking = {snapshot.source for snapshot in self._trackers}
        works = (result.work for result in results if result.work and result.verdict != "retracted")
        return sum(tracking.isdisjoint(source.name for source in work.sources) for work in works)

    def paper(self, paper: Paper) -> Paper:
        """The paper, with its `gaps`."""
        undecided = [result for result in paper.results if not result.flagged and failing.fails(result, "unverifiable")]
        paper.gaps = Gaps(
            list(map(self._gap, undecided)), bool(self._trackers), self._retractions_unchecked(paper.results)
        )
        return paper
