"""What is to change in one entry, in terms that hold for every file format."""

from typing import NamedTuple

from msgspec import Struct

from kg_verify.model import WorkType


class CannotFix(Exception):
    """There is no edit to offer. The message says why."""


class Author(NamedTuple):
    """One name of the corrected list."""

    # Its position in the cited list, or None for a name that is added.
    cited: int | None
    # An added name, as a source gives it.
    name: str = ""
    # For a cited name with a slip: the folded word that is wrong, and the right one.
    respelt: tuple[str, str] | None = None


class Amendment(Struct):
    title: str | None = None
    authors: list[Author] | None = None
    # By a `Work`'s names for its fields, and "url". None removes the field.
    values: dict[str, str | None] = {}
    # Pairs of a wrong identifier and the right one. An entry may hold it in several fields.
    identifiers: list[tuple[str, str]] = []
    # Set when the entry moves to another venue. All that described the old one goes, such as its publisher.
    moved_to: WorkType | None = None
    # Whether the fields that name a preprint go too.
    leaves_preprint: bool = False
    # Why the entry may be right as it is. A change with doubts is made only if a person agrees.
    doubts: list[str] = []
