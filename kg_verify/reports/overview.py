"""What a check's report counts instead of listing: unverifiable references by kind, the next step, and notes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from kg_verify.model import GapKind, NextStep, Paper
from kg_verify.reports.terminal import count

_KINDS: dict[GapKind, str] = {
    "one-field": "found but for one field",
    "several-fields": "found but for several fields",
    "weak-source": "only in a source with low authority",
    "preprint": "preprints that no source has",
    "venue": "in venues that no source lists in full",
    "book": "books and chapters",
    "thesis": "theses and reports",
    "web": "web pages and software",
    "incomplete": "with no venue, year or title to go by",
    "other": "others",
}
_STEPS: dict[NextStep, str] = {
    "retry": "run the check again later, since a service did not answer for {share}.",
    "online": "`--online` asks Crossref, arXiv, DBLP and others, and may settle {share}.",
    "arxiv": "`kg-verify refresh arxiv` may settle {share}.",
    "dblp": "`kg-verify refresh dblp` may settle {share}.",
    "encoding": "`--encoding NAME` replaces the guess at a file's encoding, and may settle {share}.",
    "authority": "if the file that has {share} is reliable, load it again with `--authority 0.8`.",
    "by-hand": "check {share} by hand, since no further source is likely to help.",
}
# Other notes are called by their code.
_NOTES = {
    "other-version": "as in another version",
    "sources-differ": "on which sources differ",
    "title-shortened": "with a shortened title",
    "authors-cut": "with a shortened author list",
    "renumbered": "with other pages or volume",
    "identifier-form": "with an unusual DOI",
    "corrected": "with a published correction",
    "reinstated": "retracted and reinstated",
    "web-only": "known only from a web page",
    "reviewed": "decided by a reviewer",
    "source-unavailable": "for which a service did not answer",
}
_EXAMPLES = 10
# A download of gigabytes is named as a second way only if it may settle this share of the unverifiable references.
_WORTH_A_DOWNLOAD = 0.25
_GET_RETRACTIONS = "Run `kg-verify refresh retraction-watch`."


class KindCount(NamedTuple):
    number: int
    label: str
    # The keys of the first few.
    examples: list[str]


def _by_number(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {number:,}" for name, number in counts.most_common())


class Overview:
    """Totals over the papers that were added. It stays small however many those are."""

    def __init__(self, papers: Iterable[Paper] = ()) -> None:
        self._kinds, self._steps = Counter[GapKind](), Counter[NextStep]()
        self._examples: dict[GapKind, list[str]] = defaultdict(list)
        self._lone_fields = Counter[str]()
        self._notes, self._not_compared = Counter[str](), Counter[str]()
        self._partly_compared = self._found = self._retractions_unchecked = 0
        self._retractions_spoken_of = False
        for paper in papers:
            self.add(paper)

    def add(self, paper: Paper) -> None:
        for gap in paper.gaps.unverifiable:
            self._kinds[gap.kind] += 1
            self._steps.update(gap.steps)
            if len(self._examples[gap.kind]) < _EXAMPLES:
                self._examples[gap.kind].append(gap.key)
            if gap.kind == "one-field":
                self._lone_fields.update(gap.fields)
        self._retractions_unchecked += paper.gaps.retractions_unchecked
        self._retractions_spoken_of |= paper.gaps.retraction_source
        for result in paper.results:
            self._found += bool(result.work)
            self._retractions_spoken_of |= result.verdict == "retracted"
            if result.verdict == "verified":
                self._notes.update(list(dict.fromkeys(found.code for found in result.findings)))
                self._not_compared.update(result.not_compared)
                self._partly_compared += bool(result.not_compared)

    @property
    def unverifiable(self) -> int:
        return self._kinds.total()

    def kinds(self) -> Iterator[KindCount]:
        """The commonest first."""
        for kind, number in self._kinds.most_common():
            fields = f" ({_by_number(self._lone_fields)})" if kind == "one-field" else ""
            yield KindCount(number, _KINDS[kind] + fields, self._examples[kind])

    def _worded(self, step: NextStep) -> str:
        number = self._steps[step]
        every = f"the {count(self.unverifiable, 'unverifiable reference')}"
        return _STEPS[step].format(share=f"{number:,} of {every}" if number < self.unverifiable else every)

    def advice(self) -> list[str]:
        """The step that may settle most. If that is to go online, also the best that keeps the references private."""
        if not self._steps:
            return []
        best = max(get_args(NextStep), key=self._steps.__getitem__)
        dump: NextStep = "arxiv" if self._steps["arxiv"] > self._steps["dblp"] else "dblp"
        lines = [f"Next step: {self._worded(best)}"]
        if best == "online" and self._steps[dump] >= _WORTH_A_DOWNLOAD * self.unverifiable:
            lines.append(f"Or, to send nothing: {self._worded(dump)}")
        return lines

    def on_verified(self, listed: Iterable[str]) -> Iterator[str]:
        """Counts the notes on verified references, but for the codes that the report has `listed`."""
        if published := self._notes["published"]:
            yield (
                f"Preprints that have been published: {published:,}."
                " In a bibliography, `kg-verify fix --upgrade` cites the publications instead."
            )
        left_out = {"published", *listed}
        notes = [(code, number) for code, number in self._notes.most_common() if code not in left_out]
        if notes:
            counted = (f"{number:,} {_NOTES.get(code, f'with note[{code}]')}" for code, number in notes)
            yield f"Verified with a note: {', '.join(counted)}."
        if self._partly_compared:
            yield f"Verified with a field not compared: {self._partly_compared:,} ({_by_number(self._not_compared)})."

    def on_retractions(self) -> str | None:
        """Nothing if every work that was found was checked for a retraction."""
        if not self._retractions_spoken_of:
            return f"Retractions were not checked: no source that tracks them is loaded. {_GET_RETRACTIONS}"
        if self._retractions_unchecked:
            works = f"{self._retractions_unchecked:,} of the {count(self._found, 'work')} found"
            return f"Retractions were not checked for {works}. {_GET_RETRACTIONS}"
        return None
