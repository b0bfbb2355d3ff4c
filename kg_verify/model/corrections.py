"""What `fix` and `cite` write."""

from contextlib import suppress
from typing import Any

from msgspec import Struct

from kg_verify.model.basics import KgVerifyError
from kg_verify.model.results import Finding, Result, Work


class Found(Struct):
    """A version of a work, as a BibTeX entry and as an item of CSL-JSON."""

    work: Work
    bibtex: str
    notices: list[Finding]
    csl: dict[str, Any] = {}


class Proposal(Struct):
    """An edit that `fix` asks about: the entry's text before and after, and why it may be right as it is."""

    result: Result
    before: str
    after: str
    doubts: list[str]


class Correction(Struct):
    """A file before and after `fix`. `left` has the flagged entries that the evidence does not settle."""

    path: str
    encoding: str
    before: str
    after: str
    fixed: list[str]
    left: list[Result]
    # The file's bytes as they were read, and the byte order mark that they begin with, if any.
    original: bytes
    mark: bytes
    # Why each of `left` was left.
    reasons: list[str] = []
    # The keys of preprints that became publications, and why others that have one did not.
    upgraded: list[str] = []
    not_upgraded: dict[str, str] = {}
    # The keys of the entries that got a DOI.
    with_ids: list[str] = []

    def content(self) -> bytes:
        """The corrected file's bytes. Outside the corrected values they are the original ones."""
        with suppress(UnicodeEncodeError):
            if self.mark + self.before.encode(self.encoding) == self.original:
                return self.mark + self.after.encode(self.encoding)
        raise KgVerifyError(
            f"{self.path}: it cannot be written back as {self.encoding} without other changes."
            " Name its encoding with --encoding, or save it as UTF-8."
        )
