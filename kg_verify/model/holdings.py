"""What a graph holds, and what a write did to it."""

from typing import Literal

from msgspec import Struct

from kg_verify.model.records import Coverage, Snapshot


class Skipped(Struct):
    """A record or file that a load left out."""

    place: str
    reason: str


class LoadReport(Struct):
    """What a load did. `skipped` locates the first of the `malformed` records."""

    added: int = 0
    replaced: int = 0
    removed: int = 0
    unchanged: int = 0
    outdated: int = 0
    filtered: int = 0
    not_works: int = 0
    malformed: int = 0
    covered: int = 0
    documents: int = 0
    facts: int = 0
    # Statements in prose that are negated, hedged or reported, and so are kept but are not facts.
    unasserted: int = 0
    sources: list[str] = []
    skipped: list[Skipped] = []
    passed_over: list[str] = []
    # What the user should know of how the files were read, or of what they replaced.
    remarks: list[str] = []
    # Whether it went on from where an interrupted load had got to.
    resumed: bool = False


class Plan(Struct):
    """What a refresh is about to fetch. Sizes are in bytes, and None where the source does not say."""

    source: str
    date: str
    parts: int
    download: int | None
    disk: int | None
    free: int


class Refreshed(Struct):
    """How the refresh of one source ended. `report` is set for `refreshed`, and `reason` for `skipped` and `failed`."""

    source: str
    outcome: Literal["refreshed", "current", "planned", "skipped", "failed"]
    date: str | None = None
    plan: Plan | None = None
    report: LoadReport | None = None
    reason: str | None = None


class SourceStatus(Struct):
    """What the graph holds from one source."""

    name: str
    records: int
    snapshots: list[Snapshot]
    coverage: list[Coverage]
    documents: int


class Status(Struct):
    """What the graph holds. `path` is None for the sample."""

    path: str | None
    records: int
    sources: list[SourceStatus]
    decisions: int = 0
    # In a shared graph: the sources whose coverage does not count, since a write to them has not finished.
    unfinished: list[str] = []


class Mirrored(Struct):
    """How many nodes a mirror gained, changed and lost. `kept` were to go, but have relationships of the user's."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0
    kept: int = 0
