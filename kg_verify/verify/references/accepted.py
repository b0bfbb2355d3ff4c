"""Entries that a person has reviewed and accepted, as the project's own configuration lists them."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

import msgspec

from kg_verify.files import toml
from kg_verify.model import Paper, Result

_STATUS = ("retracted", "withdrawn")


class Acceptance(msgspec.Struct, forbid_unknown_fields=True):
    key: str | int
    reason: str
    # A pattern for the file, as it is shown in reports.
    file: str = "*"
    # The findings that were reviewed. With none listed, it is all of them but a retraction.
    codes: list[str] = []

    def covers(self, result: Result) -> bool:
        charged = {found.code for found in result.findings if found.severity != "note"}
        reviewed = charged <= set(self.codes) if self.codes else charged.isdisjoint(_STATUS)
        return (
            reviewed
            and str(self.key) == result.key
            and (fnmatch(result.file, self.file) or Path(result.file).match(self.file))
        )


class _Settings(msgspec.Struct, forbid_unknown_fields=True):
    accept: list[Acceptance] = []


def applied(file: Path, papers: Iterable[Paper]) -> Iterator[Paper]:
    table = ("tool", "kg-verify") if file.name == "pyproject.toml" else ()
    acceptances = toml.read(file, _Settings, *table).accept

    def marked(paper: Paper) -> Paper:
        for result in (result for result in paper.results if result.flagged):
            result.accepted = next((entry.reason for entry in acceptances if entry.covers(result)), None)
        return paper

    return map(marked, papers)
