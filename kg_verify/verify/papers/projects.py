"""What the sources in a folder make of its other files: their parts, their figures and their compiled copies."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kg_verify.model import Paper, Reference
from kg_verify.readers.folder import FileUse
from kg_verify.readers.signatures import NO_REFERENCES, PICTURE_SUFFIXES

COMPILED = (".pdf", ".bbl", ".docx", ".html")

# Where it is no fault for a file to give no references.
Excuse = Literal["nowhere", "in a project", "anywhere"]


class PaperInput(NamedTuple):
    path: Path
    # How it is shown: the way to it from what the user gave.
    name: str
    # The folder that it was found in, and may include other files from. None if the user named the file.
    root: Path | None = None
    # Whether it may include other files.
    is_source: bool = False
    # Why it is not read, if it is not.
    reason: str = ""


class InputReading(Struct):
    paper: Paper
    use: FileUse | None = None
    excuse: Excuse = "nowhere"


def _without_suffix(path: Path) -> Path:
    return Path(os.path.realpath(path)).with_suffix("")


class Projects:
    """Hears of each file of a folder in turn, the sources first, and gives the papers to report.

    With `named`, the user named one source, and the other items are what lies beside it under its name.
    """

    def __init__(self, root: Path, items: list[PaperInput], *, named: bool = False) -> None:
        self._root, self._named = root.resolve(), named
        # How many sources are still to be heard of.
        self.waiting = sum(item.is_source for item in items)
        self._compiled = {_without_suffix(item.path) for item in items if item.path.suffix.lower() in COMPILED}
        self._has_project = False
        self._parts: set[Path] = set()
        self._figures: set[Path] = set()
        # Sources that gave no reference, and may be parts of a later one.
        self._held: list[tuple[PaperInput, InputReading]] = []
        # By a compiled file's path without its suffix: the name of its source, and the works that are checked.
        self._checked: dict[Path, tuple[str, list[Reference]]] = {}

    def _passed(self, item: PaperInput, reason: str) -> list[Paper]:
        return [] if self._named else [Paper(item.name, passed_over=True, notes=[reason])]

    def _source_of(self, item: PaperInput) -> tuple[str, list[Reference]] | None:
        return self._checked.get(_without_suffix(item.path)) if item.path.suffix.lower() in COMPILED else None

    def without_reading(self, item: PaperInput) -> list[Paper] | None:
        """What to report of a file that need not be read. None if it has to be."""
        if item.is_source:
            return None
        file = Path(os.path.realpath(item.path))
        if file in self._parts or (self._named and not self._source_of(item)):
            return []
        if item.reason:
            return self._passed(item, item.reason)
        return (
            self._passed(item, "a figure")
            if file in self._figures and file.suffix.lower() in PICTURE_SUFFIXES
            else None
        )

    def _take_in(self, item: PaperInput, paper: Paper, use: FileUse) -> None:
        own = item.path.resolve()
        parts = {self._root / path for path in use.read}
        self._figures.update(self._root / path for path in use.figures)
        self._has_project |= bool(parts)
        # A bibliography that nothing is cited from is checked by itself.
        if parts and any(not cited.problem for cited in paper.all_references()):
            self._parts |= parts - {own}
            checked = item.name, paper.all_references()
            self._checked |= dict.fromkeys(self._compiled & set(map(_without_suffix, {own, *parts})), checked)

    def _after_source(self, item: PaperInput, reading: InputReading) -> list[Paper]:
        self.waiting -= 1
        if reading.use:
            self._take_in(item, reading.paper, reading.use)
        found = [reading.paper]
        if all(cited.problem for cited in reading.paper.all_references()):
            self._held.append((item, reading))
            found = []
        if not self.waiting:
            alone = (held for held in self._held if held[0].path.resolve() not in self._parts)
            found += [paper for held in alone for paper in self._unless_excused(*held)]
        return found

    def _unless_excused(self, item: PaperInput, reading: InputReading) -> list[Paper]:
        error = reading.paper.error
        if error and item.path.resolve() in self._figures:
            return self._passed(item, "a figure")
        if error and (reading.excuse == "anywhere" or (reading.excuse == "in a project" and self._has_project)):
            return self._passed(item, _reason(item, error))
        return [reading.paper]

    def _other_works(self, item: PaperInput, paper: Paper, source: str, checked: list[Reference]) -> list[Paper]:
        """A compiled copy counts only for the works that its source lacks."""
        from kg_verify.readers.documents.known_works import KnownWorks

        if paper.error:
            return self._passed(item, f"its source is checked, and {_reason(item, paper.error)}")
        listed = paper.all_references()
        others = KnownWorks(checked).others(cited for cited in listed if not cited.problem)
        unread = paper.shortfall or next((cited.problem for cited in listed if cited.problem), None)
        if unread and not others:
            # The source is checked whole, so this fails nothing. But it is said, even beside a source that was named.
            reason = f"its source is checked, and only part of it could be compared with that: {unread}"
            return [Paper(item.name, passed_over=True, notes=[reason])]
        if not others:
            return self._passed(item, "it lists no other works than its source")
        checked += others
        kept = set(map(id, others))
        note = f"{len(others):,} of its {len(listed):,} references are not among those of {source}, and are checked."
        references = [cited for cited in paper.references if id(cited) in kept]
        results = [result for result in paper.results if id(result.reference) in kept]
        return [replace(paper, references=references, results=results, notes=[note])]

    def after_reading(self, item: PaperInput, reading: InputReading) -> list[Paper]:
        if item.is_source:
            return self._after_source(item, reading)
        if source := self._source_of(item):
            return self._other_works(item, reading.paper, *source)
        return self._unless_excused(item, reading)


def _reason(item: PaperInput, error: str) -> str:
    """An error's message without the file's name."""
    reason = error.removeprefix(item.name).lstrip(":0123456789 ").rstrip(".")
    return "it holds no references" if reason.startswith(NO_REFERENCES) else reason
