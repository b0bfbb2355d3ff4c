"""Entries that a person has reviewed and accepted, as the project's own configuration lists them."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from kg_verify.files.validation import Written
from kg_verify.model import Paper, Result
from kg_verify.verify.references import failing

_STATUS = ("retracted", "withdrawn")


class Acceptance(Written):
    # A numbered reference's key may be written without quotes.
    key: Annotated[str, BeforeValidator(lambda key: str(key) if type(key) is int else key)]
    reason: str
    # A pattern for the file, as it is shown in reports.
    file: str = "*"
    # The findings that were reviewed. With none listed, it is all of them but a retraction.
    codes: list[str] = Field(default=[])

    def covers(self, result: Result) -> bool:
        charged = failing.causes(result)
        reviewed = charged <= set(self.codes) if self.codes else charged.isdisjoint(_STATUS)
        return (
            reviewed
            and self.key == result.key
            and (fnmatch(result.file, self.file) or Path(result.file).match(self.file))
        )


class _ProjectConfig(Written):
    accept: list[Acceptance] = Field(default=[])


class _Tools(Written):
    model_config = ConfigDict(extra="ignore")
    ours: _ProjectConfig = Field(default=_ProjectConfig(), alias="kg-verify")


class _PyProject(Written):
    model_config = ConfigDict(extra="ignore")
    tool: _Tools = _Tools()


def applied(file: Path, papers: Iterable[Paper]) -> Iterator[Paper]:
    config = _PyProject.from_toml(file).tool.ours if file.name == "pyproject.toml" else _ProjectConfig.from_toml(file)

    def marked(paper: Paper) -> Paper:
        for result in (result for result in paper.results if failing.fails(result, "unverifiable")):
            result.accepted = next((entry.reason for entry in config.accept if entry.covers(result)), None)
        return paper

    return map(marked, papers)
