"""What a user can ask of a load."""

from collections.abc import Iterable
from datetime import date
from typing import get_args

from msgspec import Struct, json
from msgspec.structs import replace

from kg_verify.files import decoding
from kg_verify.model import KgVerifyError, Record, WorkType
from kg_verify.normalise import venues


class LoadOptions(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How to label the records, and which to keep. A record is kept if it passes every filter that is set."""

    source: str | None = None
    authority: float | None = None
    complete: bool = False
    as_of: date | None = None
    years: tuple[int, int] | None = None
    types: tuple[str, ...] = ()
    venues: tuple[str, ...] = ()
    doi_prefixes: tuple[str, ...] = ()
    citations: bool = False
    abstracts: bool = False
    # Reads prose, and records' abstracts, for facts.
    text: bool = False
    # That of the files that are not in UTF-8 or UTF-16. Without it, their encoding is guessed.
    encoding: str | None = None
    # The relations of which files of facts list all values, where they are not `complete` for all.
    complete_for: tuple[str, ...] = ()
    # Of Wikidata: the classes whose instances are kept, such as "Q5", and the languages of the names that are.
    classes: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    # The path of a file that says how a table or JSON is to be read.
    mapping: str | None = None

    def __post_init__(self) -> None:
        decoding.checked(self.encoding)
        if self.authority is not None and not 0 <= self.authority <= 1:
            raise KgVerifyError(f"Authority is a number from 0 to 1, not {self.authority}.")
        if unknown := set(self.types) - set(get_args(WorkType)):
            raise KgVerifyError(f"Unknown type {min(unknown)!r}. The types are: {', '.join(get_args(WorkType))}.")
        if self.as_of and self.as_of > date.today():
            raise KgVerifyError(f"A snapshot cannot be as of {self.as_of}, which is in the future.")
        if self.years and self.years[0] > self.years[1]:
            raise KgVerifyError(f"The years {self.years[0]}-{self.years[1]} run backwards.")

    @property
    def filtered(self) -> bool:
        return bool(self.years or self.types or self.venues or self.doi_prefixes)

    def keeps(self, record: Record) -> bool:
        if self.doi_prefixes and not any(
            record.doi.startswith(prefix.lower() if "/" in prefix else f"{prefix}/") for prefix in self.doi_prefixes
        ):
            return False
        # A bare notice has no year, type or venue, and losing it would pass a retracted work.
        if record.notices and not record.title:
            return True
        if self.years and not self.years[0] <= (record.year or 0) <= self.years[1]:
            return False
        if self.types and record.type not in self.types:
            return False
        return not self.venues or any(
            record.venue is not None
            and (
                name in record.venue.issns
                or venues.same_name(venues.identify(name), venues.identify_venue(record.venue))
            )
            for name in self.venues
        )


class RefreshOptions(LoadOptions, frozen=True, kw_only=True):
    """Filters given here replace the remembered ones, and `unfiltered` forgets those."""

    unfiltered: bool = False
    # Accepts a dump that has shrunk or is older, and a disk that looks too small.
    force: bool = False
    dry_run: bool = False
    # The address of a Dask scheduler.
    scheduler: str | None = None

    def for_loading(self) -> LoadOptions:
        return LoadOptions(**{name: getattr(self, name) for name in LoadOptions.__struct_fields__})


Selection = tuple[LoadOptions, ...]
"""All the options that a snapshot was loaded with. It holds the records that any of them keeps."""


def remembered(selection: Iterable[LoadOptions]) -> str:
    """A selection as a snapshot keeps it: without what speaks of one load only."""
    each = {
        json.encode(replace(options, source=None, authority=None, as_of=None, text=False, encoding=None)).decode()
        for options in selection
    }
    return f"[{','.join(sorted(each))}]"


def recalled(text: str) -> Selection:
    return json.decode(text or "[]", type=Selection)
