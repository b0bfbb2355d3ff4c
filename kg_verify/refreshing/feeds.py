"""What a source offers as its FEED: where its dump is, and which parts of it a graph still needs."""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg_verify.ingest.options import Selection
from kg_verify.net.endpoints import Endpoint

if TYPE_CHECKING:
    from kg_verify.net.downloads import Downloader

# Results can shift while they are read, so the harvests of two runs overlap.
OVERLAP = timedelta(1)


class Need(NamedTuple):
    # The day up to which the graph has every change; None if it needs everything.
    since: date | None
    # Whether the graph has an earlier release.
    held: bool
    selection: Selection
    # Gives the client for one of the feed's endpoints.
    client: "Callable[[Endpoint], Downloader]"


class Piece(NamedTuple):
    # Saves it in an empty folder, or in one that an earlier try has left, and returns the file or the folder.
    fetch: Callable[[Path], Path]
    size: int | None = None


class Release(NamedTuple):
    # The same name means the same data. Empty if that cannot be told without reading it.
    name: str
    label: str
    # None if the records must tell.
    day: date | None
    pieces: list[Piece]
    # About how many records there are to write, before any filter.
    records: int | None = None
    # Whether it is known to list its venues in full.
    complete: bool = False
    # A pattern for the names wanted from a tar file.
    only: str = ""
    # Raises if the source has changed while it was read.
    confirm: Callable[[], None] | None = None
    # Whether later runs only add pieces at the end, so that one can go on from another.
    grows: bool = False
    # Where it is, if it is on disk.
    path: str = ""


class Feed(NamedTuple):
    endpoints: tuple[Endpoint, ...]
    latest: Callable[[Need], Release]
    # Whether it is too large to be fetched for a user who has only loaded some of its records.
    vast: bool = False
    # Reads a copy on disk that describes itself; None if the folder is not one.
    on_disk: Callable[[Path, Need], Release | None] | None = None


def today() -> date:
    return datetime.now(UTC).date()


def stored(path: Path, size: int | None = None) -> Piece:
    """A piece that is already on disk."""
    return Piece(lambda _: path, path.stat().st_size if size is None else size)


def replaced_file(client: "Downloader", name: str, records: int) -> Release:
    """A file that is overwritten at one address."""
    size, version = client.describe("") or (None, "")
    return Release(version, name, today(), [Piece(lambda folder: client.save("", folder / name), size)], records)
