"""Entries that a person has reviewed and accepted, as the project's own configuration lists them."""

import tomllib
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

import msgspec

from kg_verify.model import KgVerifyError, Paper, Result
from kg_verify.readers.decoding import read_text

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


def _read(file: Path) -> list[Acceptance]:
    """From kg-verify.toml, or from [tool.kg-verify] in pyproject.toml."""
    try:
        settings = tomllib.loads(read_text(file, str(file)))
        own = settings.get("tool", {}).get("kg-verify", {}) if file.name == "pyproject.toml" else settings
        return msgspec.convert(own, _Settings).accept
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise KgVerifyError(f"{file}: {error}.") from error


def applied(file: Path, papers: Iterable[Paper]) -> Iterator[Paper]:
    acceptances = _read(file)

    def marked(paper: Paper) -> Paper:
        for result in (result for result in paper.results if result.flagged):
            result.accepted = next((entry.reason for entry in acceptances if entry.covers(result)), None)
        return paper

    return map(marked, papers)
