"""What sources state about works, as loaders give it and the store holds it."""

from typing import Literal

from msgspec import Struct

WorkType = Literal[
    "article", "paper", "chapter", "book", "proceedings", "thesis", "report", "preprint", "dataset", "other"
]
NoticeKind = Literal["retraction", "withdrawal", "concern", "correction", "reinstatement"]

# Ends an author list that is known to be cut short, as in BibTeX.
OTHERS = "others"


class Venue(Struct, frozen=True, cache_hash=True):
    """A journal, conference or book, as one source names it."""

    name: str
    aliases: tuple[str, ...] = ()
    issns: tuple[str, ...] = ()


class Notice(Struct, frozen=True, order=True):
    """An editorial event. The date is ISO 8601, or empty where the source gives none."""

    date: str
    kind: NoticeKind
    doi: str = ""


class Signature(Struct, frozen=True, gc=False, array_like=True, omit_defaults=True):
    """What a source says of one of a work's people, besides the name."""

    # What tells the person from all others in this source: its own id for them, or an ORCID.
    id: str = ""
    orcid: str = ""
    dblp: str = ""
    openalex: str = ""
    affiliations: tuple[str, ...] = ()


class Record(Struct, gc=False):
    """One source's statement about a work. Names are "Family, Given", or as printed; a group's is in braces."""

    id: str
    type: WorkType = "other"
    title: str = ""
    other_titles: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    editors: tuple[str, ...] = ()
    year: int | None = None
    other_years: tuple[int, ...] = ()
    venue: Venue | None = None
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""
    arxiv: str = ""
    pmid: str = ""
    url: str = ""
    revisions: int | None = None
    # Identifiers, such as "doi:10.1/x", of what the source calls other versions of the work.
    versions: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    cites: tuple[str, ...] = ()
    abstract: str = ""
    modified: str = ""
    # The IRI of the snapshot that the record came in; set when it is read from the graph.
    snapshot: str = ""
    # One for each of `people`, or none if the source gives only names.
    signatures: tuple[Signature, ...] = ()
    # The work's id at OpenAlex, by which that source's citations name it.
    openalex: str = ""

    @property
    def people(self) -> tuple[str, ...]:
        """Whom a citation of the work names first."""
        return self.authors or self.editors


class Deleted(Struct):
    """A source's word that it no longer has the record with this id."""

    id: str
    date: str = ""


class Snapshot(Struct, frozen=True):
    """One source's records as of one day."""

    source: str
    loader: str
    file: str
    date: str
    retrieved: str
    # Set where the user vouched for the source; otherwise the ontology's figure for the loader holds.
    authority: float | None = None
    # dump: all that the source has, which a refresh can bring up to date; live: replies to look-ups.
    kind: Literal["file", "dump", "live"] = "file"
    # Tells the data from other data: the source's name for it, or a fingerprint of the files.
    release: str = ""
    # The options that it was loaded with, as a JSON array.
    selection: str = ""
    # Authority by field, or for "all", where `learn` has changed it.
    learned: tuple[tuple[str, float], ...] = ()
    # The encoding of one of its files, where that was a guess.
    guessed_encoding: str = ""
    # Where the file or folder was when it was loaded, if that is known.
    path: str = ""
    # Whether some of its records were stored in format 1, which has no nodes for people.
    lacks_people: bool = False


class Coverage(Struct, frozen=True):
    """The fact that a source lists a venue's year in full."""

    source: str
    venue: str
    year: int
    records: int
    date: str
    snapshot: str
    # Set if all the DOIs among those records have one prefix.
    doi_prefix: str | None


class Source(Struct, frozen=True):
    """Where a statement can be seen."""

    name: str
    record: str
    url: str | None
    date: str
